"""The explorer, the report and the chart all lead with meaning, and show no artefact as a finding."""

import re
from urllib.parse import urljoin

import polars as pl
import pytest
from browsing import get, page, said, table
from lxml import etree, html

from wordtide.facts import HEADS
from wordtide.present.charts import chart_for, inline_svg
from wordtide.present.outline import Outline
from wordtide.present.pages import templates
from wordtide.present.result import Result


@pytest.fixture(scope="module")
def report(varied):
    return html.fromstring(varied.study.report(top=1, senses=False).read_text(encoding="utf-8"))


def by_heading(document):
    return {
        listed.xpath("(preceding::h2 | preceding::h3)[last()]")[0].text.strip(): [
            *map(said, listed.find_class("word"))
        ]
        for listed in document.find_class("changes")
    }


def test_both_lists_put_each_word_under_its_head_with_its_reason(varied, report):
    because = varied.study.changes(words=varied.phrase)[0].because
    for document in (report, page(f"{varied.site}/part/changes")):
        lists = by_heading(document)
        assert list(lists)[:3] == [HEADS["usage"], HEADS["phrase"], HEADS["name"]]
        assert lists[HEADS["usage"]][0] == varied.meaning
        assert (
            abs(lists[HEADS["phrase"]].index(varied.phrase) - lists[HEADS["phrase"]].index(varied.partner))
            == 1
        )
        assert varied.name in lists[HEADS["name"]]
        assert because in map(said, document.find_class("because"))
        assert "liberal" not in [word for words in lists.values() for word in words]
    assert said(report.find(".//article/h3")) == f"1. {varied.meaning}"


def test_artefacts_are_counted_listed_apart_and_named_on_their_page(varied, report):
    artefacts = varied.study.changes(all=True).frame.filter(pl.col("why").is_not_null(), ~pl.col("changed"))
    summary = page(f"{varied.site}/part/summary")
    for document in (report, summary):
        assert f"Not counted as findings: {len(artefacts)} artefacts" in said(document)
    assert summary.xpath("//a[contains(@href, 'kind=artefact')]")
    assert set(table(varied.site, "changes", kind="artefact")["word"]) == set(artefacts["word"])
    verdict = said(page(f"{varied.site}/part/verdict", w="liberal"))
    assert verdict.startswith("No finding, but an artefact of repeated text.")
    assert artefacts.filter(word="liberal")["because"].item() in verdict


def test_a_second_reading_leads_and_its_topics_stand_apart(varied):
    ranking = varied.study.changes(all=True, neighbours=False)
    told = pl.col("word").replace_strict(
        {varied.meaning: "topic", varied.phrase: "sense"}, default=pl.col("why")
    )
    outline = Outline(ranking.frame.with_columns(why=told), ranking.facts)
    summary = templates().get_template("findings.html").module.summary(outline, str, lambda _, text: text)
    text = said(html.fromstring(str(summary)))
    assert f"1 word changed in meaning, led by {varied.phrase}." in text
    assert "1 word said of other things" in text


def test_the_chart_has_the_heads_and_the_reasons(varied):
    result = varied.study.changes(neighbours=False)
    picture = etree.fromstring(inline_svg(chart_for("changes", result.frame, notes=result.facts)))
    places = {
        text.text: float(text.get("transform").split(",")[1].rstrip(")"))
        for text in picture.iterfind(".//{*}text[@transform]")
        if text.get("transform").count("(") == 1
    }
    because = result.frame.filter(word=varied.phrase)["because"].item()
    order = [
        HEADS["usage"],
        varied.meaning,
        HEADS["phrase"],
        varied.phrase,
        because,
        HEADS["name"],
        varied.name,
    ]
    assert sorted(order, key=places.get) == order


def test_every_changed_word_is_marked_however_the_table_is_sorted(tmp_path):
    rows = pl.select(word=pl.int_range(900).cast(pl.String), count_to=pl.int_range(900) + 9).with_columns(
        count_from=5, score=pl.col("count_to") / 1000, changed=pl.col("count_to") % 3 > 0
    )
    for frame in (rows, rows.reverse()):
        Result("changes", frame).plot(tmp_path / "chart.svg")
        marks = etree.parse(tmp_path / "chart.svg").xpath(
            "//*[local-name()='path'][@aria-roledescription='point']"
        )
        assert {mark.get("aria-label").split(":")[0] for mark in marks} == set(rows.filter("changed")["word"])


