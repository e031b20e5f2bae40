"""What a saved table says about itself."""

from collections.abc import Sequence

from wordtide.facts import (
    Against,
    Collocation,
    Control,
    Grouping,
    Note,
    Poles,
    Scope,
    Unit,
    fact_in,
    written,
)

_MOST_NAMED = 6
_HEADINGS = {
    "axis": "Position between two poles",
    "changes": "Changes in the use of words",
    "check": "Trials of the method",
    "collocates": "Collocates by logDice",
    "columns": "Results",
    "examples": "Quotations",
    "frequency": "Frequency of words",
    "map": "A word among its neighbours",
    "neighbours": "Nearest neighbours",
    "review": "Words to review",
    "stats": "The texts",
    "timeline": "Change over time",
}


def compared(notes: Sequence[Note]) -> str | None:
    """The periods or groups that a result is about, if it knows them."""
    if not (scope := fact_in(notes, Scope)):
        return None
    periods = scope.periods
    if len(periods) > _MOST_NAMED and not scope.of_groups:
        text = f"{len(periods)} periods from {periods[0]} to {periods[-1]}"
    else:
        text = (" against " if len(periods) == 2 else "; ").join(periods)
    return text if scope.within == "all" else f"{text}, within {scope.within}"


def caption_for(kind: str, notes: Sequence[Note]) -> str:
    """What the table shows, of which periods, and on what evidence."""
    heading = _HEADINGS.get(kind) or kind.replace("_", " ").replace("-", " ").capitalize()
    if grouping := fact_in(notes, Grouping):
        heading += f", by {grouping.column}"
    if periods := compared(notes):
        heading += f": {periods}"
    facts = [
        note for note in notes if isinstance(note, Against | Control | Poles | Collocation | Grouping | Unit)
    ]
    return " ".join([f"{heading}.", *written(facts)])
