"""The README, the tutorial and the recipes run in order on one demo study, and print what they show."""

import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from manual import DOCS, README, REWRITING, read

from wordtide import Study

TUTORIAL = DOCS / "tutorial.md"
BLOCK = re.compile(r"```(?P<kind>console|python|csv (?P<file>\S+))\n(?P<text>.*?)```", re.DOTALL)
FIGURE = re.compile(r" +-?\d+(?:\.\d+|e-\d+)")
TRAINED = ("changes", "timeline", "axis")
SLOW = ("senses",)
"""These only draw a picture, so they run only when the pictures are made anew."""
WIDTH = 110


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return Study.demo(tmp_path_factory.mktemp("demo") / "wordtide-demo")


def figures_of(output):
    """Each row's first word and first figure."""
    rows = (line for line in output.splitlines() if not line.startswith(" ") and FIGURE.search(line))
    return sorted(((row.split()[0], float(FIGURE.search(row)[0])) for row in rows), key=lambda row: row[0])


def assert_alike(real, shown):
    """Vectors differ a little between kinds of processor, as they do between seeds."""
    assert real.partition("\n")[0].split() == shown.partition("\n")[0].split()
    assert [word for word, _ in figures_of(real)] == [word for word, _ in figures_of(shown)]
    assert [x for _, x in figures_of(real)] == pytest.approx([x for _, x in figures_of(shown)], abs=0.2)


def photograph(folder, picture):
    """The explorer's page for economy, with the tutorial's verdict."""
    from playwright.sync_api import expect, sync_playwright

    command = [sys.executable, "-m", "wordtide", "explore", folder, "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server, sync_playwright() as driver:
        try:
            address = next(found[0] for line in server.stderr if (found := re.search(r"http://\S+", line)))
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(viewport={"width": 1100, "height": 860})
            page.goto(f"{address}word?w=economy", timeout=600_000)
            expect(page.locator("#examples blockquote").first).to_be_visible(timeout=600_000)
            expect(page.locator("#verdict[aria-busy=true], #verdict progress")).to_have_count(
                0, timeout=600_000
            )
            page.screenshot(path=picture)
        finally:
            server.terminate()


def test_the_demo_finds_what_the_prose_says_and_little_else(demo):
    table = demo.changes(all=True, neighbours=False).frame
    why = dict(table.filter("changed").select("word", "why").iter_rows())
    assert [why.get(word) for word in ("economy", "iron", "peace")] == ["usage", "phrase", None]
    assert 10 <= len(why) <= 60
    assert table["score"].median() < 0.2


def test_the_pages_print_what_they_show(demo, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", str(WIDTH))
    shutil.copytree(demo.folder, "wordtide-demo")
    notes = []
    monkeypatch.setattr("wordtide.cli.output.note", notes.append)

    def printed(line, shown, page):
        arguments = shlex.split(line)[2:]
        if arguments[0] in SLOW and not REWRITING:
            return shown
        notes.clear()
        status, real, said = run(*arguments)
        assert status == 0, said
        if real and page == TUTORIAL and arguments[0] == "changes":
            real += "\n" + "".join(textwrap.fill(note, WIDTH) + "\n" for note in notes)
        if REWRITING:
            return real
        if arguments[0] in TRAINED:
            assert_alike(real, shown)
        else:
            assert real == shown, line
        return shown

    def rerun(block, page):
        if block["kind"] == "console":
            steps = re.findall(r"(?m)^(\$ .*\n)((?:(?!\$ ).*\n)*)", block["text"])
            return f"```console\n{''.join(line + printed(line, shown, page) for line, shown in steps)}```"
        if block["file"]:
            Path(block["file"]).write_text(block["text"], encoding="utf-8")
        else:
            exec(block["text"], {})
        return block[0]

    for page in (README, TUTORIAL, DOCS / "recipes.md"):
        text = BLOCK.sub(lambda block, page=page: rerun(block, page), read(page))
        if REWRITING:
            page.write_text(text, encoding="utf-8")
        if REWRITING and page == TUTORIAL:
            for picture in re.findall(r"\]\(images/(.*?)\)", text):
                shutil.copyfile(picture, DOCS / "images" / picture)
            photograph("wordtide-demo", DOCS / "images" / "explorer.png")
    assert "economy" in read(Path("economy.svg"))
    assert Path("counts.xlsx").exists()
