"""Senses that the user names, merges or defines."""

import json

import invented
import numpy as np
import pytest

from wordtide import Study
from wordtide.analysis.senses import dated
from wordtide.analysis.senses.stated import FILE, quotes_of
from wordtide.errors import SettingError, StudyError

EARLY, LATE = invented.PERIODS
DEVICE = ["Click the mouse on the screen.", "A [mouse] and a keyboard.", "The laptop has no mouse cable."]
ANIMAL = ["The cat ate a mouse in the barn.", "A mouse hid in the hay from an owl.", "Mouse, fox and cheese."]


def late_shares(result):
    return {row.label: round(row.share, 1) for row in result if row.period == LATE}


def number_of(study, trend):
    return next(row.sense for row in study.senses("mouse") if row.trend == trend)


def test_a_name_outlives_new_text_and_training(own_mice):
    number = number_of(own_mice, "gained")
    assert late_shares(own_mice.define_sense("Mouse", "device", senses=number))["device"] == 1
    # So much new text that the senses would be numbered the other way round.
    years = range(1951, 2000, 2) if number == 2 else range(1901, 1950, 2)
    own_mice.add(invented.speeches(seed=1, years=years))
    own_mice.train(periods=invented.PERIODS, **invented.QUICK | {"dim": 32, "seed": 5})
    device = [row for row in Study(own_mice.folder).senses("mouse") if row.label == "device"]
    assert [round(row.share, 1) for row in device] == [0, 1]
    assert (device[0].sense, device[0].trend, device[0].first_year) == (number, "gained", 1950)


def test_senses_are_merged_and_forgotten(own_mice):
    found = own_mice.senses("mouse").frame
    assert late_shares(own_mice.define_sense("mouse", "any", senses=[1, 2])) == {"any": 1}
    own_mice.forget_sense("mouse", "any")
    assert own_mice.senses("mouse").frame.equals(found)
    with pytest.raises(SettingError, match="None has been defined"):
        own_mice.forget_sense("mouse")


@pytest.fixture
def blurred(own_mice, monkeypatch):
    """Every word has three senses that no sample of their sentences could tell apart."""
    monkeypatch.setattr(dated, "induce", lambda vectors, *_: np.arange(len(vectors)) % 3)
    return own_mice


def test_naming_changes_nothing_but_the_label(blurred):
    shares, uses = (ask("cursor").frame.drop("label") for ask in (blurred.senses, blurred.sense_uses))
    for number, name in enumerate(["one", "two"], 1):
        assert blurred.define_sense("cursor", name, senses=number).frame.drop("label").equals(shares)
    blurred.forget_sense("cursor", "one")
    assert Study(blurred.folder).sense_uses("cursor").frame.drop("label").equals(uses)


def test_merging_gives_the_union_and_the_earlier_attestation(blurred):
    senses = blurred.sense_uses("cursor")["sense"]
    first = {row.sense: row.first_year for row in blurred.senses("cursor")}
    merged = blurred.define_sense("cursor", "both", senses=[2, 3])
    assert blurred.sense_uses("cursor")["sense"] == [min(sense, 2) for sense in senses]
    assert {row.sense: row.first_year for row in merged} == {1: first[1], 2: min(first[2], first[3])}


def test_an_example_places_named_uses_afresh_until_it_is_forgotten(blurred):
    blurred.define_sense("cursor", "one", senses=1)
    senses = blurred.sense_uses("cursor")["sense"]
    blurred.define_sense("cursor", "other", examples="Click the cursor on the screen.")
    assert 4 in blurred.sense_uses("cursor")["sense"]
    blurred.forget_sense("cursor", "other")
    assert blurred.sense_uses("cursor")["sense"] == senses


def test_uses_before_the_first_attestation_are_counted(own_mice):
    stray = own_mice.sense_examples("mouse", periods="1900-1919")[0]
    number = number_of(own_mice, "gained")
    result = own_mice.define_sense("mouse", "device", senses=number, examples=stray.sentence)
    assert {row.first_year for row in result if row.sense == number} == {1950}
    (note,) = [note for note in result.notes if "doubtful" in note]
    assert f" 1 of sense {number} (from {stray.year})" in note
    assert "--uses" in note


def test_senses_that_were_stored_without_their_uses_still_apply(own_mice):
    own_mice.define_sense("mouse", "device", senses=number_of(own_mice, "gained"))
    stored = json.loads((own_mice.folder / FILE).read_text())
    for sense in stored["mouse"]:
        del sense["parts"]
    (own_mice.folder / FILE).write_text(json.dumps(stored))
    assert late_shares(own_mice.senses("mouse"))["device"] == 1


def test_examples_that_the_study_lacks_define_senses(own_mice):
    alone = own_mice.define_sense("mouse", "device", examples=DEVICE)
    assert [round(row.share, 1) for row in alone] == [0, 1, 1, 0]
    assert late_shares(own_mice.define_sense("mouse", "animal", examples=ANIMAL)) == {
        "device": 1,
        "animal": 0,
    }
    assert "keyboard" not in own_mice.sense_examples("mouse", sense=2, top=1)[0].sentence.lower()


def test_a_use_stays_where_the_user_puts_it(own_mice):
    stray = own_mice.sense_examples("mouse", periods=EARLY)[0].sentence
    number = number_of(own_mice, "gained")
    result = own_mice.define_sense("mouse", "device", senses=number, examples=stray)
    assert [use.sense for use in own_mice.sense_uses("mouse") if use.sentence == stray] == [number]
    assert late_shares(result)["device"] == 1


def test_the_commands_define_and_forget(own_mice, run):
    status, out, _ = run("define-sense", own_mice.folder, "mouse", "device", "--example", *DEVICE)
    assert (status, "device" in out, "first attested" in out) == (0, True, True)
    rows = json.loads(run("senses", own_mice.folder, "--format", "json")[1])
    assert ("mouse", "device", "gained") in [(row["word"], row["label"], row["trend"]) for row in rows]
    assert "Choose from: device" in run("forget-sense", own_mice.folder, "mouse", "animal")[2]
    assert run("forget-sense", own_mice.folder, "mouse")[0] == 0
    assert "device" not in own_mice.senses("mouse")["label"]


@pytest.mark.parametrize(
    ("options", "message"),
    [({}, "needs a name"), ({"senses": 3}, "senses 1 to 2"), ({"examples": "A rat."}, "does not hold")],
)
def test_a_faulty_definition_changes_nothing(own_mice, options, message):
    with pytest.raises(SettingError, match=message):
        own_mice.define_sense("mouse", "device", **options)
    assert not (own_mice.folder / FILE).exists()


def test_a_damaged_file_is_named(own_mice):
    (own_mice.folder / FILE).write_text('{"mouse": [1]}')
    with pytest.raises(StudyError, match=r"senses\.json.*cannot be understood"):
        own_mice.senses("mouse")


def test_an_example_is_a_part_of_some_uses_or_a_sentence_of_its_own():
    uses = [("A red blood ", "cell", " died."), ("Blood ", "cells", " grow."), ("His ", "cell", " was cold.")]
    assert quotes_of("blood  cell", "cell", uses) == uses[:2]
    assert quotes_of("A cellar cell", "cell", uses) == [("A cellar ", "cell", "")]
    assert quotes_of("Cell by [cell]", "cell", uses) == [("Cell by ", "cell", "")]
    assert quotes_of("建造绿色屏障", "绿色", []) == [("建造", "绿色", "屏障")]
