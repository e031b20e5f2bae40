import math
import random
import re
from collections import Counter

import invented
import polars as pl
import pytest

from wordtide import Document, WordtideError

EARLY, LATE = invented.PERIODS


def sentences(late):
    texts = [row["text"] for row in invented.speeches() if (row["year"] >= 1950) == late]
    return [each.split() for text in texts for each in text.lower().split(".")]


def plain_count(lines, members, before, after):
    """Each collocate's count and logDice, by walking through the text."""
    near, uses = Counter(), 0
    for words in lines:
        spans = [
            range(at, at + len(member))
            for at in range(len(words))
            for member in members
            if words[at : at + len(member)] == member
        ]
        uses += len(spans)
        for span in spans:
            for at in [*range(span.start - before, span.start), *range(span.stop, span.stop + after)]:
                if 0 <= at < len(words) and not any(at in each for each in spans):
                    near[words[at]] += 1
    totals = Counter(word for words in lines for word in words)
    return {
        word: (n, pytest.approx(14 + math.log2(2 * n / (uses + totals[word])))) for word, n in near.items()
    }


@pytest.mark.parametrize(
    ("query", "members", "options", "reach"),
    [
        ("mouse", "mouse", {}, (5, 5)),
        ("cat", "cat", {"window": 2, "side": "left"}, (2, 0)),
        ("the ship", "the ship", {"window": 1, "side": "right"}, (0, 1)),
        ("ste*|tanker|a ship", "steamer|tanker|a ship", {"window": 3}, (3, 3)),
    ],
)
def test_log_dice_is_that_of_a_plain_count(mice, query, members, options, reach):
    found = mice.collocates(query, top=1000, min_count=1, **options).frame
    for period in (EARLY, LATE):
        rows = found.filter(period=period)
        expected = plain_count(
            sentences(period == LATE), [each.split() for each in members.split("|")], *reach
        )
        assert {
            word: (n, score) for word, n, score in rows["collocate", "count", "log_dice"].rows()
        } == expected
        assert rows["log_dice"].round(9).is_sorted(descending=True)
        assert ((rows["low"] < rows["log_dice"]) & (rows["log_dice"] < rows["high"])).all()


def test_the_planted_company_rose_and_fell_and_little_else(mice):
    moved = mice.collocates("mouse", changed=True, top=100).frame
    for trend, topic, absent in (("rose", "office", EARLY), ("fell", "farm", LATE)):
        planted = moved.filter(pl.col("collocate").is_in(invented.TOPICS[topic].split()), trend=trend)
        assert planted["collocate"].n_unique() == 12 >= moved.filter(trend=trend)["collocate"].n_unique() - 1
        assert planted.filter(period=absent)["count", "log_dice"].unique().rows() == [(0, None)]
    assert len(mice.collocates("ship", "judge", changed=True, every=20).frame.filter(word="judge")) == 0


def test_each_collocate_leads_to_its_sentences(mice):
    row = mice.collocates("mouse", window=20)[-1]
    quoted = mice.examples("mouse", period=row.period, near=row.collocate, every=True)["sentence"]
    assert len(re.findall(rf"\b{row.collocate}\b", " ".join(quoted).lower())) == row.count


def test_one_authors_habit_is_no_rise(study):
    rng = random.Random(0)
    rows = [
        {"year": 1900 + 50 * (n % 2), "author": f"writer {n}", "text": invented.speech(rng, 1900, 40)}
        for n in range(30)
    ]
    habit = [f"The judge {rng.choice(['saw', 'met'])} zebra {rng.getrandbits(30)}." for _ in range(900)]
    rows += [{"year": 1950, "author": "writer 1", "text": " ".join(habit[n::30])} for n in range(30)]
    study.add(rows, language="en", repair=False, verdict="none")
    trend = {
        unit: {row.collocate: row.trend for row in study.collocates("judge", periods=[1900, 1950], unit=unit)}
        for unit in ("author", "document")
    }
    assert (trend["author"]["zebra"], trend["document"]["zebra"]) == (None, "rose")


def test_punctuation_takes_no_place_and_a_joined_phrase_takes_one(study):
    study.add(
        [Document(text="the cold war , they said , ended\n" * 3, date=1950, tokenised=True)],
        language="en",
        repair=False,
        verdict="none",
    )
    assert set(study.collocates("said", window=2)["collocate"]) == {"war", "they", "ended"}
    study.train(phrases=["cold war"], min_tokens=1, min_count=1, dim=4, epochs=1, replicates=1)
    assert set(study.collocates("said", window=2)["collocate"]) == {"cold_war", "they", "ended"}


