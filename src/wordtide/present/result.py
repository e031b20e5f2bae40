"""What every question returns: rows, a data frame, notes and a chart."""

import html
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast, overload

import polars as pl

from wordtide.arguments import public
from wordtide.errors import SettingError, require
from wordtide.facts import Caution, Note, Poles, Scope, Unit, fact_in, facts_in, written
from wordtide.keywords import for_caller
from wordtide.present import captions, charts, tables, terminal
from wordtide.present.rows import Row

if TYPE_CHECKING:
    import pandas

RowType = TypeVar("RowType", bound=Row)
_ROWS_SHOWN = 60


class Result(Generic[RowType]):
    """A table. Index or iterate for rows, or take `frame` for Polars."""

    def __init__(self, kind: str, frame: pl.DataFrame, notes: Sequence[Note] = ()) -> None:
        self.kind = kind
        """Which question this answers, such as "frequency". It chooses the chart."""
        self.frame = frame
        """The table, as a Polars data frame."""
        self.facts = list(notes)
        """The values that `notes` is written from. A remark that holds no value is there as a string."""
        self.notes = [*map(for_caller, written(notes))]
        """What the reader should know, in sentences."""

    @property
    def periods(self) -> tuple[str, ...]:
        """The periods or groups that were compared or counted."""
        scope = fact_in(self.facts, Scope)
        return scope.periods if scope else ()

    @property
    def unit(self) -> Unit | None:
        """The unit of evidence, where something was tested: its `name` and `counts`."""
        return fact_in(self.facts, Unit)

    @property
    def warnings(self) -> list[Caution]:
        """Reasons for doubt, each with its `problem` and `remedy`."""
        cautions = facts_in(self.facts, Caution)
        return [
            replace(each, problem=for_caller(each.problem), remedy=for_caller(each.remedy))
            for each in cautions
        ]

    @property
    def caption(self) -> str:
        """What the table shows, of which periods, and on what evidence."""
        return captions.caption_for(self.kind, self.facts)

    def __len__(self) -> int:
        return len(self.frame)

    def __iter__(self) -> Iterator[RowType]:
        return (cast(RowType, Row(row)) for row in self.frame.iter_rows(named=True))

    @overload
    def __getitem__(self, key: int) -> RowType: ...
    @overload
    def __getitem__(self, key: slice) -> "Result[RowType]": ...
    @overload
    def __getitem__(self, key: str) -> list[Any]: ...
    @overload
    def __getitem__(self, key: list[str]) -> "Result[Row]": ...
    def __getitem__(self, key: int | slice | str | list[str]) -> Any:
        if isinstance(key, list):
            return Result("columns", tables.with_columns_named(self.frame, key), self.facts)
        if isinstance(key, str):
            return tables.with_columns_named(self.frame, [key]).to_series().to_list()
        if isinstance(key, slice):
            return Result(self.kind, self.frame[key], self.facts)
        return Row(self.frame.row(range(len(self))[key], named=True))

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            raise AttributeError(
                f'A Result has no "{name}". result.to_pandas() and result.frame are data frames, '
                'result["column"] is a list, and result.save("table.csv") writes a file.'
            )

    def to_polars(self) -> pl.DataFrame:
        """The table as a Polars data frame, which is also `frame`."""
        return self.frame

    def to_pandas(self) -> "pandas.DataFrame":
        """The table as a pandas data frame. It needs the extra `pandas`."""
        table: pandas.DataFrame = require("pandas", extra="pandas").DataFrame(
            self.frame.to_dict(as_series=False)
        )
        return table

    @public
    def save(
        self,
        path: str | PathLike[str],
        *,
        columns: str | Iterable[str] | None = None,
        caption: str | None = None,
    ) -> None:
        """Write the table as .csv, .json, .xlsx, .parquet, .md, .tex or .docx.

        Parameters
        ----------
        columns : write just these, in this order
        caption : instead of the one that says what was compared. CSV and JSON have none
        """
        table, suffix = self.frame, Path(path).suffix.lower()
        if columns is not None:
            table = tables.with_columns_named(table, [columns] if isinstance(columns, str) else columns)
        elif suffix in tables.FOR_PAPERS:
            table = tables.for_a_paper(table)
        elif (
            suffix in tables.WITHOUT_CAPTION
            and self.periods
            and "period" not in table
            and self.kind != "columns"
        ):
            table = table.with_columns(compared=pl.lit(captions.compared(self.facts)))
        if columns is None and suffix in tables.WITHOUT_CAPTION and (poles := fact_in(self.facts, Poles)):
            table = table.with_columns(
                pole_from=pl.lit(", ".join(poles.start)), pole_to=pl.lit(", ".join(poles.end))
            )
        tables.write_table(table, path, self.caption if caption is None else caption)

    @public
    def chart(self) -> Any:
        """The result as an Altair chart, to restyle. It needs the extra `altair`."""
        return require("altair", extra="altair").Chart.from_dict(self._spec())

    @public
    def plot(self, path: str | PathLike[str]) -> None:
        """Draw the chart as .svg, .png, .pdf or .html."""
        charts.save_chart(self._spec(), path)

    def _spec(self) -> charts.Spec:
        return charts.chart_for(self.kind, self.frame, notes=self.facts)

    def _footnotes(self) -> list[str]:
        if len(self) > _ROWS_SHOWN:
            return [f"The first {_ROWS_SHOWN} of {len(self):,} rows.", *self.notes]
        return self.notes

    def __repr__(self) -> str:
        table = terminal.as_text(self.frame.head(_ROWS_SHOWN), self.facts, whole=self.kind == "columns")
        return table + "\n".join(self._footnotes())

    def _repr_html_(self) -> str:
        notes = "".join(f"<p>{html.escape(note)}</p>" for note in self._footnotes())
        picture = ""
        with suppress(SettingError):  # Not every table has a chart.
            picture = charts.inline_svg(self._spec())
        return picture + tables.as_html(terminal.brief(self.frame.head(_ROWS_SHOWN))) + notes
