"""Cuts a line out of its page, level, and divides the light out of it."""

from typing import NamedTuple

import cv2
import numpy as np

from hwr import Floats, Grey, evenly_lit
from hwr_imaging.rasters import closed
from hwr_layout.courses import Course, Points
from hwr_layout.pyramid import Pyramid

ROWS = 48
"""Of a band as a net takes it."""
WIDE_REACH = 1.5
"""A band this many times as high as its line holds all of the line's flourishes."""
_OVERSHOOT = 0.5
"""In heights, at each end: room for a full stop or a capital's flourish."""
_FAINTEST = 0.08
"""Nothing that is less than this much darker than its paper is made black."""


class Band(NamedTuple):
    ink: Grey
    """0 for paper."""
    columns: Floats
    tops: Points
    bottoms: Points
    """Where the two ends of each of those columns lie in the picture."""


def band_of(picture: Pyramid, course: Course, reach: float = 1.0, rows: int = ROWS) -> Band:
    """Its rows span `reach` heights of the line."""
    step, room = course.height * reach / rows, _OVERSHOOT * course.height
    knots = np.concatenate([[course.start - room], course.points[1:-1], [course.end + room]])
    xs = np.arange(knots[0].real + step / 2, knots[-1].real, step)
    middles = course.frame.in_picture(xs + 1j * np.interp(xs, knots.real, knots.imag))
    grey = picture.band(middles, course.frame.down * step, rows)
    path, half = course.frame.in_picture(knots), course.frame.down * step * rows / 2
    ink = ink_in(~grey if course.is_light else grey, rows / reach)
    return Band(ink, (knots.real - knots[0].real) / step, path - half, path + half)


def ink_in(grey: Grey, line_height: float) -> Grey:
    stroke = round(line_height / 6.5)
    paper = cv2.blur(closed(grey, 2 * stroke + 1, 2 * stroke + 1), (stroke | 1, stroke | 1))
    return stretched(~evenly_lit(grey, paper), line_height)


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
