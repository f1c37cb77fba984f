"""Shares out the ink of a block among its lines."""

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
NEARNESS = 0.5
"""What the distance from a line's letters counts for in placing a mark, beside that from its ridge."""


def owners_of(ink: Ink, courses: Courses) -> Indices:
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
        owners[loose] = _owners_of_marks(ink, courses, owners)[ink.piece[loose]]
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


def _owners_of_marks(ink: Ink, courses: Courses, owners: Indices) -> Indices:
    """For each piece, the line whose ridge and letters are nearest to it."""
    pieces, size = ink.pieces, courses.size
    grid = ink.grid(size / ROWS, size / ROWS)
    letters = np.full(grid.shape, NOBODY, np.int32)
    letters.flat[grid.cells] = owners
    marks = ink.where(owners == NOBODY).present()
    rows = ((pieces.y[marks] - grid.top) / grid.cell_height).astype(int)
    columns = ((pieces.x[marks] - grid.left) / grid.cell_width).astype(int)
    ridge_columns = ((pieces.x[marks] - courses.grid.left) / courses.grid.cell_width).astype(int)
    shift = (courses.grid.top - grid.top) / grid.cell_height
    chosen, least = np.full(len(pieces.area), NOBODY), np.full(len(marks), np.inf)
    for line, ridge in enumerate(courses.rows + shift):
        top, bottom = max(0, int(ridge.min()) - REACH), max(0, int(ridge.max()) + REACH)
        near = np.flatnonzero((rows >= top) & (rows < bottom))
        if not len(near):
            continue
        gaps = cv2.distanceTransform((letters[top:bottom] != line).view(np.uint8), cv2.DIST_L2, 3)
        gap = gaps[rows[near] - top, columns[near]]
        off_ridge = _distances(rows[near] + 0.5 - ridge[ridge_columns[near]])
        reach = np.where(off_ridge < ROWS, 2.5, 1) * FURTHEST_MARK * ROWS  # a full stop may stand well apart
        costs = np.where(gap <= reach, off_ridge + NEARNESS * gap, np.inf)
        better = costs < least[near]
        least[near[better]] = costs[better]
        chosen[marks[near[better]]] = line
    return chosen
