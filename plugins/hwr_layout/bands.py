"""Cuts a line out of its page, level, and divides the light out of it."""

from typing import NamedTuple

import cv2
import numpy as np

from hwr import Floats, Grey, evenly_lit
from hwr_imaging.rasters import closed
from hwr_layout.centrelines import Centreline, Points, swapped
from hwr_layout.pyramid import Pyramid

ROWS = 48
"""Of a band as a net takes it."""
WIDE_REACH = 1.5
"""A band this many times as high as its line holds all of the line's flourishes."""
_OVERSHOOT = 0.5
"""In heights, at each end: room for a full stop or a capital's flourish."""
_WALL, _STRAIGHT = 0.14, 1.1
"""In heights: how far from its path a rule may have ink, and further than any letter's stroke runs along one."""
_SOLID, _HANGING = 0.3, 0.2
"""The share of a cell's darkest ink that makes a stroke, and of a stroke that must lie in the cell or on its line."""
_FAINTEST = 0.08
"""Nothing that is less than this much darker than its paper is made black."""


class Band(NamedTuple):
    ink: Grey
    """0 for paper."""
    columns: Floats
    tops: Points
    bottoms: Points
    """Where the two ends of each of those columns lie in the picture."""

    @property
    def pixel(self) -> float:
        """The side of one, in the picture's."""
        return float(abs(self.bottoms[0] - self.tops[0])) / len(self.ink)


class Fence(NamedTuple):
    """The sides of a table's cell that are ruled, in the page's frame."""

    top: Points | None = None
    bottom: Points | None = None
    left: Points | None = None
    right: Points | None = None


