"""The recipes run in order on one demo study, and print what the page shows.

After a change that is meant to alter their output, run this with WORDTIDE_REWRITE=1 and read the page's diff.
"""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from wordtide import Study

PAGE = Path(__file__).parents[1] / "docs" / "recipes.md"
README = PAGE.parents[1] / "README.md"
FIGURE = re.compile(r" +-?\d+(?:\.\d+|e-\d+)")
TRAINED = re.compile(r"\$ wordtide (changes|timeline|axis) ")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return Study.demo(tmp_path_factory.mktemp("demo") / "wordtide-demo")


def rows_of(output):
    """Each row's first word and first figure."""
    rows = (line for line in output.splitlines() if not line.startswith(" ") and FIGURE.search(line))
    return sorted(((row.split()[0], float(FIGURE.search(row)[0])) for row in rows), key=lambda row: row[0])


def assert_alike(real, shown):
    """Vectors differ a little between kinds of processor, as they do between seeds."""
    assert [word for word, _ in rows_of(real)] == [word for word, _ in rows_of(shown)]
    assert [x for _, x in rows_of(real)] == pytest.approx([x for _, x in rows_of(shown)], abs=0.2)


def test_the_demo_finds_the_rows_of_the_readme_and_little_else(demo):
    shown = re.search(r"```\n(word +kind .*?)```", README.read_text(encoding="utf-8"), re.DOTALL)[1]
    rows = re.findall(r"^(\w+) +word +(\S+) .* yes +(\d+) +(\d+) +(\w+)$", shown, re.MULTILINE)
    table = demo.changes(all=True, neighbours=False).frame
    found = {row["word"]: row for row in table.filter("changed").iter_rows(named=True)}
    assert len(rows) >= 2
    for word, score, before, after, why in rows:
        assert [found[word][name] for name in ("count_from", "count_to", "why")] == [
            int(before),
            int(after),
            why,
        ]
        assert found[word]["score"] == pytest.approx(float(score), abs=0.15)
    assert 10 <= len(found) <= 40
    assert table["score"].median() < 0.2


def test_the_recipes_print_what_the_page_shows(demo, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "110")
    shutil.copytree(demo.folder, "wordtide-demo")

    def printed(line):
        program, *arguments = shlex.split(line)[1:]
        if program == "cat":
            return Path(*arguments).read_text(encoding="utf-8")
        status, out, said = run(*arguments)
        assert status == 0, said
        return out

    def rerun(block):
        if block["file"]:
            Path(block["file"]).write_text(block["text"], encoding="utf-8")
            return block[0]
        commands = re.findall(r"^\$ .*\n", block["text"], re.MULTILINE)
        return f"```console\n{''.join(line + printed(line) for line in commands)}```"

    shown = PAGE.read_text(encoding="utf-8")
    real = re.sub(r"```(?:console|csv (?P<file>\S+))\n(?P<text>.*?)```", rerun, shown, flags=re.DOTALL)
    if os.environ.get("WORDTIDE_REWRITE"):
        PAGE.write_text(real, encoding="utf-8")
    for after, before in zip(*(re.split(r"(?m)^(?=\$ )", page) for page in (real, shown)), strict=True):
        if TRAINED.match(before):
            assert_alike(after.partition("```")[0], before.partition("```")[0])
        else:
            assert after == before
    assert "economy" in Path("economy-map.svg").read_text(encoding="utf-8")
