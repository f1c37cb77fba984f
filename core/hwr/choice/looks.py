"""Whether a picture shows writing on paper or a scene. No model is asked, so this holds for any script."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from hwr.pictures.arrays import Grey
from hwr.pictures.regions import Place, Region
from hwr.results import Box

_THUMBNAIL_PIXELS = 40_000
_EVEN = 0.1  # of its usual shade, by which paper varies
_CROP = 100
_DARKEST = 0.995
_OVERVIEW_PIXELS, _WIDEST_STROKE = 160_000, 9
_DIM, _INKED = 0.45, 0.8
"""Shares of the brightest ground that a sheet has, and of its own ground that ink leaves."""
_SMALLEST_SHEET, _FEWEST_MARKS = 0.18, 2
_ROWS, _LOW_GROUND, _BOLD = 64, 0.4, 0.07
"""A line is judged at this height. Shares of the range of its shades, and of that height."""


class Sheets(NamedTuple):
    """The wide, even grounds in a picture that have fine, dark marks on them."""

    mask: NDArray[np.bool_]
    writing: float
    """The marks on the fullest, times its share of the picture. A wall may have much of either, but seldom of both."""
    picture: Box

    def hold(self, places: Sequence[Place]) -> bool:
        """Whether most of some places in the source lie on them."""
        shares = np.clip([(at.imag / self.picture.height, at.real / self.picture.width) for at in places], 0, 0.999)
        return bool(places) and bool(self.mask[*(shares * self.mask.shape).astype(int).T].mean() > 0.5)


def sheets_in(whole: Region, is_light: bool = False) -> Sheets:
    """With `is_light`, the dark boards that have light marks."""
    grey = whole.image
    step = max(1, int(math.sqrt(grey.size / _OVERVIEW_PIXELS) / 1.5))
    scale = min(1, step * math.sqrt(_OVERVIEW_PIXELS / grey.size))
    overview = cv2.resize(grey[::step, ::step], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    overview = cv2.bitwise_not(overview) if is_light else overview
    ground = cv2.morphologyEx(overview, cv2.MORPH_CLOSE, np.ones((_WIDEST_STROKE,) * 2, np.uint8))
    is_even = cv2.morphologyEx(ground, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8)) <= ground // round(1 / _EVEN)
    is_even &= ground > _DIM * np.quantile(ground[::4, ::4], 0.95)
    count, labels, sizes, _ = cv2.connectedComponentsWithStats(is_even.view(np.uint8), connectivity=4)
    _, _, boxes, middles = cv2.connectedComponentsWithStats((overview < np.float32(_INKED) * ground).view(np.uint8))
    is_mark = (boxes[1:, cv2.CC_STAT_AREA] > 3) & (boxes[1:, 2:4].min(1) > 1)
    grounds, shares = np.asarray(labels, np.intp), np.append(0, sizes[1:, cv2.CC_STAT_AREA] / overview.size)
    marks = np.bincount(grounds.T[*middles[1:][is_mark].astype(int).T], minlength=count) * (shares > _SMALLEST_SHEET)
    return Sheets((marks >= _FEWEST_MARKS)[grounds], float((marks * shares).max()), whole.box)


class Lettering(NamedTuple):
    is_light: bool = False
    """Than its ground."""
    is_bold: bool = False
    """Its strokes are wider than a pen's."""


def lettering_of(line: Grey) -> Lettering:
    small = cv2.resize(line, (math.ceil(line.shape[1] * _ROWS / len(line)), _ROWS), interpolation=cv2.INTER_AREA)
    darkest, ground, lightest = np.quantile(small, [0.03, 0.5, 0.97])
    is_light = bool(ground - darkest < _LOW_GROUND * (lightest - darkest))
    ink = (small > (darkest + lightest) / 2) == is_light
    outline = sum(np.count_nonzero(np.diff(ink, axis=axis)) for axis in (0, 1))
    return Lettering(is_light, bool(2 * ink.sum() > _BOLD * _ROWS * outline))


def paper_likeness(grey: Grey) -> float:
    """About 1 for fine, dark strokes on an even ground, and 0 or less for most photos of the world.

    The weights are those that best part numbers on paper from house numbers. They depend on no model.
    """
    step = max(1, round(math.sqrt(grey.size / _THUMBNAIL_PIXELS)))
    thumbnail = np.ascontiguousarray(grey[::step, ::step])

    def without_strokes(width: int) -> Grey:
        return cv2.morphologyEx(thumbnail, cv2.MORPH_CLOSE, np.ones((width | 1, width | 1), np.uint8))

    side = min(thumbnail.shape)
    ground, less_fine = without_strokes(max(5, side // 6)), without_strokes(max(3, side // 16))
    depth, fine_depth = (float(np.quantile(each - thumbnail, _DARKEST)) for each in (ground, less_fine))
    # A small crop is lit evenly. Over a sheet the light may fall off, which counts only half against it.
    usual = np.full(ground.shape, np.median(ground))
    lit = cv2.resize(ground, (4, 4), interpolation=cv2.INTER_AREA)
    lights = [usual, cv2.resize(lit, ground.shape[::-1], interpolation=cv2.INTER_CUBIC)] if side > _CROP else [usual]
    evenness = float(np.mean(np.abs(np.divide(ground, np.maximum(lights, 1)) - 1) <= _EVEN))
    return evenness + 2 / 3 * (depth / 255 + fine_depth / (depth + 1)) - 1.2
