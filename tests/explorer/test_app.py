import io
import os
import re
import signal
import subprocess
import sys
from urllib.parse import urljoin

import invented
import openpyxl
import polars as pl
import pytest
import urllib3
from browsing import get, page, said, table
from lxml import html

from wordtide.explorer.address import Address
from wordtide.explorer.questions import QUESTIONS
from wordtide.explorer.server import listen


@pytest.mark.parametrize("name", QUESTIONS)
def test_every_part_answers_and_its_downloads_work(site, name):
    asked = {"w": ["mouse", "cheese"], "start": "barn, hay", "end": "desk"}
    part = page(f"{site}/part/{name}", **asked)
    assert not part.find_class("problem")
    assert len(table(site, name, **asked)) > 0
    if QUESTIONS[name].chart:
        (address,) = part.xpath("//a[text()='SVG']/@href")
        assert get(urljoin(site, address)).data.startswith(b"<svg")


def test_a_download_holds_what_the_library_gives(site, mice):
    assert table(site, "neighbours", w="MOUSE").equals(mice.neighbours("mouse").frame)
    steadiness = table(site, "stability", w=["mouse", "ship"])
    assert steadiness.rows() == mice.stability("mouse", "ship", seeds=False).frame.rows()


def test_the_sizes_are_those_of_the_periods_compared(site):
    assert table(site, "periods", p=["side=left", "1950s"])["period"].to_list() == ["side=left", "1950s"]


def test_many_periods_are_sampled_until_all_are_asked_for(site):
    decades = [f"{year}s" for year in range(1900, 2000, 10)]
    sample = page(f"{site}/part/neighbours", w="mouse", p=decades)
    assert len(sample.xpath("//table")) == 8
    (address,) = sample.xpath("//a[text()='Show them all']/@href")
    assert page(urljoin(site, address.replace("/view/", "/part/"))).xpath("//th/text()") == decades


def test_collocates_say_that_they_show_only_some_periods(site):
    decades = [f"{decade}s" for decade in range(1900, 2000, 10)]
    assert "6 of the 10 periods are shown" in said(page(f"{site}/part/collocates", w="mouse", p=decades))


def test_changes_sort_filter_and_page(site):
    def listed(**fields):
        return page(f"{site}/part/changes", **fields).xpath("//tbody//th//a/text()")

    assert listed()[0] == "mouse"
    assert listed(kind="new") == ["tanker"]
    assert listed(find="OUS") == ["mouse"]
    whole = table(site, "changes", kind="unchanged")["word"].sort(descending=True).to_list()
    assert [word for n in (1, 2, 3) for word in listed(kind="unchanged", sort="-word", page=n)] == whole


def test_the_concordance_pages_through_every_use(site):
    uses = sum(row["text"].lower().count("mouse") for row in invented.speeches(years=range(1900, 1910, 2)))
    address, seen = f"{site}/view/concordance?w=mouse&period=1900s", 0
    while address:
        part = page(urljoin(site, address.replace("/view/", "/part/")))
        seen += len(part.xpath("//mark"))
        address = next(iter(part.xpath("//a[@rel='next']/@href")), None)
    assert seen == uses > 25


def test_completion_and_search_ignore_case_and_accents(awkward_site):
    assert get(f"{awkward_site}/complete", find="ΚΡΙ").json() == ["κρίση"]
    assert page(f"{awkward_site}/word", w="ΚΡΙΣΗ").findtext(".//h1") == "κρίση"


@pytest.mark.parametrize(
    ("path", "status", "message"),
    [
        ("/word?w=mousse", 404, "Did you mean: mouse"),
        ("/word", 404, "No word was given"),
        ("/?page=first", 400, "Give a number"),
        ("/part/changes?p=1700s&p=1950s", 200, "holds 0 tokens"),
        ("/part/changes?kind=name", 200, "No word is in this list"),
        ("/part/changes?sort=colour", 200, "no column"),
        ("/part/concordance?w=mouse&near=judge", 200, "No sentence matches"),
        ("/part/map?w=steamer&p=1950-1999", 200, "no vector in 1950-1999"),
        ("/document?id=../wordtide.json", 404, "no document"),
        ("/wordtide.json", 404, "no such page"),
        ("/download/changes.exe", 404, "no such page"),
    ],
)
def test_empty_and_error_states_explain_themselves(site, path, status, message):
    response = get(site + path)
    assert response.status == status
    assert message in html.fromstring(response.data.decode()).find_class("problem")[0].text_content()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "example.test"}, 400),
        ({"Host": "localhost.example.test:80"}, 400),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "null"}, 403),
        ({"Referer": "http://example.test/"}, 403),
        ({"Sec-Fetch-Site": "same-origin"}, 200),
    ],
)
def test_only_its_own_pages_may_ask(site, headers, status):
    response = get(f"{site}/part/periods", headers)
    assert response.status == status
    assert (b"1900-1949" in response.data) == (status == 200)
    assert "frame-ancestors 'none'" in response.headers["Content-Security-Policy"]


