"""One look of the finder's at a picture: from its maps to the centrelines of lines."""

import cmath
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from hwr import Floats, Grey
from hwr_layout import nets
from hwr_layout.centrelines import CORE, Centreline, Frame, Points
from hwr_layout.pyramid import Pyramid
from hwr_layout.tables.rules import TableMaps

_FLAT = 0.1
"""Logits that differ by less are equally high on a ridge."""
_LEAST_SCORE = 0.7
_STRAYING, _THICKEST = 0.1, 0.25
"""A core is of several lines if over this share of it is over this many heights from its middle."""
SMALL = 17
"""The net takes any line that is too small for it to be under this many pixels high."""
_HINTED, _SHORTEST_STREAK = -3.5, 18
"""A logit, and a length in cells."""
_CONTEXT = 2.5
"""In heights: how much the net is shown on each side of a line."""


class Sight(NamedTuple):
    lines: list[Centreline]
    maps: TableMaps
    hints: list[Centreline]
    """Level streaks that may be lines, but are too small to tell."""


def look(picture: Pyramid, frame: Frame, scale: float) -> Sight:
    """With the picture level in `frame`. Each centreline has a frame of its own, along itself."""
    return _traced(*picture.view(frame, scale), frame, scale)


def look_along(picture: Pyramid, frame: Frame, scale: float, scraps: Sequence[Centreline]) -> Iterator[Centreline]:
    """Only at the level strips in which the `scraps` lie."""
    view, origin = picture.view(frame, scale)
    is_near = np.zeros(len(view), bool)
    for scrap in scraps:
        y, reach = (scrap.middle_in(frame) - origin).imag * scale, _CONTEXT * max(nets.UNIT, scrap.height * scale)
        is_near[max(0, int(y - reach)) : int(y + reach)] = True
    for top, bottom in np.flatnonzero(np.diff(is_near, prepend=False, append=False)).reshape(-1, 2).tolist():
        yield from _traced(view[top:bottom], origin + 1j * top / scale, frame, scale).lines


def _traced(view: Grey, origin: complex, frame: Frame, scale: float) -> Sight:
    logits, features = nets.maps_of(view)
    lines = []
    for core in _cores(view, logits, features, _ridges(logits, features)):
        own = Frame.along(core.frame.across.real * frame.across + core.frame.across.imag * frame.down)
        points = own.own(frame.in_picture(origin + core.path / scale))
        lines.append(core._replace(points=points, height=core.height / scale, frame=own))
    hints = [Centreline(origin + ends / scale, SMALL / scale, frame) for ends in _streaks(logits, features)]
    return Sight(lines, TableMaps(view, logits, features[..., 4:], frame, origin, scale), hints)


def _streaks(logits: Floats, features: Floats) -> Iterator[Points]:
    chances = cv2.dilate(logits, np.ones((2, 2), np.uint8))[::2, ::2]
    is_small = features[: len(chances), : chances.shape[1], 0] < math.log(SMALL / nets.UNIT)
    is_faint = cv2.dilate((is_small & (chances > _HINTED)).view(np.uint8), np.ones((1, 5), np.uint8))
    for outline in cv2.findContours(is_faint, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(outline)
        if width > _SHORTEST_STREAK:
            yield (np.array([left, left + width]) + 1j * (top + height / 2)) * nets.CELL


def _cores(view: Grey, logits: Floats, features: Floats, is_core: NDArray[np.bool_]) -> Iterator[Centreline]:
    """A centreline for each connected component, in the view's pixels."""
    count, labels = cv2.connectedComponents(is_core.view(np.uint8))
    rows, columns = np.divmod(np.flatnonzero(is_core), logits.shape[1])
    order = labels[rows, columns].argsort(kind="stable")
    rows, columns = rows[order], columns[order]
    ends = np.bincount(labels[rows, columns], minlength=count).cumsum().tolist()
    points, shades = 2 * (columns + 1j * rows) + (1 + 1j), view[2 * rows, 2 * columns]
    described = np.c_[logits[rows, columns], features[rows // 2, columns // 2]]
    bridged = np.zeros_like(is_core)
    for part in map(slice, ends, ends[1:]):
        logit, logarithm, cosine, sine, lightness, _, _, inside = described[part].mean(0).tolist()
        height, score = nets.UNIT * math.exp(logarithm), _chance(logit)
        if 4 * (part.stop - part.start) <= (CORE * height / 2) ** 2 or score <= _LEAST_SCORE:
            continue
        # A long core shows its direction better than the net tells it.
        offsets = points[part] - points[part].mean()
        doubled = complex(cosine, sine) + (offsets * offsets).mean() * 10 / height**2
        frame = Frame.along(cmath.exp(0.5j * cmath.phase(doubled)))
        middle = _middle(own := frame.own(points[part]), height)
        strays = np.abs(own.imag - np.interp(own.real, middle.real, middle.imag)) > _THICKEST * height
        if strays.mean() > _STRAYING:
            bridged[rows[part], columns[part]] = described[part, 0] > described[part, 0].min() + 1
        else:
            contrast = float(shades[part].std())
            yield Centreline(middle, height, frame, score, contrast, lightness > 0, tabular=_chance(inside))
    if bridged.any():  # two lines that are still joined somewhere part once their least likely pixels are gone
        yield from _cores(view, logits, features, bridged)


def _chance(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


def _ridges(logits: Floats, features: Floats) -> NDArray[np.bool_]:
    """Where a line is likely, and no less so than just above and below. This parts lines whose cores touch."""
    is_core = logits > 0
    places, flat = np.flatnonzero(is_core), logits.ravel()
    rows, columns = np.divmod(places, logits.shape[1])
    logarithms, cosines, sines = features[rows // 2, columns // 2, :3].T
    angles, reach = np.arctan2(sines, cosines) / 2, np.exp(logarithms) * (nets.UNIT * CORE / 4)
    step = (np.rint(reach * np.cos(angles)) * logits.shape[1] - np.rint(reach * np.sin(angles))).astype(int)
    beside = np.maximum(flat.take(places + step, mode="clip"), flat.take(places - step, mode="clip"))
    is_core[rows, columns] = flat[places] > beside - _FLAT
    return is_core


def _middle(points: Points, height: float) -> Points:
    """Knots about two heights apart, from end to end of a core."""
    left, right = points.real.min() - 1, points.real.max() + 1
    slices = ((points.real - left) / (right - left) * max(1, round((right - left) / height / 2))).astype(int)
    counts = np.bincount(slices)
    knots = (np.bincount(slices, points.real) + 1j * np.bincount(slices, points.imag))[counts > 0] / counts[counts > 0]
    return np.concatenate([[left + 1j * knots[0].imag], knots, [right + 1j * knots[-1].imag]])
