"""Old spellings and OCR errors to merge, judged by spelling, context and complementary frequency."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import polars as pl
from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from wordtide.analysis.inquiry import Inquiry
from wordtide.corpus.paging import let_go
from wordtide.corpus.queries import Asked
from wordtide.corpus.stream import Stream
from wordtide.corpus.tokenise import modern, plain
from wordtide.embed.vectors import Vectors
from wordtide.facts import Answer, Note
from wordtide.languages.definition import Language
from wordtide.settings import Training, Wording
from wordtide.statistics.arrays import Floats

COLUMNS = ("variant", "word", "kind", "edit", "variant_count", "word_count", "context", "complementary")
_SHORTEST, _LONGEST = 3, 40
_SHORTEST_WITHOUT_RULE = 5
_LEAST_CONTEXT_BY_RULE, _LEAST_CONTEXT = 0.35, 0.55
_LEAST_COMPLEMENTARY = 0.4
_MOST_SLIPS = 0.1
"""An OCR error has at most this share of its word's uses."""
_FEWEST_PAIRS_OF_AN_EDIT = 3
_MOST_DISTINCT_PAIRS_OF_AN_EDIT = 0.1
_ENDING = 2
_SLICES = 20
_PAIRS_AT_ONCE = 100_000


def spellings(inquiry: Inquiry, queries: Sequence[Asked]) -> Answer:
    """Suggestions for the whole vocabulary, or those that involve the queries."""
    # Merges are applied to written forms, and a recipe's vectors may be too rough to judge contexts by.
    plan = replace(inquiry.plan, wording=Wording(), training=Training(seed=inquiry.plan.training.seed))
    forms = Inquiry(inquiry.corpus, plan, inquiry.executor)
    words, notes = forms.texts.words(queries) if queries else ([], [])
    table, caveats = forms.results.answer("spellings", (), lambda: _suggested(forms))
    if queries:
        table = table.filter(pl.col("variant").is_in(words) | pl.col("word").is_in(words))
    advice = (
        f"{len(table):,} to merge. Save the table, delete any wrong rows, and train with --merge FILE."
        if len(table)
        else "Nothing was found to merge. A spelling needs 5 uses to be judged."
    )
    return Answer(table, [*notes, *caveats, advice])


def _suggested(inquiry: Inquiry) -> Answer:
    language, stream, vectors = (
        inquiry.corpus.language,
        inquiry.texts.stream(inquiry.texts.documents),
        inquiry.models.pooled(),
    )
    is_known = _dictionary(language)
    words = _described(stream, vectors, language, is_known)
    pairs = _look_alikes(words)
    pairs = pairs.with_columns(context=_contexts(vectors, pairs)).filter(
        pl.col("context") >= _LEAST_CONTEXT_BY_RULE
    )
    pairs = pairs.with_columns(complementary=_complementary(stream, pairs)).hstack(_edits(pairs))
    notes: list[Note] = (
        []
        if is_known
        else [f'There is no word list for "{language.code}", so check the suggestions closely.']
    )
    return Answer(_chosen(pairs), notes)


def _dictionary(language: Language) -> Callable[[str], bool] | None:
    from simplemma import is_known

    with suppress(ValueError):
        is_known("a", language.code)
        return lambda word: is_known(word, language.code)
    return None


def _described(
    stream: Stream, vectors: Vectors, language: Language, is_known: Callable[[str], bool] | None
) -> pl.DataFrame:
    """The words, each with its spelling by today's rules, and whether either form is in the dictionary."""
    known = is_known or (lambda _: False)
    words = pl.DataFrame(
        {
            "word": stream.words,
            "count": stream.counts,
            "name": (stream.capitalised > 0.5) & (not language.capitalises_nouns),
            "row": pl.Series([vectors.index.get(word) for word in stream.words], dtype=pl.Int64),
        }
    ).with_row_index("id")
    words = words.drop_nulls("row").filter(
        pl.col("word").str.contains(rf"^[\p{{L}}-]{{{_SHORTEST},{_LONGEST}}}$")
    )
    words = words.with_columns(modern=modern(pl.col("word"), language))
    listed = {name: pl.Series([*map(known, words[name])], dtype=pl.Boolean) for name in ("word", "modern")}
    words = words.with_columns(
        known=listed["word"],
        real=listed["word"] | listed["modern"],
        age=pl.Series([*map(Levenshtein.distance, words["word"], words["modern"])], dtype=pl.Int64),
    )
    words = words.with_columns(pl.col("modern").str.replace_all("-", "", literal=True))
    words = words.with_columns(pl.col("real").any().over("modern"), family=pl.sum("count").over("modern"))
    # Of two spellings the first is kept: the one in the dictionary, the more modern, or the commoner.
    order = ("real", "family", "modern", "known", -pl.col("age"), "count", "word")
    return words.sort(order, descending=True).with_row_index("standing")


