"""Algorithm 1 of Barzokas, Papagiannopoulou and Tsoumakas (2020)."""

import os
import random
import re
import zlib
from functools import cache
from pathlib import Path
from typing import Any

from wordtide.clean.speller import Speller, strip_accents
from wordtide.clean.verdict import Judgement
from wordtide.errors import MissingExtra, SettingError, require

TOKENS, THRESHOLD = 100, 80
# As in the authors' code, accented capitals and polytonic letters go with the foreign ones.
_NOT_GREEK = re.compile(r"[^Α-Ωα-ωάέήίόύώϊϋΐΰ\s]+")
FOLDERS = ("/usr/share/hunspell", "/usr/share/myspell", "/Library/Spelling", "~/Library/Spelling")


@cache
def greek_hunspell() -> Any:
    hunspell = require("hunspell", extra="hunspell")
    for folder in filter(None, (*os.environ.get("DICPATH", "").split(os.pathsep), *FOLDERS)):
        path = Path(folder).expanduser()
        if (path / "el_GR.dic").is_file():
            return hunspell.Hunspell("el_GR", hunspell_data_dir=str(path))
    raise MissingExtra(
        "--verdict barzokas needs Hunspell's Greek dictionary, and el_GR.dic was not found. "
        "Install the hunspell-el package, or set DICPATH to the folder that holds the file."
    )


def algorithm_1(text: str, speller: Speller) -> Judgement:
    if speller.language.code != "el":
        raise SettingError(
            f"--verdict barzokas cannot judge {speller.language.name} text: it checks Greek spelling. "
            "Leave it out, or give --language el."
        )
    hunspell = greek_hunspell()
    # The authors drop NLTK's stop words, whose modern entries have no accents. Ours stand in for them.
    stop_words = {word for word in speller.stop_words if word == strip_accents(word)}
    tokens = [token for token in _NOT_GREEK.sub("", text).split() if token not in stop_words]
    if len(tokens) < TOKENS:
        return Judgement("no-content", f"{len(tokens)} Greek tokens, and Algorithm 1 needs {TOKENS}")
    chance = random.Random(zlib.crc32(text.encode(errors="replace")))
    # U+03A2, a gap among the capitals that bad fonts use, is not in the dictionary's encoding.
    correct = sum(
        "\u03a2" not in token and hunspell.spell(token) for token in chance.choices(tokens, k=TOKENS)
    )
    if correct < THRESHOLD:
        reason = f"Hunspell knows {correct} of {TOKENS} sampled tokens, and Algorithm 1 needs {THRESHOLD}"
        return Judgement("garbled", reason, known_words=correct / TOKENS)
    return Judgement("sound", known_words=correct / TOKENS)
