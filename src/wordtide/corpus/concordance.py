"""From words to their uses, and from uses to readable sentences."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import polars as pl
from numpy.typing import NDArray

from wordtide.corpus.corpus import LOCATION, Corpus
from wordtide.corpus.index import locate
from wordtide.corpus.lexicon import JOINER
from wordtide.corpus.segment import Segment, forms_at, spans
from wordtide.corpus.tokenise import spans_in
from wordtide.settings import Wording

USES = {"word": pl.String, "row": pl.Int64, "sentence": pl.Int64, "position": pl.Int64}
# The wide space of Chinese and Japanese marks a pause or respect, and stays.
_BLANKS = r"[\s--\u3000]+"
_SEGMENTS_OPEN = 32
_SURROUNDINGS = {"use": pl.Int64, "offset": pl.Int64, "word": pl.String}


def uses(corpus: Corpus, wording: Wording, words: list[str], documents: pl.DataFrame) -> pl.DataFrame:
    """Each use of the words: the document's row in `documents`, its sentence and the token within that.

    A word with spaces is looked up as a phrase, whether or not the wording joins it.
    """
    if documents.is_empty():
        return pl.DataFrame(schema=USES)
    names = documents["__segment"].unique(maintain_order=True)
    # Sentences are numbered through all the segments, so that one search finds every use's document.
    offsets = documents["__segment"].cast(pl.Enum(names)).to_physical().cast(pl.Int64).to_numpy() << 32
    numbers, found = {word: number for number, word in enumerate(words)}, [np.zeros((3, 0), np.int64)]
    for first in range(0, len(names), _SEGMENTS_OPEN):
        segments = [corpus.segment(name).opened() for name in names[first : first + _SEGMENTS_OPEN]]
        for place, places in enumerate(locate(segments, corpus.lexicon(wording), words)):
            if places:
                inside, within = segments[place].sentences_at(np.concatenate(list(places.values())))
                which = np.array([numbers[word] for word in places]).repeat([*map(len, places.values())])
                found.append(np.array([which, inside + ((first + place) << 32), within]))
    which, inside, within = np.hstack(found)
    firsts, ends = (offsets + documents[bound].to_numpy() for bound in ("__first", "__end"))
    order = np.argsort(firsts, kind="stable")
    rows = order[np.searchsorted(firsts[order], inside, side="right") - 1]
    columns = pl.Series(words, dtype=pl.String).gather(which), rows, inside - firsts[rows], within
    table = pl.DataFrame(dict(zip(USES, columns, strict=True)))
    return table.filter((inside >= firsts[rows]) & (inside < ends[rows])).sort("row", "sentence", "position")


def surroundings(
    corpus: Corpus, wording: Wording, found: pl.DataFrame, documents: pl.DataFrame, width: int
) -> pl.DataFrame:
    """The words within `width` tokens of each use, in its sentence: use (its row in `found`), offset, word."""
    if found.is_empty():
        return pl.DataFrame(schema=_SURROUNDINGS)
    offsets = np.delete(np.arange(-width, width + 1), width)
    wanted, orders, columns = [], [], []
    for segment, group, numbers in _by_segment(corpus, found, documents):
        firsts, ends = segment.token_starts[[numbers, numbers + 1]].astype(np.int64)[:, :, None]
        places = firsts + group["position"].to_numpy()[:, None] + offsets
        use, column = np.nonzero((places >= firsts) & (places < ends))
        wanted.append((segment, places[use, column]))
        orders.append(group["order"].to_numpy()[use])
        columns.append(column)
    near = forms_at(wanted).with_columns(use=np.concatenate(orders), offset=offsets[np.concatenate(columns)])
    near = near.select("use", "offset", corpus.lexicon(wording).words(near))
    return near.cast({"use": pl.Int64}).drop_nulls().sort("use", "offset")


def spellings(corpus: Corpus, found: pl.DataFrame, documents: pl.DataFrame) -> pl.Series:
    """Each use's words before any lemma, merge or modern spelling takes their place. `member` is what matched."""
    if found.is_empty():
        return pl.Series(dtype=pl.String)
    wanted, orders = [], []
    for segment, group, numbers in _by_segment(corpus, found.with_columns(word="member"), documents):
        firsts = segment.token_starts[numbers] + group["position"].to_numpy()
        lengths = group["word"].str.count_matches(f"[ {JOINER}]").to_numpy() + 1
        ends = np.minimum(firsts + lengths, segment.token_starts[numbers + 1])
        wanted.append((segment, spans(firsts, ends)))
        orders.append(np.repeat(group["order"], ends - firsts))
    word = pl.col("word")
    # A token that holds the joiner is a whole word already.
    spelt = pl.when(word.first().str.contains(JOINER)).then(word.first()).otherwise(word.str.join(" "))
    return (
        forms_at(wanted)
        .with_columns(use=np.concatenate(orders))
        .group_by("use")
        .agg(spelt)
        .sort("use")["word"]
    )


