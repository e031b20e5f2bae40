"""The chosen documents of one segment, as tokens over the forms that occur in them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.corpus.index import locate_phrases
from wordtide.corpus.lexicon import JOINER, Lexicon
from wordtide.corpus.segment import Segment, spans
from wordtide.corpus.tokenise import starts_of

COUNTED_FORMS: dict[str, Any] = {
    "form": pl.String,
    "word": pl.String,
    "lemma": pl.String,
    "count": pl.Int64,
    "inner": pl.Int64,
}


@dataclass(frozen=True)
class Part:
    rows: list[int]
    """Each document's row in the selection."""
    forms: pl.DataFrame
    """The forms that occur, with all their uses (`count`) and those that do not open a sentence (`inner`)."""
    occurs: NDArray[np.bool_]
    """For each number that a token can have, whether it is in `forms`."""
    tokens: NDArray[np.uint32]
    sentence_starts: NDArray[np.int64]
    document_starts: NDArray[np.int64]
    skipped: NDArray[np.uint32]
    """The tokens of the sentences that are skipped. In `tokens` they are blanks."""
    skipped_rows: NDArray[np.int64]


def read_tokens(segment: Segment, lexicon: Lexicon | None) -> tuple[pl.DataFrame, NDArray[np.uint32]]:
    """All the forms and tokens. A phrase is joined in its first token and leaves blanks, which have no form."""
    forms, phrases = segment.forms, lexicon.phrases if lexicon else []
    blank = len(forms) + len(phrases)
    tokens = segment.tokens
    if lexicon and phrases:
        for number, places in enumerate(locate_phrases(segment, lexicon)):
            tokens[spans(places, places + len(phrases[number]))] = blank
            tokens[places] = len(forms) + number
        joined = pl.Series([JOINER.join(phrase) for phrase in phrases], dtype=pl.String)
        forms = pl.concat([forms, pl.DataFrame(dict.fromkeys(forms.columns, joined))])
    return forms, tokens


def read_part(
    segment: Segment, group: pl.DataFrame, skipped: NDArray[np.int64] | None, lexicon: Lexicon | None
) -> Part:
    forms, tokens = read_tokens(segment, lexicon)
    blank, starts = len(forms), segment.token_starts.astype(np.int64)
    firsts, ends = group["__first"].to_numpy(), group["__end"].to_numpy()
    tokens = np.concatenate([tokens[a:b] for a, b in zip(starts[firsts], starts[ends], strict=True)])
    sentences, document_starts = spans(firsts, ends), starts_of(ends - firsts)
    sentence_starts = starts_of(np.diff(starts)[sentences])
    left_out = np.flatnonzero(np.isin(sentences, [] if skipped is None else skipped))
    places = spans(sentence_starts[left_out], sentence_starts[left_out + 1])
    skipped_tokens, tokens[places] = tokens[places], blank
    openers = tokens[sentence_starts[:-1][np.diff(sentence_starts) > 0]]
    counts, opening, uncounted = (
        np.bincount(some, minlength=blank)[:blank] for some in (tokens, openers, skipped_tokens)
    )
    occurs = counts + uncounted > 0
    skipped_in = sentence_starts[document_starts].searchsorted(places, "right") - 1
    return Part(
        rows=group["row"].to_list(),
        forms=forms.with_columns(count=counts, inner=counts - opening).filter(occurs),
        occurs=np.append(occurs, False),
        tokens=tokens,
        sentence_starts=sentence_starts,
        document_starts=document_starts,
        skipped=skipped_tokens,
        skipped_rows=group["row"].to_numpy().astype(np.int64)[skipped_in],
    )
