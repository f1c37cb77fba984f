"""Finds and erases what was printed to write on: rules, squares, boxes and frames."""

from typing import NamedTuple

import cv2
import numpy as np

from hwr import Grey
from hwr_imaging.layout.pieces import Flags, Indices, Ink, stroke_width
from hwr_imaging.rasters import closed, grown, opened

FAINT = 36
"""Rules are sought in paler ink than writing is, or a pale one would be left as a row of dashes."""
STRAIGHT_STROKES = 9
"""A rule goes straight for this many stroke widths at a time, however it bends over the page."""
LONG_STROKES = 36
"""No letter's stroke is this many times as long as it is wide, unless the letter is large."""
LEVEL_SIZES, UPRIGHT_SIZES = 6.0, 3.5
"""The shortest free-standing rules, in sizes of the writing."""
MOST_CROSSED = 0.3
"""The share of a rule that strokes may touch. The head line of a script has stems all along it."""


class Divider(NamedTuple):
    """An upright line that parts the writing on its left from that on its right."""

    x: float
    top: float
    bottom: float


class _Runs(NamedTuple):
    """Long thin runs of ink along the rows of an image. Uprights are found in the transposed one."""

    labels: Indices
    start: Indices
    length: Indices
    across: Indices
    thickness: int
    free: Flags
    darkness: Grey

    def mask(self, chosen: Flags) -> Grey:
        mask: Grey = np.append(False, chosen).view(np.uint8).take(self.labels)
        return mask


def without_rules(ink: Grey, mask: Grey) -> tuple[Grey, list[Divider]] | None:
    """`ink` (255 for ink) less its rules, and the uprights of its frames. None where it has no rule."""
    stroke = stroke_width(mask)
    ink_across, mask_across = cv2.transpose(ink), cv2.transpose(mask)
    levels, uprights = _runs(ink, mask, stroke), _runs(ink_across, mask_across, stroke)
    is_level, is_upright = (runs.free & (runs.length >= LONG_STROKES * stroke) for runs in (levels, uprights))
    if not is_level.any() and not is_upright.any():
        return None

    # Letters that touch the rules can be measured only once those are gone.
    rest = mask & ~grown(levels.mask(is_level) | cv2.transpose(uprights.mask(is_upright)), 3, 3)
    size = Ink.of(closed(rest, 1, 2 * levels.thickness + 3)).size()
    is_level &= levels.length >= LEVEL_SIZES * size
    is_upright &= uprights.length >= UPRIGHT_SIZES * size
    level_mask = levels.mask(is_level)
    meetings = _meetings(levels, is_level, uprights, reach=int(2 * stroke + 2))
    is_upright |= _box_sides(levels, uprights, meetings, 3 * stroke + 3)
    if not is_level.any() and not is_upright.any():
        return None

    upright_mask = uprights.mask(is_upright)
    cleared = _erased(ink, level_mask, cv2.transpose(upright_mask), levels)
    cleared = cv2.transpose(_erased(cv2.transpose(cleared), upright_mask, cv2.transpose(level_mask), uprights))
    return cleared, _dividers(uprights, is_upright & (uprights.length >= UPRIGHT_SIZES * size), meetings, size)


def _runs(ink: Grey, mask: Grey, stroke: float) -> _Runs:
    straight = int(STRAIGHT_STROKES * max(stroke, 2))
    darkness = opened(grown(ink, 3, 3), straight, 1)
    runs = cv2.threshold(darkness, FAINT, 1, cv2.THRESH_BINARY)[1]
    # Paler ink is thicker, and rows of small print run together in it: those are no rules.
    runs &= ~opened(runs, 1, 3 * stroke + 8) | (darkness > 128).view(np.uint8)
    found = Ink.of(closed(runs, straight // 2, 1))
    pieces = found.pieces
    labels = np.zeros(ink.shape, np.uint16 if len(pieces.area) < 2**16 else np.int32)
    labels[found.y, found.x] = found.piece + 1
    thicknesses = pieces.area / pieces.width
    long = pieces.width >= LONG_STROKES * stroke
    thickness = int(np.quantile(thicknesses[long], 0.8)) if long.any() else int(stroke) + 2
    stems = opened(mask, 1, max(thickness, 2 * stroke) + 3)
    crossed = np.bincount(found.piece, grown(stems, 3, 3)[found.y, found.x]) / pieces.area
    free = (crossed < MOST_CROSSED) | (pieces.width > 6 * LONG_STROKES * stroke)
    return _Runs(labels, pieces.left, pieces.width, pieces.y, thickness, free, darkness)


def _meetings(levels: _Runs, is_level: Flags, uprights: _Runs, reach: int) -> Indices:
    """A row of (upright, level rule, y) for each place where they touch."""
    xs, ys = np.divmod(np.flatnonzero(uprights.labels != 0), uprights.labels.shape[1])
    is_rule = np.append(False, is_level)
    found = []
    for dx, dy in [(0, 0), (0, -reach), (0, reach)]:
        rules = levels.labels[(ys + dy).clip(0, len(levels.labels) - 1), xs + dx]
        met = is_rule[rules]
        found.append(np.column_stack([uprights.labels[xs[met], ys[met]] - 1, rules[met] - 1, ys[met]]))
    meetings: Indices = np.concatenate(found).astype(np.int64)
    return meetings[np.unique(meetings[:, 0] * len(is_rule) + meetings[:, 1], return_index=True)[1]]


def _box_sides(levels: _Runs, uprights: _Runs, meetings: Indices, reach: float) -> Flags:
    """The uprights that join two rules of a box. Tall letters join the rules of ruled paper, which has no ends."""
    upright, level, _ = meetings.T
    joins = np.bincount(upright, minlength=len(uprights.length)) >= 2
    along = uprights.across[upright] - levels.start[level]
    at_end = np.minimum(along, levels.length[level] - along) < reach
    is_box = np.zeros(len(levels.length), bool)
    is_box[level[at_end & joins[upright]]] = True
    sides: Flags = np.bincount(upright[is_box[level]], minlength=len(joins)) >= 2
    return sides & uprights.free


def _dividers(uprights: _Runs, is_tall: Flags, meetings: Indices, size: float) -> list[Divider]:
    """The tall uprights that end on a rule and cross none: those of a frame, not of a table or of squared paper."""
    upright, _, y = meetings.T
    along = y - uprights.start[upright]
    inside = np.minimum(along, uprights.length[upright] - along) > 1.5 * size
    ends, crossings = (np.bincount(upright[chosen], minlength=len(is_tall)) for chosen in (~inside, inside))
    return [
        Divider(uprights.across[i], uprights.start[i], uprights.start[i] + uprights.length[i])
        for i in np.flatnonzero(is_tall & (ends > 0) & (crossings == 0))
    ]


def _erased(ink: Grey, rules: Grey, crosswise: Grey, runs: _Runs) -> Grey:
    """Ink on a rule stays where it is clearly darker than the rule, or where a stroke comes out on both sides."""
    if not rules.any():
        return ink
    band = grown(rules, 5, 1)
    beside = cv2.bitwise_and(ink, ink, mask=(band | crosswise) ^ 1)
    reach = runs.thickness + 4
    bridges = cv2.min(closed(grown(beside, 3, 1), 1, 2 * reach), ink)
    rule = cv2.convertScaleAbs(grown(runs.darkness, 5, 1), alpha=1.2, beta=30)
    darker = cv2.bitwise_and(ink, ink, mask=cv2.compare(ink, rule, cv2.CMP_GT))
    return cv2.copyTo(cv2.max(bridges, darker), band, ink.copy())
