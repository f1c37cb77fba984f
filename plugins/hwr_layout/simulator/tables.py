"""Lays out a table on a sheet: printed, drawn or only aligned, and filled by a printer or by hand."""

from collections.abc import Callable
from itertools import pairwise, product
from typing import NamedTuple

import cv2
import numpy as np

from hwr import Floats, Grey
from hwr_imaging.chance import Random, between, happens, pick, spread, weighted
from hwr_layout.simulator import marks
from hwr_layout.simulator.stock import Hand, Stock
from hwr_layout.simulator.truth import INSIDE, LEVEL, UPRIGHT, mark_wall

_RULINGS = {"full": 7, "level": 0.9, "upright": 0.8, "head": 0.5, "none": 1.2}
_WIDTHS = {"words": (2.2, 11), "entries": (1.0, 3.6), "signatures": (2, 4), "nothing": (1, 6)}
"""Of a column that holds these, in heights."""


class Column(NamedTuple):
    holds: str
    hand: Hand
    height: float
    alignment: float
    """From 0 for the left to 1 for the right."""
    fullness: float
    strength: float


class Table:
    """It has no more rows than fit in `room`. `write` puts a line's ink on the sheet, by its top left corner."""

    def __init__(self, rng: Random, stock: Stock, hand: Hand, height: float, corner: complex, room: complex) -> None:
        self._rng, self._stock, self._hand, self._height = rng, stock, hand, height
        self._is_puzzle = happens(rng, 0.13)
        self._ruling = "full" if self._is_puzzle else weighted(rng, _RULINGS)
        self._is_drawn = not hand.is_print and happens(rng, 0.7)
        self._leading = height * (rng.uniform(0.68, 1.0) if hand.is_print else rng.uniform(0.7, 1.1))
        self._pitch = height * rng.uniform(1, 2.1) if self._is_puzzle else self._leading * spread(rng, 1, 2.2)
        self._filler = stock.hand(rng) if hand.is_print and happens(rng, 0.5) else hand

        self._columns = [self._column() for _ in range(24)]
        widths = [self._pitch if self._is_puzzle else height * spread(rng, *_WIDTHS[c.holds]) for c in self._columns]
        xs = np.cumsum([0, *widths])
        self._xs = corner.real + xs[: max(3, xs.searchsorted(room.real * rng.uniform(0.7, 1.25)))]
        most = 1 if self._is_puzzle else pick(rng, [1, 1, 1, 1, 2, 3, 7])
        extra = [between(rng, 0, most - 1) for _ in range(between(rng, 3, 24))]
        ys = np.cumsum([0, *(self._pitch + self._leading * np.array(extra))])
        self._ys = corner.imag + ys[: max(3, ys.searchsorted(room.imag))]
        self._cells = self._merged()

    @property
    def bottom(self) -> float:
        return float(self._ys[-1])

    @property
    def heading(self) -> tuple[slice, slice]:
        return np.s_[int(self._ys[0]) : int(self._ys[1]), int(self._xs[0]) : int(self._xs[-1])]

    def fill(self, write: Callable[[Floats, int, int], None]) -> None:
        rng, written = self._rng, len(self._ys) * pick(self._rng, [1, 1, 1, self._rng.uniform(0.3, 1)])
        for number in np.unique(self._cells):
            rows, columns = np.nonzero(self._cells == number)
            column = self._columns[columns[0]]
            if rows[0] == 0 and not self._is_puzzle:
                column = Column("words", self._hand, self._height, pick(rng, [0.5, column.alignment]), 0.95, 1)
            elif self._is_puzzle:
                column = pick(rng, self._columns[:2])
            if rows[0] < written and column.holds != "nothing" and happens(rng, column.fullness):
                corner = complex(self._xs[columns[0]], self._ys[rows[0]])
                self._fill_cell(write, column, corner, complex(self._xs[columns[-1] + 1], self._ys[rows[-1] + 1]))

    def rule(self, ink: Floats, walls: Grey) -> None:
        rng, xs, ys = self._rng, self._xs, self._ys
        walls[int(ys[0]) : int(ys[-1]), int(xs[0]) : int(xs[-1])] |= INSIDE
        if not self._is_drawn and happens(rng, 0.3):
            shade = rng.uniform(0.08, 0.4)
            for top, bottom in list(pairwise(ys.astype(int)))[:: pick(rng, [2, 99, 99])]:
                cv2.rectangle(ink, (int(xs[0]), top), (int(xs[-1]), bottom), shade, -1)
        cells = np.pad(self._cells, 1, constant_values=-1)
        level, upright = cells[1:, 1:-1] != cells[:-1, 1:-1], (cells[1:-1, 1:] != cells[1:-1, :-1]).T
        level[2:-1] &= self._ruling in ("full", "level")
        level &= self._ruling != "none"
        upright &= self._ruling in ("full", "upright")
        upright[[0, -1]] &= happens(rng, 0.9)
        pen = spread(rng, 0.2, 1), pick(rng, [1, 1, 1, 2, 2, 3])
        is_dotted = not self._is_drawn and happens(rng, 0.15)
        for index, (y, is_ruled) in enumerate(zip(ys, level, strict=True)):
            for path in self._paths(xs, y, is_ruled):
                self._stroke(ink, path, *pen, index, is_dotted and 1 < index < len(ys) - 1)
                mark_wall(walls, path, LEVEL)
        for index, (x, is_ruled) in enumerate(zip(xs, upright, strict=True)):
            for path in self._paths(ys, x, is_ruled):
                self._stroke(ink, path[:, ::-1], *pen, index, False)
                mark_wall(walls, path[:, ::-1], UPRIGHT)

    def _column(self) -> Column:
        rng = self._rng
        holds = weighted(
            rng, {"words": 4, "entries": 5.5, "signatures": 0.4, "nothing": 0.6 * (self._ruling == "full")}
        )
        hand = pick(rng, [self._hand, self._filler])
        height = self._height if hand is self._hand else min(2 * self._height, self._pitch * rng.uniform(0.7, 1.25))
        fullness = pick(rng, [1, 1, 0.9, rng.uniform(0.2, 0.9)])
        if self._is_puzzle:
            return Column("entries", hand, height, 0.5, pick(rng, [fullness, 0.35]), spread(rng, 0.4, 1))
        alignment = pick(rng, [0, 0, 0, 0.5] if holds == "words" else [0, 0.5, 0.5, 1])
        return Column(holds, hand, height, alignment, fullness, spread(rng, 0.35, 1))

    def _merged(self) -> Grey:
        """The number of the cell that each place belongs to."""
        rng, shape = self._rng, (len(self._ys) - 1, len(self._xs) - 1)
        cells, is_free = np.arange(shape[0] * shape[1]).reshape(shape), np.ones(shape, bool)
        often = 0 if self._is_puzzle or self._ruling != "full" else pick(rng, [0, 0, 0.03, 0.15])
        for row, column in product(*map(range, shape)):
            place = np.s_[row : row + pick(rng, [1, 1, 2, 2, 4]), column : column + pick(rng, [1, 1, 2, 3])]
            if happens(rng, often * (1 + 3 * (row == 0))) and is_free[place].all():
                cells[place], is_free[place] = cells[row, column], False
        return cells

    def _fill_cell(
        self, write: Callable[[Floats, int, int], None], column: Column, start: complex, end: complex
    ) -> None:
        rng, size = self._rng, end - start
        padding = self._height * (rng.uniform(0.08, 0.25) if self._ruling in ("full", "upright") else 0.35)
        room, sway = size.real - 2 * padding, 0 if column.hand.is_print else 0.1 * column.height
        most = 1 + int((size.imag - self._pitch) / self._leading + 0.01) * (column.height <= self._height)
        count = pick(rng, [most, between(rng, 1, most)]) if column.holds == "words" else 1
        top = pick(rng, [size.imag - (count - 1) * self._leading, self._pitch]) / 2
        for line in range(count):
            width = room * (rng.uniform(0.85, 1) if line < count - 1 else rng.uniform(0.35, 1)) + 3 * sway
            ink = self._writing(column, min(width, column.height) if self._is_puzzle else width, room + 3 * sway)
            if ink.size:
                x = start.real + padding + (room - ink.shape[1]) * column.alignment + rng.normal(0, 1.5 * sway)
                y = start.imag + top + line * self._leading - len(ink) / 2 + rng.normal(0, sway)
                write(ink * column.strength, round(x), round(y))

    def _writing(self, column: Column, width: float, room: float) -> Floats:
        if column.holds == "words":
            return column.hand.writing(self._rng, width, column.height, self._rng.uniform(0.8, 1.1))
        if column.holds == "signatures":
            return marks.signature(self._rng, width, self._pitch * self._rng.uniform(0.8, 1.3))
        room = 0.55 * column.height if self._is_puzzle else room
        return self._stock.entry(self._rng, column.hand.is_print, room, column.height)

    def _paths(self, edges: Floats, place: float, is_ruled: Grey) -> list[Floats]:
        """The stretches of one rule, as points along it and across. A drawn one wavers, and may overshoot."""
        rng, sway = self._rng, self._is_drawn * self._height * spread(self._rng, 0.01, 0.14)
        paths = []
        for first, last in np.flatnonzero(np.diff(is_ruled, prepend=False, append=False)).reshape(-1, 2):
            start, end = edges[[first, last]] + rng.normal(0, 1.5 * sway, 2)
            along = np.linspace(start, end, 24)
            waves = marks.clouds(rng, (1, 24), (2, 2 + np.ptp(along) / 130))[0]
            paths.append(np.c_[along, place + waves * sway])
        return paths

    def _stroke(self, ink: Floats, path: Floats, strength: float, width: int, index: int, is_dotted: bool) -> None:
        if is_dotted:
            marks.leader(self._rng, ink, path[0, 0], path[-1, 0], path[0, 1], self._height * 0.7)
            return
        width += 2 * (index % 3 == 0 and self._is_puzzle)
        shade = strength * self._rng.uniform(0.7, 1)
        cv2.polylines(ink, [path.round().astype(np.int32)], False, shade, width)
