"""The Hilbert curve, and features that are smoothed or pooled along it."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Literal

import cv2
import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

import hwr
from hwr import Floats, Region
from hwr_imaging.glyphs.features import AT_ONCE, direction_planes, stack_ink, unit_length


@cache
def curve(side: int) -> NDArray[np.intp]:
    """The row and column of each pixel of a square, in the curve's order. `side` is a power of 2.

    Each quadrant holds a copy of the smaller curve. The first and the last are mirrored, so that the four join.
    """
    if side == 1:
        return np.zeros((1, 2), np.intp)
    half = side // 2
    inner = curve(half)
    mirrored = inner[:, ::-1]
    return np.concatenate([mirrored, np.add(inner, (half, 0)), inner + half, (half - 1, side - 1) - mirrored])


def along_curve(images: Floats) -> Floats:
    """The last two axes, a square's rows and columns, as one in Hilbert order."""
    rows, columns = curve(images.shape[-1]).T
    return np.asarray(images.reshape(*images.shape[:-2], -1).take(rows * images.shape[-1] + columns, axis=-1))


def smoothed(values: Floats, sigma: float) -> Floats:
    """Blurred along the last axis."""
    flat = np.ascontiguousarray(values.reshape(-1, values.shape[-1]))
    return cv2.GaussianBlur(flat, (2 * round(3 * sigma) + 1, 1), sigma).reshape(values.shape)


class Hilbert(hwr.Extractor):
    """Reads a normalised glyph's `gradients` in 8 directions, or its `pixels`, along the Hilbert curve.

    Reordering alone changes no distance, so the values are blurred along the order by `smoothing`, and summed over
    `runs` of each given length. They are then raised to `power` and scaled to length 1. `order = "rows"` is there to
    compare with.
    """

    values: Literal["gradients", "pixels"] = "gradients"
    order: Literal["hilbert", "rows"] = "hilbert"
    smoothing: Annotated[float, Meta(ge=0, le=256)] = 0.0
    runs: Annotated[tuple[Annotated[int, Meta(ge=1)], ...], Meta(min_length=1)] = (16, 64)
    power: Annotated[float, Meta(gt=0, le=1)] = 0.5

    def extract(self, batch: Sequence[Region]) -> Floats:
        ink = stack_ink(batch)
        side = ink.shape[1]
        if side.bit_count() != 1 or any(side * side % run for run in self.runs):
            raise hwr.ProfileError(
                f"tibetan.hilbert needs glyphs whose size is a power of 2, and runs that divide their pixels; "
                f"the size is {side} and the runs are {list(self.runs)}"
            )
        return np.concatenate([self._describe(ink[at : at + AT_ONCE]) for at in range(0, len(ink), AT_ONCE)])

    def _describe(self, ink: Floats) -> Floats:
        planes = direction_planes(ink) if self.values == "gradients" else ink[:, None]
        values = along_curve(planes) if self.order == "hilbert" else planes.reshape(*planes.shape[:2], -1)
        if self.smoothing:
            values = smoothed(values, self.smoothing)
        sums = [(values.reshape(-1, run) @ np.ones(run, np.float32)).reshape(len(ink), -1) for run in self.runs]
        return unit_length(np.hstack(sums) ** self.power)
