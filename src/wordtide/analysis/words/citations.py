"""Where a quotation comes from: its author, title, date and page."""

import polars as pl

from wordtide.corpus import concordance
from wordtide.corpus.spans import span_label
from wordtide.corpus.texts import Texts


def citations(texts: Texts, found: pl.DataFrame) -> pl.DataFrame:
    """For each use: title, date, page, and citation, which joins those to the author."""
    documents = texts.documents[found["row"]]
    named = {name.lower(): documents[name].cast(pl.String) for name in documents.columns}
    blank = pl.Series([None] * len(found), dtype=pl.String)
    ends = documents.select("year_from", "year_to", "date_from", "date_to").rows()
    sources = documents.select("id", "author").with_columns(
        title=named.get("title", blank),
        date=pl.Series([_date(*each) for each in ends], dtype=pl.String),
        stated=named.get("page", blank),
        counted=concordance.pages(texts.corpus, found, texts.documents).cast(pl.String),
    )
    page = pl.coalesce(pl.format("p. {}", "stated"), pl.format("PDF page {}", "counted"))
    parts = pl.col("author"), pl.coalesce("title", "id"), pl.col("date").fill_null("undated"), page
    return sources.select(
        "title",
        "date",
        page=pl.coalesce("stated", "counted"),
        citation=pl.concat_str(parts, separator=", ", ignore_nulls=True),
    )


def _date(first_year: int | None, last_year: int, first: str, last: str) -> str | None:
    if first_year is None:
        return None
    if "-" not in first[1:] + last[1:]:
        return span_label(first_year, last_year)
    return first if first == last else f"{first} to {last}"
