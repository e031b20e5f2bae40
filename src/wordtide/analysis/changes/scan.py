"""Which words changed meaning, by how much, when, how surely, and why. docs/method.md explains the method."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

import numpy as np
import polars as pl

from wordtide.analysis.changes.causes import Causes, Retest, as_spelling
from wordtide.analysis.changes.columns import CUT, NEARLY, TESTED
from wordtide.analysis.changes.contrast import contrast_notes
from wordtide.analysis.changes.kinds import word_kinds
from wordtide.analysis.changes.new_and_lost import NewAndLost
from wordtide.analysis.changes.order import in_order
from wordtide.analysis.changes.respellings import Respellings
from wordtide.analysis.changes.rewriting import rewritten
from wordtide.analysis.changes.series import Series
from wordtide.embed.vectors import Vectors
from wordtide.errors import some_of
from wordtide.facts import Answer, Findings
from wordtide.jobs.sharing import Mapper
from wordtide.settings import ARTEFACTS, FINDINGS, LEVEL
from wordtide.statistics.arrays import Integers
from wordtide.statistics.drift import Drift
from wordtide.statistics.measures import BURDENED_P, Measures, is_sizeable, stacked, tested_quota, with_burden
from wordtide.statistics.text import Families
from wordtide.statistics.twosample import false_discovery, largest_p

_FORMS_NAMED = 4
_KINDS = pl.Enum(["word", "name", "number"])
"""A byte for each word, in what is sent with every job."""


def scan(
    series: Series,
    vectors: Vectors,
    *,
    families: Families | None = None,
    new_and_lost: bool = True,
    only_findings: bool = False,
    mapper: Mapper = map,
) -> Answer:
    """Score every word where its series turned most. `mapper` runs the jobs, and changes no result.

    Scored words of all kinds come first, in the order of `in_order`; then new and lost words. Without
    `new_and_lost`, those are scored like any other where they have enough uses. With more than two periods,
    `turned` is the label of the first one after the cut, and null where there is no finding. With `only_findings`,
    no time is spent on the size of words that chance accounts for.
    """
    units = series.units()
    measured = partial(Measures, vectors=vectors, units=units, largest_p=LEVEL if only_findings else 1)
    kinds, notes = word_kinds(series.stream, series.language)
    measures = measured(series)
    came = NewAndLost.of(series, measures, kinds, mapper)
    arrivals = _with_true_counts(came.table.filter(new_and_lost), series)

    if (alike := rewritten(series, came.rewrites)) is not series:
        del measures  # Its index is as large as the text.
        measures = measured(alike)
    scored = _judged(alike, measures, came, kinds, arrivals, mapper)
    if families:
        together = _judged(alike, measures.across(families), came, kinds, arrivals, mapper)
        scored = _with_families(scored, together, families, measures)
    del measures
    respelt = {word: parts[0] for word, parts in came.rewrites.items() if len(parts) == 1}
    merged = {word: kept for word, kept in respelt.items() if not alike.stream.counts[word]}
    scored = _tested_with(scored, merged, series.stream.words)
    scored = in_order(_with_true_counts(scored, alike), series.method)

    table = pl.concat([scored, arrivals.with_columns(changed=False)], how="diagonal")
    table = table.with_columns(
        pl.col("cut").alias(CUT),
        meaning=pl.lit(None, pl.Float64),
        turned=pl.when(pl.col("q") <= LEVEL).then(pl.Series(series.labels).gather(table["cut"])),
    ).select(*TESTED, NEARLY, CUT)
    contrasts = contrast_notes(series, came.respellings.confusions)
    return Answer(
        table if len(series.labels) > 2 else table.drop("turned"),
        [units.note, *notes, _findings(table, series), *contrasts, *series.notes],
    )


def _judged(
    series: Series,
    measures: Measures,
    came: NewAndLost,
    kinds: pl.Series,
    arrivals: pl.DataFrame,
    mapper: Mapper,
) -> pl.DataFrame:
    scored, drift = _tested(measures, kinds, mapper)
    scored = scored.join(arrivals, on="id", how="anti")
    scored = with_burden(scored, scored, series.method)
    scored = scored.with_columns(q=false_discovery(scored.select(BURDENED_P).to_series().to_numpy()))
    retest = Retest(measures, drift, largest_p(scored["q"].to_numpy(), len(scored), LEVEL))
    scored = _explained(scored, Causes(series, measures, came.vocabulary), retest, came.respellings, mapper)
    return scored.with_columns(changed=pl.col("why").is_in(FINDINGS).fill_null(False))


def _with_families(
    scored: pl.DataFrame, together: pl.DataFrame, families: Families, measures: Measures
) -> pl.DataFrame:
    """A family that changed, though none of its forms did alone, takes the row of its commonest form."""
    known = families.head[scored.drop_nulls("why")["id"].to_numpy()]
    found = together.filter("changed", ~pl.col("id").is_in(known.tolist()), kind="word")
    if found.is_empty():
        return scored
    found, members = measures.counted(found), np.flatnonzero(families.head >= 0)
    heads = zip(members.tolist(), families.head[members].tolist(), strict=True)
    others = {form: head for form, head in heads if form != head}
    found = _tested_with(found, others, measures.text.stream.words)
    return pl.concat([scored.join(found, on="id", how="anti"), found.select(scored.columns)])


def _tested_with(table: pl.DataFrame, hosts: dict[int, int], words: Sequence[str]) -> pl.DataFrame:
    """Name in `because` the forms that were tested as part of each row's word, and that its counts leave out."""
    guests = defaultdict[int, list[str]](list)
    for guest, host in sorted(hosts.items()):
        guests[host].append(words[guest])
    namings = {host: _naming(forms) for host, forms in guests.items()}
    return table.with_columns(
        pl.col("because") + pl.col("id").replace_strict(namings, default="", return_dtype=pl.String)
    )