def test_it_listens_on_loopback_and_names_a_port_that_is_taken(mice, run):
    with listen(0) as taken:
        host, port = taken.getsockname()
        status, _, told = run("explore", mice.folder, "--port", port, "--no-browser")
    assert (host, status) == ("127.0.0.1", 1)
    assert f"Port {port} cannot be used" in told


def test_downloads_keep_formulas_and_markup_as_text(awkward_site):
    assert table(awkward_site, "documents")["author"].str.starts_with("'=1+1").all()
    sheet = openpyxl.load_workbook(
        io.BytesIO(get(f"{awkward_site}/download/frequency.xlsx", w="=1+1").data)
    ).active
    assert (sheet["A2"].value, sheet["A2"].data_type) == ("=1+1", "s")
    assert not re.search("[<>]", get(f"{awkward_site}/download/documents.tex").data.decode())


def test_a_part_that_needs_other_words_says_so(site):
    assert "takes two words" in page(f"{site}/view/similarity", w="mouse").text_content()


def test_imported_vectors_have_neighbours_and_no_counts(mice, study, tmp_path):
    study.import_vectors([tmp_path / row.file for row in mice.export_aligned(tmp_path)])
    near = QUESTIONS["neighbours"].ask(study, Address(w=("mouse",))).table
    assert near["period"].unique(maintain_order=True).to_list() == invented.PERIODS
    assert study.stability("mouse")["count"] == study.neighbour_table("mouse")["count"] == [None, None]


def test_a_word_that_cannot_be_tested_gets_the_true_reason_and_its_counts(site, mice):
    before, after = mice.frequency("mouse the owl")["count"]
    verdict = said(page(f"{site}/part/verdict", w="mouse the owl"))
    assert "is used only in 1900-1949" in verdict
    assert re.search(f"Used {before} times? in 1900-1949 and {after} in 1950-1999", verdict)


def test_the_concordance_holds_every_word_that_was_asked_for(site, mice):
    uses = sum(mice.frequency("mouse", "s*")["count"])
    assert len(table(site, "concordance", w=["mouse", "s*"])) == uses


@pytest.mark.parametrize(
    "path", ["/", "/explorer.js", "/download/documents.csv", "/0123/word?w=mouse", "/κ/"]
)
def test_nothing_is_served_without_the_secret(site, path):
    response = get(urljoin(site, path))
    assert (response.status, b"lacks the explorer's secret" in response.data) == (403, True)
    assert site.rpartition("/")[2].encode() not in response.data


