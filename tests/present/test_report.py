import re
import shlex
from dataclasses import replace

import invented
import numpy as np
import polars as pl
import pytest
from lxml import html
from scipy.spatial.distance import pdist

from wordtide import Study
from wordtide.analysis.vectors.wordmap import flattened, word_map
from wordtide.corpus.manifest import load_manifest
from wordtide.facts import SecondReading
from wordtide.options import TrainOptions


@pytest.fixture(scope="module")
def report(mice, tmp_path_factory):
    path = mice.report(tmp_path_factory.mktemp("report") / "report.html", top=1)
    return html.fromstring(path.read_text(encoding="utf-8"))


def test_it_opens_with_the_planted_findings(report):
    opening = " ".join(report.find(".//main").text_content().split())
    assert re.search(r"led by mouse.*came into use, such as tanker.*out of use, such as steamer", opening)


def test_a_top_word_is_one_click_from_its_evidence(report):
    anchor = report.xpath("//table//a[text()='mouse']/@href")[0]
    entry = report.get_element_by_id(anchor.removeprefix("#"))
    assert {"Timeline", "Frequency", "Neighbours", "Senses"} <= set(entry.xpath(".//h4/text()"))
    assert len(entry.xpath(".//figure/svg")) == 3
    texts = {row["id"]: row["text"] for row in invented.speeches()}
    for quotation in entry.xpath(".//blockquote"):
        source = quotation.find("cite").text_content()
        assert quotation.text_content().removesuffix(source) in texts[source.split(" · ")[1]]


def test_it_needs_nothing_else_and_names_no_folder(report, mice):
    assert not report.xpath("//script | //*[@src]")
    assert all(address.startswith(("#", "data:")) for address in report.xpath("//@href"))
    assert str(mice.folder.parent) not in html.tostring(report, encoding="unicode")


def test_its_commands_repeat_the_analysis(report, mice, run, tmp_path):
    pl.DataFrame(invented.speeches()).write_csv(tmp_path / "texts.csv")
    own = {"STUDY": tmp_path / "again", "TEXTS": tmp_path / "texts.csv"}
    for line in report.find(".//pre").text.splitlines()[:-1]:
        assert run(*(own.get(word, word) for word in shlex.split(line)[1:]))[0] == 0
    assert Study(own["STUDY"]).changes(all=True).frame.equals(mice.changes(all=True).frame)
    assert "24 dimensions" in report.get_element_by_id("methods").getnext().text


def test_its_commands_keep_given_dates_and_selections_that_start_with_a_dash(study, run, tmp_path):
    own = {"STUDY": tmp_path / "again"}
    for date, years in (("60BC-50BC", range(1900, 1916, 2)), ("10BC", range(1950, 1966, 2))):
        own[f"TEXTS_{date}"] = invented.write_speeches(tmp_path / date, invented.speeches(years=years))
        study.add(own[f"TEXTS_{date}"], date=date, language="en")
    periods = ["-30BC", "29BC-"]
    study.train(periods=periods, within="-1BC", **invented.QUICK)
    page = html.fromstring(study.report(compare=periods, top=1, senses=False).read_text(encoding="utf-8"))
    for line in page.find(".//pre").text.splitlines()[:-1]:
        assert run(*(own.get(word, word) for word in shlex.split(line)[1:]))[0] == 0
    assert Study(own["STUDY"]).changes(all=True).frame.equals(study.changes(all=True).frame)
    assert "10 BC" in [cite.text_content().split(" · ")[0] for cite in page.iter("cite")]


def test_its_methods_mention_what_steadies_the_neighbours_only_where_it_did(report, own_mice):
    steadied = report.get_element_by_id("methods").getnext().text
    own_mice.train(replicates=1)
    plain = own_mice.report(top=0).read_text(encoding="utf-8")
    for phrase in ("output vector was added to its vector with a weight of 0.5", "20 uses or more"):
        assert (phrase in steadied, phrase in plain) == (True, False)


def test_a_second_report_is_the_same_and_draws_nothing_again(own_mice, monkeypatch):
    first = own_mice.report(top=1).read_bytes()
    monkeypatch.delattr("wordtide.present.charts.inline_svg")
    assert own_mice.report(top=1).read_bytes() == first


