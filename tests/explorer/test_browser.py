import shutil
from importlib.metadata import version
from urllib.parse import urlencode

import invented
import pypdfium2
import pytest

from wordtide.explorer.server import file_leading_to

playwright = pytest.importorskip("playwright.sync_api", reason="needs the playwright package")
expect = playwright.expect
expect.set_options(timeout=60_000)
SIZES = """texts => texts.map(text =>
    parseFloat(text.getAttribute("font-size")) * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b))"""
BROWSERS = {
    "chromium": {"args": ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]},
    "firefox": {
        "channel": "moz-firefox",
        "firefox_user_prefs": {
            "network.dns.disabled": True,
            "dom.ipc.processPrelaunch.enabled": False,
            # Firefox cannot be told to turn one tab dark.
            "layout.css.prefers-color-scheme.content-override": 0,
        },
    },
}
"""How each is started. Neither can look up a host, so its own services reach nobody."""


@pytest.fixture(scope="module", params=BROWSERS)
def browser(request):
    name = request.param
    executable = shutil.which(name) or shutil.which(f"{name}-browser") or shutil.which(f"{name}-esr")
    if not executable:
        pytest.skip(f"needs {name} on the PATH")
    if name == "firefox" and tuple(map(int, version("playwright").split(".")[:2])) > (1, 64):
        pytest.skip(
            "needs the playwright of constraints.txt: later ones send a command that Firefox ESR lacks"
        )
    with playwright.sync_playwright() as driver:
        yield getattr(driver, name).launch(executable_path=executable, **BROWSERS[name])


@pytest.fixture
def page(browser):
    """A tab that fails its test on any console error or request beyond this computer."""
    tab, faults = browser.new_page(), []
    local = ("http://127.0.0.1:", "file:", "data:")
    tab.set_default_timeout(120_000)
    tab.on("console", lambda message: message.type == "error" and faults.append(message.text))
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
    yield tab
    tab.close()
    assert not faults


def settled(page):
    page.wait_for_load_state()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    expect(page.locator(".problem")).to_have_count(0)


def printed(page):
    return " ".join(sheet.get_textpage().get_text_range() for sheet in pypdfium2.PdfDocument(page.pdf()))


def test_from_a_change_to_its_sentences_and_their_document(page, site):
    page.goto(site)
    settled(page)
    page.locator("#changes").get_by_role("link", name="mouse", exact=True).first.click()
    expect(page.locator("h1")).to_have_text("mouse")
    settled(page)
    expect(page.locator("figure svg")).to_have_count(5)
    quotation = page.locator("#examples blockquote").first
    sentence = quotation.inner_text().splitlines()[0]
    quotation.get_by_role("link").click()
    expect(page.locator("#found")).to_have_text(sentence)


