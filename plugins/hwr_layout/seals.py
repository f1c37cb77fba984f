"""Lifts round red seals off a page. Other red ink, such as a rubric or a teacher's mark, is writing and stays."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from hwr import Grey, Region

_SIDE = 900
"""Pixels along the longer side of the picture in which seals are sought."""
_REDNESS = 22
"""How much lighter than in grey red ink is in the red channel, beyond what its paper is."""
_LIFT = 2
"""A seal is dark in the red channel too, so it is lightened by more than that channel would."""
_SMALLEST, _ROUND, _CLOSED = 16, 0.8, 0.75
_LEGEND = 8
"""Separate marks within the ring. A score that a teacher has circled has two or three."""


def without_seals(page: Region) -> Grey:
    if page.red is None:
        return page.image
    step = max(1, round(max(page.image.shape) / _SIDE))
    redness = cv2.subtract(page.red[::step, ::step], page.image[::step, ::step])
    of_paper = np.median(redness[::8, ::8])
    outlines = [outline * step for outline in _seals((redness > of_paper + _REDNESS).view(np.uint8))]
    lifted = page.image.copy() if outlines else page.image
    for outline in outlines:
        inside = cv2.fillConvexPoly(np.zeros_like(lifted), outline, 1).view(bool)
        grey = page.image[inside].astype(np.float32)
        paper = np.maximum(grey, np.quantile(grey, 0.85))
        lifted[inside] = np.minimum(grey + _LIFT * (page.red[inside] - grey - of_paper).clip(0), paper)
    return lifted


def _seals(is_red: Grey) -> Iterator[NDArray[np.int32]]:
    whole = cv2.dilate(is_red, np.ones((5, 5), np.uint8))  # writing breaks the ring wherever it crosses
    for contour in cv2.findContours(whole, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        hull = cv2.convexHull(contour).astype(np.int32)
        (x, y), radius = cv2.minEnclosingCircle(hull)
        if radius < _SMALLEST or cv2.contourArea(hull) < _ROUND * np.pi * radius**2:
            continue
        left, top, width, height = cv2.boundingRect(hull)
        polar = cv2.warpPolar(whole, (20, 90), (x, y), radius, cv2.WARP_FILL_OUTLIERS)
        marks = cv2.connectedComponents(is_red[top : top + height, left : left + width])[0] - 1
        if polar[:, -4:].any(1).mean() > _CLOSED and marks >= _LEGEND:
            yield hull
