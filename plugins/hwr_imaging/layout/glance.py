"""A quick look that spares most single lines the analysis of a page."""

import cv2
import numpy as np

from hwr import Grey

GLYPH_SIDE = 40
"""No two legible lines fit into an image this small."""
LOWEST = 8
BANDS = 24
"""The ink is summed in this many bands from top to bottom, and in slices about as wide as it is high."""
MOST_CROSSINGS = 3.3
"""Strokes that an upright line through one line of writing meets, on average."""


def is_one_line(mask: Grey, box: tuple[int, int, int, int]) -> bool:
    """True only where `box` of the mask plainly holds one line, with no boxes, leaders or dust to clear away."""
    left, top, width, height = box
    if max(mask.shape) <= GLYPH_SIDE:
        return max(width, height) >= max(4, max(mask.shape) / 4)
    if height < LOWEST:
        return False
    writing = mask[top : top + height, left : left + width]
    columns = np.ascontiguousarray(writing[:, :: max(1, height // 12)])
    cover = cv2.resize(columns * np.uint8(255), (max(1, round(width / height)), BANDS), interpolation=cv2.INTER_AREA)
    cover = cv2.GaussianBlur(cover.astype(np.float32), (1, 5), 0, borderType=cv2.BORDER_CONSTANT)
    starts = np.count_nonzero(columns[1:] > columns[:-1])
    crossings = starts / max(1, np.count_nonzero(columns.any(0)))
    if width >= 6 * len(mask) and max(cv2.mean(mask[:2])[0], cv2.mean(mask[-2:])[0]) > 0.06 and crossings > 1.5:
        return crossings < 2 * MOST_CROSSINGS and len(mask) <= 4 * GLYPH_SIDE and _is_cut_from_page(cover.mean(1))
    if crossings > MOST_CROSSINGS or columns.mean(1).max() > 0.8 or np.count_nonzero(columns.all(0)) > 1:
        return False

    peaks = cover.max(0)
    cover = cover[:, peaks > 0]
    bands = np.arange(BANDS, dtype=np.float32) / (BANDS - 1) - 0.5
    masses, moments, squares = np.array([np.ones_like(bands), bands, bands * bands]) @ cover
    if not len(masses):
        return False
    centres = moments / masses
    spreads = np.sqrt(np.maximum(squares / masses - centres**2, 0))
    # How far the cover climbs again after a dip, on the lower of the dip's two sides.
    dips = np.minimum(np.maximum.accumulate(cover), np.maximum.accumulate(cover[::-1])[::-1]) - cover
    return bool(
        dips.max() < 0.3 * peaks.max()
        and 0.1 < spreads @ masses / masses.sum() < 0.27
        and np.count_nonzero(spreads < 0.07) <= 1
        and np.abs(centres[masses > 0.15 * masses.max()]).max() < 0.27
    )


def _is_cut_from_page(cover: Grey) -> bool:
    """Whether one line runs along the middle, and any other ink keeps to the edges."""
    inner = cover[1:-1]
    peaks = np.flatnonzero((inner > cover[:-2]) & (inner >= cover[2:]) & (inner > 0.3 * cover.max())) + 1
    central = peaks[(peaks >= BANDS // 4) & (peaks < BANDS - BANDS // 4)]
    return len(central) > 0 and int(np.ptp(central)) <= BANDS // 5