def test_the_pictures_under_a_list_are_of_that_list(varied):
    listed = page(f"{varied.site}/part/changes", kind="phrase")
    (address,) = listed.xpath("//a[text()='SVG']/@href")
    scatter = get(f"{varied.site}/part/size-frequency", kind="phrase").data.decode()
    for picture in (get(urljoin(varied.site, address)).data.decode(), scatter):
        assert (f"{varied.phrase}: score" in picture, f"{varied.meaning}: score" in picture) == (True, False)


def test_new_words_have_no_chart_to_link_to(site):
    links = page(f"{site}/part/changes", kind="new").find_class("downloads")[0].xpath("a/text()")
    assert ("CSV" in links, "SVG" in links) == (True, False)


def test_groups_differ_and_neither_comes_first(own_mice):
    rows = own_mice.documents().frame.select(
        "id", camp=pl.when(pl.col("year") < 1950).then(pl.lit("A")).otherwise(pl.lit("B"))
    )
    own_mice.add(metadata=rows)
    groups = ["camp=A", "camp=B"]
    report = html.fromstring(own_mice.report(periods=groups, top=1, senses=False).read_text(encoding="utf-8"))
    text = " ".join(map(said, report.xpath("//main/*[following-sibling::*[@id='corpus']]")))
    assert "Differs in use between camp=A and camp=B" in text
    assert "belonged mostly to camp=B, such as tanker" in text
    assert [
        phrase
        for phrase in ("came into", "Before", "times before", "After", "change point", "Timeline")
        if phrase in text
    ] == []


def test_a_scan_says_when_a_word_turned_and_a_concept_gets_a_verdict(site):
    periods = ["1900-1924", "1925-1949", "1950-1974", "1975-"]
    assert "4 periods, 1900-1924 to 1975-" in said(page(f"{site}/part/summary", p=periods))
    assert "mouse" in by_heading(page(f"{site}/part/changes", p=periods))[HEADS["usage"]]
    verdict = said(page(f"{site}/part/verdict", w="mouse", p=periods))
    assert re.match(
        "Changed in use from 1950-1974 on. Before, it was used like .*times before 1950-1974", verdict
    )
    assert said(page(f"{site}/part/verdict", w="mouse|steamer")).startswith("Changed in use")


def test_a_lopsided_warning_leads_to_a_control_that_every_page_and_the_report_keep(own_mice, own_site):
    is_letter = (pl.col("year") % 10 < 2) == (pl.col("year") < 1950)
    genre = pl.when(is_letter).then(pl.lit("letter")).otherwise(pl.lit("sermon"))
    own_mice.add(metadata=own_mice.documents().frame.select("id", genre=genre))
    (link,) = page(f"{own_site}/part/summary").xpath("//ul[@class='warnings']//a/@href")
    assert link.endswith("control=genre")
    assert "--control" not in said(page(f"{own_site}/part/summary"))
    before = own_mice.changes(words="mouse", control="genre")[0].count_from
    assert before < own_mice.changes(words="mouse")[0].count_from
    (onward,) = page(f"{own_site}/part/changes", control="genre").xpath("//th//a[text()='mouse']/@href")
    assert f"Used {before} times" in said(page(urljoin(own_site, onward.replace("/word", "/part/verdict"))))
    report = own_mice.report(control="genre", top=1, senses=False).read_text(encoding="utf-8")
    assert (f"Used {before} times" in report, "report STUDY --control genre" in report) == (True, True)


def test_the_rate_of_false_alarms_is_not_promised_where_texts_depend_on_each_other(site):
    sound, hopeful = (said(page(f"{site}/part/summary", p=pair)) for pair in ([], ["1900-1903", "1950-1953"]))
    assert ("5% of them" in sound, "5% of them" in hopeful) == (True, False)
    assert "q is too hopeful. What to do: Add more texts." in hopeful


def test_groups_can_be_controlled_for_time_without_a_warning(site):
    def offered(**asked):
        return page(f"{site}/", **asked).xpath("//select[@name='control']/option/@value")

    sides = ["side=left", "side=right"]
    assert (offered(), offered(p=sides), offered(p=sides, control="decade")) == (["side"], ["decade"], [])
    (form,) = page(f"{site}/", p=sides).xpath("//form[.//select[@name='control']]")
    assert form.form_values() == [("p", "side=left"), ("p", "side=right"), ("control", "decade")]


@pytest.mark.parametrize("part", ["summary", "changes", "collocates", "timeline"])
def test_a_page_says_where_to_type_a_flag(site, part):
    sentences = re.split(r"(?<=\.)\s", said(page(f"{site}/part/{part}", w="mouse")))
    assert [each for each in sentences if "--" in each and "(in a terminal)" not in each] == []
