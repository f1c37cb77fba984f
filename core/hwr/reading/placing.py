"""Where a line and its words lie in the source, and which way the page does."""

import cmath
import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from hwr.pictures.arrays import Grey
from hwr.pictures.regions import Place, Region
from hwr.results import Box, Point

_STEEPEST = 60
"""Degrees. Writing that slopes less is on a tilted page, not a turned one."""


class Placement(NamedTuple):
    boxes: list[Box]
    """One for each word."""
    polygon: tuple[Point, ...]
    baseline: tuple[Point, ...]


def placed(line: Region, words: Sequence[tuple[float, float]], page: Box) -> Placement:
    """`words` are the left and right of each, in the line's pixels."""
    height, left, right = len(line.image), words[0][0], words[-1][1]
    boxes = line.locate([(start, 0, end, height) for start, end in words])
    return with_outline(line, left, right, boxes, page)


def with_outline(line: Region, left: float, right: float, boxes: list[Box], page: Box) -> Placement:
    top, baseline, bottom = (line.along(left, right, y) for y in (0, _baseline_row(line.image), len(line.image)))
    boxes = [box.within(page) for box in _apart(boxes, top[-1] - top[0])]
    return Placement(boxes, _on_page(top + bottom[::-1], page), _on_page(baseline, page))


def extent_in(line: Region, glyphs: Sequence[Region]) -> tuple[float, float]:
    """The left and right of glyphs that were cut from a line, in its pixels."""
    to_line = np.linalg.inv(line.to_source)
    boxes = [glyph.replace(to_source=to_line @ glyph.to_source, bend=None).box for glyph in (glyphs[0], glyphs[-1])]
    return min(box.left for box in boxes), max(box.right for box in boxes)


def lie_of(lines: Sequence[Region]) -> tuple[int, bool]:
    """A page's `turn` and `mirrored`, from the way that most of its writing runs."""
    run, handedness = 0j, 0.0
    for line in lines:
        origin, across, down = line.place([0, line.image.shape[1], 1j])
        run += across - origin
        handedness += ((across - origin).conjugate() * (down - origin)).imag
    degrees = math.degrees(cmath.phase(-run.conjugate() if handedness < 0 else run))
    return 0 if abs(degrees) < _STEEPEST else round(degrees / 90) * 90 % 360, handedness < 0


def _baseline_row(image: Grey) -> int:
    """Where the upright strokes thin out most. Level rules have no say, and nor has the ink's shade."""
    height, width = len(image), image.shape[1]
    if height < 4 or width < 2:
        return height
    strokes = cv2.reduce(cv2.absdiff(image[:, 1:], image[:, :-1]), 1, cv2.REDUCE_SUM, dtype=cv2.CV_32F).ravel().cumsum()
    reach = max(1, height // 8)
    return reach + 1 + int((2 * strokes[reach:-reach] - strokes[: -2 * reach] - strokes[2 * reach :]).argmax())


def _apart(boxes: list[Box], direction: Place) -> list[Box]:
    """The upright boxes of sloping words overlap. They are parted half way, across the nearer axis."""
    axis = int(abs(direction.imag) > abs(direction.real))
    sides = [list(box) for box in boxes]
    for one, other in pairwise(sides if (direction.real, direction.imag)[axis] >= 0 else sides[::-1]):
        if one[axis + 2] > other[axis]:
            one[axis + 2] = other[axis] = max(one[axis] + 1, (one[axis + 2] + other[axis]) // 2)
            other[axis + 2] = max(other[axis + 2], other[axis] + 1)
    return [Box(*box) for box in sides]


def _on_page(points: Iterable[Place], page: Box) -> tuple[Point, ...]:
    return tuple((min(max(round(p.real), 0), page.right), min(max(round(p.imag), 0), page.bottom)) for p in points)
