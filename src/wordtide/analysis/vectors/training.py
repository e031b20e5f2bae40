"""Training the plan's periods, and saying what became of each."""

import polars as pl

from wordtide.analysis.inquiry import Inquiry
from wordtide.corpus.intervals import THIN_TOKENS
from wordtide.corpus.periods import Periods, too_vague
from wordtide.corpus.selection import remarks
from wordtide.embed.models import adapted
from wordtide.errors import some_of
from wordtide.facts import Answer, Caution, Note
from wordtide.options import flags

_MOST_NAMED = 12


def train_periods(inquiry: Inquiry, *, with_pooled: bool) -> Answer:
    plan = inquiry.plan
    models = {
        model.label: model for model in inquiry.models.of(inquiry.periods.ample, with_pooled=with_pooled)
    }
    words = {model.label: len(model.words) for model in inquiry.models.each(inquiry.periods.ample)}
    rows = []
    for period in inquiry.periods.planned:
        row: dict[str, object] = {
            "period": period.label,
            "documents": len(period.documents),
            "tokens": period.tokens,
        }
        if period.imported:
            row |= {"words": words[period.label], "status": "imported"}
        elif model := models.get(period.label):
            row |= {
                "words": words[period.label],
                "epochs": adapted(plan.training, period.tokens).epochs,
                "replicates": len(model.replicates),
                "status": "trained" if model.trained_now else "cached",
            }
        rows.append(
            {"words": None, "epochs": None, "replicates": None, "status": "skipped"}
            | row
            | {"thin": period.thin}
        )
    columns = ("period", "documents", "tokens", "words", "epochs", "replicates", "status", "thin")
    return Answer(
        pl.DataFrame(rows, infer_schema_length=None).select(columns),
        period_notes(inquiry.periods) + _settings_notes(inquiry),
    )


def period_notes(periods: Periods) -> list[Note]:
    """Which periods were chosen, skipped or thin, and how much text is in none."""
    plan, notes = periods.plan, list[Note]()
    if not (plan.periods or plan.every):
        labels = ", ".join(period.label for period in periods.planned)
        notes.append(f"Chose the periods {labels}. Set others with --periods or --every.")
    for selection in (plan.within, *plan.periods):
        notes += remarks(periods.texts.documents, selection)
    notes += periods.skipped(periods.planned)
    if thin := [period.label for period in periods.planned if period.thin and periods.is_ample(period)]:
        named = ", ".join(thin) if len(thin) <= _MOST_NAMED else f"{len(thin)} of the periods"
        problem = f"Thin, with under {THIN_TOKENS:,} tokens, so neighbours will be rough: {named}."
        notes.append(Caution(problem, "Longer periods give steadier ones."))
    placed = pl.concat(period.documents["id"] for period in periods.planned)
    left = periods.texts.documents.filter(~pl.col("id").is_in(placed.implode()))
    if len(left):
        undated, ranged = left["year"].null_count(), too_vague(left, periods.planned)
        notes.append(
            f"{len(left):,} of {len(periods.texts.documents):,} documents are in no period: {undated:,} undated, "
            f"{ranged:,} with a date too vague for any, {len(left) - undated - ranged:,} outside them. "
            f"Among them: {some_of(left['id'])}."
        )
    return notes


def _settings_notes(inquiry: Inquiry) -> list[Note]:
    wording = inquiry.plan.wording
    lists = [
        f"({len(items):,} {name})"
        for name, items in (("phrases", wording.phrases), ("merges", wording.merges))
        if items
    ]
    changed = flags(inquiry.plan) + lists
    return (
        [f"Remembered for later commands: {' '.join(changed)}. --recipe default resets the settings."]
        if changed
        else []
    )
