"""The lines that were found on a page, and how each becomes a region."""

from collections.abc import Iterator
from functools import cached_property

import cv2
import numpy as np
from msgspec import Struct

from hwr import Box, Cell, Grey, Region, Table
from hwr_layout import nets
from hwr_layout.bands import ROWS, WIDE_REACH, Band, Fence, band_of, side_by_side, stretched
from hwr_layout.centrelines import Centreline, Frame, joined
from hwr_layout.order import Row
from hwr_layout.pyramid import Pyramid
from hwr_layout.tables.grids import Compartment, Grid
from hwr_layout.tables.overlooked import with_overlooked

_DOUBTED = (0.65, 0.96)
"""Between these scores of the finder's, the reader has a say in whether a line is writing."""
_LEGIBLE = 7
"""The height in pixels of the smallest line that is worth reading."""
_WIDEST_SPACE = 2
"""In heights. What lies in a wider gap of a row is not shown to the reader."""


class Uncut(Struct, dict=True, eq=False):
    """A line that is not yet cut out. It inherits the fields of its `page`."""

    page: Region
    picture: Pyramid
    row: Row
    fence: Fence | None = None

    @cached_property
    def cleaned(self) -> list[Band]:
        """Its parts with only their own ink, and at twice the usual size, as later steps frame them anew."""
        return [self._cleaned(part) for part in joined(self.row, _WIDEST_SPACE)]

    def cut(self, framed: bool) -> Region:
        parts = (band_of(self.picture, part, fence=self.fence) for part in joined(self.row, _WIDEST_SPACE))
        band = side_by_side(list(parts) if framed else self.cleaned)
        line = self.page.bent(~band.ink, band.columns.tolist(), band.tops.tolist(), band.bottoms.tolist())
        score, height = (
            max(centreline.score for centreline in self.row),
            max(centreline.height for centreline in self.row),
        )
        least = float(np.interp(score, _DOUBTED, (1, 0)))
        return line.replace(level="line", framed=framed, least_confidence=least, legible=height >= _LEGIBLE)

    def _cleaned(self, line: Centreline) -> Band:
        band = band_of(self.picture, line, WIDE_REACH, 2 * ROWS, self.fence)
        size = band.ink.shape[::-1]
        own = nets.own_ink(cv2.resize(band.ink, ((size[0] + 1) // 2, ROWS)))
        ink: Grey = cv2.multiply(band.ink, cv2.resize(np.clip(2.5 * own - 1, 0, 1), size), dtype=cv2.CV_8U)
        return band._replace(ink=stretched(ink, len(ink) / WIDE_REACH))


def lines_of(grid: Grid, page: Region, picture: Pyramid, frame: Frame) -> Iterator[Uncut]:
    """The `page` has the table's block."""
    grid = with_overlooked(grid, picture, frame)
    cells = tuple(_cell(place, page, frame) for place in grid.cells)
    rows, columns = max(place.rows.stop for place in grid.cells), max(place.columns.stop for place in grid.cells)
    table = Table(page.block, Box.around(cell.box for cell in cells), rows, columns, cells)
    for cell, place in zip(cells, grid.cells, strict=True):
        seat = page.replace(table=table, cell=(cell.row, cell.column))
        yield from (Uncut(seat, picture, row, place.fence if row[0].frame == frame else None) for row in place.lines)


def _cell(place: Compartment, page: Region, frame: Frame) -> Cell:
    corners = frame.in_picture(place.corners)
    [box] = page.locate([(corners.real.min(), corners.imag.min(), corners.real.max(), corners.imag.max())])
    return Cell(place.rows.start, place.columns.start, box.within(page.box), len(place.rows), len(place.columns))
