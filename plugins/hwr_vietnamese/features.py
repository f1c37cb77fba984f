"""The two kinds of feature in Phạm Anh Phương's thesis: ZPC and TransformFeature."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

import hwr
from hwr import Floats, Region
from hwr_imaging.glyphs.features import stack_ink

ZONES = 8
"""Along each side."""


def zone_sums(ink: Floats) -> Floats:
    count, side, _ = ink.shape
    return np.asarray(ink.reshape(count, ZONES, side // ZONES, ZONES, -1).sum(axis=(2, 4)).reshape(count, -1))


@cache
def _projector(side: int) -> Floats:
    rows, columns = np.divmod(np.arange(side * side), side)
    lines = [rows, columns, rows + columns, rows - columns + side - 1]
    return np.hstack([np.eye(line.max() + 1, dtype=np.float32)[line] for line in lines])


def projections(ink: Floats) -> Floats:
    """The ink in each row, column, rising diagonal and falling diagonal."""
    return np.asarray(ink.reshape(len(ink), -1) @ _projector(ink.shape[1]))


def contour_depths(ink: Floats) -> Floats:
    """How far it is from the left, right, top and bottom to the first ink. A grey pixel counts as part of a step."""
    turned = ink.transpose(0, 2, 1)
    views = np.concatenate([ink, ink[:, :, ::-1], turned, turned[:, :, ::-1]], axis=1)
    return np.asarray(np.cumprod(1 - views, axis=2).sum(axis=2))


def transform(ink: Floats) -> Floats:
    """For each 2ⁿ×2ⁿ image: its total, then S1+S2, S2+S3 and S4 of every block of its quadtree, breadth first.

    S1 to S4 are the ink in a block's quadrants, clockwise from the top left.
    """
    sums = ink.reshape(len(ink), -1)[:, _quadtree_order(ink.shape[1])]
    levels = []
    while sums.shape[1] > 1:
        first, second, third, fourth = (sums[:, quadrant::4] for quadrant in range(4))
        levels.append(np.stack([first + second, second + third, fourth], axis=2).reshape(len(ink), -1))
        sums = first + second + third + fourth
    return np.concatenate([sums, *reversed(levels)], axis=1)


@cache
def _quadtree_order(side: int) -> NDArray[np.intp]:
    """The pixels, numbered row by row, as the leaves of the quadtree."""
    order = np.zeros(1, np.intp)
    for level in range(1, side.bit_length()):
        order = (order[:, None] + (side >> level) * np.array([0, 1, side + 1, side])).ravel()
    return order


class Zpc(hwr.Extractor):
    """Zones, projections and contour depths of a normalised glyph: 64 + 94 + 64 values at a size of 16.

    Each is divided by the number of pixels that it spans, so that all lie between 0 and 1.
    """

    def extract(self, batch: Sequence[Region]) -> Floats:
        ink = stack_ink(batch)
        if (side := ink.shape[1]) % ZONES:
            raise hwr.ProfileError(f"vietnamese.zpc needs glyphs whose size is a multiple of {ZONES}, not {side}")
        zones = zone_sums(ink) * (ZONES / side) ** 2
        nearness = 1 - contour_depths(ink) / side  # so that blank paper is the zero vector
        return np.hstack([zones, projections(ink) / side, nearness])


class TransformFeature(hwr.Extractor):
    """Sums over a normalised glyph's quadtree: as many values as pixels, from which the pixels can be had back.

    Each is divided by its block's area to the power `damping`, or the few large blocks would drown the many small.
    """

    damping: Annotated[float, Meta(ge=0, le=1)] = 0.5

    def extract(self, batch: Sequence[Region]) -> Floats:
        ink = stack_ink(batch)
        if (side := ink.shape[1]).bit_count() != 1:
            raise hwr.ProfileError(f"vietnamese.transform needs glyphs whose size is a power of 2, not {side}")
        areas = np.maximum(transform(np.ones_like(ink[:1])), 1)
        return np.asarray(transform(ink) / areas**self.damping)
