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


def read_tokens(
    segment: Segment, skipped: NDArray[np.int64] | None, lexicon: Lexicon | None
) -> tuple[pl.DataFrame, NDArray[np.uint32]]:
    """All the forms and tokens. Phrases are joined, and skipped sentences blanked: a blank has no row in the forms."""
    forms, phrases = segment.forms, lexicon.phrases if lexicon else []
    blank = len(forms) + len(phrases)
    tokens, starts = segment.tokens, segment.token_starts.astype(np.int64)
    if phrases or skipped is not None:
        for number, places in enumerate(locate_phrases(segment, lexicon) if lexicon and phrases else []):
            tokens[spans(places, places + len(phrases[number]))] = blank
            tokens[places] = len(forms) + number
        if skipped is not None:
            tokens[spans(starts[skipped], starts[skipped + 1])] = blank
        joined = pl.Series([JOINER.join(phrase) for phrase in phrases], dtype=pl.String)
        forms = pl.concat([forms, pl.DataFrame(dict.fromkeys(forms.columns, joined))])
    return forms, tokens


def read_part(
    segment: Segment, group: pl.DataFrame, skipped: NDArray[np.int64] | None, lexicon: Lexicon | None
) -> Part:
    forms, tokens = read_tokens(segment, skipped, lexicon)
    blank, starts = len(forms), segment.token_starts.astype(np.int64)
    firsts, ends = group["__first"].to_numpy(), group["__end"].to_numpy()
    tokens = np.concatenate([tokens[a:b] for a, b in zip(starts[firsts], starts[ends], strict=True)])
    sentence_starts = starts_of(np.diff(starts)[spans(firsts, ends)])
    openers = tokens[sentence_starts[:-1][np.diff(sentence_starts) > 0]]
    counts, opening = (np.bincount(some, minlength=blank)[:blank] for some in (tokens, openers))
    return Part(
        rows=group["row"].to_list(),
        forms=forms.with_columns(count=counts, inner=counts - opening).filter(counts > 0),
        occurs=np.append(counts > 0, False),
        tokens=tokens,
        sentence_starts=sentence_starts,
        document_starts=starts_of(ends - firsts),
    )
