"""Boxes and outlines on a page whose writing may slope, lie sideways or be mirrored."""

import cmath
import math
from collections.abc import Iterable, Sequence
from statistics import median

import numpy as np

import hwr

_LEAST_SLOPE = 1.5  # degrees; a page that slopes less is shown as it lies
_SLOPING = 1.2  # times as tall as its tallest word, from which a line's box is not its outline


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


def extent_of(word: hwr.Box, along: hwr.Floats, thickness: float) -> tuple[float, float]:
    """Where a word begins and ends in its line's direction. A sloping word's box is longer than the word."""
    middle = np.mean(word.corners, axis=0) @ along
    cos, sin = abs(along)
    length = (word.width - thickness * sin) / cos if cos > sin else (word.height - thickness * cos) / sin
    return middle - max(0, length) / 2, middle + max(0, length) / 2


def sloping_outline(words: Sequence[hwr.Box], page: hwr.Page) -> hwr.Outline | None:
    """For a line of which only boxes are known, where those of its words show that its own holds its neighbours too."""
    level = [upright(word, page) for word in words]
    if hwr.Box.around(level).height < _SLOPING * max(word.height for word in level):
        return None
    centres = np.array([np.mean(word.corners, axis=0) for word in words])
    ends = as_points(centres[[0, -1]])
    axes = hwr.Outline(hwr.Box.around(words).corners, ends, page.mirrored).axes
    cos, sin = abs(axes[0][:: -1 if page.turn % 180 else 1])
    if cos < 2 * sin:  # the boxes of so steep a line say little of its thickness
        return None
    thickness = max(word.height * cos - word.width * sin for word in level) / (cos**2 - sin**2)
    xs, ys = np.ravel([extent_of(word, axes[0], thickness) for word in words]), centres @ axes[1]
    left, top, right, bottom = xs.min(), ys.min() - thickness / 2, xs.max(), ys.max() + thickness / 2
    polygon = as_points(np.array([(left, top), (right, top), (right, bottom), (left, bottom)]) @ axes)
    return hwr.Outline(polygon, (polygon[3], polygon[2]), page.mirrored) if thickness > 1 else None


def outline_in(box: hwr.Box, degrees: float, page: hwr.Page) -> hwr.Outline:
    """The rectangle that has this box around it, on a page that slopes by so many degrees."""
    level, cos, sin = upright(box, page), math.cos(math.radians(degrees)), abs(math.sin(math.radians(degrees)))
    sides = np.array([level.width * cos - level.height * sin, level.height * cos - level.width * sin])
    if cos < 2 * sin or sides.min() < 2:
        return hwr.Outline(box.corners, page.foot_of(hwr.Line("", 0, box, ())), page.mirrored)
    frame = hwr.Frame.along(cmath.rect(1, math.radians(direction_of(page) + degrees))).flipped(page.mirrored)
    across, down = sides / (cos**2 - sin**2) / 2
    corners = frame.in_picture(np.array([-1, 1, 1, -1]) * across + np.array([-1j, -1j, 1j, 1j]) * down)
    polygon = as_points(np.column_stack([corners.real, corners.imag]) + np.mean(box.corners, axis=0))
    return hwr.Outline(polygon, (polygon[3], polygon[2]), page.mirrored)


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


def slope_of(page: hwr.Page, outlines: Iterable[hwr.Outline]) -> float:
    """How many degrees further clockwise most of its lines run."""
    runs = (np.subtract(outline.baseline[-1], outline.baseline[0]) for outline in outlines)
    slopes = [math.remainder(math.degrees(math.atan2(y, x)) - direction_of(page), 360) for x, y in runs]
    slope = round(median(slopes or [0.0]), 1)
    return slope if abs(slope) >= _LEAST_SLOPE else 0.0