def _look_alikes(words: pl.DataFrame) -> pl.DataFrame:
    """Pairs that differ by a spelling rule, accents or a letter. The variant's columns end in _v."""
    word = pl.col("word")
    shortened = (
        words.select("standing", "word", cut=pl.int_ranges(word.str.len_chars() + 1))
        .filter(word.str.len_chars() >= _SHORTEST_WITHOUT_RULE - 1)
        .explode("cut")
        .select("standing", key=word.str.slice(0, pl.col("cut")) + word.str.slice(pl.col("cut") + 1))
    )
    keys = pl.concat(
        [shortened, *(words.select("standing", key=key) for key in ("modern", plain(word)))]
    ).unique()
    found = keys.join(keys, on="key", suffix="_v").filter(pl.col("standing") < pl.col("standing_v"))
    found = found.drop("key").unique().sort("standing", "standing_v")
    return words[found["standing"]].hstack(words[found["standing_v"]].select(pl.all().name.suffix("_v")))


def _contexts(vectors: Vectors, pairs: pl.DataFrame) -> Floats:
    """Cosines after centring, without which all rare words look alike."""
    unit = Vectors(vectors.words, vectors.unit - vectors.unit.mean(axis=0)).unit
    cosines = [
        np.einsum("ij,ij->i", unit[part["row"]], unit[part["row_v"]])
        for part in pairs.iter_slices(_PAIRS_AT_ONCE)
    ]
    return np.concatenate([np.zeros(0), *cosines]).round(3)


def _complementary(stream: Stream, pairs: pl.DataFrame) -> Floats:
    """From 0, when two words are spread alike over the text in order of time, to 1 when they never meet.

    It is the total variation distance over equal slices, less the part that chance gives at these counts.
    """
    uses = np.zeros((len(stream.words), _SLICES), np.int32)
    for own, ids in zip(uses.T, np.array_split(stream.ids, _SLICES), strict=True):
        own[:] = np.bincount(ids, minlength=len(stream.words))
        let_go(stream.ids)
    first, second = uses[pairs["id"]], uses[pairs["id_v"]]
    totals = first.sum(1, keepdims=True), second.sum(1, keepdims=True)
    distance = np.abs(first / totals[0] - second / totals[1]).sum(1) / 2
    share = (first + second) / sum(totals)
    chance = np.sqrt(2 / np.pi * share * (1 - share) * (1 / totals[0] + 1 / totals[1])).sum(1) / 2
    return np.asarray(((distance - chance) / np.maximum(1 - chance, 1e-9)).clip(0, 1).round(3))


def _edits(pairs: pl.DataFrame) -> pl.DataFrame:
    """What differs in each pair, as in q>k, and where."""
    rows = []
    for variant, word in pairs.select("word_v", "word").rows():
        start = Prefix.similarity(variant, word)
        end = Postfix.similarity(variant[start:], word[start:])
        old, new = variant[start : len(variant) - end], word[start : len(word) - end]
        place = "ending" if end < _ENDING else "prefix" if not start and not (old and new) else "stem"
        rows.append((f"{old}>{new}", place))
    return pl.DataFrame(rows, schema={"edit": pl.String, "place": pl.String}, orient="row")


def _chosen(pairs: pl.DataFrame) -> pl.DataFrame:
    close = pl.col("context") >= _LEAST_CONTEXT
    apart = pl.col("complementary") >= _LEAST_COMPLEMENTARY
    by_rule = pl.col("modern") == pl.col("modern_v")
    distinct = pl.col("real") & pl.col("real_v") & ~by_rule
    # An edit that often leads from one real word to another is grammar or chance, and not spelling.
    habit = (close.sum().over("edit", "place") >= _FEWEST_PAIRS_OF_AN_EDIT) & (
        distinct.filter(close).mean().over("edit", "place") <= _MOST_DISTINCT_PAIRS_OF_AN_EDIT
    )
    plausible = (
        close
        & habit
        & ~pl.col("real_v")
        & ~(pl.col("name") & pl.col("name_v"))
        & (pl.col("place") == "stem")
        & (pl.col("word").str.len_chars() >= _SHORTEST_WITHOUT_RULE)
    )
    # A listed word with another ending is an inflection, whatever the rules say: είχαν is not an old είχα.
    superseded = apart & (pl.col("word").str.tail(1) == pl.col("word_v").str.tail(1))
    kind = (
        pl.when(by_rule & (~pl.col("known_v") | superseded))
        .then(pl.lit("rule"))
        .when(plausible & (pl.col("count_v") <= _MOST_SLIPS * pl.col("count")))
        .then(pl.lit("slip"))
        .when(plausible & apart)
        .then(pl.lit("succession"))
    )
    chosen = pairs.with_columns(kind=kind).drop_nulls("kind")
    best = chosen.sort(pl.col("kind") != "rule", ~pl.col("known"), -pl.col("context"), "word").unique(
        "word_v", keep="first"
    )
    named = best.rename({"word_v": "variant", "count_v": "variant_count", "count": "word_count"})
    return named.select(COLUMNS).sort("variant_count", "variant", descending=[True, False])
