"""Builds a table's grid from its rules and its writing, and gives each cell its lines."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from statistics import median
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hwr_layout.bands import Fence
from hwr_layout.centrelines import WORD_GAP, Centreline, Frame, Points, joined, swapped
from hwr_layout.order import Row, rows_of
from hwr_layout.tables.alignment import FEWEST, plumb_lines
from hwr_layout.tables.dividing import aligned_walls, bands_of, ruled_walls
from hwr_layout.tables.flattening import Flattening
from hwr_layout.tables.rules import Rules
from hwr_layout.tables.walls import Wall, spaces_of

_OVERHANG = 0.75
"""In heights: how far writing may run over a wall."""

Flags = NDArray[np.bool_]


class Compartment(NamedTuple):
    rows: range
    columns: range
    corners: Points
    """In the page's frame, clockwise from the top left."""
    fence: Fence
    lines: list[Row]


class Grid(NamedTuple):
    cells: list[Compartment]
    """Row by row."""
    taken: list[Centreline]
    """The page's lines that lie in it, as they were before walls cut them."""


def ruled_grids(parts: Sequence[Centreline], frame: Frame, rules: Rules) -> Iterator[Grid]:
    """The tables that the `rules` bound, each with those of the page's `parts` that lie in it."""
    parts = _within(rules, parts, frame)
    level = [line for line in parts if line.frame == frame]
    if len(level) < FEWEST:
        return
    flattening = Flattening(rules.level + [line.points for line in level if len(rules.level) <= FEWEST], rules.upright)
    lines = _flat(level, flattening)
    for walls in ruled_walls(lines, *([flattening.flat(rule) for rule in each] for each in rules)):
        if min(map(len, walls)) > 2 and (grid := _grid(_Lattice(flattening, lines, *walls), parts, frame)):
            yield grid


def unruled_grid(rows: Sequence[Row], frame: Frame, level_rules: Sequence[Points]) -> Grid | None:
    """The table that all of the `rows` make. None if they make none."""
    parts = [line for row in rows for line in row]
    flattening = Flattening([np.concatenate([line.points for line in row]) for row in rows], list(plumb_lines(rows)))
    lines = _flat(parts, flattening)
    levels, uprights = aligned_walls(lines, [flattening.flat(rule) for rule in level_rules])
    grid = (
        _grid(_Lattice(flattening, lines, levels, uprights), parts, frame)
        if min(len(levels), len(uprights)) > FEWEST
        else None
    )
    return grid if grid and len(grid.taken) == len(parts) else None


def _flat(lines: Sequence[Centreline], flattening: Flattening) -> list[Centreline]:
    return [line._replace(points=flattening.flat(line.points)) for line in lines]


def _grid(lattice: "_Lattice", lines: Sequence[Centreline], frame: Frame) -> Grid | None:
    written: defaultdict[int, list[Centreline]] = defaultdict(list)
    taken = []
    for line in lines:
        parts = list(lattice.parts(line, frame))
        taken += [line] * bool(parts)
        for number, part in parts:
            written[number].append(part)
    cells = [lattice.compartment(*span, _lines(written[number], frame)) for number, span in enumerate(lattice.spans)]
    filled = [cell for cell in cells if cell.lines]
    return Grid(cells, taken) if len(filled) >= FEWEST and len({cell.columns for cell in filled}) > 1 else None


def _within(rules: Rules, lines: Sequence[Centreline], frame: Frame) -> list[Centreline]:
    """With no level rule to show how wide the table is, the finder's word counts."""
    points = np.concatenate([*rules.level, *rules.upright])
    (left, top), (right, bottom) = (np.array([pick(points.real), pick(points.imag)]) for pick in (np.min, np.max))
    middles = ((line, line.middle_in(frame)) for line in lines)
    beside = ((line, at.real) for line, at in middles if top < at.imag < bottom)
    return [line for line, x in beside if left < x < right or (not rules.level and line.tabular > 0.5)]


def _lines(lines: list[Centreline], frame: Frame) -> list[Row]:
    level = joined((line for line in lines if line.frame == frame), WORD_GAP)
    crossing = sorted((line for line in lines if line.frame != frame), key=lambda line: line.start.imag)
    return rows_of(level) + [[line] for line in crossing]


