"""From what a user types to the words that it means."""

import re

import polars as pl

from wordtide.corpus.concordance import uses
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.counting import MOST_WORDS
from wordtide.corpus.lexicon import JOINER
from wordtide.corpus.tokenise import plain
from wordtide.errors import WordNotFound
from wordtide.settings import Wording

MOST_MATCHES = 200
# An unaccented query also means any accented word with this share of the commonest one's uses.
_RIVAL_SHARE = 0.05
_SUGGESTED_FROM = 200_000


def resolve(corpus: Corpus, wording: Wording, query: str) -> list[str]:
    """The words that a query means, most frequent first, whatever its case and accents. `*` and `?` are wild."""
    lexicon, vocabulary = corpus.lexicon(wording), corpus.vocabulary(wording)
    typed = query.strip()
    is_literal = corpus.manifest.intake.as_is and typed in vocabulary["word"]
    if re.search(r"[*?]", typed) and not is_literal:
        return _matching(corpus, vocabulary, typed)
    parts = [typed] if is_literal else lexicon.parts([typed])[0]
    word = JOINER.join(parts)
    if found := _spellings(corpus, vocabulary, word) or _spellings(corpus, vocabulary, lexicon.target(word)):
        return found
    if len(vocabulary) == MOST_WORDS and len(uses(corpus, wording, [word], corpus.used)):
        return [word]
    if len(parts) > 1:
        phrase = " ".join(resolve(corpus, wording, part)[0] for part in parts)
        if len(uses(corpus, wording, [phrase], corpus.used)):
            return [phrase]
    near = _near(vocabulary, _plain(word))
    advice = f"Did you mean: {', '.join(near)}?" if near else f"Try a wildcard, as in {typed[:4]}*."
    raise WordNotFound(f'"{query}" does not occur in the texts in use. {advice}')


def _plain(text: str) -> str:
    return str(pl.select(plain(pl.lit(text))).item())


def _spellings(corpus: Corpus, vocabulary: pl.DataFrame, word: str) -> list[str]:
    bare = _plain(word)
    alike = vocabulary.filter(plain=bare)
    accents_optional = corpus.language.capitals_drop_accents and not corpus.manifest.intake.as_is
    if word in alike["word"] and not (accents_optional and word.replace("ς", "σ") == bare):
        return [word]
    return alike.filter(pl.col("count") >= _RIVAL_SHARE * pl.max("count"))["word"].to_list()


def _matching(corpus: Corpus, vocabulary: pl.DataFrame, pattern: str) -> list[str]:
    wild = {"*": ".*", "?": ".", " ": JOINER}
    loose = corpus.language.capitals_drop_accents or _plain(pattern) == pattern.lower()
    for column, text in [("word", pattern.lower()), ("plain", _plain(pattern))][
        corpus.language.capitals_drop_accents :
    ]:
        expression = "".join(wild.get(letter) or pl.escape_regex(letter) for letter in text)
        found = vocabulary.filter(pl.col(column).str.contains(f"(?i)^{expression}$"))["word"]
        if len(found) or not loose:
            break
    if found.is_empty():
        raise WordNotFound(f'No word in the texts in use matches "{pattern}". Try a shorter pattern.')
    return found.to_list()


def _near(vocabulary: pl.DataFrame, bare: str) -> list[str]:
    from rapidfuzz import distance, process

    common = vocabulary.head(_SUGGESTED_FROM)
    found = process.extract(
        bare,
        common["plain"].to_list(),
        scorer=distance.OSA.distance,
        score_cutoff=1 + len(bare) // 5,
        limit=5,
    )
    return [common["word"][row] for _, _, row in found]


def complete(corpus: Corpus, wording: Wording, start: str, limit: int = 10) -> list[str]:
    """The commonest words that begin this way, whatever the case and accents."""
    begins = pl.col("plain").str.starts_with(_plain(start.strip().replace(" ", JOINER)))
    return corpus.vocabulary(wording).lazy().filter(begins).head(limit).collect()["word"].to_list()