def _by_segment(
    corpus: Corpus, found: pl.DataFrame, documents: pl.DataFrame
) -> Iterator[tuple[Segment, pl.DataFrame, NDArray[np.int64]]]:
    """The uses in each segment, with their order in `found`, and their sentences' numbers there."""
    located = documents.select(*LOCATION)[found["row"]].hstack(found.select(*USES)).with_row_index("order")
    for group in located.partition_by("__segment"):
        yield corpus.segment(group["__segment"][0]), group, (group["__first"] + group["sentence"]).to_numpy()


def sentences(corpus: Corpus, found: pl.DataFrame, documents: pl.DataFrame) -> pl.Series:
    """Each use's sentence on one line. That is read far sooner than the place of the use in it."""
    texts: dict[int, str] = {}
    for segment, group, numbers in _by_segment(corpus, found, documents):
        texts.update(zip(group["order"], segment.texts(numbers, numbers + 1), strict=True))
    ordered = pl.Series([texts[order] for order in range(len(found))], dtype=pl.String)
    return ordered.str.replace_all(_BLANKS, " ").str.strip_chars()


def quote(corpus: Corpus, found: pl.DataFrame, documents: pl.DataFrame) -> pl.DataFrame:
    """For each use, its sentence on one line, cut into `left`, `match` and `right`."""
    quoted = _pieces(corpus, found, documents).select(pl.all().str.replace_all(_BLANKS, " "))
    return quoted.with_columns(pl.col("left").str.strip_chars_start(), pl.col("right").str.strip_chars_end())


def pages(corpus: Corpus, found: pl.DataFrame, documents: pl.DataFrame) -> pl.Series:
    """Each use's page in its PDF, counted from 1. It is null unless the stored text has kept every page break."""
    numbers: list[int | None] = [None] * len(found)
    if "pdf_pages" in documents.columns:
        paged = found.with_row_index("place").filter(documents["pdf_pages"][found["row"]].is_not_null())
        paged = paged.with_columns(_pieces(corpus, paged, documents)["left"].str.count_matches("\f"))
        for (row,), uses in paged.partition_by("row", as_dict=True).items():
            document = documents.row(row, named=True)
            breaks = np.flatnonzero(np.frombuffer(corpus.text(document).encode(), np.uint8) == ord("\f"))
            if str(len(breaks) + 1) == str(document["pdf_pages"]):
                starts = corpus.segment(document["__segment"]).byte_starts[document["__first"] :]
                before = breaks.searchsorted(starts[uses["sentence"]] - starts[0])
                for place, count in zip(uses["place"], before + uses["left"].to_numpy(), strict=True):
                    numbers[place] = int(count) + 1
    return pl.Series(numbers, dtype=pl.Int64)


def _pieces(corpus: Corpus, found: pl.DataFrame, documents: pl.DataFrame) -> pl.DataFrame:
    read: list[tuple[int, str, int, int]] = []
    wanted = []
    for segment, group, numbers in _by_segment(corpus, found, documents):
        lengths = group["word"].str.count_matches(f"[ {JOINER}]").to_numpy() + 1
        sizes = np.minimum(group["position"].to_numpy() + lengths, segment.sentence_lengths(numbers))
        firsts = segment.token_starts[numbers].astype(np.int64)
        wanted.append((segment, spans(firsts, firsts + sizes)))
        texts = segment.texts(numbers, numbers + 1)
        read += zip(group["order"], texts, group["position"], sizes.tolist(), strict=True)
    # The stored tokens, up to the match's last, show its place whatever tokeniser made them.
    forms = iter(forms_at(wanted)["form"])
    pieces = [("", "", "")] * len(found)
    for order, text, position, size in read:
        pieces[order] = _cut(text, list(islice(forms, size)), position)
    return pl.DataFrame(pieces, schema=dict.fromkeys(("left", "match", "right"), pl.String), orient="row")


def _cut(text: str, forms: list[str], position: int) -> tuple[str, str, str]:
    matched = spans_in(text, forms)[position:]
    start, end = matched[0][0], matched[0 if JOINER in forms[position] else -1][1]
    return text[:start], text[start:end], text[end:]
