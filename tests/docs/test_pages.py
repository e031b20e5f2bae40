import re
import shlex

import pytest
from manual import DOCS, PAGES, README, ROOT, read

import wordtide
from wordtide.cli import app

BLOCK = re.compile(r"```[^\n]*\n(.*?)```", re.DOTALL)
CHANGELOG = ROOT / "CHANGELOG.md"


def commands_in(page):
    lines = "".join(BLOCK.findall(read(page))).replace("\\\n", " ").splitlines()
    return [line.removeprefix("$ ") for line in lines if re.match(r"(\$ )?wordtide ", line)]


def links_in(page):
    """Each link's file, and the heading that it names, if any."""
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", read(page)))
    return [((page.parent / name).resolve() if name else page, anchor) for name, anchor in links]


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.*)", BLOCK.sub("", read(page)))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("line", [line for page in PAGES for line in commands_in(page)])
def test_every_command_shown_is_accepted(line):
    command, _, _ = app.parse_args(shlex.split(line, comments=True)[1:], exit_on_error=False)
    assert command.__name__ in line.replace("-", "_")


@pytest.mark.parametrize("page", [*PAGES, CHANGELOG], ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links_in(page)
        if not file.exists() or (anchor and anchor not in anchors_in(file))
    ]
    assert broken == []


def test_the_readme_lists_every_page():
    assert set(PAGES[1:]) <= {file for file, _ in links_in(README)}


def test_every_picture_is_shown():
    assert set((DOCS / "images").iterdir()) <= {file for page in PAGES for file, _ in links_in(page)}


def test_the_version_is_the_same_everywhere():
    version = wordtide.__version__
    assert f'\nversion = "{version}"\n' in read(ROOT / "pyproject.toml")
    assert f"\nversion: {version}\n" in read(ROOT / "CITATION.cff")
    assert re.search(r"(?m)^## (\d.*)", read(CHANGELOG))[1] == version
