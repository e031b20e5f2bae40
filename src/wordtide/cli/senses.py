"""Commands about a word's senses."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

import wordtide
from wordtide.cli.output import CHARTED, Charted, Table
from wordtide.cli.parameters import PLANNED, Encoder, Every, Flag, Folder, Jobs, Periods, Unit, Word
from wordtide.errors import SettingError

if TYPE_CHECKING:
    from wordtide import Result, Study

_SENTENCES_OF_A_SENSE = 3


def senses(
    study: Folder,
    word: str | None = None,
    /,
    *,
    periods: Periods = PLANNED,
    every: Every = None,
    model: Encoder = None,
    unit: Unit = None,
    uses: Flag = False,
    examples: int | None = None,
    top: int | None = None,
    jobs: Jobs = None,
    out: Charted = CHARTED,
) -> None:
    """Group a word's uses into senses, and show which came, which went, and when.

    Gives `word`, `sense`, `label`, `period`, `share`, `low`, `high`, `uses`, `trend`, `turned` and
    `first_year`.

    Example: `wordtide senses debates cell`

    Parameters
    ----------
    word
        A word, a phrase or a concept. Without one, the gained and lost senses of all words are listed.
    uses
        List every use with its sense instead.
    examples
        List this many typical sentences of each sense instead.
    top
        With no word, how many of the likeliest words to read closely. Default 200, or 20 with a model.
    """
    opened = wordtide.Study(study, jobs=jobs)
    options: dict[str, Any] = {"periods": periods.chosen, "every": every, "model": model, "unit": unit}
    if word is None:
        if uses or examples is not None:
            raise SettingError(
                "--uses and --examples list the sentences of one word. Name it after the study."
            )
        out.refuse_plot("senses with no word")
        out.show(opened.senses(top=top, **options))
    elif uses:
        out.refuse_plot("--uses")
        out.show(opened.sense_uses(word, **options))
    elif examples is not None:
        out.refuse_plot("--examples")
        out.show(opened.sense_examples(word, top=examples, **options))
    else:
        _show(opened, word, opened.senses(word, top=top, **options), out, options)


def define_sense(
    study: Folder,
    word: Word,
    name: str,
    /,
    *,
    sense: Annotated[Sequence[int], Parameter(consume_multiple=True)] = (),
    example: Annotated[Sequence[str], Parameter(consume_multiple=True)] = (),
    model: Encoder = None,
    unit: Unit = None,
    jobs: Jobs = None,
    out: Charted = CHARTED,
) -> None:
    """Name a sense, merge several, or define one by examples. The study keeps it, and `senses` follows it.

    Example: `wordtide define-sense debates cell "prison room" --sense 2`

    Parameters
    ----------
    name
        What to call the sense. Giving a name again adds to that sense.
    sense
        The number that `senses` shows for it. Several numbers are merged into one sense.
    example
        A sentence that uses the word in this sense, or a part of one. Give three or more.
    """
    opened = wordtide.Study(study, jobs=jobs)
    result = opened.define_sense(word, name, senses=sense, examples=example, model=model, unit=unit)
    _show(opened, word, result, out, {"model": model, "unit": unit})


def forget_sense(study: Folder, word: Word, name: str | None = None, /) -> None:
    """Undo define-sense.

    Example: `wordtide forget-sense debates cell "prison room"`

    Parameters
    ----------
    name
        The sense to forget. Without one, all the word's senses are found afresh.
    """
    wordtide.Study(study).forget_sense(word, name)


def _show(study: "Study", word: str, shares: "Result[Any]", out: Table, options: dict[str, Any]) -> None:
    """For a reader, the sentences go beneath the table."""
    from wordtide.present.terminal import cell, year

    if not out.is_for_reading:
        out.show(shares)
        return
    out.show(
        wordtide.Result(shares.kind, shares.frame.drop("first_document", "first_sentence"), shares.notes)
    )
    typical = study.sense_examples(word, top=_SENTENCES_OF_A_SENSE, **options)
    for sense in {row.sense: row for row in shares}.values():
        if sense.first_sentence:
            source = f"{sense.first_document}, {year(sense.first_year)}"
            print("\n" + cell(f"Sense {sense.sense}, first attested: {sense.first_sentence} ({source})"))
        for use in typical:
            if use.sense == sense.sense:
                source = ", ".join(filter(None, (use.author, use.document, year(use.year))))
                print("\n" + cell(f"Sense {use.sense}: {use.left}[{use.match}]{use.right} ({source})"))
