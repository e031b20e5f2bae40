import numpy as np
from topics import invent

from wordtide.analysis.units import choose_units
from wordtide.evaluate.controls import check, random_split
from wordtide.evaluate.planting import document_counts, draw_pairs, plant


def test_planting_moves_only_the_donors_later_uses():
    text = invent((3, 3, 3), 50)
    pairs = draw_pairs(text.stream, document_counts(text.stream) >= 5, 10, np.random.default_rng(0))
    before = text.stream.ids.reshape(3, -1)
    after = plant(text.stream, pairs, text.periods, 2).stream.ids.reshape(3, -1)
    written_as = {donor: receiver for receiver, donor in pairs}
    assert len(set(pairs.ravel())) == 20
    assert (after[:2] == before[:2]).all()
    assert after[2].tolist() == [written_as.get(word, word) for word in before[2]]


def test_a_random_split_keeps_authors_whole_and_sides_as_lopsided():
    text = invent((5, 25), 5, books_each=3)
    units = choose_units(text.documents, text.periods)
    sides = random_split(text.documents, units, text.periods, np.random.default_rng(0)).reshape(-1, 3)
    assert (sides == sides[:, :1]).all()
    assert sides[:, 0].sum() == 25
    assert sides[:5].any()


def test_check_reports_false_alarms_and_the_uses_that_a_word_needs():
    table, notes = check(*invent().evidence(), splits=10)
    assert table.row(0) == ("no change", None, None, 10, 0, 0.0)
    assert table.filter(uses_from=100)["share"].item() > 0.7
    assert "fits the promise" in notes[1]
    assert "100 to 299 uses" in notes[2]


def test_check_warns_where_blocks_of_two_texts_pass_for_evidence():
    _, notes = check(*invent((1, 1), 20).evidence(), splits=2)
    assert notes[0].name == "block"
    assert "certifies nothing" in notes[1]
    assert "No change could be planted" in notes[2]
