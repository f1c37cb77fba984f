"""Lays a scan or photo on a blank."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from hwr.forms.landmarks import Landmarks, Match, landmarks_of, match, project
from hwr.forms.outline import corners_of, outline_matches
from hwr.forms.scaling import FULL_SIZE, scaled
from hwr.forms.warp import WarpFitter
from hwr.pictures.arrays import Floats, Grey
from hwr.pictures.light import ink_of
from hwr.pictures.regions import Region
from hwr.results import Box

# Picture size and landmark count. The second search is for a form that is small in a cluttered photo.
_SEARCHES = ((FULL_SIZE // 2, 1200), (FULL_SIZE * 3 // 4, 4000))
_BLANK_LANDMARKS = 1500
_LARGEST_PICTURE = 4 * FULL_SIZE  # a match that would enlarge the picture beyond this is false
_MESH = 20  # the map is exact every so many pixels, and linear between


class Aligned(NamedTuple):
    ink: Grey
    """The page's, pixel for pixel with the blank."""
    mesh: Floats
    """Where in the source the centre of each square of the mesh lies."""
    visible: NDArray[np.bool_]
    """Which squares of the mesh are in the picture."""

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
        return round(math.degrees(math.atan2(down, across)) / 90) % 4 * 90


def searches(page: Region) -> Iterator[Callable[["Aligner"], Iterable[Match]]]:
    """Ways to guess where a blank lies in a page, each slower than the one before."""
    for size, count in _SEARCHES:
        yield partial(Aligner.matches, found=landmarks_of(page, size, count))
    yield lambda aligner: outline_matches(page, aligner.bounds)


class Aligner:
    def __init__(self, print_ink: Grey, blank: Region) -> None:
        self.bounds = blank.bounds
        self._landmarks = landmarks_of(blank, FULL_SIZE // 2, _BLANK_LANDMARKS)
        self._warp = WarpFitter(print_ink)
        steps = (np.arange(0, side, _MESH) + _MESH / 2 for side in print_ink.shape[::-1])
        self._mesh = np.dstack(np.meshgrid(*steps))

    def matches(self, found: Landmarks) -> list[Match]:
        return [rough] if (rough := match(self._landmarks, found)) else []

    def align(self, page: Region, rough: Match) -> Aligned | None:
        """None where the match is not how a sheet of paper could lie."""
        _, _, width, height = self.bounds
        outline = project(rough.to_source, corners_of(self.bounds))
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
        aligned = cv2.remap(ink, places, None, cv2.INTER_LINEAR)
        visible = np.asarray(((mesh >= 0) & (mesh < ink.shape[::-1])).all(axis=2))
        return Aligned(aligned, project(page.to_source, mesh), visible)
