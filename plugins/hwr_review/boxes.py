"""Boxes and outlines on a page whose writing may slope, lie sideways or be mirrored."""

import math
from statistics import median

import numpy as np

import hwr

_LEAST_SLOPE = 1.5  # degrees; a page that slopes less is shown as it lies


def upright(box: hwr.Box, page: hwr.Page) -> hwr.Box:
    """Flipped and turned about the origin as the page must be, so that its writing runs left to right."""
    return _turned(_flipped(box, page.mirrored), page.turn)


def lying(box: hwr.Box, page: hwr.Page) -> hwr.Box:
    """The reverse of `upright`."""
    return _flipped(_turned(box, -page.turn), page.mirrored)


def _turned(box: hwr.Box, degrees: int) -> hwr.Box:
    for _ in range(degrees // 90 % 4):
        box = hwr.Box(box.top, -box.right, box.bottom, -box.left)
    return box


def _flipped(box: hwr.Box, is_flipped: bool) -> hwr.Box:
    return box._replace(left=-box.right, right=-box.left) if is_flipped else box


def overlap(first: hwr.Box, second: hwr.Box) -> float:
    """The area that they share, as a share of the area that they cover."""
    shared = first.within(second).area
    return shared / max(1, first.area + second.area - shared)


def level_box(outline: hwr.Outline, axes: hwr.Floats) -> hwr.Box:
    """The box around an outline, measured along some line's axes."""
    return hwr.Outline(as_points(np.array(outline.polygon) @ axes.T)).box


def as_points(points: hwr.Floats) -> tuple[hwr.Point, ...]:
    return tuple((round(x), round(y)) for x, y in points.tolist())


def turn_of(lines: tuple[hwr.Line, ...]) -> int:
    """The turn that stands some lines upright, from the way that their words run."""
    ends = [(line.words[0].box, line.words[-1].box) for line in lines if line.words]
    across = sum(last.left + last.right - first.left - first.right for first, last in ends)
    down = sum(last.top + last.bottom - first.top - first.bottom for first, last in ends)
    progress = {0: across, 90: down, 180: -across, 270: -down}
    return max(progress, key=progress.__getitem__)


def direction_of(page: hwr.Page) -> int:
    """The way that a level line runs, in degrees clockwise from the source's x axis."""
    return 180 - page.turn if page.mirrored else page.turn


def slope_of(page: hwr.Page) -> float:
    """How many degrees further clockwise most of its lines run."""
    runs = (np.subtract(line.baseline[-1], line.baseline[0]) for line in page.lines if line.baseline)
    slopes = [math.remainder(math.degrees(math.atan2(y, x)) - direction_of(page), 360) for x, y in runs]
    slope = round(median(slopes or [0.0]), 1)
    return slope if abs(slope) >= _LEAST_SLOPE else 0.0
