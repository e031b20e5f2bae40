"""Words that were asked for by name and have no score: their counts, and the reason."""

from collections.abc import Sequence

import polars as pl

from wordtide.analysis.vectors.neighbours import no_vector
from wordtide.analysis.words.frequency import frequency
from wordtide.corpus.periods import Period
from wordtide.corpus.texts import Texts
from wordtide.facts import Answer, Caution, Note
from wordtide.statistics.method import METHOD


def unscored(texts: Texts, words: list[str], periods: Sequence[Period], by_vectors: str | None) -> Answer:
    """`by_vectors` names a measure that compares the periods' own vectors. A longer series is counted in halves."""
    rows, notes, half = [], list[Note](), len(periods) // 2
    for counts in frequency(texts, words, periods).partition_by("word"):
        word, before, after = counts["word"][0], counts["count"][:half].sum(), counts["count"][half:].sum()
        rows.append({"word": word, "kind": "word", "changed": False, "count_from": before, "count_to": after})
        if texts.is_dropped(word):
            notes.append(no_vector(texts, counts))
        elif by_vectors:
            notes.append(_not_compared(texts, counts, by_vectors))
        else:
            notes.append(_not_tested(texts, counts))
    return Answer(pl.DataFrame(rows), notes)


def _not_compared(texts: Texts, counts: pl.DataFrame, measure: str) -> Caution:
    word, scarce = counts["word"][0], counts.filter(pl.col("count") < texts.plan.training.min_count)
    if texts.is_compound(word):
        problem = f'--measure {measure} scores only single words, and "{word}" is none.'
        return Caution(problem, "The default measure takes concepts and phrases.", word)
    if len(scarce):
        return no_vector(texts, scarce)
    problem = f'--measure {measure} has no score for "{word}".'
    return Caution(problem, "The default measure may have one.", word)


def _not_tested(texts: Texts, counts: pl.DataFrame) -> Caution:
    word, used, needed = counts["word"][0], counts.filter(pl.col("count") > 0), texts.plan.training.min_count
    if used.is_empty():
        return Caution(f'"{word}" is not used in the texts that are compared.', "Compare others.", word)
    if len(used) == 1:
        problem = f'"{word}" is used only in {used["period"][0]}, so its uses have none to be compared with.'
        return Caution(problem, "Compare texts that use it.", word)
    if (uses := used["count"].sum()) < needed:
        problem = f'"{word}" has {uses} uses here, and a word with fewer than {needed} is not tested.'
    else:
        problem = (
            f'"{word}" is used by too few authors or texts: a test needs {METHOD.fewest_units} on each side, '
            "not counting copies."
        )
    return Caution(problem, "Add text, or choose longer periods.", word)
