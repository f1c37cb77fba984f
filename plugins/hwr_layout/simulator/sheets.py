"""Lays out writing on a flat sheet."""

import cv2
import numpy as np

from hwr import Floats, Grey
from hwr_imaging.chance import Random, between, happens, pick, spread, weighted
from hwr_layout.simulator import marks
from hwr_layout.simulator.stock import Hand, Stock
from hwr_layout.simulator.tables import Table
from hwr_layout.simulator.truth import KIND, LIGHT, mark_line

SIDE = 704
_PAPERS = {
    False: {"plain": 5, "lined": 2, "squared": 4, "framed": 1.2},
    True: {"plain": 7, "lined": 0.3, "squared": 0.3, "framed": 0.7},
}
_TABULAR = {"plain": 0.55, "lined": 0.3, "squared": 0.35, "framed": 0}
"""The share of sheets of each paper that have tables."""


class Sheet:
    """`ink` is all that darkens the paper, from 0 to 1."""

    def __init__(self, rng: Random, stock: Stock) -> None:
        self._rng, self._stock = rng, stock
        self._writing: Floats = np.zeros((SIDE, SIDE), np.float32)
        self._marks: Floats = np.zeros((SIDE, SIDE), np.float32)
        self._lines: Grey = np.zeros((SIDE, SIDE, 3), np.uint8)
        self._tables: Grey = np.zeros((SIDE, SIDE), np.uint8)
        self._bars: list[tuple[slice, slice]] = []

        hand = stock.hand(rng)
        self._height = spread(rng, 16, 54) if hand.is_print else spread(rng, 21, 64)
        self._paper = weighted(rng, _PAPERS[hand.is_print])
        self._has_tables = happens(rng, _TABULAR[self._paper])
        if self._has_tables:  # the finder sees a table at the scale of its smallest writing
            self._height = min(self._height, spread(rng, 22, 54))
        self._pitch = self._height * rng.uniform(0.68 if hand.is_print else 0.6, 1.4)
        self._top = rng.uniform(0.5, 3) * self._height
        if happens(rng, 0.11):
            self._scatter(hand)
        else:
            self._fill(hand)
        self.ink = 1 - (1 - self._writing) * (1 - self._other_marks().clip(0, 1))
        for bar in self._bars:
            self.ink[bar] = (1 - self._writing[bar]) * rng.uniform(0.5, 1)
            self._lines[bar][..., KIND] = LIGHT
        self.truth: Grey = np.dstack([self._lines, self._tables])

    def _fill(self, hand: Hand) -> None:
        rng, y = self._rng, self._top
        left, right = rng.uniform(4, 100, 2) * (1, -1) + (0, SIDE)
        if happens(rng, 0.8 if self._paper == "framed" else 0.15):
            left += rng.uniform(1.4, 2.2) * self._height
            self._write_up_a_margin(hand, left)
        while y < SIDE - self._height / 2:
            if self._has_tables and y < SIDE - 4 * self._height and happens(rng, 0.7):
                y = self._tabulate(hand, complex(left, y), right) + self._pitch * rng.uniform(0.6, 2)
            hand = self._stock.hand(rng) if happens(rng, 0.2) else hand
            is_usual = happens(rng, 0.75)
            other = spread(rng, 5, 13) if happens(rng, 0.3) else max(8, self._height * spread(rng, 0.35, 2.3))
            height = self._height if is_usual else other
            ratio = height / self._height
            step = self._pitch * (ratio if self._paper == "plain" else np.ceil(ratio - 0.25))
            y += max(0, step - self._pitch) / 2
            rows = y + step * np.arange(
                between(rng, 2, 12) if is_usual and not self._has_tables else between(rng, 1, 2)
            )
            count = weighted(rng, {1: 7, 2: 2.5, 3: 0.5})
            edges = np.cumsum([0, *rng.uniform(0.3, 1.5, count)])
            edges = left + edges / edges[-1] * (right - left)
            gap = height * rng.uniform(0.7, 1.5) * (count > 1)
            for start, end in zip(edges[:-1] + gap, edges[1:] - gap, strict=True):
                self._write_column(hand, start, end, rows[rows < SIDE - height / 2], height)
            if self._paper == "framed":
                self._frame(np.array([left, right]) + np.array([-0.3, 0.3]) * height, rows[[0, -1]] + (-step, step))
                y += step
            y = rows[-1] + (step + self._pitch) / 2 + self._pitch * pick(rng, [0, 0, 0, 1, 3]) + (y - rows[0])

    def _tabulate(self, hand: Hand, corner: complex, right: float) -> float:
        table = Table(self._rng, self._stock, hand, self._height, corner, complex(right, SIDE) - corner)
        table.fill(self._write)
        table.rule(self._marks, self._tables)
        if hand.is_print and happens(self._rng, 0.12):
            self._bars.append(table.heading)
        return table.bottom

    def _write_column(self, hand: Hand, left: float, right: float, rows: Floats, height: float) -> None:
        rng, room = self._rng, right - left
        stretch, strength, fullness = rng.uniform(0.7, 1.25), spread(rng, 0.35, 1), rng.random()
        is_centred, is_form = happens(rng, 0.25), happens(rng, 0.1)
        for y in rows + rng.normal(0, 0.02 * height, len(rows)):
            width = room * (1 if happens(rng, fullness) else rng.uniform(0.03, 1))
            ink = hand.writing(rng, width, height * rng.uniform(0.95, 1.05), stretch) * strength
            if is_form:
                start = left + ink.shape[1] * happens(rng, 0.6)
                marks.leader(rng, self._marks, start, right, y + 0.2 * height, height)
            if happens(rng, 0.07) or not ink.size:
                continue
            slack = room - ink.shape[1]
            x = int(left + (slack / 2 if is_centred else slack * rng.random() * happens(rng, 0.25)))
            ink = marks.faded(rng, ink) if happens(rng, 0.06) else ink * (1 - 0.6 * happens(rng, 0.06))
            self._write(ink, x, round(y - len(ink) / 2))
            if happens(rng, 0.07):  # underlined or struck out
                row = int(y + height * pick(rng, [0.3, 0.3, 0.45, 0]))
                cv2.line(self._marks, (x, row), (x + between(rng, 0, ink.shape[1]), row), strength)
            if hand.is_print and self._pitch > 1.05 * self._height and happens(rng, 0.05):
                self._bars.append(
                    np.s_[max(0, int(y - 0.6 * height)) : int(y + 0.6 * height), max(0, x - 9) : int(right)]
                )

    def _scatter(self, hand: Hand) -> None:
        """Lone characters and words, and rows of characters in cells."""
        rng, height = self._rng, spread(self._rng, 24, 100)
        across, down = int(height * rng.uniform(2.5, 4)), int(height * rng.uniform(1, 3))
        for y in range(down // 2, SIDE - down, down):
            if down > 1.5 * height and happens(rng, 0.3):
                self._write_in_cells(
                    self._stock.hands[pick(rng, ["numbers", "print"])], between(rng, 0, 200), y, height
                )
                continue
            if down > 1.2 * height and happens(rng, 0.45):
                self._write_apart(self._stock.hands["numbers"], between(rng, 0, 200), y, height)
                continue
            for x in range(across // 2, SIDE - across, across):
                ink = hand.writing(rng, height * spread(rng, 0.5, 1.5), height)
                if ink.size and happens(rng, 0.7):
                    self._write(ink * rng.uniform(0.5, 1), x, y)

    def _write_apart(self, hand: Hand, x: int, y: int, height: float) -> None:
        """A row of digits with room between them, from a pen that may be fine for their size."""
        rng, gap = self._rng, height * self._rng.uniform(0.2, 0.9)
        glyphs = [ink for _ in range(between(rng, 2, 9)) if (ink := hand.writing(rng, 0.9 * height, height)).size]
        if glyphs:
            gaps = (round(gap * spread(rng, 0.7, 1.3)) for _ in glyphs)
            row = np.hstack([np.pad(ink, ((0, 0), (0, next(gaps)))) for ink in glyphs[:-1]] + glyphs[-1:])
            finer = cv2.erode(row, np.ones((between(rng, 1, 1 + int(height) // 14),) * 2, np.uint8))
            self._write(np.maximum(finer, row * 0.12) * rng.uniform(0.5, 1), x, y)

    def _write_in_cells(self, hand: Hand, x: int, y: int, height: float) -> None:
        if (ink := hand.writing(self._rng, height * spread(self._rng, 0.6, 5), height)).size:
            glyphs, walls = marks.spaced(self._rng, ink)
            marks.boxes(self._rng, self._marks, [x + wall for wall in walls], y + height / 2, height)
            inked = np.flatnonzero(glyphs.any(0))
            self._write(glyphs[:, inked[0] : inked[-1] + 1], x + inked[0], y)

    def _write_up_a_margin(self, hand: Hand, right: float) -> None:
        rng = self._rng
        x, y = int(right - 1.45 * self._height), between(rng, 0, 100)
        while y < SIDE:
            ink = hand.writing(rng, self._height * spread(rng, 1.5, 9), self._height * rng.uniform(0.7, 1.1))
            if ink.size:
                marks.paste(self._writing, np.rot90(ink, pick(rng, [1, 3])), x, y)
                mark_line(self._lines, x + len(ink) / 2 + 1j * np.array([y, y + ink.shape[1]]), len(ink))
            y += ink.shape[1] + int(self._height * rng.uniform(2, 5))

    def _write(self, ink: Floats, x: int, y: int) -> None:
        marks.paste(self._writing, ink, x, y)
        mark_line(self._lines, np.array([x, x + ink.shape[1]]) + 1j * (y + len(ink) / 2), len(ink))

    def _frame(self, xs: Floats, ys: Floats) -> None:
        """A pecha's has a narrow panel at each end."""
        if happens(self._rng, 0.5):
            xs = np.sort(np.append(xs, xs + np.array([-1, 1]) * self._height * self._rng.uniform(0.2, 2)))
        strength, width = self._rng.uniform(0.3, 1), pick(self._rng, [1, 1, 2, 3])
        xs, ys = xs.astype(int), ys.astype(int)
        for y in ys:
            cv2.line(self._marks, (xs[0], y), (xs[-1], y), strength, width)
        for x in xs:
            cv2.line(self._marks, (x, ys[0]), (x, ys[-1]), strength, width)

    def _other_marks(self) -> Floats:
        rng, ink = self._rng, self._marks
        if self._paper in ("lined", "squared"):
            lines = marks.ruling(rng, ink.shape, self._top + 0.18 * self._height, self._pitch, self._paper == "squared")
            ink = np.maximum(ink, lines * spread(rng, 0.08, 0.35 if self._tables.any() else 0.6))
        for _ in range(pick(rng, [0, 0, 1, 2, 4])):
            marks.scribble(rng, ink, rng.uniform(0, SIDE), rng.uniform(0, SIDE), spread(rng, 4, 50))
        for _ in range(pick(rng, [0, 0, 0, 1, 2])):
            seal = marks.stamp(rng, self._stock.hand(rng, only_print=True), int(self._height * rng.uniform(1.8, 4.5)))
            marks.paste(ink, seal, *rng.integers(-50, SIDE - 100, 2))
        if happens(rng, 0.2):  # a dotted margin, or a perforation
            x, gap = between(rng, 0, SIDE), between(rng, 2, 5)
            for offset in range(0, pick(rng, [1, 2, 3]) * gap, gap):
                marks.leader(rng, ink.T, 0, SIDE, x + offset, self._height)
        if happens(rng, 0.2):
            marks.dust(rng, ink, int(spread(rng, 10, 4000)))
        if happens(rng, 0.3):  # the other side shows through
            back = np.roll(self._writing[:, ::-1], between(rng, 0, 99), 0)
            ink = ink + cv2.GaussianBlur(back, (0, 0), rng.uniform(1, 2)) * rng.uniform(0.05, 0.22)
        return ink
