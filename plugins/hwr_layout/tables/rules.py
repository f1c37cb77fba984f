"""From the finder's maps of tables to the paths of their rules."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from hwr import Floats, Grey
from hwr_layout.centrelines import Frame, Points, swapped
from hwr_layout.nets import CELL
from hwr_layout.tables.strokes import as_inked, strokes_of

_FAINT, _PLAIN = 0.2, 0.5
"""A rule is followed where its chance is over the first, if mostly it is over the second."""
_BESIDE_THE_BEST = 0.68
"""The squares of the paper under a table look a little like its rules, but never so much."""
_PRINTED = 20
"""How dark a stroke is that must be a rule of a form."""
_KNOT, _WIDEST_RULE = 4, 10
"""In cells of the map: from one point of a path to the next, and across a lone rule that wavers."""


class Rules(NamedTuple):
    """Those of one table. Level ones run to the right, and upright ones down."""

    level: list[Points]
    upright: list[Points]


class TableMaps(NamedTuple):
    view: Grey
    cores: Floats
    """The logit of a line's core, at half the view's size."""
    logits: Floats
    """For each cell of a look: of a level rule, of an upright one, and of lying within a table."""
    frame: Frame
    origin: complex
    scale: float

    def rules(self, frame: Frame) -> list[Rules]:
        """For each patch of the page that looks like a table, in the coordinates of `frame`."""
        if self.logits[..., :2].max() < 0:
            return []
        level, upright, inside = np.moveaxis(1 / (1 + np.exp(-self.logits.clip(-20, 20))), 2, 0).copy()
        if min(level.max(), upright.max()) > _PLAIN:
            level, upright = as_inked(self.view, self.cores, level, upright)
        is_rule = cv2.dilate((np.maximum(level, upright) > _FAINT).view(np.uint8), np.ones((3, 3), np.uint8))
        patches = cv2.connectedComponents(is_rule | (inside > _PLAIN))[1]
        # Rules that meet make a table of their own, with whatever lies among them.
        outlines, _ = cv2.findContours(is_rule, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        for label, outline in enumerate(sorted(outlines, key=cv2.contourArea), patches.max() + 1):
            if min(cv2.minAreaRect(outline)[1]) > _WIDEST_RULE:
                cv2.fillConvexPoly(patches, cv2.convexHull(outline), label)
        found: defaultdict[int, Rules] = defaultdict(lambda: Rules([], []))
        for path in _paths(level):
            found[_patch_of(path, patches)].level.append(self._placed(path, frame))
        for path in map(swapped, _paths(upright.T.copy())):
            found[_patch_of(path, patches)].upright.append(self._placed(path, frame))
        return _side_by_side(list(found.values()))

    def _placed(self, path: Points, frame: Frame) -> Points:
        return frame.own(self.frame.in_picture(self.origin + path * CELL / self.scale))


def rules_in(view: Grey) -> Rules:
    """Every rule of a level picture. The net is not asked: it passes over lines to write on, which a form needs too."""
    level, upright = ((shades > _PRINTED).astype(np.float32) for shades in strokes_of(view))
    return Rules([CELL * path for path in _paths(level)], [CELL * swapped(path) for path in _paths(upright.T.copy())])


def _side_by_side(patches: list[Rules]) -> list[Rules]:
    """Walls that no level rule joins are one table's if they begin and end together."""
    tables: list[Rules] = []
    for patch in patches:
        fellows = (table for table in tables if not (table.level or patch.level) and _span_alike(table, patch))
        if fellow := next(fellows, None):
            fellow.upright.extend(patch.upright)
        else:
            tables.append(patch)
    return tables


def _span_alike(one: Rules, other: Rules) -> bool:
    ends, others = (rules.upright[0].imag[[0, -1]] for rules in (one, other))
    return bool(np.abs(ends - others).max() < 0.15 * np.ptp(ends))


def _patch_of(path: Points, patches: NDArray[np.integer]) -> int:
    middle = path[len(path) // 2]
    return int(patches[int(middle.imag), int(middle.real)])


def _paths(chances: Floats) -> Iterator[Points]:
    """Of the level ridges, in cells."""
    is_ridge = (chances > _FAINT) & (chances > 0.3 * cv2.dilate(chances, np.ones((3, 1), np.uint8)))
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(is_ridge.view(np.uint8))
    least = max(_PLAIN, _BESIDE_THE_BEST * float(chances.max()))
    for label, (left, top, width, height, _) in zip(range(1, count), boxes[1:].tolist(), strict=True):
        window = np.s_[top : top + height, left : left + width]
        weights = chances[window] * (labels[window] == label)
        if width < _KNOT or np.median(weights.max(0)) < least:
            continue
        starts = np.linspace(0, width, width // _KNOT, endpoint=False).astype(int)
        places = np.arange(width) + 1j * np.arange(height)[:, None]
        knots = np.add.reduceat((weights * places).sum(0), starts) / np.add.reduceat(weights.sum(0), starts)
        path = np.concatenate([[-0.5 + 1j * knots[0].imag], knots, [width - 0.5 + 1j * knots[-1].imag]])
        yield path + complex(left + 0.5, top + 0.5)
