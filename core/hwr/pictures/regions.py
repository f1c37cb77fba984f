"""A piece of an image that knows where it lies in the source."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from math import ceil, floor
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from msgspec import Struct, structs

from hwr.pictures.arrays import Floats, Grey
from hwr.results import Box, Level, Table

_IDENTITY = np.eye(3)
_IDENTITY.flags.writeable = False
_ROUNDING = 1e-6  # of floating point, which must not widen a box by a pixel


Place: TypeAlias = complex
"""A point, as x + iy."""


class Bend(NamedTuple):
    """How a band that was cut along a curve departs from a straight one."""

    to_band: Floats
    """The 3×3 map from where the straight band would lie in the source to the band's own pixels."""
    rows: int
    columns: list[float]
    tops: list[Place]
    bottoms: list[Place]
    """Where the two ends of each of those columns lie in the source."""

    def place(self, point: Place) -> Place:
        """In the source, of a point in the band."""
        after = min(max(bisect(self.columns, point.real), 1), len(self.columns) - 1)
        along = (point.real - self.columns[after - 1]) / (self.columns[after] - self.columns[after - 1])
        top, bottom = (edge[after - 1] + along * (edge[after] - edge[after - 1]) for edge in (self.tops, self.bottoms))
        return top + point.imag / self.rows * (bottom - top)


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
    least_confidence: float = 0.0
    """Set by a segmenter that doubts that this is writing at all. A line that is read less surely is dropped."""
    bend: Bend | None = None
    """Set for a line that was straightened. `to_source` is then only roughly right, and `place` exactly."""
    framed: bool = False
    """The image is a level band that is just as high as its line, in which rules and neighbours may show."""
    upright: bool = False
    """It is known to be the right way up and not mirrored, so no step need find that out."""
    red: Grey | None = None
    """The red channel of a whole input that has colour, in which red ink does not show. Moving a region drops it."""
    table: Table | None = None
    """The one that it lies in, which has its `block`. It is in the source's pixels."""
    cell: tuple[int, int] | None = None
    """Its row and column there."""

    @property
    def bounds(self) -> Box:
        """The whole image, in its own pixels."""
        return Box(0, 0, self.image.shape[1], self.image.shape[0])

    @property
    def box(self) -> Box:
        """The whole image, in the source's pixels."""
        if self.to_source is _IDENTITY:
            return self.bounds
        height, width = self.image.shape
        return _around(self.along(0, width, 0) + self.along(0, width, height))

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
        return self.replace(image=image, to_source=self.to_source @ matrix, red=None)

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

    def bent(self, image: Grey, columns: Sequence[float], tops: Iterable[Place], bottoms: Iterable[Place]) -> Self:
        """A band that was cut along a curve. Its `columns`, rising from 0, end at `tops` and `bottoms` in this one."""
        tops, bottoms = self.place(tops), self.place(bottoms)
        axes = np.array([(tops[-1] - tops[0]) / columns[-1], (bottoms[0] - tops[0]) / len(image), tops[0]])
        straight = np.array([axes.real, axes.imag, [0, 0, 1]])
        bend = Bend(np.linalg.inv(straight), len(image), list(columns), tops, bottoms)
        return self.replace(image=image, to_source=straight, bend=bend, red=None)

    def place(self, points: Iterable[Place]) -> list[Place]:
        """For each point in these pixels, where it lies in the source."""
        if self.bend is None:
            return _projected(self.to_source, points)
        return list(map(self.bend.place, _projected(self.bend.to_band @ self.to_source, points)))

    def along(self, left: float, right: float, y: float) -> list[Place]:
        """A level line in these pixels, as a path in the source."""
        steps = 1 if self.bend is None else ceil((right - left) / len(self.image) / 2) or 1
        return self.place(complex(left + (right - left) * step / steps, y) for step in range(steps + 1))

    def locate(self, boxes: Floats | Sequence[Sequence[float]]) -> list[Box]:
        """For each box in these pixels, the upright box around it in the source's."""
        corners = self.place(
            complex(x, y) for left, top, right, low in boxes for x in (left, right) for y in (top, low)
        )
        return [_around(corners[first : first + 4]) for first in range(0, len(corners), 4)]


def _projected(matrix: Floats, points: Iterable[Place]) -> list[Place]:
    # Plain numbers: for the few points of a line, numpy's overhead would cost more than the arithmetic.
    (xx, xy, x0), (yx, yy, y0), (wx, wy, w0) = matrix.tolist()
    across, down, origin = complex(xx, yx), complex(xy, yy), complex(x0, y0)
    return [(across * p.real + down * p.imag + origin) / (wx * p.real + wy * p.imag + w0) for p in points]


def _around(points: Sequence[Place]) -> Box:
    xs, ys = [point.real for point in points], [point.imag for point in points]
    near, far = (min(xs) + _ROUNDING, min(ys) + _ROUNDING), (max(xs) - _ROUNDING, max(ys) - _ROUNDING)
    return Box(floor(near[0]), floor(near[1]), ceil(far[0]), ceil(far[1]))