class _Lattice:
    """The walls of a table whose `lines` are flat, and which of the places between them are merged."""

    def __init__(
        self, flattening: Flattening, lines: list[Centreline], levels: list[Wall], uprights: list[Wall]
    ) -> None:
        self._flattening, self._levels, self._uprights = flattening, levels, uprights
        self._height = median(line.height for line in lines)
        self.spans = list(self._merged(lines))
        self._numbers = {place: number for number, span in enumerate(self.spans) for place in product(*span)}

    @property
    def shape(self) -> tuple[int, int]:
        return len(self._levels) - 1, len(self._uprights) - 1

    def parts(self, line: Centreline, frame: Frame) -> Iterator[tuple[int, Centreline]]:
        """With the number of each one's cell. A line is cut at a wall that it runs well past."""
        middle = self._flattening.flat(np.array([line.middle_in(frame)]))
        [row], [column] = spaces_of(self._levels, middle), spaces_of(self._uprights, swapped(middle))
        if (row, column) not in self._numbers:
            return
        if line.frame != frame or line.length < 2 * _OVERHANG * line.height:
            yield self._numbers[row, column], line
            return
        xs = np.array([wall.at(middle.imag)[0] for wall in self._uprights])
        xs = self._flattening.bent(xs + 1j * middle.imag).real
        room = _OVERHANG * line.height
        inner = (place for place in range(1, len(xs) - 1) if self._numbers[row, place - 1] != self._numbers[row, place])
        cuts = [xs[place] for place in inner if line.start.real + room < xs[place] < line.end.real - room]
        for left, right in pairwise([line.start.real, *cuts, line.end.real]):
            column = int(xs[1:-1].searchsorted((left + right) / 2))
            yield self._numbers[row, column], line.between(left, right)

    def compartment(self, rows: range, columns: range, lines: list[Row]) -> Compartment:
        top, bottom = self._levels[rows.start], self._levels[rows.stop]
        left, right = self._uprights[columns.start], self._uprights[columns.stop]
        count = 2 + int(max(right.place - left.place, bottom.place - top.place) / self._height)
        xs, ys = np.linspace(left.place, right.place, count), np.linspace(top.place, bottom.place, count)
        sides = np.array([xs + 1j * top.at(xs), xs + 1j * bottom.at(xs), left.at(ys) + 1j * ys, right.at(ys) + 1j * ys])
        sides = self._flattening.bent(sides)
        corners = np.append(sides[0, [0, -1]], sides[1, [-1, 0]])
        ruled = (side if wall.stretches else None for side, wall in zip(sides, (top, bottom, left, right), strict=True))
        return Compartment(rows, columns, corners, Fence(*ruled), lines)

    def _merged(self, lines: list[Centreline]) -> Iterator[tuple[range, range]]:
        """Places are one cell where no rule parts them, or, between unruled columns, where a line runs across."""
        xs, ys = (np.array([wall.place for wall in walls]) for walls in (self._uprights, self._levels))
        joins_above = np.array([wall.is_open(xs) for wall in self._levels[:-1]])
        joins_left = np.array([wall.is_open(ys) for wall in self._uprights[:-1]]).T
        is_written, is_crossed = np.zeros((2, *self.shape), bool)
        for row, line in ((row, line) for row, band in bands_of(lines, self._levels).items() for line in band):
            room = min(line.length / 2, _OVERHANG * line.height)
            first, last = xs[1:-1].searchsorted([line.start.real + room, line.end.real - room])
            is_written[row, first : last + 1] = is_crossed[row, first + 1 : last + 1] = True
        joins_left[:, 1:] &= ~(is_written[:, 1:] & is_written[:, :-1]) | is_crossed[:, 1:]
        joins_left |= is_crossed & [not wall.stretches for wall in self._uprights[:-1]]
        return _rectangles(joins_above, joins_left)


def _rectangles(joins_above: Flags, joins_left: Flags) -> Iterator[tuple[range, range]]:
    """They cover each place once, row by row."""
    is_free = np.ones(joins_above.shape, bool)
    for top, left in np.ndindex(is_free.shape):
        if is_free[top, left]:
            right = left + 1 + _leading(joins_left[top, left + 1 :] & is_free[top, left + 1 :])
            is_whole = joins_above[top + 1 :, left:right].all(1) & joins_left[top + 1 :, left + 1 : right].all(1)
            bottom = top + 1 + _leading(np.asarray(is_whole))
            is_free[top:bottom, left:right] = False
            yield range(top, bottom), range(left, right)


def _leading(flags: Flags) -> int:
    return int(np.append(flags, False).argmin())
