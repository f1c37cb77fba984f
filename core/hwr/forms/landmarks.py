"""Finds roughly where a blank lies in a picture, at any angle and in perspective, by matching ORB features."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from hwr.forms.scaling import FULL_SIZE, at_size
from hwr.pictures.arrays import Floats, Grey
from hwr.pictures.light import ink_of
from hwr.pictures.regions import Region

_CANDIDATES = 8000
_BORDER = 16
_FAINTEST_CORNER = 25  # shades
_CELLS = 16  # along the longer side
_DISTINCT = 0.85  # a match counts if the runner-up is this much worse
_FEWEST_MATCHES = 10
_WELL_SPREAD = FULL_SIZE**2 / 6
_TOLERANCE = FULL_SIZE / 100  # how far from flat the paper may lie


class Landmarks(NamedTuple):
    points: Floats
    """In the source's pixels."""
    descriptors: Grey


class Match(NamedTuple):
    to_source: Floats
    """The projective map from the blank that best fits flat paper."""
    points: Floats
    """The blank's landmarks that were found."""
    shifts: Floats
    """How far from there the map puts each, in the blank's pixels."""


def landmarks_of(region: Region, size: int, count: int) -> Landmarks:
    """Up to `count` of them, found with the picture's longer side at `size`."""
    reduced = at_size(region, size)
    ink = ink_of(reduced.image)
    detector = cv2.ORB.create(
        _CANDIDATES, nlevels=5, edgeThreshold=_BORDER, scoreType=cv2.ORB_FAST_SCORE, fastThreshold=_FAINTEST_CORNER
    )
    keys = detector.detect(ink) if min(ink.shape) > 2 * _BORDER else ()
    if not keys:
        return Landmarks(np.empty((0, 2)), np.empty((0, 32), np.uint8))
    keys, descriptors = detector.compute(ink, _spread(keys, size / _CELLS)[:count])
    return Landmarks(project(reduced.to_source, np.array([key.pt for key in keys]) + 0.5), descriptors)


def _spread(keys: Sequence[cv2.KeyPoint], cell: float) -> list[cv2.KeyPoint]:
    """The best of each part of the page first, or a bold title would take every place."""
    seen = Counter[tuple[float, float]]()

    def rank_in_cell(key: cv2.KeyPoint) -> int:
        x, y = key.pt
        seen[place := (x // cell, y // cell)] += 1
        return seen[place]

    return sorted(sorted(keys, key=lambda key: -key.response), key=rank_in_cell)


def match(blank: Landmarks, page: Landmarks) -> Match | None:
    """None unless enough landmarks agree on where the blank lies."""
    if min(len(blank.points), len(page.points)) < _FEWEST_MATCHES:
        return None
    nearest = cv2.BFMatcher(cv2.NORM_HAMMING).knnMatch(page.descriptors, blank.descriptors, k=2)
    pairs = [(best.queryIdx, best.trainIdx) for best, second in nearest if best.distance < _DISTINCT * second.distance]
    if len(pairs) < _FEWEST_MATCHES:
        return None
    on_page, on_blank = (side.points[indices] for side, indices in zip((page, blank), np.transpose(pairs), strict=True))
    to_blank, agreeing = cv2.findHomography(on_page, on_blank, cv2.RANSAC, _TOLERANCE)
    if to_blank is None or agreeing.sum() < _FEWEST_MATCHES or not np.linalg.det(to_blank):
        return None
    near = np.hypot(*(project(to_blank, on_page) - on_blank).T) < 2 * _TOLERANCE
    on_page, on_blank = on_page[near], on_blank[near]
    if cv2.contourArea(cv2.convexHull(on_blank.astype(np.float32))) < _WELL_SPREAD:
        # Perspective that is fitted to one corner of the form goes wild in the others.
        to_blank = _similarity(on_page, on_blank)
    return Match(np.linalg.inv(to_blank), on_blank, project(to_blank, on_page) - on_blank)


def _similarity(points: Floats, targets: Floats) -> Floats:
    """The turn, scale and shift of least squares, which as complex numbers is a straight line's fit."""
    factor, shift = np.polyfit(points @ [1, 1j], targets @ [1, 1j], 1)
    return np.array([[factor.real, -factor.imag, shift.real], [factor.imag, factor.real, shift.imag], [0, 0, 1]])


def project(matrix: Floats, points: Floats) -> Floats:
    return cv2.perspectiveTransform(points.reshape(1, -1, 2).astype(float), matrix).reshape(points.shape)
