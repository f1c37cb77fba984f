"""Tells the sheet in a photo from what it lies on."""

import cv2
import numpy as np
from numpy.typing import NDArray

from hwr import Grey
from hwr_imaging.rasters import closed, grown, opened

EDGE = 1.22
"""Brightness changes by this factor within a few pixels at the edge of a sheet. Most shadows are softer."""
BRIGHT = 0.8
LEAST_CLEAN = 0.33
STANDS_OUT = 8
"""Writing dips this many times as deep as the paper around it. No part of a grain does."""
SMALLEST_SHARE = 0.01
"""Of the picture. A smaller patch is a part of some pattern."""


def desk_of(sketch: Grey, paper: Grey) -> Grey | None:
    """A mask of what reaches the border, is cut off from the sheet by an edge, and is darker than it.

    `paper` is `sketch` without its writing.
    """
    edges = (grown(paper, 3, 3) > EDGE * cv2.erode(paper, np.ones((3, 3), np.uint8)) + 4).view(np.uint8)
    if not edges.any():
        return None
    dips = cv2.subtract(paper, sketch)
    # Even close writing leaves clean paper between its strokes.
    clean = cv2.blur(cv2.compare(dips, paper // 14 + 4, cv2.CMP_LE), (15, 15))
    grained = (clean < LEAST_CLEAN * 255) & (paper < 0.6 * np.quantile(paper[::4, ::4], 0.9))
    count, labels = cv2.connectedComponents(closed(edges | grained, 5, 5) ^ 1, connectivity=4)
    areas = np.bincount(labels.ravel(), minlength=count)
    patches = np.flatnonzero(areas[1:] >= SMALLEST_SHARE * labels.size) + 1
    if not len(patches):
        return None
    brightness = np.array([np.median(paper[labels == patch]) for patch in patches])
    sheet = (areas[patches] * brightness**3).argmax()
    middle = np.argwhere(labels == patches[sheet]).mean(0)[::-1]
    is_other = np.ones(count, np.uint8)
    for patch, is_bright in zip(patches, brightness >= BRIGHT * brightness[sheet], strict=True):
        is_other[patch] = not (is_bright or _is_shadow(labels == patch, dips, tuple(middle.tolist())))
    # A sliver of desk or shadow at the sheet's edge is too narrow to have been told from writing by itself.
    slivers = opened((dips > paper // 6).view(np.uint8), 5, 5)
    others = np.pad(opened(is_other[labels], 7, 7), 1, constant_values=1)
    cv2.floodFill(others, None, (0, 0), (2,))
    others = (others == 2).view(np.uint8)
    if others[1:-1, 1:-1].mean() > SMALLEST_SHARE:
        others[1:-1, 1:-1] |= grown(slivers, 3, 3)
    cv2.floodFill(others, None, (0, 0), (2,))
    return grown((others[1:-1, 1:-1] == 2).view(np.uint8), 5, 5)


def _is_shadow(patch: NDArray[np.bool_], dips: Grey, sheet_middle: tuple[float, ...]) -> bool:
    """Whether a dark patch has something like writing in it, and lies beside the lit paper, not around it."""
    usual, deepest = np.quantile(dips[patch], [0.5, 0.9995])
    outline = cv2.convexHull(cv2.findNonZero(patch.view(np.uint8)))
    surrounds = cv2.pointPolygonTest(outline, sheet_middle, True) > 0.2 * min(patch.shape)
    return bool(deepest > STANDS_OUT * max(usual, 2) and not surrounds)
