"""Lays a reading over its strip: where each symbol lies, and which dots no symbol accounts for."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from hwr import Floats, Strip
from hwr_reader.network import FRAME_WIDTH, MARGIN

_INK = 0.4
_REACH = 1.25
"""How far a symbol's ink may lie from the frame that names it, in heights of the strip."""
_DOT_SIDE, _DOT_LEVEL = 0.35, 0.6
"""A point or comma is within this share of the height, and is centred at least this far down."""
_HAZE, _FEW, _DOT_INK = 0.1, 2, 0.7
"""A fine pen leaves a pale point. Where pale specks are more than a few, they are the paper's, and a point is dark."""
_MISTAKEN_DOTS = (" ", "-")


def extents(strip: Strip, frames: Sequence[int], texts: Sequence[str]) -> list[tuple[float, float]]:
    """In the region's pixels. Symbols meet half way between their frames, and words end where their ink does."""
    height, width = strip.image.shape
    centres = [min(max(_column(frame), 0), width) for frame in frames]
    edges = [0.0, *[(left + right) / 2 for left, right in pairwise(centres)], width]

    inked = np.zeros(width + 2, bool)
    np.greater(strip.image.max(0), _INK, out=inked[1:-1])
    changes = (inked[1:] != inked[:-1]).nonzero()[0].tolist() or [0, width]
    gap_starts, gap_ends = changes[1:-1:2], changes[2::2]
    reach = _REACH * height
    edges[0] = min(centres[0], max(changes[0], centres[0] - reach))
    edges[-1] = max(centres[-1], min(changes[-1], centres[-1] + reach))
    for place in range(1, len(texts) - 1):
        if texts[place] == " ":
            before, here, after = centres[place - 1 : place + 2]
            between = range(bisect_left(gap_ends, before), bisect_left(gap_starts, after))
            widest = max(between, key=lambda gap: gap_ends[gap] - gap_starts[gap], default=None)
            start, end = (here, here) if widest is None else (gap_starts[widest], gap_ends[widest])
            edges[place] = min(max(start, before), before + reach)
            edges[place + 1] = max(min(end, after), after - reach)
    return list(pairwise([strip.left + edge * strip.scale for edge in edges]))


def before_unread_dots(strip: Strip, frames: Sequence[int], texts: Sequence[str]) -> list[int]:
    """The digits with a low dot of ink between them and the next digit: a decimal point that the net overlooked."""
    solid = [place for place, text in enumerate(texts) if text not in _MISTAKEN_DOTS]
    pairs = [(one, other) for one, other in pairwise(solid) if texts[one].isdecimal() and texts[other].isdecimal()]
    if not pairs:
        return []
    height = len(strip.image)
    left = max(0, int(_column(frames[pairs[0][0]])) - height)
    number = strip.image[:, left : max(0, int(_column(frames[pairs[-1][1]]))) + height]
    if not number.size or number.min() < 0:  # a photo, in which ink cannot be told from the wall
        return []
    pale = _specks(number, _HAZE, 2 * _HAZE)
    specks = _specks(number, _INK, _DOT_INK) + (pale if len(pale) <= _FEW else [])
    dots = [left + x for x, y in specks if y >= _DOT_LEVEL * height]
    return [one for one, other in pairs if any(_column(frames[one]) < x < _column(frames[other]) for x in dots)]


def _specks(number: Floats, edge: float, middle: float) -> list[tuple[float, float]]:
    """The centres of the small spots that are darker than `edge`, and somewhere than `middle`."""
    spots = cv2.connectedComponentsWithStats((number > edge).view(np.uint8))[2][1:].tolist()
    return [
        (x + width / 2, y + tall / 2)
        for x, y, width, tall, _ in spots
        if max(width, tall) <= _DOT_SIDE * len(number) and number[y : y + tall, x : x + width].max() >= middle
    ]


def _column(frame: int) -> float:
    return (frame + 0.5) * FRAME_WIDTH - MARGIN