def _naming(forms: list[str]) -> str:
    more = f" and {len(forms) - _FORMS_NAMED} more" if len(forms) > _FORMS_NAMED else ""
    return f" It was tested together with {some_of(forms[:_FORMS_NAMED])}{more}, which the counts leave out."


def drift_peers(measures: Measures, kinds: pl.Series, mapper: Mapper) -> pl.DataFrame:
    """The measures of the words from which `Drift` learns, with the vectors that it needs."""
    return _measured(measures, kinds, mapper, _peers(measures), measures.text.method.most_units)


def _peers(measures: Measures) -> Integers:
    words, most = measures.index.words, measures.text.method.most_peers
    if len(words) <= most:
        return words
    return words[
        np.append(np.arange(most // 2), np.linspace(most // 2, len(words) - 1, most // 2, dtype=int))
    ]


def _measured(
    measures: Measures,
    kinds: pl.Series,
    mapper: Mapper,
    words: Integers,
    most_units: int,
    drift: Drift | None = None,
) -> pl.DataFrame:
    chunks = measures.index.chunks(words, tested_quota(measures.text.method, most_units))
    return stacked(mapper(partial(_measure, measures, kinds.cast(_KINDS), most_units, drift), chunks))


def _measure(
    measures: Measures, kinds: pl.Series, most_units: int, drift: Drift | None, words: Integers
) -> pl.DataFrame:
    """A job. Once the drift is known, no word's vectors need outlast it."""
    table = measures.scores(words, most_units=most_units)
    table = table.with_columns(kind=kinds.gather(table["id"]).cast(pl.String))
    return drift.tested(table) if drift else table


def _tested(measures: Measures, kinds: pl.Series, mapper: Mapper) -> tuple[pl.DataFrame, Drift]:
    """Every word's p. Promising words are tested again on more of their units; the others' p cannot matter."""
    method, measured = measures.text.method, partial(_measured, measures, kinds, mapper)
    scored = drift_peers(measures, kinds, mapper)
    drift = Drift(scored, method)
    scored = drift.tested(scored, are_peers=True)
    if len(others := np.setdiff1d(measures.index.words, _peers(measures), assume_unique=True)):
        scored = stacked([scored, measured(others, method.most_units, drift)])
    has_more = pl.max_horizontal("units_from", "units_to") > method.most_units
    if len(promising := scored.filter(has_more, pl.col("p") <= method.promising)["id"].sort()):
        again = measured(promising.to_numpy(), method.most_units_again, drift)
        scored = stacked([scored.join(again, on="id", how="anti"), again])
    scored = scored.sort("id")
    return scored.with_columns(tested_p="p", p=pl.when(is_sizeable(method)).then("p").otherwise(1.0)), drift


def _explained(
    scored: pl.DataFrame, causes: Causes, retest: Retest, respellings: Respellings, mapper: Mapper
) -> pl.DataFrame:
    """Add `why`, `because`, `phrase` and `NEARLY`."""
    method, is_found = causes.series.method, pl.col("q") <= LEVEL
    found = scored.filter(is_found)
    nearly = (
        scored.filter(~is_found, pl.col("p") <= method.nearly, kind="word")
        .sort("p", "id")
        .head(method.most_nearly)
    )
    asked = pl.concat([found, nearly]).sort("id")
    words, counts = causes.vocabulary.words, causes.vocabulary.counts
    misread = as_spelling(
        (word, f'One side confuses it with "{words[other]}", which has {counts[other]:,} uses.')
        for word, other in respellings.mixed_up(asked["id"].to_numpy())
    )
    moved = causes.in_jobs(
        partial(causes.of_changed, retest), asked.join(misread, on="id", how="anti"), mapper
    )
    in_a_passage = scored.filter(
        ~is_found, pl.col("copied") >= method.mostly, pl.col("one_passage") >= method.suspect_share
    )
    copied = causes.in_jobs(partial(causes.of_copied, retest), in_a_passage, mapper)
    reasons = pl.concat([pl.concat([misread, moved]).join(found, on="id", how="semi"), copied])
    promotable = moved.filter(why="usage").join(reasons, on="id", how="anti")["id"]
    table = scored.join(reasons, on="id", how="left", maintain_order="left")
    return table.with_columns(pl.col("id").is_in(promotable.implode()).alias(NEARLY))


def _with_true_counts(table: pl.DataFrame, series: Series) -> pl.DataFrame:
    """Add `word`, and count its uses as the texts have them."""
    table = table.with_columns(word=pl.Series(series.stream.words, dtype=pl.String).gather(table["id"]))
    is_later, count = pl.col("period") >= pl.col("cut"), pl.col("count")
    more = series.uncounted.join(table.select("word", "cut"), on="word").group_by("word")
    sums = more.agg(more_from=count.filter(~is_later).sum(), more_to=count.filter(is_later).sum())
    skipped = series.skipped_uses(table["id"].to_numpy(), table["cut"].to_numpy())
    return table.join(sums, on="word", how="left", maintain_order="left").with_columns(
        count_from=pl.col("count_from") + pl.col("more_from").fill_null(0) + skipped[0],
        count_to=pl.col("count_to") + pl.col("more_to").fill_null(0) + skipped[1],
    )


def _findings(table: pl.DataFrame, series: Series) -> Findings:
    scores = table["score"].drop_nulls()
    counts = dict(table.group_by("why").len().rows())
    return Findings(
        scored=len(scores),
        typical=float(np.median(scores)) if len(scores) else 0.0,
        reasons=tuple((why, counts[why]) for why in (*FINDINGS, *ARTEFACTS) if why in counts),
        fewest_units=series.method.fewest_units,
    )
