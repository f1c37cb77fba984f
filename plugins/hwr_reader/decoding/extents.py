"""Where each symbol of a reading lies along its line."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from hwr import Strip
from hwr_reader.network import FRAME_WIDTH, MARGIN

_INK = 0.4
_REACH = 1.25
"""How far a symbol's ink may lie from the frame that names it, in heights of the strip."""


def extents(strip: Strip, frames: Sequence[int], texts: Sequence[str]) -> list[tuple[float, float]]:
    """In the region's pixels. Symbols meet half way between their frames, and words end where their ink does."""
    height, width = strip.image.shape
    centres = [min(max((frame + 0.5) * FRAME_WIDTH - MARGIN, 0), width) for frame in frames]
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