def test_the_printed_address_opens_it_and_no_command_line_shows_the_secret(own_mice):
    command = [sys.executable, "-m", "wordtide", "explore", own_mice.folder, "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=os.environ | {"BROWSER": "echo"}, **pipes) as server:
        try:
            address = re.search(r"http://\S+", server.stderr.readline())[0]
            (opener,) = (
                own_mice.folder.glob(".*.html") if server.stdout.readline().startswith("file:") else ()
            )
            assert (address in opener.read_text(), opener.stat().st_mode & 0o077) == (True, 0)
            assert get(address + "documents").status == 200
        finally:
            server.send_signal(signal.SIGINT)
    assert not opener.exists()


def test_a_word_outside_the_periods_says_where_it_is(site, mice):
    (uses,) = mice.frequency("tanker", period="all")["count"]
    verdict = said(page(f"{site}/part/verdict", w="tanker", p=["1900-1919", "1920-1939"]))
    assert "is not used in the texts that are compared" in verdict
    assert f"Used 0 times in 1900-1919 and 0 in 1920-1939, and {uses} times in other texts" in verdict


def test_a_greek_word_without_its_accent_is_one_word_in_every_part(study):
    text = "Η θάλασσα ήταν ήρεμη. " * 30 + "Μια θαλασσα. Είπε πως ήρθε. Και πώς ήρθε; Ξέρω πως φεύγει."
    study.add([{"text": text, "year": 1900}], language="el", verdict="none", repair=False)
    for typed, meant, uses in (("θαλασσα", "θάλασσα", 30), ("πως", "πως", 2)):
        counts, lines = (
            QUESTIONS[name].ask(study, Address(w=(typed,), whole=True)).table
            for name in ("frequency", "concordance")
        )
        assert counts.select("word", "count").rows() == [(meant, uses)]
        assert lines["match"].to_list() == [meant] * uses


def test_a_source_opens_its_own_copy_of_a_repeated_sentence(own_mice, own_site):
    own_mice.add([{"id": "twice", "year": 1901, "text": "A zebra ran. It was früh. A zebra ran. The end."}])
    own_mice.overrule(use="twice")
    links = page(f"{own_site}/part/concordance", w="zebra").xpath("//cite/a/@href")
    marks = [page(urljoin(own_site, link)).get_element_by_id("found") for link in links]
    assert [(mark.text, mark.tail.strip()) for mark in marks] == [
        ("A zebra ran.", "It was früh. A zebra ran. The end."),
        ("A zebra ran.", "The end."),
    ]


def test_the_frequency_chart_keeps_the_uses_of_a_thin_stretch(study):
    rows = invented.speeches(years=[*range(1900, 1930), 1945, *range(1950, 1980)])
    study.add(rows, language="en")
    study.train(periods=invented.PERIODS, **invented.QUICK | {"min_tokens": 3000, "epochs": 1})
    counts = QUESTIONS["frequency"].ask(study, Address(w=("mouse",))).table
    assert len(counts) > 2
    assert counts["count"].sum() == sum(row["text"].lower().count("mouse") for row in rows)


def test_a_sense_gives_all_its_sentences_in_the_period_that_was_clicked(site):
    share = table(site, "senses", w="mouse").filter(pl.col("uses") > 25).row(0, named=True)
    uses = table(site, "sense", w="mouse", sense=share["sense"], period=share["period"])
    assert uses["period"].to_list() == [share["period"]] * share["uses"]
    assert page(f"{site}/part/sense", w="mouse", sense=share["sense"]).xpath("//a[@rel='next']")


@pytest.mark.parametrize(
    ("find", "count"), [("1950", 1), ("1950s", 5), ("1900-1919", 10), ("side=left", 25), ("LEF", 25)]
)
def test_the_documents_filter_takes_years_and_groups(site, find, count):
    assert len(table(site, "documents", find=find)) == count


@pytest.mark.parametrize("name", ["frequency", "timeline", "axis"])
def test_a_point_of_a_group_leads_to_that_groups_sentences(site, name):
    asked = {
        "w": "mouse",
        "by": "side",
        "start": "barn",
        "end": "desk",
        "p": ["1900-1929", "1930-1949", "1950-1969", "1970-"],
    }
    links = page(f"{site}/part/{name}", **asked).xpath("//figure//a/@href")
    link = next(link for link in links if "left" in link).replace("/view/", "/part/")
    years = {int(said(cite)[:4]) for cite in page(urljoin(site, link)).iter("cite")}
    assert years and all(year % 4 and year < 1930 for year in years)


def test_a_suggestion_is_a_link(site):
    (link,) = page(f"{site}/word", w="mousse").xpath("//main//a[text()='mouse']/@href")
    assert page(urljoin(site, link)).findtext(".//h1") == "mouse"


def test_panels_that_the_periods_cannot_fill_are_left_out(site):
    def panels(*periods):
        return set(page(f"{site}/word", w="mouse", p=[*periods]).xpath("//section/div/@id")) & {
            "timeline",
            "stability",
        }

    assert panels() == {"timeline"}
    assert panels("side=left", "side=right") == set()
    assert panels("1900s", "1910s", "1950s") == {"timeline", "stability"}


@pytest.mark.parametrize(
    "headers", [{}, {"Origin": "http://localhost:1"}, {"Origin": "null"}, {"Sec-Fetch-Site": "cross-site"}]
)
def test_only_its_own_pages_may_write(own_mice, own_site, headers):
    def post(headers):
        return urllib3.request(
            "POST", f"{own_site}/judge", body="w=mouse&verdict=real", headers=headers, redirect=False
        )

    assert (post(headers).status, len(own_mice.judge())) == (403, 0)
    assert (post({"Origin": urljoin(own_site, "/").rstrip("/")}).status, len(own_mice.judge())) == (303, 1)
