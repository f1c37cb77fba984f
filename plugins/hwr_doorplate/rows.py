"""Finds rows of character-like shapes in a photo, dark on light or light on dark, with no learnt model.

The photo is cut at many grey levels. At each, shapes of one height that stand side by side make a row, and a row
scores by how many they are, how large, and how cleanly they stand out from a plain ground.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

import hwr
from hwr_doorplate.shapes import Shapes

FAINTEST = 14
"""Grey levels between ink and ground. Less is shading."""
ROWS_PER_LEVEL = 16
"""Only the largest and longest rows at a level are worth measuring."""
LENGTH_WEIGHTS = np.array([0, 0.1, 0.35, 0.7, 0.9, 1.0])
"""By the number of characters. Each one more multiplies in one more doubt, yet the whole must beat its part."""
BORDER = 0.15
"""The ground around a row that must be plain, as a share of its height."""
WIDEST_STROKE = np.ones((25, 25), np.uint8)
NEIGHBOURS = np.ones((3, 3), np.uint8)


class Row(NamedTuple):
    score: float
    """Grows with the height in pixels, so it only compares rows of one image."""
    box: hwr.Box
    """With a border of ground."""
    ink: hwr.Floats
    """Inside `box`: 0 for the ground, 1 for ink."""
    labels: NDArray[np.int32]
    """Inside `box`: the number of the shape at each pixel."""
    members: list[int]
    """The numbers of its characters, from the left."""
    spaced: bool
    """It seems to be several words."""

    def drawn(self, members: list[int]) -> hwr.Grey:
        """Those characters alone, with their soft edges, black on white."""
        near = cv2.dilate(np.isin(self.labels, members).astype(np.uint8), NEIGHBOURS)
        return cv2.convertScaleAbs(self.ink * near, alpha=-255, beta=255)


def find_rows(image: hwr.Grey, levels: int) -> list[Row]:
    """Best first. The same characters may be in several, as found at different levels."""
    rows = [row for version, mask in _cuts(image, levels) for row in rows_of(version, mask)]
    return sorted(rows, key=lambda row: -row.score)


def rows_of(image: hwr.Grey, mask: NDArray[np.bool_]) -> Iterator[Row]:
    """The rows in one dark part of an image."""
    shapes = Shapes(mask)
    ranked = sorted(((_prominence(shapes, run), run) for run in shapes.runs()), reverse=True)
    return filter(None, (_measured(image, shapes, run, prominence) for prominence, run in ranked[:ROWS_PER_LEVEL]))


def rescaled(region: hwr.Region, scale: float) -> hwr.Region:
    height, width = (max(1, round(side * scale)) for side in region.image.shape)
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return region.resized(cv2.resize(region.image, (width, height), interpolation=method))


def _cuts(image: hwr.Grey, levels: int) -> Iterator[tuple[hwr.Grey, NDArray[np.bool_]]]:
    """Versions of the image in which writing would be dark, each with its dark part at some level."""
    for side in (image, ~image):
        darkest, lightest = int(side.min()), int(side.max())
        for level in np.linspace(darkest, lightest, levels + 2)[1:-1]:
            yield side, side < round(level)
        # Without the shadows and the plate itself, only strokes are left, and faint ones are as common as bold.
        strokes = cv2.morphologyEx(side, cv2.MORPH_BLACKHAT, WIDEST_STROKE)
        if (deepest := int(strokes.max())) > FAINTEST:
            for level in np.geomspace(FAINTEST, deepest, levels + 1)[:-1]:
                yield 255 - strokes, strokes > round(level)


def _prominence(shapes: Shapes, run: list[int]) -> float:
    heights = shapes.heights[run]
    evenness = heights.min() / heights.max()
    return float(LENGTH_WEIGHTS[min(len(run), len(LENGTH_WEIGHTS) - 1)] * heights.mean() * evenness)


def _measured(image: hwr.Grey, shapes: Shapes, run: list[int], prominence: float) -> Row | None:
    border = max(2, round(BORDER * shapes.heights[run].mean()))
    left, top, right, bottom = hwr.Box.around(hwr.Box(*box) for box in shapes.boxes[run].tolist())
    box = hwr.Box(left - border, top - border, right + border, bottom + border).within(shapes.bounds)
    window = np.s_[box.top : box.bottom, box.left : box.right]
    grey, labels = image[window], shapes.labels[window]
    members = [run[0], *(shape for pair in pairwise(run) for shape in (*shapes.mark_between(*pair), pair[1]))]
    chosen = np.zeros(len(shapes.heights), np.uint8)
    chosen[members] = 1
    own = chosen.take(labels)
    around = 1 - cv2.dilate(own, NEIGHBOURS)
    if not around.any():
        return None
    (pen, pen_spread), (ground, ground_spread) = (np.ravel(cv2.meanStdDev(grey, mask=mask)) for mask in (own, around))
    contrast = ground - pen
    if contrast < FAINTEST:
        return None
    clarity = contrast / (contrast + pen_spread + 2 * ground_spread + FAINTEST)
    ink = (np.float32(ground) - grey) / np.float32(contrast)
    ink = np.where(own, ink.clip(0.6, 1), ink.clip(0, 0.4))  # so that cutting it again gives the same shapes
    return Row(prominence * clarity**5, box, ink, labels.copy(), members, bool(shapes.spaces(run)))