def band_of(
    picture: Pyramid, line: Centreline, reach: float = 1.0, rows: int = ROWS, fence: Fence | None = None
) -> Band:
    """Its rows span `reach` heights of the line. The `fence` is erased, with what lies beyond it."""
    band = shaded_band_of(picture, line, reach, rows, fence)
    ink = stretched(band.ink, rows / reach)
    if fence and line.length < line.height:  # beside a lone 1, the squares of the paper would make an H
        is_dark = band.ink > 0.6 * band.ink.max()
        is_mark = is_dark if is_dark.any(1).sum() < rows / 7 else ink > 110  # a dash is too slight to set the contrast
        ink *= cv2.dilate(is_mark.view(np.uint8), np.ones((rows // 8 | 1,) * 2, np.uint8))
    return band._replace(ink=ink)


def shaded_band_of(
    picture: Pyramid, line: Centreline, reach: float = 1.0, rows: int = ROWS, fence: Fence | None = None
) -> Band:
    """The same, with ink only as dark as it is."""
    step, room = line.height * reach / rows, _OVERSHOOT * line.height
    knots = np.concatenate([[line.start - room], line.points[1:-1], [line.end + room]])
    xs = np.arange(knots[0].real + step / 2, knots[-1].real, step)
    ys = np.interp(xs, knots.real, knots.imag)
    grey = picture.band(line.frame.in_picture(xs + 1j * ys), line.frame.down * step, rows)
    path, half = line.frame.in_picture(knots), line.frame.down * step * rows / 2
    ink = _darkness(~grey if line.is_light else grey, rows / reach)
    if fence:
        tops = ys - step * (rows - 1) / 2
        sides = (at if at is None else (at - xs[0] - 1j * np.interp(at.real, xs, tops)) / step for at in fence)
        _erase(ink, Fence(*sides), rows / reach)
    return Band(ink, (knots.real - knots[0].real) / step, path - half, path + half)


def ink_in(grey: Grey, line_height: float) -> Grey:
    return stretched(_darkness(grey, line_height), line_height)


def _darkness(grey: Grey, line_height: float) -> Grey:
    stroke = round(line_height / 6.5)
    paper = cv2.blur(closed(grey, 2 * stroke + 1, 2 * stroke + 1), (stroke | 1, stroke | 1))
    return ~evenly_lit(grey, paper)


def _erase(ink: Grey, fence: Fence, line_height: float) -> None:
    """The `fence` is in the band's pixels. What is not well within it goes too, unless it hangs on the line."""
    paper, reach = int(np.quantile(ink[::2, ::2], 0.4)), round(_WALL * line_height)
    is_own, strips = np.ones(ink.shape, bool), []
    for side, outward, is_upright in zip(fence, (-1, 1, -1, 1), (False, False, True, True), strict=True):
        if side is not None:
            own, path = (is_own.T, swapped(side)) if is_upright else (is_own, side)
            ys = np.rint(np.interp(range(len(own.T)), path.real, path.imag)).astype(int)
            if ys.max() > -reach and ys.min() < len(own) + reach:
                near = (ys + np.arange(-reach, reach + 1)[:, None]).clip(0, len(own) - 1), np.arange(len(ys))
                strips.append(near[::-1] if is_upright else near)
            own &= outward * (np.arange(len(own))[:, None] - ys) < -reach
    # A wall is told by its length, which erasing another would cut. Nor may it pass for a stroke across that one.
    walled = ink.copy()
    for near in strips:
        ink[near] = np.minimum(ink[near], _without_rule(walled[near], paper, line_height))
    for near, bridges in [(near, _bridged(ink[near])) for near in strips]:
        ink[near] = np.maximum(ink[near], np.minimum(walled[near], bridges.clip(paper)))
    is_ink = ink > paper + _SOLID * (int(ink[is_own].max(initial=paper)) - paper)
    count, labels = cv2.connectedComponents(is_ink.view(np.uint8))
    margin = round(_OVERSHOOT * line_height)
    is_own[reach : -reach // 3, margin:-margin] = True  # a comma may hang through the floor
    hangs = np.bincount(labels[is_own & is_ink], minlength=count) > _HANGING * np.bincount(labels.ravel())
    ink[~is_own & (cv2.dilate(hangs.take(labels.astype(int)).view(np.uint8), np.ones((5, 5), np.uint8)) == 0)] = paper


def _without_rule(strip: Grey, paper: int, line_height: float) -> Grey:
    """It runs along the strip."""
    thick, long = np.ones((3, 1), np.uint8), np.ones((1, round(_STRAIGHT * line_height) | 1), np.uint8)
    rule = cv2.morphologyEx(cv2.dilate(strip, thick), cv2.MORPH_OPEN, long)
    return cv2.addWeighted(strip, 1, rule, -1.3, 1.3 * paper)


def _bridged(strip: Grey) -> Grey:
    """With each stroke that crossed the rule made whole again."""
    padded, span = np.pad(strip, ((len(strip) // 2,) * 2, (0, 0))), np.ones((len(strip) * 2 // 3 | 1, 1), np.uint8)
    return cv2.morphologyEx(padded, cv2.MORPH_CLOSE, span)[len(strip) // 2 :][: len(strip)]


def stretched(ink: Grey, line_height: float) -> Grey:
    """From the paper's grain to the line's own darkest, so that a pale line is as dark as any."""
    margin = round(len(ink) / 2 - line_height / 3)
    counts = cv2.calcHist([ink[margin : len(ink) - margin]], [0], None, [256], [0, 256]).ravel().cumsum()
    grain, darkest = counts.searchsorted([0.4 * counts[-1], 0.985 * counts[-1]]).tolist()
    gain = 255 / max(darkest - grain, 255 * _FAINTEST)
    return cv2.addWeighted(ink, gain, ink, 0, -gain * grain)


def side_by_side(bands: list[Band]) -> Band:
    """The parts of a row, with a word's gap in place of whatever lies between them."""
    gap = np.zeros((len(bands[0].ink), len(bands[0].ink) // 4), np.uint8)
    lefts = np.cumsum([0, *(band.ink.shape[1] + gap.shape[1] for band in bands[:-1])])
    return Band(
        np.hstack([part for band in bands for part in (gap, band.ink)][1:]),
        np.concatenate([band.columns + left for band, left in zip(bands, lefts, strict=True)]),
        np.concatenate([band.tops for band in bands]),
        np.concatenate([band.bottoms for band in bands]),
    )
