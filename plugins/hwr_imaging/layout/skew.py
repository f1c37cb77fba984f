"""Levels a page as a whole."""

import math

import cv2
import numpy as np

from hwr import Floats, Region
from hwr_imaging.layout.pieces import Ink

STEEPEST = 20
NEGLIGIBLE = 0.6
"""Degrees. Turning blurs a little, and lines are followed along their slope anyway."""
SAMPLE = 8000
"""Pixels of ink that are enough to tell the angle."""


def skew_of(ink: Ink, size: float) -> float:
    """The angle, in degrees clockwise, along which the ink gathers most sharply into rows."""
    if np.ptp(ink.x) < 5 * size:
        return 0.0
    chosen = np.random.default_rng(0).integers(len(ink.x), size=SAMPLE)
    band = max(size / 4, 1.5)
    xs, ys = ink.x[chosen] / band, ink.y[chosen] / band

    def sharpness(angle: float) -> float:
        across = ys * math.cos(math.radians(angle)) - xs * math.sin(math.radians(angle))
        profile = np.bincount((across - across.min() + 8).astype(np.intp), minlength=int(np.ptp(across)) + 16)
        ripple = profile - cv2.blur(profile.astype(np.float32)[None], (13, 1))[0]  # the outline of the text aside
        return float(ripple @ ripple)

    def best(angles: Floats) -> float:
        return float(max(sorted(angles, key=abs), key=sharpness))

    angle = best(best(np.arange(-STEEPEST, STEEPEST + 1.0)) + np.linspace(-0.6, 0.6, 7))
    return angle if abs(angle) > NEGLIGIBLE and sharpness(angle) > 1.15 * sharpness(0) else 0.0


def levelled(page: Region, angle: float) -> Region:
    """The page turned back by `angle`, on white paper large enough to hold it."""
    height, width = page.image.shape
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    size = (math.ceil(width * cos + height * abs(sin)), math.ceil(height * cos + width * abs(sin)))
    turn = np.array([[cos, -sin], [sin, cos]])
    back = np.column_stack([turn, (np.array([width, height]) - turn @ size) / 2])
    between_centres = np.column_stack([turn, back[:, 2] + turn.sum(1) / 2 - 0.5])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return page.moved(cv2.warpAffine(page.image, between_centres, size, flags=flags, borderValue=(255,)), back)