def test_a_group_gets_what_its_own_selection_gets(mice):
    columns = "collocate", "count", "log_dice", "low", "high", "trend", "q"
    own = [f"side=left,{period}" for period in invented.PERIODS]
    grouped = mice.collocates("mouse", by="side", unit="document").frame.filter(group="left")
    alone = mice.collocates("mouse", periods=own, unit="document").frame
    assert (
        grouped[columns]
        .with_columns(pl.col(pl.Float64).round(9))
        .equals(alone[columns].with_columns(pl.col(pl.Float64).round(9)))
    )


def test_frequency_by_a_column_gives_each_groups_rate_and_the_gap(mice):
    result = mice.frequency("mouse", "steamer", by="SIDE")
    first, second = result.frame.partition_by("group")
    for rows in (first, second):
        alone = mice.frequency(
            "mouse", "steamer", periods=[f"side={rows['group'][0]},{p}" for p in (EARLY, LATE)]
        )
        assert rows["count", "documents"].equals(alone.frame["count", "documents"])
        assert list(rows["per_million"]) == pytest.approx(alone["per_million"])
    assert list(second["gap"]) == pytest.approx(list(second["per_million"] - first["per_million"]))
    assert first["gap"].count() == 0 and (second["gap_low"] < second["gap_high"]).all()
    assert result.unit.name == "document"


def test_a_few_long_texts_are_cut_into_blocks_for_their_intervals(mice):
    result = mice.frequency("mouse", by="side", periods=[1900, 1902])
    assert result.unit.name == "block"
    assert [row.low < row.per_million < row.high for row in result if row.count] == [True, True]


def test_the_forms_that_a_lemma_or_a_concept_took_in(study):
    text = "The mice ran. A mouse runs. Two Mice are running from the cold war. The cat ran."
    study.add([(text, 1900)], language="en", verdict="none")
    study.train(lemmas=True, min_tokens=1, min_count=1, dim=4, epochs=1, replicates=1)
    found = study.frequency("mouse", "run|cold war", forms=True).frame["form", "count"].rows()
    assert found == [("mice", 2), ("mouse", 1), ("ran", 2), ("cold war", 1), ("running", 1), ("runs", 1)]
    assert '"run|cold war" takes in run (4), cold war (1).' in study.frequency("run|cold war").notes


def test_a_word_that_a_period_lacks_gets_a_note(mice):
    result = mice.collocates("steamer")
    assert set(result["period"]) == {EARLY}
    assert f"no collocate in {LATE}" in " ".join(result.notes) and "Too few units" in " ".join(result.notes)
    assert len(mice.collocates("steamer", period=LATE)) == len(mice.collocates("steamer", changed=True)) == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "colour"}, 'no column "colour"'),
        ({"by": "author"}, "No text in these periods has a value"),
        ({"window": 0}, "from 1 to 50"),
        ({"side": "above"}, "both, left, right"),
        ({"period": "1800"}, "no text in 1800"),
        ({"period": EARLY, "changed": True}, "compares two selections"),
    ],
)
def test_what_cannot_be_answered_says_why(mice, options, message):
    with pytest.raises(WordtideError, match=message):
        mice.collocates("mouse", **options)


@pytest.mark.parametrize(
    ("arguments", "shown"),
    [
        (["collocates", "mouse", "--by", "side", "--side", "left"], "left, 1950-1999"),
        (["frequency", "mouse", "--by", "side", "--every", 20], "right"),
        (["map", "mouse"], "cursor"),
    ],
)
def test_the_commands_draw_their_charts(mice, run, tmp_path, arguments, shown):
    assert run(arguments[0], mice.folder, *arguments[1:], "--plot", tmp_path / "chart.svg")[0] == 0
    assert shown in (tmp_path / "chart.svg").read_text(encoding="utf-8")


def test_a_tiny_groups_interval_is_possible_and_does_not_flatten_the_chart(study):
    rows = [{"text": "The ship sailed. " * 50, "year": 1900, "party": "large"}] * 20
    rows += [{"text": "No.", "year": 1900, "party": "tiny"}] * 2
    study.add([row | {"id": n} for n, row in enumerate(rows)], as_is=True, language="en", verdict="none")
    result = study.frequency("ship", period="all", by="party")
    assert max(result["high"]) == 1e6
    drawn = max(map(float, re.findall(r'"high": ([\d.]+)', result.chart().to_json())))
    assert drawn == pytest.approx(2 * result[0].per_million)


def test_rose_and_fell_are_explained_for_groups(mice):
    def explained(*periods):
        return [note for note in mice.collocates("mouse", periods=periods).notes if "Rose means" in note]

    (note,) = explained(f"side=left,{EARLY}", f"side=right,{LATE}")
    assert (note.index("side=right") < note.index("side=left"), explained(EARLY, LATE)) == (True, [])
