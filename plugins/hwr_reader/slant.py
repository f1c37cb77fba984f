"""Measures how far a strip's writing leans, and stands it up."""

import math

import cv2
import numpy as np

from hwr import Floats, Strip

USUAL_SLANT = 0.1
"""Columns to the right for each row up, as `slant_of` measures it. The nets read this best."""
WIDEST_WORD = 6
"""In heights of its strip."""
_TOLERATED = 0.07


def upright(strip: Strip) -> Strip:
    """Writing that leans about as much as is usual is left as it is. So is a lone word, which has too few stems."""
    height, width = strip.image.shape
    excess = slant_of(strip.image) - USUAL_SLANT if width > WIDEST_WORD * height else 0
    return sheared(strip, excess) if abs(excess) > _TOLERATED else strip


def slant_of(image: Floats) -> float:
    """From the edges of the steeper strokes."""
    small = cv2.pyrDown(image)
    across, down = (cv2.Sobel(small, -1, *order) for order in ((1, 0), (0, 1)))
    steep = across * (np.abs(down) < 2 * np.abs(across))
    return float(np.vdot(steep, down) / (np.vdot(steep, across) + 1e-6))


def sheared(strip: Strip, slant: float, across: float = 1.0, down: float = 1.0) -> Strip:
    """With `slant` taken away, and scaled about its middle row."""
    height, width = strip.image.shape
    room = abs(slant) * height / 2
    matrix = np.array([[across, slant, room - slant * height / 2], [0, down, (1 - down) * height / 2]])
    image = cv2.warpAffine(strip.image, matrix, (math.ceil(width * across + 2 * room), height))
    scale = strip.scale / across
    return Strip(image, strip.left - room * scale, scale)
