"""Follows each line of a block along the ridge that its ink makes when it is blurred."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from hwr import Floats
from hwr_imaging.layout.pieces import WINDING, Flags, Grid, Indices, Ink, weighted_median

ROWS, COLUMNS = 6, 2
"""Cells to the size of the writing. Distances here are in cells."""
BLUR_ACROSS, BLUR_ALONG = 0.38 * ROWS, 1.8 * COLUMNS
PITCH_BLUR = 0.22 * ROWS
"""Fine enough to part lines whose size was overrated."""
PULL, TALLEST_LETTER = 0.4, 1.4
"""The share of the way that ink is drawn to the middle of its piece, if that is lower than so many sizes."""
BORDER = 4
LETTER = 0.42
"""A lower piece, in sizes, is taken for a mark, and makes no ridge. One that winds may be half as high."""
SAME_LINE = 1.0 * ROWS
OWN_LINE = 2.8 * ROWS
"""A ridge that is nearer to a stronger one must show that it is more than that line's marks and tails."""
HIGHEST_VOWEL = 1.25 * ROWS
"""Vowel signs wind about as letters do, but keep this near to their line."""
SIZE_IN_PITCHES = 0.55
"""Where lines touch, pieces are taller than letters, and the distance between lines tells the size."""


class Courses(NamedTuple):
    """The lines of a block, from the top."""

    size: float
    grid: Grid
    rows: Floats
    """For each line, the row of its ridge in every column of the grid, carried on past gaps and ends."""
    seen: Flags
    """For each line, the columns in which its ridge was found."""


class _Ridge(NamedTuple):
    columns: Indices
    rows: Floats
    heights: Floats


def courses_of(ink: Ink, size: float) -> Courses:
    winds = ink.pieces.area > WINDING * ink.if_straight()
    grid, counts = _letters(ink, size, winds)
    pitch = _pitch(counts)
    if pitch and SIZE_IN_PITCHES * pitch < 0.95 * ROWS:
        size, pitch = size * SIZE_IN_PITCHES * pitch / ROWS, ROWS / SIZE_IN_PITCHES
        grid, counts = _letters(ink, size, winds)
    ridges = sorted(_ridges(_blurred(counts, BLUR_ACROSS)), key=lambda ridge: -ridge.heights.sum())
    lines = _Lines(ink, size, grid, ridges, pitch, winds)
    for ridge in ridges:
        lines.offer(ridge)
    order = lines.rows.mean(1).argsort()
    return Courses(size, grid, lines.rows[order], lines.seen[order])


def _letters(ink: Ink, size: float, winds: Flags) -> tuple[Grid, Floats]:
    grid = ink.grid(size / COLUMNS, size / ROWS, BORDER)
    heights = ink.pieces.height
    # Each letter's ink is drawn towards its middle, which deepens the valleys. Not so pieces that may join two lines.
    pulls = np.where(heights < TALLEST_LETTER * size, PULL, 0)[ink.piece]
    rows = ((ink.y + pulls * (ink.pieces.y[ink.piece] - ink.y) - grid.top) / grid.cell_height).astype(np.intp)
    pulled = grid._replace(cells=rows * grid.shape[1] + grid.cells % grid.shape[1])
    return grid, pulled.counts((heights >= np.where(winds, LETTER / 2, LETTER) * size)[ink.piece])


def _pitch(counts: Floats) -> float:
    """The usual distance in rows from one line to the next, or 0 where few lines have a next."""
    density = _blurred(counts, PITCH_BLUR)[:, ::COLUMNS].T
    crests = _crests(density.T, 0.35).T
    places = np.flatnonzero(crests)
    if len(places) < 8:
        return 0.0
    levels = density.ravel()
    valleys = np.minimum.reduceat(levels, places)[:-1]
    is_pair = np.diff(places // density.shape[1]) == 0
    is_pair &= valleys < 0.7 * np.minimum(levels[places[1:]], levels[places[:-1]])
    return float(np.median(np.diff(places)[is_pair])) if is_pair.mean() > 0.3 and is_pair.sum() >= 4 else 0.0


def _blurred(counts: Floats, across: float) -> Floats:
    return cv2.GaussianBlur(counts, (0, 0), BLUR_ALONG, sigmaY=across, borderType=cv2.BORDER_CONSTANT)


def _crests(density: Floats, lowest: float) -> Flags:
    """The cells that are denser than those above and below, and than the share `lowest` of a usual crest."""
    crests = np.zeros(density.shape, bool)
    inner = density[1:-1]
    crests[1:-1] = (inner > density[:-2]) & (inner >= density[2:])
    if crests.any():
        crests &= density > lowest * weighted_median(density[crests], density[crests])
    return crests


def _ridges(density: Floats) -> Iterator[_Ridge]:
    crest = _crests(density, 0.12)
    if not crest.any():
        return
    labels = cv2.connectedComponents(crest.view(np.uint8))[1]
    rows, columns = np.nonzero(crest)
    heights = density[rows, columns]
    above, below = density[rows - 1, columns], density[rows + 1, columns]
    exact = rows + 0.5 + (above - below) / (2 * (above + below - 2 * heights) - 1e-9)
    numbers = labels[rows, columns]
    order = np.lexsort((-heights, columns, numbers))
    order = order[np.append(True, (np.diff(columns[order]) != 0) | (np.diff(numbers[order]) != 0))]
    for part in np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1):
        yield _Ridge(columns[part], exact[part], heights[part])


