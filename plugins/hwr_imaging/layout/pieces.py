"""The connected pieces of ink on a page, and the size of the writing that they make up."""

from typing import Any, NamedTuple, Self, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from hwr import Box, Floats, Grey

Indices: TypeAlias = NDArray[Any]
Flags: TypeAlias = NDArray[np.bool_]

PAPER = 170
"""Darker pixels of a flattened page are ink. What shows through from the back is paler."""
SMALLEST_SIZE = 6
"""Pixels. Lower letters cannot be read."""
SHORTEST_STROKE = 4
WINDING = 1.15
"""A piece with this many times the ink of a straight stroke winds about like a letter."""
LEADER_DOTS = 6
"""So many dots in a row are a leader to write on. An ellipsis has fewer."""


class Pieces(NamedTuple):
    """Measures of each piece, in pixels."""

    left: Indices
    top: Indices
    width: Indices
    height: Indices
    area: Indices
    x: Floats
    y: Floats

    @property
    def is_stroke(self) -> Flags:
        """Drawn out or hollow, as letters are. Dots and specks are compact."""
        length = np.maximum(self.width, self.height)
        squared_diagonal = self.width.astype(float) ** 2 + self.height.astype(float) ** 2
        drawn_out: Flags = squared_diagonal > np.where(length < 16, 3.6, 2.9) * self.area
        return drawn_out & (length >= SHORTEST_STROKE)

    def size(self, among: Indices | None = None) -> float:
        """The height of a typical letter, or of a joined word; 0 where there are only specks."""
        among = np.arange(len(self.area)) if among is None else among
        strokes = among[self.is_stroke[among] & (self.height[among] >= 3)]
        if not len(strokes):
            return 0.0
        areas = self.area[strokes]
        if len(areas) <= 4:  # a letter and its marks
            return float(self.height[strokes[areas.argmax()]])
        if len(areas) > 20:  # a picture or a grid counts for no more than a long word
            areas = areas.clip(max=np.partition(areas, -5)[-5])
        return weighted_median(self.height[strokes], areas)

    def leaders(self, size: float) -> Flags:
        """The dots and dashes that follow each other closely along a row, with no letter between them."""
        small = np.flatnonzero((self.height <= max(4, 0.3 * size)) & (self.width <= max(6, 0.8 * size)))
        found = np.zeros(len(self.area), bool)
        if len(small) < LEADER_DOTS:
            return found
        cell = max(2.0, size / 8)
        rows, columns = (self.y[small] / cell).astype(int), (self.x[small] / cell).astype(int)
        dots = np.zeros((rows.max() + 1, columns.max() + 9), np.uint8)
        for xs in (self.left[small], self.x[small], self.left[small] + self.width[small] - 1):
            dots[rows, (xs / cell).astype(int)] = 1
        chains = cv2.connectedComponents(cv2.dilate(dots, np.ones((1, 5), np.uint8)))[1][rows, columns]
        counts, widths = np.bincount(chains)[chains], self.width[small]
        usual = np.bincount(chains, widths)[chains] / counts
        alike = np.bincount(chains, np.abs(widths - usual) <= 1 + 0.2 * usual)[chains]  # tiny words are not
        found[small] = (counts >= LEADER_DOTS) & (alike >= 0.75 * counts)
        return found


