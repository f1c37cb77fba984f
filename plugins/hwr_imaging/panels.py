"""Finds the dark bars and boxes with light writing that a printed page has for its headings."""

from collections.abc import Iterator

import cv2
import numpy as np

from hwr import Grey
from hwr_imaging.rasters import closed, opened

DARK = 0.6
"""Beside the paper."""
LOWEST, WIDEST_STROKE = 7, 7
"""In pixels of the sketch."""
RECTANGULAR = 0.9
"""The share of its bounding rectangle, at any angle, that a panel fills."""
WRITTEN = (0.015, 0.35)
"""The share of a panel that is writing. The gaps between bold dark letters take more."""
FEWEST_LETTERS = 3


def with_panels_inverted(grey: Grey, sketch: Grey) -> Grey:
    """The page itself if it has none. `sketch` is a small copy of it."""
    paper = float(np.quantile(sketch[::4, ::4], 0.8))
    dark = cv2.threshold(sketch, DARK * paper, 1, cv2.THRESH_BINARY_INV)[1]
    page = grey
    for outline in _panels(dark):
        scale = np.divide(grey.shape, sketch.shape)[::-1]
        corners = np.rint((outline + 0.5) * scale).astype(np.int32)
        left, top, width, height = cv2.boundingRect(corners)
        grey = page.copy() if grey is page else grey
        patch = grey[top : top + height, left : left + width]
        inside = cv2.fillConvexPoly(np.zeros_like(patch), corners - (left, top), (1,))
        ground = float(np.median(patch[inside > 0]))
        if ground < DARK * paper:
            gain = paper / (paper - ground)
            inverted = cv2.addWeighted(patch, -gain, patch, 0, paper + gain * ground).clip(0, int(paper))
            cv2.copyTo(inverted, inside, patch)
            # The sketch knows the edge only roughly, so what is left of it is painted over.
            cv2.polylines(grey, [corners], True, (paper,), round(3 * scale.max()))
    return grey


def _panels(dark: Grey) -> Iterator[Grey]:
    """The outline of each."""
    solid = opened(closed(dark, WIDEST_STROKE, WIDEST_STROKE), LOWEST, LOWEST)
    for outline in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(outline)
        area = cv2.contourArea(outline)
        if area < max(4 * LOWEST**2, RECTANGULAR * np.prod(cv2.minAreaRect(outline)[1])) or area > dark.size / 3:
            continue
        inside = cv2.fillPoly(np.zeros((height, width), np.uint8), [outline - (left, top)], (1,))
        light = cv2.subtract(inside, dark[top : top + height, left : left + width])
        if not WRITTEN[0] < light.sum() / area < WRITTEN[1]:
            continue
        # Light letters keep clear of the panel's edge, while the gaps between dark ones open onto the paper.
        edge = cv2.subtract(inside, cv2.erode(inside, np.ones((3, 3), np.uint8), borderValue=(0,)))
        if light[edge > 0].sum() < 0.05 * edge.sum() and cv2.connectedComponents(light)[0] > FEWEST_LETTERS:
            yield cv2.convexHull(outline)
