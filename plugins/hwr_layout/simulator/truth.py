"""The truth about a page, as a picture whose first three channels are set along the core of each line."""

import cv2
import numpy as np

from hwr import Floats, Grey
from hwr_layout.centrelines import CORE, Points

HEIGHT, ANGLE, KIND, TABLES = range(4)
"""The line's height in pixels, or 0 outside every core; its slope in degrees, from 0 to 179; and one of these:"""
DARK, LIGHT, UNKNOWN = range(3)
"""The shade of the writing. Of what is unknown, nothing is learnt."""
LEVEL, UPRIGHT, INSIDE, UNTOLD = 1, 2, 4, 8
"""The bits of `TABLES`: on a table's rule of either direction, within a table, and where nothing is known of tables."""

_SUBPIXEL_BITS = 3
_THINNEST_CORE, _WALL = 3.5, 5
"""Pixels. Anything thinner would fall between the net's cells."""


def mark_line(truth: Grey, points: Points, height: float) -> None:
    """`points` run along its middle."""
    chord = points[-1] - points[0]
    direction = chord / max(abs(chord), 1e-6)
    # A mark as narrow as a 1 would otherwise fall between the net's cells.
    points = points + np.linspace(-1, 1, len(points)) * direction * max(0, 0.3 * height - abs(chord)) / 2
    reach = 1j * direction * (max(CORE * height, _THINNEST_CORE) - 1) / 2
    _fill(truth, np.append(points - reach, points[::-1] + reach), (min(height, 255), np.angle(chord, True) % 180, DARK))


def mark_unknown(truth: Grey, outline: Points) -> None:
    _fill(truth, outline, (0, 0, UNKNOWN))


def mark_wall(tables: Grey, path: Floats, bit: int) -> None:
    left, top, width, height = cv2.boundingRect(path.astype(np.int32))
    corner = np.maximum((left - _WALL, top - _WALL), 0)
    near = tables[corner[1] : top + height + _WALL, corner[0] : left + width + _WALL]
    if near.size:
        near |= cv2.polylines(np.zeros_like(near), [(path - corner).round().astype(np.int32)], False, bit, _WALL)


def _fill(truth: Grey, outline: Points, values: tuple[float, float, float]) -> None:
    corners = np.rint((np.c_[outline.real, outline.imag] - 0.5) * 2**_SUBPIXEL_BITS).astype(np.int32)
    cv2.fillPoly(truth, [corners], tuple(map(float, values)), shift=_SUBPIXEL_BITS)
