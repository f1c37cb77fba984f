"""Where a line runs. Points are complex numbers, x + iy, so that a turn is a product."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hwr import Frame as Frame

Points: TypeAlias = NDArray[np.complexfloating[Any, Any]]

CORE = 0.3
"""The share of a line's height, about its middle, that the finder marks."""
WORD_GAP = 0.7
"""In heights. Parts that are nearer than this are one line."""
_LEVEL = 0.35
"""In heights: how far above or below the end of a line its continuation may begin."""
_ALIKE = 1.6
"""The largest ratio between the heights of two parts of one line."""


def swapped(points: Points) -> Points:
    """With x and y exchanged, so that what is written for rows serves for columns."""
    return 1j * points.conj()


class Centreline(NamedTuple):
    """A line, or a part of one."""

    points: Points
    """Along its middle, in its frame's coordinates, with x rising."""
    height: float
    frame: Frame = Frame()
    score: float = 1.0
    """How likely it is to be writing."""
    contrast: float = 1.0
    """The deviation of the shades along it."""
    is_light: bool = False
    """It is lighter than its ground."""
    is_cut_off: bool = False
    """It runs out of the picture."""
    tabular: float = 0.0
    """How likely it is to lie in a table."""

    @property
    def start(self) -> complex:
        return complex(self.points[0])

    @property
    def end(self) -> complex:
        return complex(self.points[-1])

    @property
    def middle(self) -> complex:
        x = (self.start.real + self.end.real) / 2
        return complex(x, np.interp(x, self.points.real, self.points.imag))

    @property
    def length(self) -> float:
        return self.end.real - self.start.real

    @property
    def path(self) -> Points:
        """Its points in the picture."""
        return self.frame.in_picture(self.points)

    def middle_in(self, frame: Frame) -> complex:
        return self.middle if frame == self.frame else complex(frame.own(self.path).mean())

    def between(self, left: float, right: float) -> Self:
        xs = self.points.real
        xs = np.concatenate([[left], xs[(left < xs) & (xs < right)], [right]])
        return self._replace(points=xs + 1j * np.interp(xs, self.points.real, self.points.imag))

    def flipped(self, flips: int) -> Self:
        frame = self.frame.flipped(flips)
        return self._replace(points=frame.own(self.path)[:: -1 if flips & 2 else 1], frame=frame)

    def followed_by(self, other: Self) -> Self:
        share = (other.length + 1) / (self.length + other.length + 2)
        return self._replace(
            points=np.append(self.points, other.points[other.points.real > self.end.real]),
            height=self.height + share * (other.height - self.height),
            score=max(self.score, other.score),
            contrast=max(self.contrast, other.contrast),
            tabular=max(self.tabular, other.tabular),
        )


def joined(parts: Iterable[Centreline], gap: float) -> list[Centreline]:
    """Parts in one frame that follow each other within `gap` heights become one, from the left."""
    lines: list[Centreline] = []
    parts = sorted(parts, key=lambda part: part.start.real)
    ends, heights = np.zeros(len(parts), complex), np.ones(len(parts))
    for part in parts:
        steps = (part.start - ends[: len(lines)]) / np.maximum(heights[: len(lines)], part.height)
        is_alike = np.abs(np.log(heights[: len(lines)] / part.height)) < np.log(_ALIKE)
        misfits = np.where(is_alike & (steps.real > -0.7) & (steps.real < gap), np.abs(steps.imag), np.inf)
        if misfits.min(initial=np.inf) < _LEVEL and lines[place := int(misfits.argmin())].is_light == part.is_light:
            lines[place] = lines[place].followed_by(part)
        else:
            place = len(lines)
            lines.append(part)
        ends[place], heights[place] = lines[place].end, lines[place].height
    return lines
