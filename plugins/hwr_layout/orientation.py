"""Which way is up, and what shows through from the back of the sheet."""

from collections.abc import Sequence

import numpy as np

from hwr import Floats
from hwr_layout import nets
from hwr_layout.bands import WIDE_REACH, band_of
from hwr_layout.centrelines import Centreline
from hwr_layout.pyramid import Pyramid

_SAMPLED_LINES, _SAMPLED_HEIGHTS = 4, 14
_CONVINCING = 10.0
"""By this much a flip must outscore the page as it lies. A few letters never do, so that a lone 6 stays a 6."""
_PLAIN, _SURE = 2.0, 0.96
"""A pale line of which the finder is less sure must be plainly upright."""
_LOWER, _WORD = 0.07, 3
"""In heights."""
_PALE = 0.4
"""Of the contrast of the page's boldest line."""


def flips_of(picture: Pyramid, lines: Sequence[Centreline], choices: Sequence[int] = range(4)) -> int:
    """The argument of `Frame.flipped` that stands these lines upright. They share a frame."""
    if not lines:
        return 0
    plainest = sorted(lines, key=lambda line: -(line.contrast**2) * line.length / line.height)
    sampled = plainest[:_SAMPLED_LINES]
    scores = np.sum([_scores(picture, line) for line in sampled], axis=0)
    if scores.max() < 0 and sum(line.length / line.height for line in sampled) > 2 * _SAMPLED_HEIGHTS:
        # It is no way up that the orienter knows. The finder puts the middle of upside-down print a little too high.
        lower = (line._replace(points=line.points + 1j * _LOWER * line.height) for line in sampled)
        scores += np.sum([_scores(picture, line) for line in lower], axis=0)
    for flips in choices:
        across, down = lines[0].frame.flipped(flips)
        scores[flips] -= _CONVINCING * (((down / across).imag < 0) + (across.real < -0.3))
    return max(choices, key=lambda flips: scores[flips])


def without_show_through(picture: Pyramid, lines: Sequence[Centreline]) -> list[Centreline]:
    """Pencil may be as pale, but is not mirrored."""
    boldest = max((line.contrast for line in lines if line.length > _WORD * line.height), default=0)

    def shows_through(line: Centreline) -> bool:
        if line.tabular > 0.5 and line.length < _WORD * line.height:  # a digit or two do not show which way they face
            return False
        upright, _, mirrored, _ = _scores(picture, line)
        return bool(upright - mirrored < (0 if line.score > _SURE else _PLAIN))

    return [line for line in lines if line.contrast > _PALE * boldest or not shows_through(line)]


def _scores(picture: Pyramid, line: Centreline) -> Floats:
    knots = max(2, int(line.points.real.searchsorted(line.start.real + _SAMPLED_HEIGHTS * line.height)))
    return nets.flip_scores(band_of(picture, line._replace(points=line.points[:knots]), WIDE_REACH).ink)
