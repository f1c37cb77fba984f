"""Tells the sheet in a photo from what it lies on."""

import cv2
import numpy as np

from hwr import Grey
from hwr_imaging.rasters import closed, grown, opened

EDGE = 1.22
"""Brightness changes by this factor within a few pixels at the edge of a sheet. Most shadows are softer."""
BRIGHT = 0.8
LEAST_CLEAN = 0.33
SMALLEST_SHARE = 0.01
"""Of the picture. A smaller patch is a part of some pattern."""


def desk_of(sketch: Grey, paper: Grey) -> Grey | None:
    """A mask of what reaches the border, is cut off from the sheet by an edge, and is darker and rougher than it.

    `paper` is `sketch` without its writing. A shadow is as smooth as the sheet, so what is written in it is kept.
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
    roughness = np.array([np.quantile(dips[labels == patch], 0.4) for patch in patches])
    sheet = (areas[patches] * brightness**3).argmax()
    dimming = brightness / max(brightness[sheet], 1)
    # A shadow dims the grain of paper with the paper, but not the camera's noise.
    is_smooth = roughness <= roughness[sheet] * (0.4 + 0.8 * dimming) + 1
    is_other = np.ones(count, np.uint8)
    is_other[patches[(dimming >= BRIGHT) | is_smooth]] = 0
    others = np.pad(opened(is_other[labels], 7, 7), 1, constant_values=1)
    cv2.floodFill(others, None, (0, 0), (2,))
    return grown((others[1:-1, 1:-1] == 2).view(np.uint8), 5, 5)
