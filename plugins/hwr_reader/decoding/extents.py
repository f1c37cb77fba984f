"""Lays a reading over its strip: where each symbol lies, and which dots no symbol accounts for."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from hwr import Strip
from hwr_reader.network import FRAME_WIDTH, MARGIN

_INK = 0.4
_REACH = 1.25
"""How far a symbol's ink may lie from the frame that names it, in heights of the strip."""
_DOT_SIDE, _DOT_AREA, _DOT_LEVEL = 0.3, 2, 0.6
"""A point or comma is within this share of the height, has this many pixels, and is centred at least this far down."""
_DOT_INK = 0.7
"""Paler specks are the pattern of the paper."""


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
    places = [place for place, pair in enumerate(pairwise(texts)) if pair[0].isdecimal() and pair[1].isdecimal()]
    if not places:
        return []
    height = len(strip.image)
    left = max(0, int(_column(frames[places[0]])) - height)
    number = strip.image[:, left : max(0, int(_column(frames[places[-1] + 1]))) + height]
    if not number.size or number.min() < 0:  # a photo, in which ink cannot be told from the wall
        return []
    specks = cv2.connectedComponentsWithStats((number > _INK).view(np.uint8))[2][1:].tolist()
    dots = [
        left + x + width / 2
        for x, y, width, tall, area in specks
        if max(width, tall) <= _DOT_SIDE * height and area >= _DOT_AREA and y + tall / 2 >= _DOT_LEVEL * height
        if number[y : y + tall, x : x + width].max() >= _DOT_INK
    ]
    return [place for place in places if any(_column(frames[place]) < x < _column(frames[place + 1]) for x in dots)]


def _column(frame: int) -> float:
    return (frame + 0.5) * FRAME_WIDTH - MARGIN
