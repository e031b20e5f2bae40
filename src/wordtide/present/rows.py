"""The rows of results. Each gives its cells both as attributes and by name."""

from typing import Any


class Row(dict[str, Any]):
    def __getattr__(self, column: str) -> Any:
        try:
            return self[column]
        except KeyError:
            raise AttributeError(f'There is no column "{column}". The row has: {", ".join(self)}.') from None


class DocumentRow(Row):
    id: str
    year: int | None
    date_source: str | None
    status: str
    reason: str | None
    tokens: int
    author: str | None


class PeriodRow(Row):
    period: str
    documents: int
    tokens: int
    status: str
    thin: bool


class ChangeRow(Row):
    word: str
    kind: str
    score: float | None
    low: float | None
    high: float | None
    q: float | None
    changed: bool | None
    count_from: int
    count_to: int
    why: str | None
    because: str | None
    meaning: float | None
    judged: str | None


class NeighbourRow(Row):
    word: str
    period: str
    rank: int
    neighbour: str
    similarity: float
    support: float | None


class FrequencyRow(Row):
    word: str
    period: str
    count: int
    per_million: float | None
    documents: int


class CollocateRow(Row):
    word: str
    period: str
    collocate: str
    count: int
    log_dice: float | None
    low: float | None
    high: float | None
    trend: str | None
    q: float | None


class TimelineRow(Row):
    word: str
    period: str
    score: float | None
    low: float | None
    high: float | None
    change_point: bool


class AxisRow(Row):
    word: str
    period: str
    position: float | None
    low: float | None
    high: float | None
    trend: str | None
    q: float | None


class ExampleRow(Row):
    period: str
    year: int | None
    document: str
    author: str | None
    sentence: str
    title: str | None
    date: str | None
    page: str | None
    citation: str
