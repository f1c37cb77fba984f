"""Black writing on white paper, whatever the light and the colours were."""

import math
from typing import NamedTuple, Self

import cv2
import numpy as np

from hwr import Floats, Grey, Preprocessor, Region, evenly_lit
from hwr_imaging.rasters import closed, halved, opened

MOST_PIXELS = 52_000_000
"""A larger image is halved first. An A2 sheet at 300 dpi is still read as it is."""
GLYPH_SIDE = 32
"""Light is taken to be even over an image this small, which one stroke may half fill."""
LINE_HEIGHT = 160
"""The strokes of an image no higher than this are narrower than half of it."""
THUMBNAIL_PIXELS = 120_000
NARROW = 13
"""Pixels of the thumbnail. On a page, whatever is dark and wider than this is a shadow."""
PAPER = 224
"""The level of paper once the light is divided out. Noise brighter than the paper fits above it."""
FAINTEST = 20
"""What is less than this much darker than the paper is a stain or shows through from the back."""
CLEAR_SKEW = 0.15
"""Shades that lean less than this to the light side are taken for dark writing, as most is."""
NOISY = 9
"""Paper whose grain has a larger deviation is smoothed."""


class Flatten(Preprocessor):
    """Gives black writing on white: evens out light and shadow, and inverts light writing."""

    def preprocess(self, page: Region) -> Region:
        while page.image.size > MOST_PIXELS and min(page.image.shape) > 1:
            page = page.resized(halved(page.image))
        return page.replace(image=whiten_paper(page.image))


def whiten_paper(grey: Grey) -> Grey:
    """Black writing on white paper, at the same size. Paper with nothing on it comes out all white."""
    darkest, brightest, _, _ = cv2.minMaxLoc(grey)
    if brightest - darkest < FAINTEST:
        return np.full_like(grey, 255)
    if max(grey.shape) <= GLYPH_SIDE:
        grey = ~grey if _is_light_glyph(grey) else grey
        even = cv2.convertScaleAbs(grey, alpha=PAPER / max(int(grey.max()), 1))
    elif min(grey.shape) <= LINE_HEIGHT:
        even = _even_line(grey)
    else:
        return _flat_page(grey)
    return _stretched(even)


