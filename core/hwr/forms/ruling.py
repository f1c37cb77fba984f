"""Finds where a blank's ruled lines lie on a page. They reach the parts of a form that have no lettering to match."""

from typing import NamedTuple

import cv2
import numpy as np

from hwr.pictures.arrays import Floats, Grey

ACROSS, DOWN = 0, 1

_REDUCTION = 4
_SHORTEST_RULE = 13  # reduced pixels, about 7 mm: few pen strokes run straight for longer
_FAINTEST_RULE = 14
_REACH = 40  # reduced pixels
_PROBES = 300
_CLOSEST_RIVAL = 0.45  # of the way to the next rule, a hit could as well be that one


class Rulings(NamedTuple):
    """Points on the blank's rules that can say how far the page is displaced along one axis."""

    axis: int
    points: Floats
    tolerances: Floats
    """How far each may be looked for without meeting another rule."""

    def distances(self, page_rules: Grey, shifts: Floats) -> Floats:
        """From each shifted point to the nearest rule along the axis; infinite where there is none."""
        offsets, hits = _look(page_rules, self.points + shifts, self.axis)
        return np.where(hits.any(axis=1), offsets[hits.argmax(axis=1)], np.inf)


def rules_of(ink: Grey, axis: int) -> Grey:
    """The middles of the long straight lines that cross an axis, at a reduced size."""
    reduced = cv2.pyrDown(cv2.pyrDown(ink))
    along, across = np.ones((_SHORTEST_RULE, 1), np.uint8), np.ones((1, 3), np.uint8)
    if axis == DOWN:
        along, across = along.T, across.T
    straight = cv2.morphologyEx(reduced, cv2.MORPH_OPEN, along)
    # A line of text or a shadow is long too, but not thin.
    thin = cv2.morphologyEx(straight, cv2.MORPH_TOPHAT, across, iterations=2)
    return ((thin >= _FAINTEST_RULE) & (thin >= cv2.dilate(thin, across))).view(np.uint8)


def rulings_of(ink: Grey, axis: int) -> Rulings:
    rules = rules_of(ink, axis)
    points = np.random.default_rng(0).permutation(np.argwhere(rules)[:, ::-1])[:_PROBES] * _REDUCTION + 0.5
    offsets, hits = _look(rules, points, axis)
    rivals = np.where(hits & (np.abs(offsets) > 2 * _REDUCTION), np.abs(offsets), np.inf).min(axis=1)
    return Rulings(axis, points, np.minimum(_CLOSEST_RIVAL * rivals, _REACH * _REDUCTION))


def _look(rules: Grey, points: Floats, axis: int) -> tuple[Floats, Grey]:
    """Offsets along the axis, nearest first, and whether a rule is at each from each point."""
    offsets = np.array(sorted(range(-_REACH, _REACH + 1), key=abs))
    places = np.rint((points - 0.5) / _REDUCTION).astype(int)[:, None] + np.outer(offsets, np.eye(2, dtype=int)[axis])
    columns, rows = np.moveaxis(places.clip(-1, rules.shape[::-1]) + 1, 2, 0)
    return offsets * _REDUCTION, np.pad(rules, 1).view(bool)[rows, columns]
