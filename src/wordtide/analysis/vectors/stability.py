"""How much of a word's top neighbours lasts from one period to the next (Tahmasebi 2018)."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from wordtide.analysis.vectors.neighbours import nearest, no_vector
from wordtide.analysis.words.frequency import for_every_period, frequency
from wordtide.corpus.periods import Period
from wordtide.corpus.queries import Asked
from wordtide.embed.models import Model, Models
from wordtide.errors import StudyError, WordNotFound
from wordtide.facts import Answer, Note
from wordtide.settings import check_range

COLUMNS = ("word", "period", "jaccard", "smoothed", "per_million", "seed_jaccard", "count")
CELL = ["word", "period"]
_FEWEST_TO_CORRELATE = 3


@dataclass(frozen=True, kw_only=True)
class StabilitySettings:
    """How stability is measured."""

    top: int = 10
    seeds: bool = True
    min_uses: int = 20
    max_uses: int | None = None

    def __post_init__(self) -> None:
        check_range("top", self.top, 1, 1000)
        check_range("min-uses", self.min_uses, 0, 10**12)
        check_range("max-uses", self.max_uses, self.min_uses, 10**12)


def jaccard(first: pl.Expr, second: pl.Expr) -> pl.Expr:
    """Of two columns of lists. Null where either is."""
    return first.list.set_intersection(second).list.len() / first.list.set_union(second).list.len()


def smoothed(values: pl.Expr) -> pl.Expr:
    """The mean of each value and those on either side of it that exist."""
    return pl.when(values.is_not_null()).then(pl.mean_horizontal(values.shift(1), values, values.shift(-1)))


def top_lists(model: Model, words: Sequence[str], top: int) -> pl.Series:
    """Each word's neighbours in order, or null where it has no vector."""
    lists = nearest(model, words, top).group_by("word").agg("neighbour")
    asked = pl.DataFrame({"word": words}, schema={"word": pl.String})
    return asked.join(lists, on="word", how="left", maintain_order="left")["neighbour"]


def known_words(
    models: Models, queries: Sequence[Asked], periods: Sequence[Period]
) -> tuple[list[str], list[Note]]:
    """The words that the queries mean, in the texts or in vectors from outside, and notes."""
    outside = [period for period in periods if period.imported]
    return models.texts.words(queries, also=lambda word: any(word in m.index for m in models.each(outside)))


def stability(
    models: Models, queries: Sequence[Asked] | None, periods: Sequence[Period], settings: StabilitySettings
) -> Answer:
    """A row for each word and period. No queries means every word within the given limits of use."""
    if len(periods) < 2:
        raise StudyError(
            f"Only {periods[0].label} holds enough text, and stability compares adjacent periods. "
            "Choose shorter periods, as in train --every 1, or add text from other years."
        )
    notes: list[Note] = []
    if queries is None:
        counts = _vocabulary_counts(models, periods, settings)
    else:
        found, notes = known_words(models, queries, periods)
        counts = frequency(models.texts, found, periods)
    words = counts["word"].unique(maintain_order=True).to_list()
    table = counts.join(_overlaps(models, words, periods, settings), on=CELL, maintain_order="left")
    if queries is not None:
        lacking = table.filter(~pl.col("has_vector"))
        notes += [no_vector(models.texts, rows) for rows in lacking.partition_by("word")]
    table = table.with_columns(smoothed=smoothed(pl.col("jaccard")).over("word"))
    if table.drop_nulls("jaccard")["seed_jaccard"].count():
        across, within = table.drop_nulls("jaccard").select("jaccard", "seed_jaccard").mean().row(0)
        notes.append(
            f"The mean Jaccard is {across:.3f} between adjacent periods, and {within:.3f} between two seeds "
            "on the same text. The rest of the way to 1 is the noise of training alone."
        )
    return Answer(table.with_columns(count_if_text()).select(COLUMNS), notes)


def count_if_text() -> pl.Expr:
    """A period without text, such as imported vectors, has no count rather than a count of 0."""
    return pl.when(pl.col("per_million").is_not_null()).then("count")


def _overlaps(
    models: Models, words: list[str], periods: Sequence[Period], settings: StabilitySettings
) -> pl.DataFrame:
    # The second seed repeats every replicate, so that both figures compare lists of the same kind.
    repeated = [p for p in periods if settings.seeds and not p.imported]
    twins = models.each(repeated, seed_offset=1)
    nothing = pl.Series([None] * len(words), dtype=pl.List(pl.String))
    before, tables = nothing, []
    for period, model in zip(periods, models.each(periods), strict=True):
        now = top_lists(model, words, settings.top)
        again = top_lists(next(twins), words, settings.top) if period in repeated else nothing
        tables.append(
            pl.DataFrame({"word": words, "before": before, "now": now, "again": again}).select(
                "word",
                period=pl.lit(period.label),
                has_vector=pl.col("now").is_not_null(),
                jaccard=jaccard(pl.col("before"), pl.col("now")),
                seed_jaccard=jaccard(pl.col("now"), pl.col("again")),
            )
        )
        before = now
    return pl.concat(tables)


def _vocabulary_counts(
    models: Models, periods: Sequence[Period], settings: StabilitySettings
) -> pl.DataFrame:
    """word, period, count, per_million, for the words whose mean uses in a period lie within the limits."""
    with_text = [period for period in periods if period.tokens]
    if with_text:
        counted = pl.concat(_counts(models, period, settings.min_uses) for period in with_text)
        uses = counted.group_by("word").agg(uses=pl.sum("count") / len(with_text))
        within = uses.filter(pl.col("uses").is_between(settings.min_uses, settings.max_uses or float("inf")))
        words = within.sort("uses", "word", descending=[True, False])["word"].to_list()
    else:
        counted = pl.DataFrame(schema={"word": pl.String, "period": pl.String, "count": pl.Int64})
        words = list(dict.fromkeys(word for model in models.each(periods) for word in model.words))
    if not words:
        raise WordNotFound("No word's uses lie within the limits. Lower --min-uses, or raise --max-uses.")
    return for_every_period(words, periods, counted)


def _counts(models: Models, period: Period, fewest: int) -> pl.DataFrame:
    """One period's counts of the words that have at least `fewest` uses in the whole study."""
    corpus, wording = models.texts.corpus, models.texts.plan.wording
    stream = corpus.stream(period.documents, wording, min_count=1)
    counted = pl.DataFrame(
        {"word": stream.words, "count": stream.counts}, schema_overrides={"word": pl.String}
    )
    wanted = corpus.vocabulary(wording).filter(pl.col("count") >= fewest)
    return counted.join(wanted, on="word", how="semi").with_columns(period=pl.lit(period.label))


def summary(table: pl.DataFrame) -> pl.DataFrame:
    """Tahmasebi's Table 1: a row for each word, the rarest first."""
    both = pl.col("jaccard").is_not_null() & pl.col("per_million").is_not_null()
    spearman = pl.corr(pl.col("jaccard").filter(both), pl.col("per_million").filter(both), method="spearman")
    return (
        table.group_by("word")
        .agg(
            pl.mean("jaccard", "per_million"),
            pl.when(both.sum() >= _FEWEST_TO_CORRELATE).then(spearman.fill_nan(None)).alias("spearman"),
            pl.mean("seed_jaccard"),
            pl.col("jaccard").count().cast(pl.Int64).alias("pairs"),
        )
        .sort("per_million", "word", nulls_last=True)
    )