def _bend(ridges: list[_Ridge], shape: tuple[int, int]) -> Floats:
    """For each cell, how far the lines around it have sunk since the left edge."""
    sums: Floats = np.zeros((shape[0] // ROWS + 1, shape[1], 2), np.float32)
    for columns, rows, heights in ridges:
        if len(columns) > 6 * COLUMNS:
            weights = np.minimum(heights[1:], heights[:-1]) ** 2
            sums[(rows[1:] / ROWS).astype(int), columns[1:]] += np.column_stack([weights * np.diff(rows), weights])
    sums = cv2.GaussianBlur(sums, (0, 0), 3 * COLUMNS, sigmaY=4, borderType=cv2.BORDER_CONSTANT)
    slopes = sums[..., 0] / (sums[..., 1] + 0.03 * sums[..., 1].max() + 1e-9)
    bend: Floats = slopes.cumsum(1).repeat(ROWS, axis=0)
    return bend


def _sure_letters(ink: Ink, size: float) -> Flags:
    """The pieces that are too tall or too heavy to be marks."""
    heights, areas, present = ink.pieces.height, ink.pieces.area, ink.present()
    usual_area = np.median(areas[present[heights[present] >= 0.7 * size]].tolist() or [0])
    sure: Flags = (heights >= 0.85 * ink.size()) | ((heights >= 0.6 * size) & (areas >= 0.6 * usual_area))
    return sure


class _Lines:
    """Gathers ridges into lines, the strongest first."""

    def __init__(self, ink: Ink, size: float, grid: Grid, ridges: list[_Ridge], pitch: float, winds: Flags) -> None:
        self.rows = np.zeros((0, grid.shape[1]))
        self.seen = np.zeros((0, grid.shape[1]), bool)
        self._bend = _bend(ridges, grid.shape)
        self._same_line = float(np.clip(0.5 * pitch, SAME_LINE, 1.4 * SAME_LINE))
        heights = np.concatenate([np.zeros(1), *(ridge.heights for ridge in ridges)])
        self._usual_height = weighted_median(heights, heights)
        self._piece_in_cell = np.full(grid.shape, -1)
        self._piece_in_cell.flat[grid.cells] = ink.piece
        self._is_letter = _sure_letters(ink, size)
        self._winds = winds
        self._is_taken = np.zeros(len(self._is_letter), bool)

    def offer(self, ridge: _Ridge) -> None:
        """Let the ridge carry on a line, start a new one, or go as the marks and tails of one that is known."""
        pieces = self._piece_in_cell[(ridge.rows.astype(int) + np.arange(-1, 2)[:, None]), ridge.columns]
        pieces = pieces[pieces >= 0]
        if not len(pieces):
            return
        offsets = np.abs((self.rows[:, ridge.columns] - ridge.rows) @ ridge.heights / ridge.heights.sum())
        seen = self.seen[:, ridge.columns]
        if len(offsets) and offsets.min() < self._same_line:
            line = int(offsets.argmin())
            if seen[line].mean() > 0.5:
                return
        elif self._stands_alone(ridge, pieces, offsets[seen.any(1)].min(initial=np.inf)):
            line = len(self.rows)
            self.rows = np.vstack([self.rows, np.zeros(self.rows.shape[1])])
            self.seen = np.vstack([self.seen, np.zeros(self.seen.shape[1], bool)])
        else:
            return
        self._is_taken[pieces] = True
        self._extend(line, ridge)

    def _stands_alone(self, ridge: _Ridge, pieces: Indices, from_neighbour: float) -> bool:
        taken = self._is_taken[pieces]
        if taken.mean() > 0.9:  # tall letters, unless two whole lines touch
            return self._is_strong(ridge, sizes=8)
        letters = self._is_letter[pieces] | (self._winds[pieces] & (from_neighbour > HIGHEST_VOWEL))
        return bool(from_neighbour >= OWN_LINE or (letters & ~taken).mean() > 0.3 or self._is_strong(ridge, sizes=5))

    def _is_strong(self, ridge: _Ridge, sizes: int) -> bool:
        return bool(np.count_nonzero(ridge.heights > 0.6 * self._usual_height) >= sizes * COLUMNS)

    def _extend(self, line: int, ridge: _Ridge) -> None:
        new = ~self.seen[line, ridge.columns] & (ridge.heights > 0.3 * min(ridge.heights.max(), self._usual_height))
        self.rows[line, ridge.columns[new]] = ridge.rows[new]
        self.seen[line, ridge.columns[new]] = True
        known = np.flatnonzero(self.seen[line])
        bend = self._bend[int(self.rows[line, known].mean())]
        level = self.rows[line, known] - bend[known]
        ends = level[: 6 * COLUMNS].mean(), level[-6 * COLUMNS :].mean()
        self.rows[line] = bend + np.interp(np.arange(len(bend)), known, level, *ends)
