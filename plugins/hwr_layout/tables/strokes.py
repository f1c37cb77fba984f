"""Holds the finder's rules against the ink.

The finder sees only a few lines' heights around a place. So within a large cell it may take the paper's own ruling for
the table's, and it may miss a plain rule that lies far from any writing.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from hwr import Floats, Grey, evenly_lit
from hwr_imaging.rasters import closed
from hwr_layout.nets import CELL

Flags = NDArray[np.bool_]

_STRAIGHT, _THICKEST = 33, 13
"""In pixels of a look: longer than a letter's strokes run, and wider than a rule."""
_LEANS = np.radians([-9, -4.5, 0, 4.5, 9])
_LIKELY, _POSSIBLE, _HINTED = 0.5, 0.2, 0.04
"""Chances of a rule. A pale stroke needs the second, and a dark one among words the third."""
_PEN = 0.5
"""The share of the darker rules' darkness that a stroke of the same pen has."""
_FAINTEST, _DISTINCT = 6, 1.35
"""The paper's ruling is this many shades dark, and a pen that can be told from it is so many times as dark."""
_NEAR, _FAR = 2, 14
"""In cells: between these distances from a table, its paper is looked at."""
_FEWEST = 3
"""With fewer rules of its own that run one way, a table relies on the paper's."""
_BACKED = 0.2
"""The share of some strokes that the finder must have marked, for the rest to be believed."""


class _Way(NamedTuple):
    """What is known of the level rules, or of the upright ones, for each cell of the finder's maps."""

    chances: Floats
    shades: Grey
    is_stroke: Flags
    """Where one is darker than the paper's ruling, and is no part of a word."""

    @property
    def marked(self) -> Flags:
        return self.chances > _LIKELY


def as_inked(view: Grey, cores: Floats, level: Floats, upright: Floats) -> tuple[Floats, Floats]:
    """The chances of level and upright rules, less the paper's ruling, and with the strokes that the finder missed."""
    across, down = (_padded(shades, level.shape) for shades in strokes_of(view))
    is_writing = _grown(_padded((cores[::2, ::2] > -1).view(np.uint8), level.shape).view(bool), 1)
    hinted = np.maximum(across * (level > _HINTED), down * (upright > _HINTED)) * ~is_writing
    if hinted.max() < 2 * _FAINTEST:
        return level, upright
    pen = float(np.quantile(hinted[hinted > _FAINTEST], 0.93))
    is_dark = hinted > 0.7 * pen
    rows = _off_the_paper(level, across, pen, _beside(is_dark), is_writing)
    columns = _off_the_paper(upright, down, pen, _beside(is_dark.T.copy()).T, is_writing)
    is_marked = rows.marked | columns.marked
    is_joined = _backed(_grown(is_marked | rows.is_stroke | columns.is_stroke, 1), _grown(is_marked, 1))
    return _with_missed(rows, columns, pen, is_joined), _with_missed(columns, rows, pen, is_joined)


def _off_the_paper(chances: Floats, shades: Grey, pen: float, margins: Flags, is_writing: Flags) -> _Way:
    """Without the ruling that the paper has in the table's `margins` too."""
    paper = shades[margins & ~_grown(is_writing, 1)]
    ruling = float(np.quantile(paper, 0.96)) if paper.size else pen
    is_stroke = (shades > min(2 * ruling, math.sqrt(ruling * pen))) & (pen > _DISTINCT * ruling)
    is_stroke &= ~is_writing | (chances > _HINTED)
    if ruling >= _FAINTEST and _count(is_stroke) >= _FEWEST:
        chances = chances * (_grown(is_stroke, 1) | ~_grown(shades > ruling / 3, 1))
    return _Way(chances, shades, is_stroke)


def _with_missed(way: _Way, crossing: _Way, pen: float, is_joined: Flags) -> Floats:
    is_stroke = way.is_stroke & is_joined
    is_plain = is_stroke & (way.shades > _PEN * pen)
    is_rule = _backed(is_plain, way.marked) | _spanning(is_plain, crossing.marked | crossing.is_stroke)
    is_missed = is_plain & _grown(is_rule & ~_grown(way.marked, 1), 2) | is_stroke & (way.chances > _POSSIBLE)
    chances: Floats = np.maximum(way.chances, is_missed * max(way.chances.max(), crossing.chances.max()))
    return chances


def strokes_of(view: Grey) -> tuple[Grey, Grey]:
    """For each cell of a look, how dark the long, thin strokes in it are: the level ones, and the upright ones."""
    ink = _padded(~evenly_lit(view, closed(view, _THICKEST, _THICKEST)), [side + -side % CELL for side in view.shape])
    return _level_strokes(ink), _level_strokes(ink.T.copy()).T.copy()


def _level_strokes(ink: Grey) -> Grey:
    wavering = cv2.dilate(cv2.blur(ink, (1, 3)), np.ones((3, 1), np.uint8))
    straight = np.maximum.reduce([cv2.morphologyEx(wavering, cv2.MORPH_OPEN, _ruler(lean)) for lean in _LEANS])
    thin = cv2.morphologyEx(straight, cv2.MORPH_TOPHAT, np.ones((_THICKEST, 1), np.uint8))
    shades: Grey = np.maximum(thin[1::CELL, 2::CELL], thin[2::CELL, 2::CELL])
    return shades


def _ruler(lean: float) -> Grey:
    rises = np.rint((np.arange(_STRAIGHT) - _STRAIGHT // 2) * math.tan(lean))
    return np.asarray(rises == np.arange(rises.min(), rises.max() + 1)[:, None], np.uint8)


def _beside(is_rule: Flags) -> Flags:
    """To the left and right of the tables, where a level line is none of theirs."""
    near, far = np.zeros((2, *is_rule.shape), bool)
    for left, top, width, height, _ in cv2.connectedComponentsWithStats(_grown(is_rule, 2).view(np.uint8))[2][1:]:
        for mask, reach in ((near, _NEAR), (far, _FAR * (height > _FAR))):
            mask[top : top + height, max(0, left - reach) : left + width + reach] = True
    margins: Flags = far & ~near
    return margins


def _backed(strokes: Flags, marked: Flags) -> Flags:
    labels = _labels(strokes)
    is_backed: Flags = np.bincount(labels.ravel(), marked.ravel()) > _BACKED * np.bincount(labels.ravel())
    return strokes & is_backed[labels]


def _spanning(strokes: Flags, crossing: Flags) -> Flags:
    """Those that meet two of the `crossing` ones."""
    labels, others = _labels(strokes), _labels(_grown(crossing, 1))
    meets = strokes & (others > 0)
    met = np.bincount(np.unique([labels[meets], others[meets]], axis=1)[0], minlength=labels.max() + 1)
    return strokes & (met > 1)[labels]


def _labels(mask: Flags) -> NDArray[np.int32]:
    return np.asarray(cv2.connectedComponents(mask.view(np.uint8))[1], np.int32)


def _padded(image: Grey, shape: Sequence[int]) -> Grey:
    return np.pad(image, [(0, wanted - side) for wanted, side in zip(shape, image.shape, strict=True)])


def _count(mask: Flags) -> int:
    sizes = cv2.connectedComponentsWithStats(mask.view(np.uint8))[2][1:, 2:4].max(1)
    return int((sizes > 2 * _STRAIGHT / CELL).sum())


def _grown(mask: Flags, cells: int) -> Flags:
    return cv2.dilate(mask.view(np.uint8), np.ones((2 * cells + 1,) * 2, np.uint8)).view(bool)