def test_search_by_keyboard_and_words_side_by_side(page, site):
    page.goto(f"{site}/documents")
    page.keyboard.press("/")
    page.keyboard.type("MOU")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_text(["mouse"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.get_by_label("Another word").fill("cheese")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("mouse · cheese")
    settled(page)
    expect(page.locator("#similarity svg")).to_be_visible()


def test_a_neighbour_and_a_sense_lead_to_their_sentences(page, site):
    page.goto(f"{site}/view/neighbours?w=mouse")
    page.locator(".meet").first.click()
    neighbour = page.locator("h1 a").nth(1).inner_text()
    expect(page.locator("blockquote").first).to_contain_text(neighbour, ignore_case=True)
    page.goto(f"{site}/view/senses?w=mouse")
    page.locator('figure svg a path[aria-label*="share 1"]').last.click()
    words = set(page.locator("blockquote").first.inner_text().lower().split())
    assert words & set(f"{invented.TOPICS['farm']} {invented.TOPICS['office']}".split())


def test_a_comparison_is_chosen_and_back_restores_the_choice_and_the_place(page, site):
    page.goto(f"{site}/word?w=mouse")
    settled(page)
    page.get_by_text("Compare other periods").click()
    page.get_by_label("Or type").fill("1900-1939")
    page.get_by_label("against", exact=True).fill("1960-")
    page.mouse.wheel(0, 1500)
    page.wait_for_function("() => scrollY >= 1500")
    page.get_by_role("button", name="Compare these").evaluate("button => button.click()")
    expect(page.locator("#verdict")).to_contain_text("between 1900-1939 and 1960-")
    page.go_back()
    expect(page.locator("#verdict")).to_contain_text("between 1900-1949 and 1950-1999")
    settled(page)
    expect(page.get_by_label("Or type")).to_have_value("")
    assert page.evaluate("scrollY") == pytest.approx(1500, abs=1)

    page.goto(site)
    page.get_by_text("Compare other periods").click()
    page.get_by_role("combobox", name="Compare").select_option("side=left")
    page.get_by_role("combobox", name="with").select_option("side=right")
    page.get_by_role("button", name="Compare", exact=True).click()
    expect(page.locator("#summary")).to_contain_text("Comparing side=left with side=right.")
    page.get_by_role("link", name="Documents").click()
    expect(page.locator("nav[aria-label=Earlier]")).to_contain_text("side=left with side=right")


def test_judging_by_keyboard_and_mouse_and_the_report_of_it(page, own_site, own_mice):
    page.goto(own_site)
    settled(page)
    for key in "jyc":
        page.keyboard.press(key)
    page.keyboard.type("A nice joke")
    page.keyboard.press("Enter")
    page.get_by_role("form", name="Your verdict on tanker").get_by_label("not real").check()
    expect(page.locator("output", has_text="Saved")).to_have_count(2)
    assert own_mice.judge().frame.rows() == [("mouse", "real", "A nice joke"), ("tanker", "not real", None)]
    page.reload()
    expect(page.get_by_label("Note on mouse")).to_have_value("A nice joke")
    page.get_by_role("link", name="Report").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the report").click()
    assert "A nice joke" in download.value.path().read_text(encoding="utf-8")


def test_senses_are_named_taught_and_forgotten_in_their_pages(page, own_site, own_mice):
    page.goto(f"{own_site}/view/senses?w=mouse")
    page.get_by_text("Name or merge senses").click()
    page.get_by_role("checkbox", name="1:").check()
    page.get_by_label("Name of the sense").fill("first")
    page.keyboard.press("Enter")
    expect(page.get_by_role("navigation", name="Senses", exact=True)).to_contain_text("1: first")
    page.goto(f"{own_site}/view/sense?w=mouse&sense=2")
    for number in range(3):
        page.get_by_role("checkbox").nth(number).check()
    page.get_by_label("The ticked sentences").fill("taught")
    page.keyboard.press("Enter")
    expect(page.get_by_role("navigation", name="Senses", exact=True)).to_contain_text("taught")
    assert {"first", "taught"} <= set(own_mice.senses("mouse")["label"])
    page.get_by_text("Name or merge senses").click()
    page.get_by_role("button", name="Forget my senses").click()
    expect(page.get_by_role("navigation", name="Senses", exact=True)).not_to_contain_text("first")


def test_a_document_is_set_aside_and_dated_in_its_page(page, own_site, own_mice):
    page.goto(f"{own_site}/document?id=speech-1900")
    page.get_by_role("button", name="Set aside").click()
    expect(page.locator(".facts")).to_contain_text("set-aside")
    page.get_by_label("Date", exact=True).fill("1899")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Take the correction back")).to_be_visible()
    assert own_mice.documents().frame.select("id", "year", "status").row(0) == (
        "speech-1900",
        1899,
        "set-aside",
    )


def test_the_keyboard_walks_along_a_chart_and_a_rare_phrase_has_no_empty_panels(page, site):
    page.goto(f"{site}/word?w=mouse+the+owl")
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    expect(page.locator(".problem:visible")).to_have_count(0)
    expect(page.locator("#left-out")).to_contain_text("has no vector")
    page.get_by_role("heading", name="Frequency").get_by_role("link").focus()
    for key in ("Tab", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("h2")).to_have_text("Concordance, 1910-1919")


def test_a_comparison_that_cannot_be_made_says_why_once(page, site):
    page.goto(f"{site}/?p=1700s&p=1950s")
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    expect(page.locator(".problem:visible", has_text="1700s")).to_have_count(1)


def test_a_long_author_leaves_the_year_and_the_link_in_sight(page, awkward_site):
    page.goto(f"{awkward_site}/view/concordance?w=barn")
    settled(page)
    source = page.locator(".uses cite").first
    cell, link = source.bounding_box(), source.locator("a").bounding_box()
    assert link["width"] > 50 and link["x"] + link["width"] <= cell["x"] + cell["width"] + 1


def test_the_file_that_starts_the_browser_leads_to_the_first_page(page, site, tmp_path):
    with file_leading_to(f"{site}/", tmp_path) as opener:
        page.goto(opener.as_uri())
        expect(page.locator("h1")).to_have_text("What was found")


def test_awkward_text_stays_text_on_a_narrow_dark_screen(page, awkward_site, awkward):
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    paths = [
        "/view/frequency?w=%3C/script%3E%3Cb%3Ex",
        "/",
        "/word?" + urlencode({"w": "</script><b>x"}),
        "/documents",
        "/document?id=%3Cb%3E1%26",
    ]
    for address in [*(awkward_site + path for path in paths), awkward.report(top=1).as_uri()]:
        page.goto(address)
        settled(page)
        expect(page.locator("main")).to_contain_text("</script><b>")
        expect(page.locator("b")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
        assert all(size >= 9 for size in page.locator("figure text:visible").evaluate_all(SIZES)), address
    ink = page.locator("figure text").first.evaluate("text => getComputedStyle(text).fill")
    assert min(map(int, ink[4:-1].split(","))) > 128


def test_the_overview_prints_without_its_forms(page, site):
    page.goto(site)
    settled(page)
    text = printed(page)
    assert ("mouse" in text, "How far to believe it" in text, "Filter" in text) == (True, True, False)


def test_the_report_prints(page, mice, tmp_path):
    page.goto(mice.report(tmp_path / "report.html", top=1).as_uri())
    whole = printed(page)
    assert all(text in whole for text in ("mouse", "Uses per million words", "wordtide train STUDY"))
