"""Marks in cells that the finder missed or doubts. A dash is too slight for it, but in a cell any ink tells."""

from statistics import median

import cv2
import numpy as np

from hwr_layout.bands import Band, Fence, shaded_band_of
from hwr_layout.centrelines import Centreline, Frame
from hwr_layout.pyramid import Pyramid
from hwr_layout.tables.grids import Compartment, Grid

_SAMPLES = 9
_DARK, _OVER_SQUARES = (0.35, 0.65), 2.2
"""A mark is so many times as dark as its paper's pattern, within these shares of the darkness of the other writing."""
_SHORTEST, _CLEAR, _TALLEST_CELL = 0.15, 0.3, 4
"""In heights: a mark, from its middle to a wall, and a cell that is looked into."""
_LETTER = 0.3
"""In heights. What is this long and as dark as the rest is writing, however ill it reads."""
_SLIGHT, _SURE = 0.87, 0.96
"""Scores. The reader has the last word on a slight mark."""


def with_overlooked(grid: Grid, picture: Pyramid, frame: Frame) -> Grid:
    written = [(cell.lines[0][0], cell.fence) for cell in grid.cells if cell.lines and cell.lines[0][0].frame == frame]
    if not written:
        return grid
    height = median(line.height for line, _ in written)
    middles = {number: _middle_of(cell, frame) for number, cell in enumerate(grid.cells) if _is_in_doubt(cell, frame)}
    bands = {
        number: shaded_band_of(picture, middle, fence=grid.cells[number].fence)
        for number, middle in middles.items()
        if height / 2 < min(middle.height, middle.length) and middle.height < _TALLEST_CELL * height
    }
    if not bands:
        return grid
    samples = (shaded_band_of(picture, line, fence=fence) for line, fence in written[:: 1 + len(written) // _SAMPLES])
    writing = np.quantile([band.ink.max() for band in samples], 0.3)
    pattern = np.quantile([np.quantile(band.ink, 0.88) for band in bands.values()], 0.4)
    cells, dark = list(grid.cells), float(np.clip(_OVER_SQUARES * pattern, *np.multiply(_DARK, writing)))
    for number, band in bands.items():
        if mark := _mark_in(band, middles[number], cells[number].fence, height, dark):
            lines = [[line._replace(score=max(line.score, mark.score)) for line in row] for row in cells[number].lines]
            cells[number] = cells[number]._replace(lines=lines or [[mark]])
    return grid._replace(cells=cells)


def _is_in_doubt(cell: Compartment, frame: Frame) -> bool:
    return all(line.frame == frame and line.score < _SURE for row in cell.lines for line in row)


def _middle_of(cell: Compartment, frame: Frame) -> Centreline:
    """As if one line filled it."""
    ends = np.array([cell.corners[[0, 3]].mean(), cell.corners[[1, 2]].mean()])
    return Centreline(ends, float((cell.corners[2:] - cell.corners[:2]).imag.mean()), frame)


def _mark_in(band: Band, middle: Centreline, fence: Fence, height: float, dark: float) -> Centreline | None:
    _, _, boxes, centres = cv2.connectedComponentsWithStats((band.ink > dark).view(np.uint8))
    reach, clear = middle.height / 2, _CLEAR * height
    lefts, _, widths, heights, _ = (boxes[1:] * band.pixel).T
    xs, ys = (centres[1:] * band.pixel - reach).T
    lengths = np.maximum(widths, heights)
    is_mark = (lengths > _SHORTEST * height) & ((np.abs(ys) < max(reach - clear, reach / 2)) | (heights > 0.8 * reach))
    sides = np.where(
        np.minimum(widths, heights) > _SHORTEST * height, clear / 2, clear
    )  # no scrap of a wall is so wide
    is_mark &= (sides * (fence.left is not None) < xs) & (xs < middle.length - sides * (fence.right is not None))
    if not is_mark.any():
        return None
    mark = middle.between(
        *(middle.start.real - reach + x for x in (lefts[is_mark].min(), (lefts + widths)[is_mark].max()))
    )
    level = np.average(ys[is_mark], weights=boxes[1:, cv2.CC_STAT_AREA][is_mark])
    score = _SURE if lengths[is_mark].max() > _LETTER * height else _SLIGHT
    return mark._replace(points=mark.points + 1j * level, height=height, score=score)
