"""How a command shows its result."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

from wordtide.errors import SettingError
from wordtide.present.destination import file_to_write
from wordtide.progress import note

if TYPE_CHECKING:
    from wordtide import Result

Format = Literal["table", "csv", "json"]


@Parameter(name="*", group="Output")
@dataclass(frozen=True, kw_only=True)
class Table:
    format: Format = "table"
    """How to print the table: aligned for reading (the default), as CSV, or as a JSON list of rows."""
    output: Annotated[Path | None, Parameter(alias="-o")] = None
    """Write the table to a .csv, .xlsx, .parquet, .json, .md, .tex or .docx file instead."""
    columns: Annotated[Sequence[str], Parameter(consume_multiple=True)] = ()
    """Give only these columns, in this order."""
    caption: str | None = None
    """The file's caption, instead of the one that says what was compared."""
    plot: Annotated[Path | None, Parameter(show=False)] = None

    def __post_init__(self) -> None:
        self._check_plot()
        if self.caption and (not self.output or self.output.suffix.lower() in (".csv", ".json")):
            raise SettingError(
                "--caption needs a file that can hold one. Add -o with a .docx, .tex, .md or .xlsx file."
            )
        if self.output:
            from wordtide.present.tables import WRITERS

            file_to_write(self.output, WRITERS)

    def _check_plot(self) -> None:
        self.refuse_plot("This command")

    def refuse_plot(self, cause: str) -> None:
        if self.plot:
            raise SettingError(
                f"{cause} gives a table that has no chart. Leave out --plot, or save it with -o."
            )

    @property
    def is_for_reading(self) -> bool:
        return self.format == "table" and not self.output

    def show(self, result: "Result[Any]") -> None:
        from wordtide.present import tables, terminal

        if self.output:
            result.save(self.output, columns=self.columns or None, caption=self.caption)
        else:
            table = result[list(self.columns)].frame if self.columns else result.frame
            if self.format == "table":
                sys.stdout.write(terminal.as_text(table, result.facts, whole=bool(self.columns)))
            else:
                sys.stdout.write((tables.as_csv if self.format == "csv" else tables.as_json)(table))
        sys.stdout.flush()
        tell(result)
        if self.plot:
            result.plot(self.plot)


@Parameter(name="*", group="Output")
@dataclass(frozen=True, kw_only=True)
class Charted(Table):
    plot: Path | None = None
    """Draw the result in a .svg, .png, .pdf or .html file."""

    def _check_plot(self) -> None:
        if self.plot:
            from wordtide.present.charts import RENDERERS

            file_to_write(self.plot, RENDERERS)


TABLE, CHARTED = Table(), Charted()


def tell(result: "Result[Any]") -> None:
    from wordtide.present.terminal import cell

    for text in result.notes:
        note(cell(text))
