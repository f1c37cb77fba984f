"""Chooses a table's level and upright walls, among its rules and the gaps in its writing. All is flat."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from hwr_layout.centrelines import Centreline, Points, swapped
from hwr_layout.order import rows_of
from hwr_layout.tables.alignment import FEWEST, gutters, has_rows, row_walls
from hwr_layout.tables.walls import Wall, in_order, reaching, spaces_of, walls_of

Walls: TypeAlias = tuple[list[Wall], list[Wall]]
"""The level ones and the upright ones."""

_PANEL = 3
"""So many lines from side to side of a frame are no row of a table."""
_BODY = 0.4
"""Where columns are ruled, what lies between two level rules is one row, unless it has this share of all the lines."""
_SPANNING = 0.5
"""The share of a table's height, or width, that a rule must run for to show that it is ruled that way."""
_SCRAPS = 5
"""In heights. Upright rules that add up to less may be brackets, or ones that stand under each other."""
_MARGINS = 0.6, 0.25
"""In heights, above a table's first line and beside it, where there is no rule."""


def ruled_walls(lines: Sequence[Centreline], level: Sequence[Points], upright: Sequence[Points]) -> Iterator[Walls]:
    """Those of each table that the rules make. There is none if the upright ones are only scraps."""
    height = median(line.height for line in lines)
    uprights = walls_of([swapped(rule) for rule in upright if not _is_stroke(rule, lines)], height)
    levels = reaching(walls_of(level, height), uprights)
    uprights = reaching(uprights, levels)
    middles = np.array([line.middle for line in lines])
    lengths = [wall.length for wall in uprights]
    if sum(lengths) < _SCRAPS * height or max(lengths) < _SPANNING * np.ptp(middles.imag):
        return

    top, bottom, left, right = _bounds(lines)
    levels, uprights = (
        _closed(levels, uprights, middles, top, bottom),
        _closed(uprights, levels, swapped(middles), left, right),
    )
    columns = spaces_of(uprights, swapped(middles))
    lines = [line for line, column in zip(lines, columns, strict=True) if 0 <= column < len(uprights) - 1]
    for section in _sections(lines, levels, uprights) if lines else ():
        yield _with_unruled(lines, *section, height)


def _sections(lines: Sequence[Centreline], levels: list[Wall], uprights: list[Wall]) -> Iterator[Walls]:
    """A form's frame may hold panels of text, and several tables."""
    ys, bands = np.array([wall.place for wall in levels]), bands_of(lines, levels)
    is_ruled = np.array([~wall.is_open(ys) for wall in uprights[1:-1]], bool).reshape(len(uprights) - 2, len(ys) - 1).T
    if not is_ruled.any():
        yield levels, uprights
        return
    sections: list[list[int]] = [[]]
    used = [*bands, *np.flatnonzero(is_ruled.any(1))]  # a rule near a table makes no row with it
    for row in range(min(used), max(used) + 1):
        dividers, before = is_ruled[row], is_ruled[sections[-1]].any(0)
        if not dividers.any() and len(rows_of(bands.get(row, ()))) >= _PANEL:
            sections.append([])
        elif dividers.any() and before.any() and not (dividers & before).any() and not _recur(is_ruled, row):
            sections.append([row])
        else:
            sections[-1].append(row)
    for rows in filter(None, sections):
        if inner := [uprights[1 + at] for at in np.flatnonzero(is_ruled[rows].any(0))]:
            yield levels[rows[0] : rows[-1] + 2], [uprights[0], *inner, uprights[-1]]


def _recur(is_ruled: NDArray[np.bool_], row: int) -> bool:
    """Whether the walls on one side of a row's top all stand on its other side too, as where cells are only merged."""
    above, below = is_ruled[:row].any(0), is_ruled[row:].any(0)
    return bool((above <= below).all() or (below <= above).all())


def _with_unruled(lines: Sequence[Centreline], levels: list[Wall], uprights: list[Wall], height: float) -> Walls:
    bands = bands_of(lines, levels).values()
    lines = [line for band in bands for line in band]
    is_open = len(uprights) <= FEWEST and len(unruled := gutters(lines, height)) > 1
    if is_open:  # a frame, or one rule after the first column, says nothing of the other columns
        ruled = {int(np.argmin([abs(gap.place - wall.place) for gap in unruled])) for wall in uprights[1:-1]}
        uprights = in_order(uprights + [gap for number, gap in enumerate(unruled) if number not in ruled])
    bodies = [band for band in bands if (is_open or len(band) > _BODY * len(lines)) and has_rows(band, uprights)]
    return in_order(levels + [wall for band in bodies for wall in row_walls(band, uprights)]), uprights


def aligned_walls(lines: Sequence[Centreline], level: Sequence[Points]) -> Walls:
    """Of a table with no upright rules. Its level ones may be only underlines, so they are no more than hints."""
    height = median(line.height for line in lines)
    top, bottom, left, right = _bounds(lines)
    uprights = [Wall.unruled(left), *gutters(lines, height), Wall.unruled(right)]
    if not has_rows(lines, uprights):
        return [], []
    ruled = [wall.place for wall in walls_of(level, height) if wall.length > _SPANNING * (right - left)]
    return [Wall.unruled(top), *row_walls(lines, uprights, ruled), Wall.unruled(bottom)], uprights


def bands_of(lines: Sequence[Centreline], levels: Sequence[Wall]) -> dict[int, list[Centreline]]:
    """The lines under each level wall but the last."""
    bands = defaultdict(list)
    for line, row in zip(lines, spaces_of(levels, np.array([line.middle for line in lines])), strict=True):
        if 0 <= row < len(levels) - 1:
            bands[row].append(line)
    return bands


def _is_stroke(upright: Points, lines: Sequence[Centreline]) -> bool:
    """A signature may reach from one level rule to the next. Unlike a wall, it has no word on one side of it."""
    middle, length = complex(upright.mean()), np.ptp(upright.imag)
    near = (line for line in lines if length < 2 * line.height and abs(line.middle.imag - middle.imag) < length / 2)
    return any(0 < min((middle - line.start).real, (line.end - middle).real) < line.height for line in near)


def _bounds(lines: Sequence[Centreline]) -> tuple[float, float, float, float]:
    ends = np.array([end for line in lines for end in (line.start, line.end)])
    above, beside = np.multiply(_MARGINS, median(line.height for line in lines))
    return ends.imag.min() - above, ends.imag.max() + above, ends.real.min() - beside, ends.real.max() + beside


def _closed(walls: list[Wall], crossing: list[Wall], middles: Points, first: float, last: float) -> list[Wall]:
    """With an unruled one at each side where writing lies beyond the last rule, and the crossing rules reach it."""
    if walls and crossing:
        first, last = np.median([wall.path.real[[0, -1]] for wall in crossing], axis=0)
    spaces = spaces_of(walls, middles[(first < middles.imag) & (middles.imag < last)])
    return [Wall.unruled(first)] * (-1 in spaces) + walls + [Wall.unruled(last)] * (len(walls) - 1 in spaces)
