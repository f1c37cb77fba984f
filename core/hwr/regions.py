"""A piece of an image that knows where it lies in the source."""

from collections.abc import Sequence
from math import ceil, floor
from typing import Any, Self

import numpy as np
from msgspec import Struct, structs

from hwr.arrays import Floats, Grey
from hwr.results import Box, Level

_IDENTITY = np.eye(3)
_IDENTITY.flags.writeable = False
_ROUNDING = 1e-6  # of floating point, which must not widen a box by a pixel


class Region(Struct, frozen=True, eq=False):
    """Steps derive regions with the methods here, which keep `to_source` true, and never write into `image`."""

    image: Grey
    level: Level = "auto"
    to_source: Floats = _IDENTITY
    """The 3×3 projective map from these pixels to the source's. Coordinates are those of pixel corners."""
    score: float = 1.0
    """How likely the segmenter thinks it is that this is the writing sought, from 0 to 1."""
    block: int = 0
    """Lines of one column, folio or margin title share a number."""
    starts_word: bool = False
    """A word gap comes before this glyph."""
    legible: bool = True
    """False for writing that the segmenter knows is beyond reading. It is reported as U+FFFD, not dropped."""

    @property
    def bounds(self) -> Box:
        """The whole image, in its own pixels."""
        return Box(0, 0, self.image.shape[1], self.image.shape[0])

    @property
    def box(self) -> Box:
        """The whole image, in the source's pixels."""
        return self.bounds if self.to_source is _IDENTITY else self.locate([self.bounds])[0]

    def replace(self, **changes: Any) -> Self:
        """The same place with other fields, such as a cleaned `image` of the same size."""
        return structs.replace(self, **changes)

    def crop(self, box: Sequence[int], **changes: Any) -> Self:
        """The part of `box` (left, top, right, bottom) that lies inside this region."""
        left, top, right, bottom = Box(*map(int, box)).within(self.bounds)
        return self.moved(self.image[top:bottom, left:right], [[1, 0, left], [0, 1, top]]).replace(**changes)

    def moved(self, image: Grey, back: Floats | Sequence[Sequence[float]]) -> Self:
        """New pixels for this region. `back`, 2×3 or 3×3, maps a point of `image` to the same point of the old one."""
        matrix = _IDENTITY.copy()
        matrix[: len(back)] = back
        return self.replace(image=image, to_source=self.to_source @ matrix)

    def resized(self, image: Grey) -> Self:
        """New pixels that are the old ones at another scale."""
        down, across = np.divide(self.image.shape, image.shape)
        return self.moved(image, [[across, 0, 0], [0, down, 0]])

    def turned(self, degrees: int) -> Self:
        """Turned anticlockwise by a multiple of 90°."""
        region = self
        for _ in range(degrees // 90 % 4):
            region = region.moved(np.rot90(region.image), [[0, -1, region.image.shape[1]], [1, 0, 0]])
        return region.replace(image=np.ascontiguousarray(region.image))

    def locate(self, boxes: Floats | Sequence[Sequence[float]]) -> list[Box]:
        """For each box in these pixels, the upright box around it in the source's."""
        # Plain floats: for the few boxes of a line, numpy's overhead would cost more than the arithmetic.
        (xx, xy, x0), (yx, yy, y0), (wx, wy, w0) = self.to_source.tolist()
        located = []
        for left, top, right, bottom in boxes:
            xs, ys = [], []
            for x, y in ((left, top), (right, top), (right, bottom), (left, bottom)):
                depth = wx * x + wy * y + w0
                xs.append((xx * x + xy * y + x0) / depth)
                ys.append((yx * x + yy * y + y0) / depth)
            near, far = (min(xs) + _ROUNDING, min(ys) + _ROUNDING), (max(xs) - _ROUNDING, max(ys) - _ROUNDING)
            located.append(Box(floor(near[0]), floor(near[1]), ceil(far[0]), ceil(far[1])))
        return located
