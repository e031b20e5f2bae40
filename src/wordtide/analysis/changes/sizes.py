"""The measure of size for a series, kept from one question to the next since its backgrounds are slow to make."""

from dataclasses import dataclass, field

from wordtide.analysis.changes.series import Series
from wordtide.embed.vectors import Vectors
from wordtide.statistics.size import ChangeSize
from wordtide.statistics.units import Units


@dataclass(frozen=True)
class Sizes:
    series: Series
    vectors: Vectors
    _kept: dict[tuple[str, int | None], ChangeSize] = field(default_factory=dict)

    def of(self, reading: Series, units: Units) -> ChangeSize:
        """A reading in which a concept or phrase is one word needs its own."""
        if reading is not self.series:
            return ChangeSize(reading, self.vectors, units)
        if (key := (units.name, units.block_tokens)) not in self._kept:
            self._kept[key] = ChangeSize(reading, self.vectors, units)
        return self._kept[key]
