"""A word's senses in a study: their shares over time, their sentences, and each use's sense."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import polars as pl

from wordtide.analysis.inquiry import Inquiry
from wordtide.analysis.senses import stated
from wordtide.analysis.senses.assigning import assign, history, use_keys
from wordtide.analysis.senses.attestation import DATE, first_uses, passed_over
from wordtide.analysis.senses.contextual import Quote
from wordtide.analysis.senses.encoders import StudyEncoder
from wordtide.analysis.senses.shares import shares
from wordtide.analysis.senses.usages import StudyUsages, members, with_units
from wordtide.analysis.words.examples import cited
from wordtide.corpus.periods import Period
from wordtide.corpus.queries import Asked
from wordtide.corpus.spans import span_label
from wordtide.errors import SettingError, StudyError
from wordtide.facts import Answer, Note

_READABLE = (50, 300)
"""A typical sentence of this many characters is shown before a scrap or a whole page."""
_CANDIDATES = 8


def shown_periods(inquiry: Inquiry, chosen: Sequence[Period]) -> Sequence[Period]:
    """Automatic periods leave out thin years, and those may be the ones that a sense is missing from."""
    automatic = not inquiry.plan.periods and not inquiry.plan.every
    periods = chosen or (history(inquiry) if automatic else inquiry.periods.countable)
    if not any(period.tokens for period in periods):
        named = ", ".join(period.label for period in periods)
        raise StudyError(f"There is no text in {named}. `wordtide stats --by year` shows where there is.")
    return periods


@dataclass(frozen=True)
class Senses:
    """One word's senses. They are found in the whole history, whichever periods are asked about."""

    inquiry: Inquiry
    query: Asked
    chosen: Sequence[Period] = ()
    model: str | None = None
    unit: str | None = None

    def shares(self) -> Answer:
        """A row for every sense and period."""
        encoder = StudyEncoder.named(self.inquiry, self.model)
        key = (self._word, encoder.key, self.unit, history(self.inquiry), self._periods, self._stated)
        return self.inquiry.results.answer("shares", key, self._shares)

    def _shares(self) -> Answer:
        assigned, notes = self._assigned
        found, on_units = with_units(self.inquiry, assigned, self._periods, self.unit)
        table = shares(found, len(self._names), [(period.label, period.tokens) for period in self._periods])
        dated = self._dated(assigned)
        firsts = first_uses(dated)
        attested = cited(self.inquiry.texts, firsts).select(
            firsts["sense"], first_year="year", first_document="document", first_sentence="sentence"
        )
        table = self._names.join(table, on="sense", maintain_order="right")
        table = table.join(attested, on="sense", how="left", maintain_order="left")
        of_groups = any(period.is_group for period in self._periods)
        doubtful = _doubtful(passed_over(dated, firsts), found)
        return Answer(table, [*_verdict(table, bool(self._stated), of_groups), *doubtful, *notes, *on_units])

    def uses(self) -> Answer:
        """Every use that was read, with its sense, by period and date."""
        found = self._dated(self._placed).sort(
            "period", *DATE, "row", "sentence", "position", nulls_last=True
        )
        table = self._cite(found).insert_column(0, found["word"]).with_columns(found["typicality"])
        return Answer(self._labelled(table), self._assigned.notes)

    def examples(self, sense: int | None, top: int) -> Answer:
        """The most typical sentences of each sense, from as many different authors as there are."""
        if sense is not None:
            self._check(sense)
        found = self._placed.filter(sense=sense) if sense else self._placed
        place = pl.int_range(pl.len())
        ranked = found.sort("sense", -pl.col("typicality"), maintain_order=True)
        ranked = ranked.sort("sense", place.over("sense", "source"), maintain_order=True)
        table = self._cite(ranked.filter(place.over("sense") < top * _CANDIDATES))
        awkward = ~pl.col("sentence").str.len_chars().is_between(*_READABLE)
        table = table.unique("sentence", keep="first", maintain_order=True)
        table = table.sort("sense", awkward, maintain_order=True).filter(place.over("sense") < top)
        return Answer(self._labelled(table), [])

    def define(self, name: str, numbers: Sequence[int], examples: Sequence[str]) -> None:
        """Keep in the study one sense of this name, made of the numbered senses and the examples."""
        if not name.strip() or not (numbers or examples):
            raise SettingError(
                "A sense needs a name, and --sense with its number or --example with a sentence."
            )
        for number in numbers:
            self._check(number)
        assigned, senses = self._assigned.table, list(self._stated)
        quotes = StudyUsages(self.inquiry, assigned).quotes()
        if numbers:
            # A number means nothing after the next training, so every found sense is kept by its sentences.
            for number in range(len(senses) + 1, len(self._names) + 1):
                own = quotes.filter(assigned["sense"] == number).rows()
                senses.append(stated.Stated(None, [stated.spread(own)]))
            senses = self._with_uses(senses, quotes.rows())
        shown = [quote for text in examples for quote in stated.quotes_of(text, self._word[0], quotes.rows())]
        senses = stated.with_sense(senses, name.strip(), [number - 1 for number in numbers], shown)
        stated.save(self.inquiry.corpus.folder, self._word[0], senses)

    def _with_uses(self, senses: list[stated.Stated], quotes: list[Quote]) -> list[stated.Stated]:
        """Each sense keeps the uses that it has now. Its sentences alone would draw a somewhat different set."""
        assigned, encoder = self._assigned.table, StudyEncoder.named(self.inquiry, self.model)
        keyed = assigned.with_columns(key=pl.Series(use_keys(encoder, assigned, quotes, senses)))
        parts = keyed.group_by("sense", "part", maintain_order=True).agg(pl.col("key").str.join(" "))
        return [
            replace(sense, parts=parts.filter(sense=number)["key"].to_list())
            for number, sense in enumerate(senses, 1)
        ]

    def forget(self, name: str | None) -> None:
        """Drop the sense of this name, or all that was stated about the word."""
        names = [sense.name for sense in self._stated if sense.name]
        if not names or (name and name not in names):
            defined = f"Choose from: {', '.join(names)}." if names else "None has been defined."
            raise SettingError(f'"{self._word[0]}" has no such sense to forget. {defined}')
        # Its uses would otherwise go to a rival, so a sense that was found only loses its name.
        kept = [
            s if s.name != name else replace(s, name=None, examples=[])
            for s in self._stated
            if s.name != name or s.found
        ]
        stated.save(self.inquiry.corpus.folder, self._word[0], kept if name and len(names) > 1 else [])

    def _check(self, sense: int) -> None:
        if not 1 <= sense <= len(self._names):
            known = f"senses 1 to {len(self._names)}" if len(self._names) > 1 else "only sense 1"
            raise SettingError(f'There is no sense {sense}: "{self.query}" has {known}. Choose from those.')

    @cached_property
    def _periods(self) -> Sequence[Period]:
        return shown_periods(self.inquiry, self.chosen)

    @cached_property
    def _placed(self) -> pl.DataFrame:
        placed = members(self.inquiry, self._periods)
        return self._assigned.table.join(placed, on="row", maintain_order="left_right")

    def _dated(self, uses: pl.DataFrame) -> pl.DataFrame:
        return uses.hstack(self.inquiry.texts.documents.select(DATE)[uses["row"]])

    def _labelled(self, uses: pl.DataFrame) -> pl.DataFrame:
        return uses.join(self._names.drop("word"), on="sense", maintain_order="left")

    def _cite(self, found: pl.DataFrame) -> pl.DataFrame:
        period = pl.Series("period", [period.label for period in self._periods]).gather(found["period"])
        return pl.DataFrame([found["sense"], period]).hstack(cited(self.inquiry.texts, found))

    @cached_property
    def _word(self) -> tuple[str, list[Note]]:
        (word, *others), notes = self.inquiry.texts.words([self.query])
        if others:
            notes = [f'"{self.query}" also matches {", ".join(others[:5])}. These senses are of "{word}".']
        return word, notes

    @cached_property
    def _stated(self) -> list[stated.Stated]:
        return stated.load(self.inquiry.corpus.folder).get(self._word[0], [])

    @cached_property
    def _names(self) -> pl.DataFrame:
        """word, sense and label. A stated sense is listed even when it has no uses."""
        word, labels = self._word[0], dict(self._assigned.table.select("sense", "label").unique().rows())
        for number, sense in enumerate(self._stated, 1):
            labels[number] = sense.name or labels.get(number, word)
        return pl.DataFrame({"word": word, "sense": list(labels), "label": list(labels.values())}).sort(
            "sense"
        )

    @cached_property
    def _assigned(self) -> Answer:
        inquiry, encoder = self.inquiry, StudyEncoder.named(self.inquiry, self.model)
        word, notes, periods = self._word[0], list(self._word[1]), history(inquiry)
        if len(members(inquiry, self._periods).join(members(inquiry, periods), on="row", how="anti")):
            periods = [inquiry.periods.named("all")]
            notes.append(
                "The selection reaches outside the study's periods, so senses come from all the text."
            )
        key = (word, encoder.key, self.unit, periods, self._stated)
        table, remarks = inquiry.results.answer(
            "senses", key, lambda: assign(encoder, word, periods, self.unit, self._stated)
        )
        return Answer(table, notes + remarks)


