"""What a concept, a wildcard or a lemma took in."""

from collections.abc import Sequence

import polars as pl

from wordtide.analysis.words.frequency import count_uses, labelled
from wordtide.corpus import concordance
from wordtide.corpus.periods import Period
from wordtide.corpus.texts import Texts

_MEMBERS_NAMED = 8


def count_forms(texts: Texts, words: list[str], periods: Sequence[Period]) -> pl.DataFrame:
    """The table of `frequency`, with a row for each `form` as the texts spell it. The commonest come first."""
    uses = _within(texts, texts.uses(words), periods)
    uses = uses.with_columns(form=concordance.spellings(texts.corpus, uses, texts.documents))
    tables = []
    for word in words:
        own = uses.filter(word=word).with_columns(word="form")
        spelt = own.group_by("word").len().sort(-pl.col("len").cast(pl.Int64), "word")["word"].to_list()
        counted = count_uses(texts, own, spelt, periods).rename({"word": "form"})
        tables.append(counted.with_columns(word=pl.lit(word)).select("word", *counted.columns))
    return pl.concat(tables)


def members_notes(texts: Texts, words: list[str], periods: Sequence[Period]) -> list[str]:
    """For each concept, its commonest members in the periods."""
    concepts = [word for word in words if texts.term(word).is_concept]
    if not concepts:
        return []
    counts = _within(texts, texts.uses(words), periods).group_by("word", "member").len()
    notes = []
    for word in concepts:
        own = counts.filter(word=word).sort("len", "member", descending=[True, False])
        named = ", ".join(f"{member} ({count:,})" for _, member, count in own.head(_MEMBERS_NAMED).rows())
        if len(own) > _MEMBERS_NAMED:
            named += f" and {len(own) - _MEMBERS_NAMED:,} more, which frequency --forms lists"
        if named:
            notes.append(f'"{word}" takes in {named}.')
    return notes


def _within(texts: Texts, uses: pl.DataFrame, periods: Sequence[Period]) -> pl.DataFrame:
    return uses.filter(texts.documents["id"].is_in(labelled(periods)["id"].implode())[uses["row"]])
