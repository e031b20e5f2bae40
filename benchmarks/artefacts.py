"""Count false findings where nothing changed but the texts' OCR, spelling, punctuation, layout or length.

python benchmarks/artefacts.py DATA STUDIES [un swedish greek] [--treatments NAME ...] [--seed N]

DATA holds un-debates, swedish-diet and greek-books. Each corpus is dealt at random into two sides, by country,
volume or author, and the second side is treated. A sound result has no changed word and no new or lost one.
"""

import argparse
import random
import re
import unicodedata
from collections.abc import Callable
from pathlib import Path

import polars as pl

from wordtide import Study

Treatment = Callable[[str, random.Random], str | list[str]]
"""Gives the treated text, or the rows into which it is cut."""

CONFUSIONS = {
    **{"e": "c", "c": "e", "l": "1", "i": "l", "o": "0", "n": "u", "u": "n", "h": "b", "m": "rn", "t": "f"},
    **{"a": "o", "r": "t", "s": "a", "ä": "a", "å": "ä", "ö": "o"},
    **{"α": "σ", "ο": "σ", "ν": "υ", "υ": "ν", "τ": "γ", "ι": "τ", "η": "π", "ε": "ς", "π": "η", "κ": "χ"},
}
RESPELLINGS = {"ou": "o", "ph": "f", "ck": "k", "hv": "v", "fv": "v", "dt": "tt", "ει": "ι", "ω": "ο"}
LICENCE = "This text is freely shared under an open licence, and may be copied for any purpose by any reader."
SENTENCES = re.compile(r"(?<=[.!?;])\s+")


def misread(rate: float) -> Treatment:
    return lambda text, rng: "".join(CONFUSIONS.get(c, c) if rng.random() < rate else c for c in text)


def mistyped(text: str, rng: random.Random) -> str:
    letters = [c for c in text[:2000] if c.islower()] or ["e"]
    return "".join(rng.choice(letters) if c.islower() and rng.random() < 0.03 else c for c in text)


def respelt(text: str, _: random.Random) -> str:
    text = re.sub("|".join(RESPELLINGS), lambda found: RESPELLINGS[found[0]], text)
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def with_formula(text: str, rng: random.Random) -> str:
    """A notice whose every fifth word varies, as names and dates do."""
    words = text.split()
    notice = [rng.choice(words) if place % 5 == 4 else word for place, word in enumerate(LICENCE.split())]
    return f"{text}\n\n{' '.join(notice)}."


def in_lines(text: str, _: random.Random) -> str:
    """Narrow columns with a blank line after each, and long words broken without a hyphen."""
    lines = re.findall(r".{1,45}(?:\s|$)|.{45}", " ".join(text.split()))
    joined = "\n\n".join(line.strip() for line in lines)
    return re.sub(r"\n\n(\w{4})(\w{5,})", r" \1\n\n\2", joined)


def cut(sentences: int) -> Treatment:
    def rows(text: str, _: random.Random) -> list[str]:
        parts = SENTENCES.split(text)
        return [" ".join(parts[start : start + sentences]) for start in range(0, len(parts), sentences)]

    return rows


TREATMENTS: dict[str, Treatment] = {
    "none": lambda text, _: text,
    "reprints": lambda text, _: [text, text],
    "lower-case": lambda text, _: text.lower(),
    "upper-case": lambda text, _: text.upper(),
    "ocr-2": misread(0.02),
    "ocr-6": misread(0.06),
    "typos": mistyped,
    "long-s": lambda text, _: re.sub(r"s(?=\w)", "f", text).replace("σ", "ς"),
    "respelt": respelt,
    "no-punctuation": lambda text, _: re.sub(r"[^\w\s]", "", text),
    "punctuation-as-space": lambda text, _: " ".join(re.sub(r"[^\w\s]", " ", text).split()),
    "columns": in_lines,
    "licence": lambda text, _: f"{text}\n\n{LICENCE}",
    "formula": with_formula,
    "first-400": lambda text, _: " ".join(text.split()[:400]),
    "last-400": lambda text, _: " ".join(text.split()[-400:]),
    "rows-of-4": cut(4),
    "both-rows-of-1": cut(1),
}


def pieces(text: str, words: int, most: int) -> list[str]:
    """Stretches from the body of a long text, as long as a speech."""
    tokens = re.findall(r"\S+\s*", text)
    starts = range(len(tokens) // 4, len(tokens) - words, words)
    return ["".join(tokens[start : start + words]) for start in starts[:most]]


def sources(corpus: str, data: Path) -> list[tuple[str, str]]:
    """Each text with its author, or with whatever stands in for one."""
    if corpus == "un":
        files = sorted(
            path for path in data.glob("un-debates/TXT/*/*.txt") if re.search("_199[4-7]", path.name)
        )
        return [(path.name[:3], path.read_text(encoding="utf-8")) for path in files]
    if corpus == "swedish":
        files = sorted(data.glob("swedish-diet/*.txt"))
        return [(path.name, text) for path in files for text in pieces(path.read_text("utf-8"), 2500, 5)]
    books = pl.read_csv(
        data / "greek-books/openbook/metadata.tsv", separator="\t", quote_char=None, infer_schema=False
    )
    authors = dict(books.select("id", "author").drop_nulls().rows())
    files = sorted(data.glob("greek-books/openbook/text/parsable/*.txt"))
    known = [(authors[path.stem], path) for path in files if path.stem in authors]
    return [(author, text) for author, path in known for text in pieces(path.read_text("utf-8"), 2500, 1)]


def treated(texts: list[tuple[str, str]], name: str, seed: int) -> pl.DataFrame:
    rng, authors = random.Random(seed), sorted({author for author, _ in texts})
    second = set(rng.sample(authors, len(authors) // 2))
    rows = []
    for author, text in texts:
        result = TREATMENTS[name](text, rng) if author in second or name.startswith("both") else text
        rows += [
            (part, 2001 if author in second else 2000, author)
            for part in ([result] if isinstance(result, str) else result)
        ]
    table = pl.DataFrame(rows, ["text", "year", "author"], orient="row")
    return table.drop("author") if "rows" in name else table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("studies", type=Path)
    parser.add_argument("corpora", nargs="*", default=["un", "swedish", "greek"])
    parser.add_argument("--treatments", nargs="+", default=list(TREATMENTS), choices=list(TREATMENTS))
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    for corpus in arguments.corpora:
        texts, language = (
            sources(corpus, arguments.data),
            {"un": "en", "swedish": "sv", "greek": "el"}[corpus],
        )
        for name in arguments.treatments:
            study = Study(arguments.studies / f"{corpus}-{name}-{arguments.seed}", jobs=1)
            if not study.folder.exists():
                study.add(treated(texts, name, arguments.seed), language=language)
            table = study.changes("2000", "2001", all=True).frame
            changed = table.filter("changed")["word"]
            came = table.filter(pl.col("kind").is_in(["new", "lost"]))
            unexplained = came.filter(pl.col("why").is_null())["word"]
            print(
                f"{corpus}, {name}: {len(changed)} changed, {len(unexplained)} of {len(came)} new or lost unexplained;",
                *changed.head(5),
                *unexplained.head(10),
                flush=True,
            )


if __name__ == "__main__":
    main()