class Ink(NamedTuple):
    """Inked pixels, each with the number of its piece."""

    x: Indices
    y: Indices
    piece: Indices
    pieces: Pieces

    @classmethod
    def of(cls, mask: Grey) -> Self:
        count, labels = cv2.connectedComponents(mask)
        y, x = np.divmod(np.flatnonzero(mask.view(bool)).astype(np.int32), np.int32(mask.shape[1]))
        piece: Indices = labels[y, x] - 1
        del labels
        area = np.bincount(piece, minlength=count - 1)
        edges = np.zeros((4, count - 1), np.int32)
        edges[:2] = max(mask.shape)
        for edge, extreme, values in zip(edges, [np.minimum] * 2 + [np.maximum] * 2, [x, y, x, y], strict=True):
            extreme.at(edge, piece, values)
        left, top, right, bottom = edges
        centres = np.bincount(piece, x) / area, np.bincount(piece, y) / area
        return cls(x, y, piece, Pieces(left, top, right - left + 1, bottom - top + 1, area, *centres))

    @property
    def box(self) -> Box:
        return Box(int(self.x.min()), int(self.y.min()), int(self.x.max()) + 1, int(self.y.max()) + 1)

    def mask(self, box: Box | None = None) -> Grey:
        """1 where these pixels are, within their own box or a larger one."""
        left, top, right, bottom = box or self.box
        mask = np.zeros((bottom - top, right - left), np.uint8)
        mask[self.y - top, self.x - left] = 1
        return mask

    def where(self, chosen: Flags | Indices) -> Self:
        """Some of the pixels."""
        return self._replace(x=self.x[chosen], y=self.y[chosen], piece=self.piece[chosen])

    def plus(self, other: Self) -> Self:
        return self._replace(x=np.r_[self.x, other.x], y=np.r_[self.y, other.y], piece=np.r_[self.piece, other.piece])

    def split(self, numbers: Indices) -> list[Self]:
        """The pixels of each number, from the least."""
        order = numbers.argsort(kind="stable")
        return [self.where(part) for part in np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1) if len(part)]

    def present(self) -> Indices:
        """The numbers of the pieces that these pixels belong to."""
        return np.flatnonzero(np.bincount(self.piece))

    def size(self) -> float:
        return self.pieces.size(self.present())

    def if_straight(self) -> Floats:
        """For each piece, the ink of one straight stroke across its box. An accent has about that, a letter more."""
        amounts: Floats = stroke_width(self.mask()) * np.hypot(self.pieces.width, self.pieces.height)
        return amounts

    def grid(self, cell_width: float, cell_height: float, border: int = 0) -> "Grid":
        left, top = self.x.min() - border * cell_width, self.y.min() - border * cell_height
        columns = ((self.x - left) * (1 / cell_width)).astype(np.intp)
        rows = ((self.y - top) * (1 / cell_height)).astype(np.intp)
        shape = (int(rows.max()) + 1 + border, int(columns.max()) + 1 + border)
        return Grid(float(left), float(top), cell_width, cell_height, shape, rows * shape[1] + columns)


class Grid(NamedTuple):
    """Coarse cells laid over some ink."""

    left: float
    top: float
    cell_width: float
    cell_height: float
    shape: tuple[int, int]
    cells: Indices
    """The cell of each pixel, counted row by row."""

    def counts(self, chosen: Flags | slice = slice(None)) -> Floats:
        counts = np.bincount(self.cells[chosen], minlength=self.shape[0] * self.shape[1])
        return counts.reshape(self.shape).astype(np.float32)


def mask_of(page: Grey) -> Grey:
    """1 for ink, 0 for paper."""
    return cv2.threshold(page, PAPER, 1, cv2.THRESH_BINARY_INV)[1]


def weighted_median(values: Floats, weights: Floats) -> float:
    order = values.argsort()
    totals = weights[order].cumsum()
    return float(values[order[totals.searchsorted(totals[-1] / 2)]])


def stroke_width(mask: Grey) -> float:
    """From the runs of ink along some rows and columns. A black border or a picture makes few, and is outvoted."""
    step = 1 + min(mask.shape) // 100
    lengths = []
    for lines in (mask[::step], mask[:, ::step].T):
        edges = np.flatnonzero(np.diff(lines.view(bool), prepend=False, append=False))
        lengths.append(edges[1::2] - edges[::2])
    ordered = np.sort(np.concatenate(lengths))
    return float(ordered[len(ordered) // 5 : 3 * len(ordered) // 5 + 1].mean()) if len(ordered) else 1.0
