"""The manual's pages, for the tests that keep them true.

`WORDTIDE_REWRITE=1 pytest tests/docs` writes the quoted output, the pictures and the reference anew. Read the diff.
"""

import os
from pathlib import Path

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
README = ROOT / "README.md"
PAGES = [README, *sorted(DOCS.glob("*.md"))]
REWRITING = bool(os.environ.get("WORDTIDE_REWRITE"))


def read(page):
    return page.read_text(encoding="utf-8")
