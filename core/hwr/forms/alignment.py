"""Lays a scan or photo on a blank, and says how much of the blank's print it has."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from hwr.arrays import Floats, Grey
from hwr.forms.ink import FULL_SIZE, ink_of, scaled
from hwr.forms.landmarks import Landmarks, Match, landmarks_of, project
from hwr.forms.warp import WarpFitter
from hwr.regions import Region
from hwr.results import Box

# Picture size and landmark count. The second search is for a form that is small in a cluttered photo.
_SEARCHES = ((FULL_SIZE // 2, 1200), (FULL_SIZE * 3 // 4, 4000))
_BLANK_LANDMARKS = 1500
_LARGEST_PICTURE = 4 * FULL_SIZE  # a match that would enlarge the picture beyond this is false
_MESH = 20  # the map is exact every so many pixels, and linear between
_TILE = 40  # of the half-size picture
_SAME_PRINT = 0.6  # correlation within a tile


class Aligned(NamedTuple):
    ink: Grey
    """The page's, pixel for pixel with the blank."""
    mesh: Floats
    """Where in the source the centre of each square of the mesh lies."""
    likeness: float
    """The share of the blank's print that the page has."""

    def to_source(self, box: Box) -> Floats:
        """The projective map to the source's pixels that holds around a box."""
        rows, columns = self.mesh.shape[:2]
        left, top = min(box.left // _MESH, columns - 2), min(box.top // _MESH, rows - 2)
        right, bottom = np.clip([box.right // _MESH, box.bottom // _MESH], [left + 1, top + 1], [columns - 1, rows - 1])
        corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]])
        in_source = self.mesh[corners[:, 1], corners[:, 0]].astype(np.float32)
        return cv2.getPerspectiveTransform(((corners + 0.5) * _MESH).astype(np.float32), in_source)

    @property
    def turn(self) -> int:
        across, down = self.mesh[0, -1] - self.mesh[0, 0]
        return round(np.arctan2(down, across) / (np.pi / 2)) % 4 * 90


def searches(page: Region) -> Iterator[Landmarks]:
    """A page's landmarks, found ever more thoroughly."""
    return (landmarks_of(page, size, count) for size, count in _SEARCHES)


class Aligner:
    def __init__(self, blank: Grey, written: Sequence[Box]) -> None:
        """`blank` is at full size, and `written` are the boxes in which a copy is expected to differ from it."""
        self.print = ink_of(blank)
        self.landmarks = landmarks_of(Region(blank), FULL_SIZE // 2, _BLANK_LANDMARKS)
        self._warp = WarpFitter(self.print)
        height, width = blank.shape
        self._mesh = np.dstack(np.meshgrid(np.arange(0, width, _MESH), np.arange(0, height, _MESH))) + _MESH / 2
        self._half = cv2.pyrDown(self.print).astype(np.float32)
        self._unwritten = np.ones_like(self._half)
        for left, top, right, bottom in written:
            self._unwritten[top // 2 : bottom // 2, left // 2 : right // 2] = 0
        # Rules look alike on every form. Corners, as in lettering, tell forms apart.
        corners = cv2.cornerMinEigenVal(self._half, 5) * self._unwritten
        self._tile_weights = np.sqrt(_tiles(corners).clip(0))
        self._tile_weights[self._tile_weights < self._tile_weights.max() / 10] = 0
        self.has_print = bool(self._tile_weights.any())

    def align(self, page: Region, rough: Match) -> Aligned | None:
        """None where the match is not how a sheet of paper could lie."""
        height, width = self.print.shape
        outline = project(rough.to_source, np.array([[0, 0], [width, 0], [width, height], [0, height]]))
        outline = project(np.linalg.inv(page.to_source), outline).astype(np.float32)
        factor = np.sqrt(width * height / max(cv2.contourArea(outline, oriented=True), 1))
        if not cv2.isContourConvex(outline) or factor * max(page.image.shape) > _LARGEST_PICTURE:
            return None
        page = scaled(page, factor)
        ink = ink_of(page.image)
        to_page = np.linalg.inv(page.to_source) @ rough.to_source
        mesh = project(
            to_page, self._warp.displaced(self._mesh, self._warp.fit(ink, rough._replace(to_source=to_page)))
        )
        places = cv2.resize((mesh - 0.5).astype(np.float32), None, fx=_MESH, fy=_MESH)[:height, :width]
        aligned = cv2.remap(ink, places, None, cv2.INTER_LINEAR)  # type: ignore[call-overload]
        return Aligned(aligned, project(page.to_source, mesh), self._likeness(aligned))

    def _likeness(self, ink: Grey) -> float:
        mine, theirs = self._half * self._unwritten, cv2.pyrDown(ink) * self._unwritten

        def covariance(first: Floats, second: Floats) -> Floats:
            return _tiles(first * second) - _tiles(first) * _tiles(second)  # type: ignore[no-any-return]

        spread = np.sqrt((covariance(mine, mine) * covariance(theirs, theirs)).clip(1))
        alike = covariance(mine, theirs) > _SAME_PRINT * spread
        return float(np.average(alike, weights=self._tile_weights))


def _tiles(image: Floats) -> Floats:
    """The mean of each whole tile."""
    rows, columns = (max(1, side // _TILE) for side in image.shape)
    return cv2.resize(image[: rows * _TILE, : columns * _TILE], (columns, rows), interpolation=cv2.INTER_AREA)
