"""Bringing a study of format 1 into today's format, from its stored texts alone."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from wordtide.checksums import is_broken
from wordtide.corpus.corpus import Corpus, stored_table
from wordtide.corpus.ingest import catalogue
from wordtide.corpus.ingest.items import FORMAT_1, IN_MEMORY, Item
from wordtide.corpus.ingest.reading import ingest
from wordtide.corpus.manifest import FORMAT, Manifest, damaged
from wordtide.files import read_parquet
from wordtide.jobs import Executor
from wordtide.progress import note
from wordtide.read.document import Document

_CARRIED_OVER = (
    *("id", "own_id", "own_date", "given_date", "cover_year", "translated", "metadata", "text_key"),
    *("verdict", "reason", "register", "known_words", "repairs"),
    *("origin", "origin_from_study", "version", "name", "stem", "folders", "source", "from_table"),
    *("wanted_id", "nameless", "siblings"),
)
"""The facts that came from the inputs. All others are worked out again from the stored text."""


def migrate(source: Path, target: Path, manifest: Manifest, executor: Executor) -> None:
    """Store the texts of `source` anew in `target`, which may be the same folder.

    Nothing old is touched before the new manifest is saved, so a run that is killed can be run again.
    """
    if manifest.revision is None:
        replace(manifest, format=FORMAT).save(target)
        return
    stored = source / "catalogues" / manifest.revision
    old = _with_origins(stored_table(source, stored / "facts.parquet"))
    listed = stored_table(source, stored / "documents.parquet").select("id", "year", "status")
    # The stored text is already mended and judged. A second repair could only alter it.
    untouched = replace(manifest.intake, repair=False, verdict="none")
    salt = FORMAT, manifest.revision
    new = ingest(_items(source, old), len(old), target / "segments", salt, untouched, executor)
    new = new.select(pl.exclude(_CARRIED_OVER), id="own_id", __verdict="verdict", __reason="reason")
    # Some scripts without spaces, which format 1 set aside, can now be split into words.
    unsplit = pl.col("verdict") == "no-spaces"
    judged = (
        pl.when(unsplit).then(f"__{name}").otherwise(name).alias(name) for name in ("verdict", "reason")
    )
    facts = old.select(_CARRIED_OVER).join(new, on="id").with_columns(judged).drop("__verdict", "__reason")
    manifest, _ = catalogue.commit(target, replace(manifest, format=FORMAT), facts)
    for line in _differences(listed, Corpus(target, manifest).catalogue) + manifest.notes:
        note(line)


def _differences(before: pl.DataFrame, after: pl.DataFrame) -> list[str]:
    """Dates and duplicates are worked out by today's rules, which may not agree with those of format 1."""
    both = before.join(after.select(before.columns), on="id", suffix="_now", maintain_order="left")
    notes = []
    for column in ("year", "status"):
        if len(other := both.filter(pl.col(column).ne_missing(pl.col(f"{column}_now")))):
            name, was, now = other.select("id", column, f"{column}_now").row(0)
            notes.append(
                f'By today\'s rules, {len(other):,} documents have another {column}, such as "{name}": '
                f"{now or 'none'} instead of {was or 'none'}. `wordtide documents` lists them all."
            )
    return notes


def _with_origins(facts: pl.DataFrame) -> pl.DataFrame:
    """Format 1 gave each row from Python an origin of its own, and did not record which ids were made up."""
    own, in_memory = pl.col("own_id"), pl.col("origin").str.starts_with(IN_MEMORY)
    numbered = own.str.starts_with(pl.col("stem") + "-") & own.str.contains(r"-\d+$")
    made_up = pl.col("from_table") & (numbered | own.str.contains(r"^text-[0-9a-f]{12}$"))
    return facts.with_columns(
        origin=pl.when(in_memory).then(pl.lit(IN_MEMORY)).otherwise("origin"),
        version=FORMAT_1 + pl.col("version"),
        nameless=made_up.fill_null(False),
    ).with_columns(siblings=pl.len().over("origin"))


def _items(study: Path, facts: pl.DataFrame) -> Iterator[Item]:
    for group in facts.sort("segment", "first_sentence", "id").partition_by("segment"):
        segment = group["segment"][0]
        contents = _contents(study, segment, group) if segment else [{"text": ""}] * len(group)
        for name, content in zip(group["id"], contents, strict=True):
            yield Item(Document(id=name, **content), {"origin": name, "version": ""}, 1)


def _contents(study: Path, segment: str, documents: pl.DataFrame) -> list[dict[str, Any]]:
    """Each document's text and lemmas, from a segment as format 1 laid it out."""
    folder = study / "segments" / segment
    fault = damaged(study, f"a file in segments/{segment} is missing, altered or cut short")
    if is_broken(folder):
        raise fault
    try:
        text, byte_starts, tokens, token_starts = (
            np.load(folder / f"{name}.npy") for name in ("text", "byte_starts", "tokens", "token_starts")
        )
        forms = read_parquet(folder / "forms.parquet")
    except (OSError, ValueError, EOFError, pl.exceptions.PolarsError) as error:
        raise fault from error
    bounds = documents.select("first_sentence", "end_sentence").rows()
    texts = [text[byte_starts[first] : byte_starts[end]].tobytes().decode() for first, end in bounds]

    def lines(column: pl.Series, first: int, end: int) -> list[list[str]]:
        starts = token_starts[first : end + 1].astype(np.int64)
        cells = column.gather(tokens[starts[0] : starts[-1]]).to_list()
        return [cells[start:stop] for start, stop in pairwise((starts - starts[0]).tolist())]

    # Format 1 did not record that texts came tokenised, but then their lines and spaces give the tokens.
    tokenised = all(
        [line.split() for line in re.split(r"[\r\n]+", own) if line.strip()]
        == [line for line in lines(forms["form"], *bound) if line]
        for own, bound in zip(texts, bounds, strict=True)
    )
    if not forms["lemma"].count():
        return [{"text": own, "tokenised": tokenised} for own in texts]
    lemmas = forms["lemma"].replace("", None).fill_null("_")
    return [
        {"text": own, "tokenised": True, "lemmas": "\n".join(map(" ".join, lines(lemmas, *bound)))}
        for own, bound in zip(texts, bounds, strict=True)
    ]