def _even_line(grey: Grey) -> Grey:
    side = min(grey.shape)
    step = max(1, side // 16)
    thumbnail = _thumbnail(grey, step)
    is_glyph = max(grey.shape) < 2 * side
    if _is_light_glyph(thumbnail) if is_glyph else _is_light_line(thumbnail):
        grey, thumbnail = ~grey, ~thumbnail
    reach = max(side, GLYPH_SIDE) // step * (2 if is_glyph else 1) // 2
    return evenly_lit(grey, cv2.blur(closed(thumbnail, reach, reach), (reach, 3)), PAPER)


def _flat_page(grey: Grey) -> Grey:
    step = max(2, round(math.sqrt(grey.size / THUMBNAIL_PIXELS)))
    thumbnail = _thumbnail(grey, step := min(step, min(grey.shape) // 32))
    reach = _stroke_reach(thumbnail)
    if _is_light_page(thumbnail) if reach == NARROW else _is_light_glyph(thumbnail):
        grey, thumbnail = ~grey, ~thumbnail
    # Erring dark at the edge of a shadow or of the sheet leaves no outline of it.
    paper = cv2.erode(cv2.blur(_paper(thumbnail, reach), (3, 3)), np.ones((5, 5), np.uint8))
    return _stretched(evenly_lit(grey, paper, PAPER, dimmest=int(paper.max()) // 4))


def _thumbnail(grey: Grey, step: int) -> Grey:
    """Every `step`th pixel. Unlike an average, this keeps the contrast of thin strokes."""
    size = (max(1, grey.shape[1] // step), max(1, len(grey) // step))
    return cv2.resize(grey, size, interpolation=cv2.INTER_NEAREST_EXACT)


def _paper(thumbnail: Grey, reach: int) -> Grey:
    """The thumbnail less whatever is dark and narrower than `reach`. A desk or shadow goes on beyond the picture."""
    padded = cv2.copyMakeBorder(thumbnail, reach, reach, reach, reach, cv2.BORDER_REPLICATE)
    return closed(padded, reach, reach)[reach:-reach, reach:-reach]


def _stroke_reach(thumbnail: Grey) -> int:
    """A width that exceeds the strokes': small on a page, so as to follow shadows, and large for a bold sign."""
    wide = min(thumbnail.shape) // 4
    if wide <= NARROW:
        return NARROW
    contrast = int(thumbnail.max()) - int(thumbnail.min())

    def edges(image: Grey) -> int:
        steps = cv2.morphologyEx(image, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
        return int(np.count_nonzero(steps > contrast // 5))

    smooth = cv2.medianBlur(thumbnail, 5)
    thick = min((remove(smooth, NARROW // 2, NARROW // 2) for remove in (closed, opened)), key=edges)
    left = edges(thick)
    if left < 0.5 * edges(thumbnail):
        return NARROW
    enclosed = min(edges(_paper(thick, wide)), edges(_paper(~thick, wide)))
    return 3 * wide // 2 if enclosed < 0.4 * left else NARROW


def _is_light_line(thumbnail: Grey) -> bool:
    """Writing strays further from the local mean than paper does."""
    return _skewness(thumbnail.astype(np.float32) - cv2.blur(thumbnail, (7, 7))) > CLEAR_SKEW


def _is_light_page(thumbnail: Grey) -> bool:
    """Likewise, but the edges and corners of the sheet and of shadows count for little."""
    background = cv2.medianBlur(thumbnail, 9)
    steps = cv2.morphologyEx(background, cv2.MORPH_GRADIENT, np.ones((9, 9), np.uint8))
    weights = np.where(steps > FAINTEST, np.float32(0.25), np.float32(1))
    return _skewness((thumbnail.astype(np.float32) - background) * weights) > 2 * CLEAR_SKEW


def _is_light_glyph(thumbnail: Grey) -> bool:
    """A thick glyph may cover more than its paper does, but it keeps away from the border."""
    mean, deviation = (float(moment[0, 0]) for moment in cv2.meanStdDev(thumbnail))
    levels = thumbnail - np.float32(mean)
    skewness = _skewness(levels)
    if abs(skewness) > 1 or min(thumbnail.shape) < 3 or not deviation:
        return skewness > CLEAR_SKEW
    rim = float(levels.sum() - levels[1:-1, 1:-1].sum()) / (2 * sum(thumbnail.shape) - 4)
    return skewness - 2 * rim / deviation > 0.1


def _skewness(levels: Floats) -> float:
    squares = levels * levels
    return float(np.vdot(squares, levels) / levels.size / (cv2.mean(squares)[0] ** 1.5 + 1e-6))


def _stretched(even: Grey) -> Grey:
    """Paper to white and ink to black."""
    shades = _Shades.of(even)
    if shades.grain > NOISY and max(even.shape) > GLYPH_SIDE:
        even = cv2.GaussianBlur(even, (0, 0), 0.6 if min(even.shape) < 64 else 1)
        shades = _Shades.of(even)
    darker, count = shades.darker, shades.darker[-1]
    chance = 0.5 + math.sqrt(2 * math.log(max(count, 1)))  # deviations that the darkest of so many pixels reaches
    clear = min(shades.paper, PAPER) - max(FAINTEST, round(chance * (shades.grain + 0.7)))
    if clear < 0 or darker[clear] < min(3, count / 8):
        return np.full_like(even, 255)

    between = (int(darker.searchsorted(0.05 * darker[clear])) + shades.paper) // 2
    ink, paper = darker.searchsorted([0.2 * darker[min(clear, between)], (darker[between] + count) / 2]).tolist()
    paper = min(paper, PAPER)
    gain = 255 / max(paper - ink, 1.5 * FAINTEST)
    return cv2.addWeighted(even, gain, even, 0, 255 - gain * paper)


class _Shades(NamedTuple):
    darker: Floats
    """For each shade, how many pixels of a sample have it or a darker one."""
    paper: int
    grain: int
    """About one standard deviation of the paper."""

    @classmethod
    def of(cls, even: Grey) -> Self:
        step = 1 if even.size < 40_000 else 2
        counts = cv2.calcHist([even[::step]], [0], None, [256], [0, 256])
        darker = counts.ravel().cumsum(dtype=np.float64)
        dim, middle, paper, bright = darker.searchsorted(darker[-1] * np.array([0.2, 0.55, 0.75, 0.95])).tolist()
        grain = min(bright - paper, 2 * (paper - middle) + 1)  # ink spoils the one measure, and glare the other
        if max(even.shape) <= GLYPH_SIDE:
            grain = min(grain, 16)
        if middle - dim > grain and _is_static(even):  # the bright side is cut off at white
            grain = middle - dim + 1
        return cls(darker, paper, grain)


def _is_static(image: Grey) -> bool:
    """Whether pixels are no more like their neighbours than like any others, as in a camera's noise."""
    rows = image[:: len(image) // 64 + 1]
    if rows.shape[1] < 2:
        return False
    steps = cv2.norm(rows[:, 1:], rows[:, :-1], cv2.NORM_L2SQR) / rows[:, 1:].size
    return bool(steps > 1.5 * cv2.meanStdDev(rows)[1][0, 0] ** 2)
