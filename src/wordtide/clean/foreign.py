"""Passages in another language. Function words pick the suspects, so the slow identifier reads little."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.languages import Language
from wordtide.languages.detect import language_scores

PASSAGE = 30
"""Tokens, about. A text is judged a passage at a time."""
MIN_PASSAGE, MIN_TEXT = 15, 6
"""The fewest tokens in a foreign passage, and in a text that is foreign as a whole."""
MIN_FUNCTION_WORDS, MIN_FUNCTION_SHARE = 2, 0.08
MIN_LEAD = 0.5
"""In log odds for each byte. Dialect and old spelling may resemble a neighbouring language, but not by so much."""
_OTHER_SCRIPT = "script"
_NOT_LATIN = r"^[[\p{L}\p{M}]--\p{Latin}]{2,}$"
_MOST_READ = 2_000

Integers = NDArray[np.int64]
Bare = Callable[[pl.Expr], pl.Expr]
"""Takes the accents off words."""


class Tokens(NamedTuple):
    """Some whole documents."""

    words: pl.Series
    ids: NDArray[np.uint32]
    """Each token's place in `words`."""
    sentence_starts: Integers
    document_starts: Integers
    """Where each document's sentences start, and then their number."""


def foreign_sentences(
    tokens: Tokens, texts: Callable[[Integers, Integers], list[str]], language: Language, bare: Bare
) -> pl.DataFrame:
    """The sentences of foreign passages: sentence, language. `texts` gives the text of runs of sentences."""
    starts, firsts = tokens.sentence_starts, tokens.document_starts
    owners = np.repeat(np.arange(len(firsts) - 1), np.diff(firsts))
    bounds = _passages(tokens, owners)
    suspects = _suspects(tokens, starts[bounds], language, bare)
    numbers = suspects["passage"].to_numpy()
    codes = np.full(len(bounds) - 1, None, object)
    codes[numbers] = [
        other_language(text[:_MOST_READ], language, likely)
        for text, likely in zip(
            texts(bounds[numbers], bounds[numbers + 1]), suspects["code"].to_list(), strict=True
        )
    ]
    code, passage_owners = pl.col("code"), owners[bounds[:-1]]
    passages = pl.DataFrame({"owner": passage_owners, "code": pl.Series(codes.tolist(), dtype=pl.String)})
    # A passage's edges are arbitrary, so where languages meet, the sentences are read one by one.
    near = (
        pl.when(pl.col("owner").shift(n) == pl.col("owner")).then(code.shift(n)) for n in (0, 1, -1, 2, -2)
    )
    passages = passages.with_columns(
        language=pl.coalesce(near),
        is_mixed=code.is_null().any().over("owner"),
        sentence=pl.int_ranges(pl.lit(bounds[:-1]), pl.lit(bounds[1:])),
    )
    found = passages.drop_nulls("language").explode("sentence")
    sentences = found["sentence"].to_numpy()
    mixed, holds = np.flatnonzero(found["is_mixed"]), np.ones(len(found), np.bool_)
    holds[mixed] = [
        _reads_as(text[:_MOST_READ], rival, language)
        for text, rival in zip(
            texts(sentences[mixed], sentences[mixed] + 1), found["language"][mixed], strict=True
        )
    ]
    sizes, whole = np.diff(starts)[sentences], np.diff(starts[firsts])[owners[sentences]]
    found = found.with_columns(size=sizes, whole=whole).filter(holds)
    # A title or a few quoted words belong to the text around them.
    run = pl.sum("size").over("owner", pl.col("sentence") - pl.int_range(pl.len()))
    return found.filter((run >= MIN_PASSAGE) | (2 * run > pl.col("whole"))).select("sentence", "language")


def _passages(tokens: Tokens, owners: Integers) -> Integers:
    """The first sentence of each passage, and then the number of sentences. A short end joins the last."""
    edges = tokens.sentence_starts[tokens.document_starts]
    last = (np.diff(edges) // PASSAGE - 1).clip(0)
    numbers = np.minimum((tokens.sentence_starts[:-1] - edges[owners]) // PASSAGE, last[owners])
    opens = (np.diff(numbers, prepend=-1) != 0) | (np.diff(owners, prepend=-1) != 0)
    return np.append(np.flatnonzero(opens), len(owners))


@cache
def _function_words(bare: Bare) -> pl.DataFrame:
    import stopwordsiso

    rows = [(word, code) for code in stopwordsiso.langs() for word in stopwordsiso.stopwords(code)]
    table = pl.DataFrame(rows, schema=["word", "code"], orient="row").with_columns(bare(pl.col("word")))
    # Nearly any two Latin letters are a word somewhere.
    return table.filter(pl.col("word").str.len_bytes() > 2, pl.col("word").str.contains(r"\p{L}")).unique()


def _suspects(tokens: Tokens, starts: Integers, language: Language, bare: Bare) -> pl.DataFrame:
    """The passages that have more function words of other languages than of this one, with their codes."""
    listed = _function_words(bare)
    words, word = tokens.words.to_frame("word").with_row_index("id"), pl.col("word")
    is_ascii = tokens.words.str.len_bytes() == tokens.words.str.len_chars()
    others = words.filter(~is_ascii).with_columns(bare(word))
    members = pl.concat([words.filter(is_ascii), others]).join(listed, on="word").select("id", "code")
    own_words = listed.filter(code=language.code)["word"]
    if own_words.str.contains("[a-z]").sum() > len(own_words) / 2:
        strange = others.filter(word.str.contains(_NOT_LATIN))
        members = pl.concat([members, strange.select("id", code=pl.lit(_OTHER_SCRIPT))])
    is_own, is_listed = np.zeros((2, len(words)), np.bool_)
    is_own[members.filter(code=language.code)["id"].to_numpy()] = True
    is_listed[members["id"].to_numpy()] = True

    def count(flags: NDArray[np.bool_]) -> Integers:
        return np.diff(np.searchsorted(np.flatnonzero(flags.take(tokens.ids)), starts))

    sizes, own, theirs = np.diff(starts), count(is_own), count(is_listed & ~is_own)
    chosen = (sizes >= MIN_TEXT) & (2 * theirs > own)
    places = np.flatnonzero(np.repeat(chosen, sizes) & is_listed.take(tokens.ids))
    uses = pl.DataFrame({"passage": np.searchsorted(starts, places, "right") - 1, "id": tokens.ids[places]})
    hits = uses.join(members, on="id").group_by("passage", "code").agg(pl.len(), kinds=pl.n_unique("id"))
    passages = hits["passage"].to_numpy()
    share = np.where(hits["code"] == _OTHER_SCRIPT, 0.5, MIN_FUNCTION_SHARE)
    enough = (hits["len"] > own[passages]) & (hits["len"] >= share * sizes[passages])
    found = hits.filter(enough, pl.col("kinds") >= MIN_FUNCTION_WORDS)
    return found.group_by("passage").agg("code").sort("passage")


def other_language(text: str, language: Language, likely: list[str]) -> str | None:
    """The identifier names a language for any text at all, so it must agree with the function words."""
    scores = language_scores(text)
    if language.code not in scores:
        return None
    best = max(scores, key=scores.__getitem__)
    rival = best if _OTHER_SCRIPT in likely else max(likely, key=lambda code: scores.get(code, -np.inf))
    if rival not in scores or scores[best] - scores[rival] > MIN_LEAD:
        return None
    return rival if scores[rival] - scores[language.code] >= MIN_LEAD else None


def _reads_as(text: str, code: str, language: Language) -> bool:
    scores = language_scores(text)
    return scores[code] > scores[language.code]
