"""Judges how much of a blank's print an aligned page has. Writing and stamps only add ink, so they do not count."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from hwr.pictures.arrays import Floats, Grey
from hwr.results import Box

_DARK_PRINT = 60  # fainter print may not survive a scanner
_LARGEST_DOT = 36  # pixels
_ABSENT = 0.4  # of the usual darkness at the heart of the print
_TILE = 64
_SAME_PICTURE = 0.75  # correlation within a tile
_NEARLY_ALL = 0.9
_LETTERING = 0.1  # of the corners in the tile that has the most
_LEAST_VISIBLE = 0.5
_NEARBY = 16
_ENOUGH_TO_JUDGE = 60  # pixels of print


class Likeness(NamedTuple):
    share: float
    """Of the print that is in the picture."""
    evidence: float
    """The print that was found less the print that was not, in pixels."""
    absent: Grey
    """1 along the heart of the print that the page lacks."""


class Judge:
    def __init__(self, print_ink: Grey) -> None:
        smooth = cv2.GaussianBlur(print_ink, (0, 0), 1)
        self._heart = (smooth >= _DARK_PRINT) & (smooth >= 0.9 * cv2.dilate(smooth, np.ones((3, 3), np.uint8)))
        # A leader's dots may be a little along from where they should be, and be none the less there.
        _, pieces, statistics, _ = cv2.connectedComponentsWithStats((smooth >= _DARK_PRINT).view(np.uint8))
        self._heart &= (statistics[:, cv2.CC_STAT_AREA] > _LARGEST_DOT)[np.asarray(pieces, int)]
        self._places = np.flatnonzero(self._heart)
        self._darkness = smooth.flat[self._places].astype(np.float32)
        self._grid = max(1, print_ink.shape[1] // _TILE), max(1, print_ink.shape[0] // _TILE)
        self._half = cv2.pyrDown(print_ink).astype(np.float32)
        self._print = self._tiles(self._heart.astype(np.float32))
        # Rules look alike on every form. Lettering, which is full of corners, tells forms apart.
        corners = self._tiles(cv2.cornerMinEigenVal(self._half, 5)) * (self._print > 0)
        self._lettering = corners * (corners >= _LETTERING * corners.max())
        self.has_print = bool(self._lettering.any())

    def compare(self, ink: Grey, visible: NDArray[np.bool_]) -> Likeness:
        """`visible` says, at any resolution, which parts of the blank are in the picture."""
        darkness = ink.flat[self._places] / self._darkness
        absent = np.zeros_like(ink)
        absent.flat[self._places] = darkness <= _ABSENT * max(np.median(darkness), _ABSENT)
        seen = self._tiles(visible.astype(np.float32)) > _NEARLY_ALL
        if np.average(seen, weights=self._print) < _LEAST_VISIBLE or not self._lettering[seen].any():
            return Likeness(0.0, 0.0, absent)
        complete = self._tiles(absent.astype(np.float32)) <= (1 - _NEARLY_ALL) * self._print
        alike = (complete | (self._correlation(cv2.pyrDown(ink).astype(np.float32)) > _SAME_PICTURE))[seen]
        shares = (np.average(alike, weights=weights[seen]) for weights in (self._lettering, np.sqrt(self._print)))
        share = float(min(shares))
        return Likeness(share, (2 * share - 1) * len(self._places), absent)

    def share_absent(self, likeness: Likeness, box: Box) -> float:
        """Of the print in and around a box."""
        around = np.s_[
            max(0, box.top - _NEARBY) : box.bottom + _NEARBY, max(0, box.left - _NEARBY) : box.right + _NEARBY
        ]
        return int(likeness.absent[around].sum()) / max(int(self._heart[around].sum()), _ENOUGH_TO_JUDGE)

    def _correlation(self, half: Floats) -> Floats:
        def covariance(first: Floats, second: Floats) -> Floats:
            return np.asarray(self._tiles(first * second) - self._tiles(first) * self._tiles(second))

        spread = np.sqrt((covariance(self._half, self._half) * covariance(half, half)).clip(1))
        return np.asarray(covariance(self._half, half) / spread)

    def _tiles(self, image: Floats) -> Floats:
        return cv2.resize(image, self._grid, interpolation=cv2.INTER_AREA)
