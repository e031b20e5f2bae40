import bz2
import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wordtide import Study
from wordtide.collect.korp import by_year
from wordtide.errors import InputError, SettingError

PART = bz2.compress(b'<corpus><text datefrom="18800302"><sentence><w>ord</w></sentence></text></corpus>')
HITS = {"KUBHIST2-A-1880": 30, "KUBHIST2-POST-OCH-1890": 10}
INFO = json.dumps(
    {"corpora": [*HITS, "KUBHIST2-SHUT-1880", "SUC3"], "protected_corpora": ["KUBHIST2-SHUT-1880"]}
)
SERIES = {
    "absolute": {"1883": 6, "1878": 4, "1879": 0, "1881": None, "1885": None, "": 3},
    "relative": {"1883": 3.0, "1878": 2.0, "1879": 0, "1881": None, "1884": 1.5, "1885": None},
}
TOKENS = {"1878": 2_000_000, "1881": 0, "1883": 2_000_000, "1884": 4_000_000, "1885": 0}


def planned(folder, **options):
    return [row["id"] for row in folder.collect("sprakbanken", dry_run=True, **options).planned]


def test_kubhist_is_chosen_by_newspaper_and_decade(folder):
    assert len(planned(folder)) == 78
    assert planned(folder, newspaper="Norra Skåne", decade="1850-1889") == ["kubhist-norraskane-1880"]
    assert planned(folder, decade=[1740, "1920s"]) == [
        "kubhist-dalpilen-1920",
        "kubhist-gotheborgsweckolista-1740",
    ]
    for options, hint in [
        ({"newspaper": "kalmr"}, "kalmar"),
        ({"newspaper": "kalmar", "decade": 1740}, "1860"),
    ]:
        with pytest.raises(SettingError, match=hint):
            planned(folder, **options)
    with pytest.raises(SettingError, match="Say what to fetch"):
        folder.collect("sprakbanken")


def test_kubhist_2_is_listed_by_korp_or_named_outright(site, folder):
    assert planned(folder, corpus="kubhist2", newspaper="x", decade=1700) == ["kubhist2-x-1700"]
    with pytest.raises(InputError, match="both `newspaper` and `decade`"):
        planned(folder, corpus="kubhist2")
    site.routes["/ws/korp/v8/info"] = INFO
    assert planned(folder, corpus="kubhist2", decade=1890) == ["kubhist2-post-och-1890"]


def test_parts_are_fetched_from_either_folder(site, folder):
    site.routes["/resurser/meningsmangder/kubhist-kalmar-1880.xml.bz2"] = PART
    site.routes["/lb/resurser/meningsmangder/suc3.xml.bz2"] = PART
    folder.collect("sprakbanken", corpus=["kubhist-kalmar-1880", "SUC3"])
    kalmar, other = folder.rows()
    assert (kalmar["licence"], kalmar["newspaper"], kalmar["year"]) == ("CC BY 4.0", "kalmar", "")
    assert other["licence"] != "CC BY 4.0"
    assert (folder.path / "suc3.xml.bz2").read_bytes() == PART


def query(request):
    start, end = int(request.form["start"]), int(request.form["end"])
    if end - start >= 8:
        return json.dumps({"ERROR": {"type": "ValueError", "value": "At most 8 rows"}})
    tokens = [{"word": word} for word in ("en", "Telefon", None, "ringde")]
    lines = [
        {"corpus": corpus, "match": {"start": 1, "end": 2, "position": position}, "tokens": tokens}
        | ({"structs": {"text_datefrom": "18800302", "text_dateto": "18800302"}} if "-A-" in corpus else {})
        for corpus, hits in HITS.items()
        for position in range(hits)
    ]
    return json.dumps(
        {"hits": 40, "corpus_hits": HITS, "corpus_order": [*HITS], "kwic": lines[start : end + 1]}
    )


@pytest.fixture(params=["", "/ws/korp/v8"])
def korp(site, request):
    site.routes |= {
        f"{request.param}/info": INFO,
        f"{request.param}/count_time": "   \n" + json.dumps({"combined": SERIES}),
        f"{request.param}/timespan": json.dumps({"combined": TOKENS}),
        f"{request.param}/query": query,
    }
    return request.param


def test_frequency_follows_the_steps_and_keeps_null_apart_from_zero(korp, folder):
    folder.collect("korp", word="telefon")
    assert [tuple(row.values())[1:] for row in folder.rows("telefon-frequency.csv")] == [
        ("1878", "4", "2.0"),
        ("1879", "0", "0.0"),
        ("1880", "0", "0.0"),
        ("1881", "", ""),
        ("1882", "", ""),
        ("1883", "6", "3.0"),
        ("1884", "6", "1.5"),
    ]
    assert folder.collect("korp", word="telefon", every=10).present == ("telefon-concordance",)
    assert folder.rows("telefon-frequency.csv") == [
        {"word": "telefon", "period": "1870-1879", "count": "4", "per_million": "1.0"},
        {"word": "telefon", "period": "1880-1889", "count": "12", "per_million": "1.5"},
    ]


def test_the_concordance_is_whole_or_a_fair_sample(korp, folder):
    folder.collect("korp", word="telefon")
    lines = folder.rows("telefon-concordance.csv")
    assert len({line["id"] for line in lines}) == len(lines) == 40
    assert (lines[0]["text"], lines[0]["match"]) == ("en Telefon ringde", "Telefon")
    folder.collect("korp", word="telefon", limit=8)
    assert Counter(line["date"] for line in folder.rows("telefon-concordance.csv")) == {
        "1880-03-02": 6,
        "1890-1899": 2,
    }


def test_words_stay_text_and_long_lists_are_posted(korp, site, folder):
    corpora = [f"kubhist2-tidning{number}-1880" for number in range(300)]
    folder.collect("korp", word='a.b"]|[', lemmas=True, corpus=corpora, limit=1)
    request = site.requests[-1]
    assert request.form["cqp"] == r'[lemma contains "a\.b\"\]\|\["]'
    assert (request.command, len(request.form["corpus"].split(","))) == ("POST", 300)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ({"combined": SERIES, "ERROR": {"type": "CQPError", "value": "No such corpus"}}, "No such corpus"),
        ({"combined": {"absolute": 0, "relative": 0.0}}, "no dated text"),
        ({"time": 0.1}, "not laid out"),
    ],
)
def test_errors_that_come_with_200_are_failures(korp, site, folder, reply, reason):
    site.routes[f"{korp}/count_time"] = json.dumps(reply)
    assert reason in folder.collect("korp", word="telefon").failed[0].reason
    assert "telefon-frequency.csv" not in folder.names()


@given(st.lists(st.none() | st.integers(0, 2), min_size=1))
def test_a_series_survives_being_written_as_steps(values):
    series = dict(enumerate(values, 1800))
    steps = {str(year): value for year, value in series.items() if series.get(year - 1, "none") != value}
    assert by_year(dict(reversed(steps.items())), max(series)) == series


def test_add_takes_a_concordance_and_a_kubhist_part_as_they_are(korp, site, folder, tmp_path):
    site.routes["/resurser/meningsmangder/kubhist-kalmar-1880.xml.bz2"] = PART
    folder.collect("sprakbanken", newspaper="kalmar", decade=1880)
    folder.collect("korp", word="telefon")
    study = Study(tmp_path / "study", jobs=1)
    study.add(folder.path, language="sv")
    spans = Counter((row["year_from"], row["year_to"]) for row in study.documents())
    assert spans == {(1880, 1880): 31, (1890, 1899): 10}
