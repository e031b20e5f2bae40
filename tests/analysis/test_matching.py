"""A shift in the mix of genres passes for a change, unless the genre is controlled for."""

import random
from dataclasses import replace

import invented
import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide import Study
from wordtide.analysis.changes.confounds import lopsided
from wordtide.analysis.changes.matching import matched
from wordtide.corpus.periods import Period
from wordtide.errors import SettingError
from wordtide.facts import HEAD


def text(rng, late, genre):
    """A bar is of the court in news and of music in novels. Only a mouse moves, and only ships come and go."""
    extras = {
        "court" if genre == "news" else "music": ["bar", "reporter" if genre == "news" else "heroine"],
        "office" if late else "farm": ["mouse"],
        "sea": ["tanker" if late else "steamer"],
    }
    lines = []
    for topic in rng.choices(list(invented.TOPICS), k=50):
        words = rng.choices(invented.TOPICS[topic].split(), k=6) + rng.choices(invented.GLUE.split(), k=2)
        words += [word for word in extras.get(topic, []) if rng.random() < 0.5]
        lines.append(" ".join(rng.sample(words, len(words))).capitalize() + ".")
    return " ".join(lines)


@pytest.fixture(scope="module")
def genres(tmp_path_factory):
    study, rng, rows = Study(tmp_path_factory.mktemp("genres") / "study", jobs=1), random.Random(0), []
    for number in range(500):
        late = number >= 250
        genre = "news" if (number % 250 < 8) != late else "novel"
        row = {
            "id": f"t{number}",
            "year": 1900 + number // 5,
            "genre": genre,
            "medium": "radio" if late else "print",
        }
        rows.append(row | {"epoch": "late" if late else "early", "text": text(rng, late, genre)})
    study.add(rows, language="en")
    study.train(periods=invented.PERIODS, **invented.QUICK)
    return study


def findings(result):
    return set(result.frame.filter(~HEAD.is_in(["artefact", "unchanged"]))["word"])


def test_a_planted_confound_is_found_only_without_the_control(genres):
    plain, controlled = (
        genres.changes(all=True, control=control, neighbours=False) for control in (None, "Genre")
    )
    assert findings(plain) >= {"mouse", "tanker", "steamer", "bar", "reporter", "heroine"}
    assert findings(controlled) == {"mouse", "tanker", "steamer"}
    warnings = {warning.problem.split(":")[0]: warning.remedy for warning in plain.warnings}
    assert 'control="genre"' in warnings["Lopsided by genre"] and "Lopsided by epoch" not in warnings
    assert "cannot rule that out" in warnings["Lopsided by medium"]
    assert "Lopsided by genre" not in " ".join(controlled.notes)
    assert "To control for genre" in genres.methods(controlled) and "To control" not in genres.methods(plain)
    assert "wordtide changes STUDY --control genre" in genres.commands(control="genre")


def test_strata_of_one_side_get_the_cause_and_the_remedy(genres, run):
    status, _, error = run("changes", genres.folder, "--control", "genre", "--control", "medium")
    assert status == 1 and '"novel, print"' in error and "fewer or coarser columns" in error
    assert 'no column "kind"' in run("changes", genres.folder, "--control", "kind")[2]


def side(label, **columns):
    documents = pl.DataFrame(columns).with_columns(tokens=100)
    return Period(label, documents.with_columns(id=label + pl.int_range(pl.len()).cast(pl.String)))


def mix(period, column="genre"):
    return dict(period.documents.group_by(column).len().rows())


@given(st.lists(st.lists(st.sampled_from("abc"), min_size=1, max_size=60), min_size=2, max_size=3))
def test_every_side_gets_the_same_mix(sides):
    periods = [side(f"s{number}-", genre=[*genres, *"aaaaaaaaaa"]) for number, genres in enumerate(sides)]
    kept, _ = matched(periods, ["genre"], None)
    for genre in "abc":
        counts, sizes = np.array([(mix(period).get(genre, 0), len(period.documents)) for period in kept]).T
        assert max((counts - 1.5) / sizes) <= min((counts + 1.5) / sizes)


def test_sides_that_are_alike_keep_everything():
    periods = [side("a", genre=[*"xxy"] * 5), side("b", genre=[*"xxy"] * 20)]
    assert [len(period.documents) for period in matched(periods, ["genre"], None)[0]] == [15, 60]


def test_authors_who_change_genre_are_evened_out():
    authors = [name for name in ("Ann Ash", "Bob Birch", "Cy Cedar") for _ in range(10)]
    periods = [
        side("a", author=authors, genre=[*"xxxxxxxxyy"] * 3),
        side("b", author=authors, genre=[*"xxyyyyyyyy"] * 3),
    ]
    assert [mix(period) for period in matched(periods, ["genre"], None)[0]] == [{"x": 6, "y": 6}] * 2


def test_groups_are_matched_by_decade_and_lone_strata_are_named():
    periods = [side("a", year=[1901, 1903, 1911, 1935]), side("b", year=[1902, 1904, 1912])]
    kept, notes = matched(periods, ["decade"], None)
    assert kept[0].documents["year"].to_list() == [1901, 1903, 1911] and '"1930s"' in str(notes[-1])
    with pytest.raises(SettingError, match="such as decade for year"):
        matched([replace(period, columns=("party",)) for period in periods], ["year"], None)


def test_a_control_for_time_is_not_offered_as_its_own_remedy():
    with pytest.raises(SettingError, match="serves to compare groups"):
        matched([side("a", year=[1901]), side("b", year=[1951])], ["decade"], None)


@pytest.mark.parametrize("control", ["decade", "genre"])
def test_a_control_that_no_text_has_is_refused(control):
    blank = {"year": pl.Series([None] * 2, dtype=pl.Int64), "genre": ["", " "]}
    with pytest.raises(SettingError, match="nothing to match them by"):
        matched([side("a", **blank), side("b", **blank)], [control], None)


def test_a_column_that_restates_the_selection_is_not_called_lopsided():
    red = {"party": ["red"] * 9, "code": "R", "issued": "May 1901", "region": [*"nnnnnnnns"]}
    blue = {"party": ["blue"] * 9, "code": "B", "issued": "May 1951", "region": [*"nssssssss"]}
    documents = pl.concat([side("a", **red).documents, side("b", **blue).documents]).with_columns(year=1900)
    assert [
        note.column for note in lopsided([Period.of(documents, f"party={p}") for p in ("red", "blue")])
    ] == ["region"]
