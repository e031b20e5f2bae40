"""The recipes run in order on one demo study, and print what the page shows.

After a change that is meant to alter their output, run this with WORDTIDE_REWRITE=1 and read the page's diff.
"""

import os
import re
import shlex
from pathlib import Path

from wordtide import Study

PAGE = Path(__file__).parents[1] / "docs" / "recipes.md"


def test_the_recipes_print_what_the_page_shows(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "110")
    Study.demo()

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
    assert real == shown
    assert "economy" in Path("economy-map.svg").read_text(encoding="utf-8")