def test_it_says_so_when_nothing_changed(own_mice, run):
    status, _, said = run("report", own_mice.folder, "side=left", "side=right")
    page = (own_mice.folder / "report.html").read_text(encoding="utf-8")
    assert (status, "report.html" in said) == (0, True)
    assert "No ordinary word is shown to differ" in page
    assert "Word by word" not in page
    assert "Each finding differs" not in page


def test_it_sizes_the_groups_that_it_compares_even_in_undated_texts(study):
    rows = [{"text": row["text"], "side": row["side"]} for row in invented.speeches()]
    study.add(rows, language="en")
    groups = ["side=left", "side=right"]
    page = html.fromstring(study.report(compare=groups).read_text(encoding="utf-8"))
    assert [(cell.text, int(cell.getnext().text)) for cell in page.xpath("//th[@class='period']")] == [
        (group, sum(group.endswith(row["side"]) for row in rows)) for group in groups
    ]


def test_it_gives_reasons_for_what_was_set_aside_without_their_paths(own_mice, tmp_path):
    (tmp_path / "broken-1920.pdf").write_bytes(b"%PDF-1.4 and no more")
    own_mice.add(tmp_path / "broken-1920.pdf", invented.speeches(years=[2010]))
    page = own_mice.report(top=0).read_text(encoding="utf-8")
    assert "broken-1920" in page
    assert str(tmp_path) not in page


def test_it_names_its_sources_its_tables_every_option_and_the_verdicts(study, tmp_path):
    rows = pl.DataFrame(invented.speeches())
    rows.select("id", speech="text").write_csv(tmp_path / "speeches.csv")
    rows.select("id", "year").write_csv(tmp_path / "years.csv")
    study.add(tmp_path / "speeches.csv", metadata=tmp_path / "years.csv", text_column="speech", language="en")
    study.train(periods=invented.PERIODS, **invented.QUICK)
    study.judge("mouse", "real", "A <device>.")
    page = html.fromstring(study.report(top=0).read_text(encoding="utf-8"))
    sources, options, verdicts = (
        page.get_element_by_id(name).getnext().text_content() for name in ("sources", "options", "verdicts")
    )
    assert "speeches.csv" in sources
    assert all(given in options for given in ("--metadata years.csv", "--text-column speech", "--window 5"))
    assert [
        name for name in TrainOptions.__annotations__ if f"--{name.replace('_', '-')} " not in options
    ] == []
    assert "--text-column speech" in page.find(".//pre").text
    assert "mouserealA <device>." in verdicts


def test_it_does_not_tell_where_an_encoder_lies(own_mice, tmp_path):
    model = str(tmp_path / "my-encoder")
    result = own_mice.changes()
    result.facts.append(SecondReading(model=model, read=1, sense=1, topic=0, promoted=0))
    replace(load_manifest(own_mice.folder), encoder=model).save(own_mice.folder)
    told = " ".join([own_mice.methods(result), *own_mice.commands()])
    assert ("my-encoder read" in told, "--model MODEL" in told, str(tmp_path) in told) == (True, True, False)


def test_another_ending_is_refused(mice, run, tmp_path):
    status, _, said = run("report", mice.folder, "-o", tmp_path / "report.pdf")
    assert (status, "one of: .html" in said) == (1, True)


def test_two_periods_are_cut_finer_without_losing_a_document(mice):
    inquiry = mice.inquiry
    finer = inquiry.periods.finer(inquiry.periods.ample)
    assert len(finer) == 10
    assert sum(len(period.documents) for period in finer) == len(invented.speeches())
    groups = [inquiry.periods.named("side=left"), inquiry.periods.named("side=right")]
    assert inquiry.periods.finer(groups) == groups


def test_the_map_puts_each_period_among_its_own_neighbours(mice):
    table = word_map(mice.inquiry.models, "mouse", mice.inquiry.periods.ample).table
    others = table.filter(pl.col("period").is_null())
    for (x, y), topic in zip(table.drop_nulls().select("x", "y").rows(), ("farm", "office"), strict=True):
        closest = others.sort((pl.col("x") - x) ** 2 + (pl.col("y") - y) ** 2)["word"][0]
        assert closest in invented.TOPICS[topic].split()


def test_flattening_keeps_the_distances_of_points_in_a_plane():
    random = np.random.default_rng(0)
    points = random.normal(size=(12, 2)) @ random.normal(size=(2, 30))
    assert pdist(flattened(points)) == pytest.approx(pdist(points), rel=1e-4)
