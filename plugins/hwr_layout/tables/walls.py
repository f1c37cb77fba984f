"""What parts one row from the next, or one column. Points are flat, with x along the wall and y across it."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from hwr import Floats
from hwr_layout.centrelines import Points

_SAME_WALL, _SHORTEST = 0.36, 0.7
"""In heights of the writing."""
_PARTING, _WHOLE = 0.35, 0.9
"""Shares of a cell's side: a rule parts it from the next if it has the first, but must somewhere have the second."""


class Wall(NamedTuple):
    path: Points
    stretches: tuple[tuple[float, float], ...] = ()
    """Where it is ruled. One that only the alignment of the writing shows has none."""

    @classmethod
    def unruled(cls, place: float) -> Self:
        return cls(np.array([1j * place]))

    @property
    def place(self) -> float:
        return float(self.path.imag.mean())

    @property
    def length(self) -> float:
        """Of what is ruled."""
        return sum(end - start for start, end in self.stretches)

    def at(self, along: Floats) -> Floats:
        return np.interp(along, self.path.real, self.path.imag)

    def ruled(self, starts: Floats, ends: Floats) -> Floats:
        """The share of each span that is."""
        firsts, lasts = np.array(self.stretches).reshape(-1, 2, 1).swapaxes(0, 1)
        overlaps = (np.minimum(lasts, ends) - np.maximum(firsts, starts)).clip(0)
        shares: Floats = overlaps.sum(0) / np.maximum(ends - starts, 1e-6)
        return shares

    def is_open(self, crossings: Floats) -> NDArray[np.bool_]:
        """Between each two crossings, whether it is missing though it is ruled elsewhere."""
        margins = np.diff(crossings) / 8
        return (self.ruled(crossings[:-1] + margins, crossings[1:] - margins) < _PARTING) & bool(self.stretches)


def walls_of(rules: Sequence[Points], height: float) -> list[Wall]:
    """In order. The pieces of a broken rule are one wall, and so are the two of a double rule."""
    walls: list[Wall] = []
    for rule in sorted(rules, key=lambda rule: -np.ptp(rule.real)):
        stretch = float(rule.real.min()), float(rule.real.max())
        misfits = [abs((wall.at(rule.real) - rule.imag).mean()) for wall in walls]
        if min(misfits, default=np.inf) < _SAME_WALL * height:
            path, stretches = walls[nearest := int(np.argmin(misfits))]
            walls[nearest] = Wall(np.sort(np.append(path, rule)), (*stretches, stretch))
        elif stretch[1] - stretch[0] > _SHORTEST * height:
            walls.append(Wall(np.sort(rule), (stretch,)))
    return in_order(walls)


def reaching(walls: Sequence[Wall], crossing: Sequence[Wall]) -> list[Wall]:
    """Those that somewhere run all the way from one `crossing` wall to the next, as an underline does not."""
    if len(crossing) < 2:
        return list(walls)
    places = ([float(other.at(np.array(wall.place))) for other in crossing] for wall in walls)
    spans = zip(walls, map(np.array, places), strict=True)
    return [wall for wall, ends in spans if wall.ruled(ends[:-1], ends[1:]).max() > _WHOLE]


def in_order(walls: Sequence[Wall]) -> list[Wall]:
    return sorted(walls, key=lambda wall: wall.place)


def spaces_of(walls: Sequence[Wall], points: Points) -> list[int]:
    """For each point, the number of the last wall before it: -1 before the first."""
    spaces: list[int] = (sum((wall.at(points.real) < points.imag for wall in walls), np.full(len(points), -1))).tolist()
    return spaces
