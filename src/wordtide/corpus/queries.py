"""From what a user types to the words that it means."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from wordtide.corpus.concordance import uses
from wordtide.corpus.corpus import Corpus
from wordtide.corpus.counting import MOST_WORDS
from wordtide.corpus.folding import fold_query
from wordtide.corpus.lexicon import JOINER
from wordtide.corpus.tokenise import plain
from wordtide.errors import WordNotFound, some_of
from wordtide.facts import Note
from wordtide.settings import Wording

MOST_MATCHES = 200
EITHER = "|"
_PERIOD = re.compile(r"\d{4}(s|-|-\d{4})")
# Of spellings that differ only by accents, one with under this share of the commonest one's uses is a slip.
_RIVAL_SHARE = 0.05
_SUGGESTED_FROM = 200_000


@dataclass(frozen=True)
class Term:
    """What gets one row in a table: a word, a phrase, or a concept that takes in several of those."""

    label: str
    members: tuple[str, ...]

    @classmethod
    def of(cls, word: str) -> "Term":
        """Exactly this word."""
        return cls(word, (word,))

    @property
    def is_concept(self) -> bool:
        return self.members != (self.label,)

    def __str__(self) -> str:
        return self.label


Asked = str | Term
"""A query as it is typed, or a term that is already resolved."""


class Query(NamedTuple):
    """What a typed query means. A wildcard, or a word typed without its accents, may mean several terms."""

    terms: tuple[Term, ...]
    notes: tuple[Note, ...]


def resolve(corpus: Corpus, wording: Wording, query: str) -> Query:
    """Case is ignored, accents may be left out, `*` and `?` are wild, and `|` joins a concept's words."""
    lexicon, notes = corpus.lexicon(wording), list[Note]()
    if EITHER in query and not lexicon.has(query):
        return _concept(corpus, wording, query)
    words = _words(corpus, wording, query)
    notes += _on_lemmas(corpus, wording, query, words)
    if _PERIOD.fullmatch(query):
        notes.append(f'"{query}" is taken for a word. A period is named with --period.')
    if len(words) > MOST_MATCHES:
        notes.append(f'"{query}" matches {len(words):,} words; these are the {MOST_MATCHES} commonest.')
    if corpus.language.capitals_drop_accents and words == [query]:
        for rival in _alike(lexicon.entries([query])):
            if rival != query and _lacks_accents(query):
                notes.append(f'"{rival}" is counted apart. "{query}{EITHER}{rival}" takes both as one.')
    if len(words) == 1 and lexicon.has(hashtag := f"#{words[0]}"):
        notes.append(f'"{hashtag}" is counted apart. "{words[0]}{EITHER}{hashtag}" takes both as one.')
    return Query(tuple(map(Term.of, words[:MOST_MATCHES])), tuple(notes))


def _concept(corpus: Corpus, wording: Wording, query: str) -> Query:
    parts = [part.strip() for part in query.split(EITHER) if part.strip()]
    members, absences, notes = [], [], []
    for part in parts:
        try:
            words = _words(corpus, wording, part)
            members += words
            notes += _on_lemmas(corpus, wording, part, words)
        except WordNotFound as error:
            absences.append(str(error))
    if not members:
        raise WordNotFound(
            " ".join(absences) or f'"{query}" holds no word. Write a concept like nation|people.'
        )
    label = EITHER.join(parts) if len(parts) > 1 else query
    return Query((Term(label, tuple(dict.fromkeys(members))),), (*absences, *notes))


def _words(corpus: Corpus, wording: Wording, query: str) -> list[str]:
    """The words or the phrase that a query means, most frequent first."""
    lexicon, typed = corpus.lexicon(wording), query.strip()
    if not typed:
        raise WordNotFound("One of the words is blank. Put a word between the quotes, or leave them out.")
    is_literal = corpus.manifest.intake.as_is and lexicon.has(typed)
    if re.search(r"[*?]", typed) and not is_literal:
        return _matching(
            corpus, lexicon.vocabulary, typed if lexicon.as_is else fold_query(typed, corpus.language)
        )
    parts = [typed] if is_literal else lexicon.parts([typed])[0]
    word = JOINER.join(parts)
    entries = lexicon.entries([word])
    if word not in entries["word"]:
        # A guess at the accents comes last: "été" is a form of "être" before it is a slip for "ete".
        target = lexicon.target(word)
        if found := _lemmas(corpus, wording, word) or ([target] if lexicon.has(target) else []):
            return found
    if found := _spellings(corpus, entries, word):
        return found
    if found := _spellings(corpus, lexicon.entries([target := lexicon.target(word)]), target):
        return found
    if len(lexicon.vocabulary) == MOST_WORDS and len(uses(corpus, wording, [word], corpus.used)):
        return [word]
    if len(parts) > 1:
        phrase = " ".join(_words(corpus, wording, part)[0] for part in parts)
        if len(uses(corpus, wording, [phrase], corpus.used)):
            return [phrase]
    near = _near(lexicon.vocabulary, _plain(word))
    advice = f"Did you mean: {', '.join(near)}?" if near else f"Try a wildcard, as in {typed[:4]}*."
    raise WordNotFound(f'"{query}" does not occur in the texts in use. {advice}', near)


def _lemmas(corpus: Corpus, wording: Wording, form: str) -> list[str]:
    """Where lemmas are counted, those that a written form has in the texts."""
    if not wording.lemmas:
        return []
    found = corpus.lexicon(wording).lemmas_of(
        _spellings(corpus, corpus.lexicon(Wording()).entries([form]), form)
    )
    return found.filter(pl.col("count") >= _RIVAL_SHARE * pl.max("count"))["word"].to_list()


def _on_lemmas(corpus: Corpus, wording: Wording, query: str, words: list[str]) -> list[str]:
    """A note where the answer is not about the form that was typed."""
    if not wording.lemmas or re.search(r"[*?]", query):
        return []
    parts = corpus.lexicon(wording).parts([query])[0]
    typed = JOINER.join(parts)
    if words != [typed] and words != [" ".join(parts)]:
        return [f'Lemmas are counted, so "{query}" is answered as {some_of(words)}, in all its forms.']
    if others := [lemma for lemma in _lemmas(corpus, wording, typed) if lemma != typed]:
        return [f'This is the lemma "{typed}". As a form, "{query}" is counted under {some_of(others)}.']
    return []


def _plain(text: str) -> str:
    return str(pl.select(plain(pl.lit(text))).item())


def _lacks_accents(word: str) -> bool:
    return word.replace("ς", "σ") == _plain(word)


def _alike(entries: pl.DataFrame) -> list[str]:
    """The established spellings among those that differ by accents at most."""
    return entries.filter(pl.col("count") >= _RIVAL_SHARE * pl.max("count"))["word"].to_list()


def _spellings(corpus: Corpus, entries: pl.DataFrame, word: str) -> list[str]:
    """A word of the texts means itself, unless it is only a slip for one whose accents need not be typed."""
    accents_optional = corpus.language.capitals_drop_accents and not corpus.manifest.intake.as_is
    if not (accents_optional and _lacks_accents(word)) and word in entries["word"]:
        return [word]
    alike = _alike(entries)
    return [word] if word in alike else alike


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
    begins = pl.col("plain").str.starts_with(
        _plain(fold_query(start.strip(), corpus.language).replace(" ", JOINER))
    )
    return corpus.vocabulary(wording).lazy().filter(begins).head(limit).collect()["word"].to_list()
