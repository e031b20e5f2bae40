"""Real sentences: those most typical of a period's use of a word, or every use."""

from collections.abc import Sequence

import polars as pl

from wordtide.analysis.words.citations import citations
from wordtide.analysis.words.frequency import labelled
from wordtide.corpus import concordance
from wordtide.corpus.periods import Period
from wordtide.corpus.queries import Asked
from wordtide.corpus.texts import Texts
from wordtide.facts import Answer

_CANDIDATES = 300
_WIDTH = 5
_READABLE_CHARACTERS = (40, 320)
_SHORTLIST = 6


def examples(
    texts: Texts,
    query: Asked,
    periods: Sequence[Period],
    *,
    top: int | None,
    every: bool,
    near: Asked | None,
    offset: int,
) -> Answer:
    words, notes = texts.words([query])
    found = texts.uses(words)
    if near:
        found = found.join(
            texts.uses(texts.words([near])[0]),
            on=["row", "sentence"],
            how="semi",
            maintain_order="left",
        )
    found = found.with_columns(id=texts.documents["id"][found["row"]])
    placed = _placed(found, periods)
    if every:
        if outside := len(found.join(placed, on="id", how="anti")):
            notes.append(
                f'{len(placed):,} uses, and {outside:,} more in no chosen period. The period "all" has every use.'
            )
        else:
            notes.append(f"{len(placed):,} uses.")
        return Answer(_quoted(texts, _by_date(texts, placed).slice(offset, top)), notes)
    if empty := [period.label for period in periods if not period.tokens]:
        notes.append(f"There is no text in {', '.join(empty)}.")
    present = set(placed["period"].unique())
    if absent := [p.label for p in periods if p.tokens and p.label not in present]:
        notes.append(f'"{query}"{f" with {near}" if near else ""} does not occur in {", ".join(absent)}.')
    # Uses in the study's other periods show what is special to these.
    others = _placed(found.join(placed, on="id", how="anti"), [Period("", texts.documents)])
    return Answer(_typical(texts, pl.concat([placed, others]), top or 5), notes)


def _placed(found: pl.DataFrame, periods: Sequence[Period]) -> pl.DataFrame:
    return labelled(periods).join(found, on="id", maintain_order="left_right")


def _by_date(texts: Texts, placed: pl.DataFrame) -> pl.DataFrame:
    """Within a year the documents lie in the order of their ids, and a concordance is read for its first use."""
    dates = texts.documents.select("year", "date_from")[placed["row"]]
    return placed.sort(pl.col("period").rle_id(), *dates, nulls_last=True, maintain_order=True)


def cited(texts: Texts, found: pl.DataFrame) -> pl.DataFrame:
    """A row for each use: year, author, document, sentence, left, match, right, `citations`, sentence_number."""
    sources = texts.documents.select("year", "author", document="id")[found["row"]]
    found = found.with_columns(word="member" if "member" in found else "word")
    pieces = concordance.quote(texts.corpus, found, texts.documents)
    pieces = pieces.select(pl.concat_str(pl.all()).alias("sentence"), pl.all())
    return (
        sources.hstack(pieces)
        .hstack(citations(texts, found))
        .with_columns(sentence_number=found["sentence"] + 1)
    )


def _quoted(texts: Texts, found: pl.DataFrame) -> pl.DataFrame:
    return found.select("period").hstack(cited(texts, found))


def _typical(texts: Texts, found: pl.DataFrame, top: int) -> pl.DataFrame:
    """A use is typical when the words around it recur in that period's uses more than elsewhere."""
    turn = pl.int_range(pl.len())
    # Each document's first uses come first, in an order that is scattered over the period but repeatable.
    scattered = found.unique(["period", "row", "sentence"], keep="first", maintain_order=True).with_columns(
        order=pl.col("period").rle_id(),
        round=turn.over("period", "row"),
        scatter=(pl.col("row") * 7919 + pl.col("sentence")) * 2654435761 % 2**32,
    )
    pool = scattered.sort("order", "round", "scatter").filter(turn.over("period") < max(_CANDIDATES, top))
    pool = pool.with_columns(_typicality(texts, pool)).filter(pl.col("period") != "")
    pool = pool.sort("order", -pl.col("typicality"), "scatter").with_columns(round=turn.over("period", "row"))
    shortlist = pool.sort("order", "round", maintain_order=True).filter(
        turn.over("period") < _SHORTLIST * top
    )
    sentences = shortlist.with_columns(
        text=concordance.sentences(texts.corpus, shortlist, texts.documents),
        speaker=texts.documents.select(pl.coalesce("author", "id")).to_series()[shortlist["row"]],
    ).with_columns(awkward=~pl.col("text").str.len_chars().is_between(*_READABLE_CHARACTERS))
    sentences = sentences.unique(["period", "text"], keep="first", maintain_order=True).sort(
        "order", "awkward", maintain_order=True
    )
    spread = sentences.sort(
        "order", turn.over("period", "row"), "awkward", turn.over("period", "speaker"), maintain_order=True
    )
    return _quoted(texts, spread.filter(turn.over("period") < top))


def _typicality(texts: Texts, pool: pl.DataFrame) -> pl.Series:
    corpus, wording = texts.corpus, texts.plan.wording
    around = concordance.surroundings(corpus, wording, pool, texts.documents, _WIDTH).unique(["use", "word"])
    around = around.hstack(pool.select("period", "row", uses=pl.len().over("period"))[around["use"]])
    here, uses, other_documents = pl.len().over("period", "word"), pl.col("uses"), pl.col("other_documents")
    around = around.with_columns(
        elsewhere=(pl.len().over("word") - here) / (len(pool) - uses).clip(1),
        other_documents=pl.col("row").n_unique().over("period", "word") - 1,
    ).filter(other_documents > 0)
    counts = texts.lexicon.entries(around["word"].unique())
    by_chance = counts.select("word", chance=2 * _WIDTH * pl.col("count") / corpus.used["tokens"].sum())
    surprise = (other_documents / uses / (pl.col("elsewhere") + pl.col("chance"))).log().clip(0)
    weights = around.join(by_chance, on="word").select(
        "use", weight=(surprise * other_documents.sqrt()).round(6)
    )
    totals = weights.group_by("use").agg(pl.sum("weight").round(4))
    return pl.zeros(len(pool), eager=True).scatter(totals["use"], totals["weight"]).alias("typicality")
