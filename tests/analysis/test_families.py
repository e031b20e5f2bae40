"""A word's forms are tested together."""

from dataclasses import replace

import numpy as np
from topics import invent

from wordtide.analysis.changes.families import word_families
from wordtide.analysis.changes.scan import scan
from wordtide.languages import language_for
from wordtide.statistics.text import Families

WORDS = np.arange(360)


def changed(text, families=None):
    return scan(*text.evidence(), families=families).table.filter("changed")


def test_a_change_too_thin_for_any_form_is_found_in_all_together():
    text = invent((40, 40), 10)
    for form in range(6):
        text = text.merged(f"a_{form}", f"b_{form}")
    assert changed(text).is_empty()
    found = changed(text, Families(WORDS // 6 * 6, WORDS % 6)).row(0, named=True)
    assert found["word"] == "a_0"
    assert found["because"].endswith('"a_1", "a_2", "a_3", "a_4" and 1 more, which the counts leave out.')
    assert found["count_from"] + found["count_to"] == text.stream.counts[0]


def test_a_new_mix_of_forms_is_no_change():
    """Each family has one form in each of two topics. One form of the first becomes rare."""
    text = invent()
    rare = text.merged("a_1", "a_0", where=(text.periods == 1) & (np.arange(40) % 5 > 0))
    assert changed(rare, Families(WORDS % 180, WORDS // 180)).is_empty()


def test_families_are_those_of_the_lemmatiser_unless_one_form_has_most_uses():
    series, _ = invent((1, 1), 1).evidence()
    counts = {"maison": 90, "chante": 30, "chantait": 25, "chanter": 20, "maisons": 10}
    stream = replace(series.stream, words=list(counts), counts=np.array(list(counts.values())))
    families = word_families(replace(series, stream=stream, language=language_for("fr")))
    assert (families.head.tolist(), families.rank[1:4].tolist()) == ([-1, 1, 1, 1, -1], [0, 1, 2])
    assert word_families(series) is None
