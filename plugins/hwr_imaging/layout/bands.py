"""Sets headings and small print apart from the ordinary writing of a block."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np

from hwr_imaging.layout.pieces import Ink

OTHER_SIZE = 1.7
"""Lines can be followed at one scale while their sizes differ by less than this factor."""
MARK_GAP = 0.4
"""In sizes. A narrower gap lies between a letter and its marks."""
FEWEST_SMALL = 6
"""Fewer small pieces than this may be stray marks."""


def bands_of(block: Ink, size: float) -> Iterator[Ink]:
    """From the top, each stretch between white rows whose writing is of one size."""
    pieces, present = block.pieces, block.present()
    strokes = present[pieces.is_stroke[present]]
    strokes = strokes[pieces.top[strokes].argsort()]
    tops, heights = pieces.top[strokes], pieces.height[strokes]
    # A tall letter claims the room of its marks.
    room = MARK_GAP * np.maximum(heights, size / 2)
    starts, ends = np.minimum.accumulate((tops - room)[::-1])[::-1], np.maximum.accumulate(tops + heights + room)
    lowest = np.maximum.accumulate(tops + heights)
    breaks = np.flatnonzero((tops[1:] > ends[:-1]) & (starts[1:] > lowest[:-1])) + 1

    def scale_of(band: int) -> int:
        steps = int(np.log(max(pieces.size(bands[band]), 1) / size) / np.log(OTHER_SIZE))
        return steps if steps > 0 or len(bands[band]) >= FEWEST_SMALL else 0

    bands = np.split(strokes, breaks)
    firsts = [next(group) for _, group in groupby(range(len(bands)), scale_of)][1:]
    if not firsts:
        yield block
        return
    cuts = breaks[np.subtract(firsts, 1)]
    yield from block.split(((ends[cuts - 1] + starts[cuts]) / 2).searchsorted(pieces.y)[block.piece])