def _doubtful(passed: pl.DataFrame, shown: pl.DataFrame) -> list[str]:
    if passed.is_empty():
        return []
    counts = passed.group_by("sense").agg(pl.len(), pl.min("year")).sort("sense").rows()
    listed = ", ".join(
        f"{count:,} of sense {sense} (from {span_label(year, year)})" for sense, count, year in counts
    )
    all_shown = passed.join(shown, on="row", how="anti").is_empty()
    where = "" if all_shown else ", if the periods cover their dates"
    return [
        f"Earlier uses were too doubtful to cite as the first: {listed}. "
        f"`senses --uses` (in Python, `sense_uses`) lists them{where}."
    ]


def _verdict(table: pl.DataFrame, is_stated: bool, of_groups: bool) -> list[str]:
    senses = table.unique("sense", maintain_order=True)
    word = senses["word"][0]
    if len(senses) == 1 and not is_stated:
        return [f'"{word}" has one sense: its uses fall into no distinct groups.']
    notes = [
        f'The senses of "{word}" are as you defined them.'
        if is_stated
        else f'"{word}" has {len(senses)} senses.'
    ]
    for row in senses.drop_nulls("trend").iter_rows(named=True):
        turn = f"was {row['trend']} from {row['turned']} on"
        if of_groups:
            turn = f"is much {'commoner' if row['trend'] == 'gained' else 'rarer'} in {row['turned']}"
        notes.append(f"Sense {row['sense']} ({row['label']}) {turn}.")
    if len(notes) == 1 and len(table) > len(senses):
        notes.append(
            f"None is shown to {'belong to one group' if of_groups else 'have been gained or lost'}."
        )
    return notes
