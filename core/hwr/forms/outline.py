"""Guesses where a blank lies from the edges of the sheet, for forms with too little lettering to match."""

from collections.abc import Iterator

import cv2
import numpy as np

from hwr.forms.landmarks import Match, project
from hwr.forms.scaling import at_size
from hwr.pictures.regions import Region
from hwr.results import Box

_SIZE = 400
_WIDEST_PRINT = 9
_EDGE_CONTRAST = (10, 25)
_SMALLEST_SHEET = 0.15  # of the picture
_SAME_SHAPE = 1.25


def outline_matches(page: Region, blank: Box) -> Iterator[Match]:
    """Each way up that the blank could fill the sheet, or the whole picture as it does in a scan."""
    small = at_size(page, _SIZE)
    for corners in (*_sheets(small), corners_of(small.bounds)):
        for turn in range(4):
            turned = np.roll(project(small.to_source, corners), turn, axis=0).astype(np.float32)
            top, right, bottom, left = np.hypot(*(turned - np.roll(turned, -1, axis=0)).T)
            if 1 / _SAME_SHAPE < (top + bottom) / (left + right) * blank.height / blank.width < _SAME_SHAPE:
                yield Match(cv2.getPerspectiveTransform(corners_of(blank), turned), np.empty((0, 2)), np.empty((0, 2)))


def _sheets(small: Region) -> Iterator[np.ndarray]:
    """The corners of a sheet that shows against its ground, clockwise."""
    bare = cv2.morphologyEx(small.image, cv2.MORPH_CLOSE, np.ones((_WIDEST_PRINT,) * 2, np.uint8))
    edges = cv2.dilate(cv2.Canny(cv2.GaussianBlur(bare, (3, 3), 0), *_EDGE_CONTRAST), np.ones((3, 3), np.uint8))
    _, bright = cv2.threshold(bare, 0, 255, cv2.THRESH_OTSU)
    for mask in (bright, edges):
        contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        hull = max(map(cv2.convexHull, contours), key=cv2.contourArea, default=None)
        if hull is not None and len(hull) > 4 and cv2.contourArea(hull) > _SMALLEST_SHEET * bare.size:
            corners = cv2.approxPolyN(hull.astype(np.float32), 4).reshape(-1, 2) + 0.5
            yield corners if cv2.contourArea(corners, oriented=True) > 0 else corners[::-1]


def corners_of(box: Box) -> np.ndarray:
    return np.array(box.corners, np.float32)
