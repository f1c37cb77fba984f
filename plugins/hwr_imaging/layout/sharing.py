"""Shares out the ink of a block among its lines."""

from collections.abc import Iterator

import cv2
import numpy as np

from hwr import Floats
from hwr_imaging.layout.pieces import Indices, Ink
from hwr_imaging.layout.ridges import COLUMNS, ROWS, Courses

NOBODY = -1
CORE = 0.4 * ROWS
"""A piece with ink this near to a ridge is a letter of that line."""
REACH = 3 * ROWS
ABOVE = 0.65
"""Distance above a ridge counts for less than distance below it, as more marks go above, and higher."""
SHARED = 0.12
"""A piece with this much ink, in squared sizes, in the core of a second line is two letters that touch."""
FURTHEST_MARK = 1.6
"""In sizes, from the letters of a line."""
MARK_COSTS = np.array([0.6, 1.0, 1.2, -0.2, 0.45])
ACCENT_COSTS = np.array([1.35, 1.0, 0.5, -0.7, 4.2])
"""What it costs to give a mark to a line: its height over the ridge, its depth under it, the root of its gap to the
letters, being under at all, and its length if it is. Fitted by logistic regression to pages of known lines."""


def owners_of(ink: Ink, courses: Courses, accents: bool) -> Indices:
    """For each pixel the number of its line, or NOBODY."""
    zones, distances = _zones(courses)
    zone, in_core = zones.flat[courses.grid.cells], distances.flat[courses.grid.cells] <= CORE
    count, lines = len(ink.pieces.area), len(courses.rows)
    pairs, amounts = np.unique(ink.piece[in_core].astype(np.int64) * lines + zone[in_core], return_counts=True)
    order = amounts.argsort()
    (pieces, touched), amounts = np.divmod(pairs[order], lines), amounts[order]
    owner = np.full(count, NOBODY)
    owner[pieces] = touched  # the largest amount is written last
    rivals = (owner[pieces] != touched) & (amounts >= SHARED * courses.size**2)
    is_shared = np.zeros(count, bool)
    is_shared[pieces[rivals]] = True
    owners: Indices = np.where(is_shared[ink.piece], zone, owner[ink.piece])
    loose = owners == NOBODY
    if loose.any():
        costs = ACCENT_COSTS if accents else MARK_COSTS
        owners[loose] = _owners_of_marks(ink, courses, owners, costs)[ink.piece[loose]]
    return owners


def _distances(below: Floats) -> Floats:
    return np.where(below < 0, -ABOVE * below, below)


def _zones(courses: Courses) -> tuple[Indices, Floats]:
    """For each cell, the nearest line and how far off its ridge is."""
    height, width = courses.grid.shape
    zones, least = np.full((height, width), NOBODY, np.int32), np.full((height, width), REACH, np.float32)
    for line, (rows, seen) in enumerate(zip(courses.rows, courses.seen, strict=True)):
        band = slice(max(0, int(rows.min()) - REACH), min(height, int(rows.max()) + REACH))
        off_ends = cv2.distanceTransform((~seen).view(np.uint8)[None], cv2.DIST_L1, 3)
        distances = _distances(np.arange(height)[band, None] + 0.5 - rows) + 0.5 * np.maximum(off_ends - COLUMNS, 0)
        zones[band][distances < least[band]] = line
        np.minimum(least[band], distances, out=least[band])
    return zones, least


def _owners_of_marks(ink: Ink, courses: Courses, owners: Indices, weights: Floats) -> Indices:
    """For each piece that is no letter, the line where it costs least."""
    chosen, least = np.full(len(ink.pieces.area), NOBODY), np.full(len(ink.pieces.area), np.inf)
    for line, marks, measures in _mark_measures(ink, courses, owners):
        costs = measures @ weights
        better = costs < least[marks]
        least[marks[better]], chosen[marks[better]] = costs[better], line
    return chosen


def _mark_measures(ink: Ink, courses: Courses, owners: Indices) -> Iterator[tuple[int, Indices, Floats]]:
    """For each line, the marks within its reach, and for each of them a row that MARK_COSTS weighs."""
    pieces, grid = ink.pieces, ink.grid(courses.size / ROWS, courses.size / ROWS, border=1)
    letters, mark_in_cell = np.full(grid.shape, NOBODY, np.int32), np.full(grid.shape, -1, np.int32)
    is_mark = owners == NOBODY
    letters.flat[grid.cells[~is_mark]] = owners[~is_mark]
    marks = ink.where(is_mark).present()
    mark_in_cell.flat[grid.cells[is_mark]] = ink.piece[is_mark]
    rows, columns = (pieces.y[marks] - grid.top) / grid.cell_height, (pieces.x[marks] - grid.left) / grid.cell_width
    ridge_columns = ((pieces.x[marks] - courses.grid.left) / courses.grid.cell_width).astype(int)
    lengths = (np.maximum(pieces.width, pieces.height)[marks] / courses.size).clip(max=0.6)
    for line, ridge in enumerate(courses.rows + (courses.grid.top - grid.top) / grid.cell_height):
        top, bottom = max(0, int(ridge.min()) - REACH), max(0, int(ridge.max()) + REACH)
        near = np.flatnonzero((rows >= top) & (rows < bottom))
        if not len(near):
            continue
        distances = cv2.distanceTransform((letters[top:bottom] != line).view(np.uint8), cv2.DIST_L2, 3) / ROWS
        gaps = distances[rows[near].astype(int) - top, columns[near].astype(int)]
        below = (rows[near] - ridge[ridge_columns[near]]) / ROWS
        within = gaps <= np.where(np.abs(below) < 1, 2.5, 1) * FURTHEST_MARK  # a full stop may stand well apart
        near, below = near[within], below[within]
        nearest = np.full(len(pieces.area), FURTHEST_MARK, np.float32)
        inked = mark_in_cell[top:bottom] >= 0
        np.minimum.at(nearest, mark_in_cell[top:bottom][inked], distances[inked])
        under, nearest = below > 0, np.sqrt(nearest[marks[near]])
        up, down = np.maximum(-below, 0), np.maximum(below, 0)
        measures = [up, down, nearest, under, under * lengths[near]]
        yield line, marks[near], np.column_stack(measures)
