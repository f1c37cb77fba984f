"""Finds and erases what was printed to write on: rules, squares, boxes and frames."""

from typing import NamedTuple

import cv2
import numpy as np

from hwr import Floats, Grey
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
SMALLEST_CELL = 8
"""In stroke widths. The counter of a square letter is smaller."""
DARKER_THAN_RULES = 1.35
MOST_CROSSED = 0.3
"""The share of a rule that strokes may touch. The head line of a script has stems all along it."""


class Divider(NamedTuple):
    """An upright line that parts the writing on its left from that on its right."""

    x: float
    top: float
    bottom: float


class _Runs(NamedTuple):
    """Long thin runs of ink along the rows of an image. Uprights are found in the transposed one."""

    ink: Ink
    darkness: Floats
    free: Flags

    @property
    def start(self) -> Indices:
        return self.ink.pieces.left

    @property
    def length(self) -> Indices:
        return self.ink.pieces.width

    def is_rule(self, stroke: float) -> Flags:
        """Long, beside the page's strokes and beside its own thickness, as the stems of a heading are not."""
        is_slender = self.length.astype(float) ** 2 > LONG_STROKES / 2 * self.ink.pieces.area
        is_rule: Flags = self.free & is_slender & (self.length >= LONG_STROKES * stroke)
        return is_rule

    def thickness(self, chosen: Flags) -> int:
        """That of the thicker among the chosen runs, which is two pixels more than their ink's."""
        return round(np.quantile((self.ink.pieces.area / self.length)[chosen], 0.8)) if chosen.any() else 0

    def drawn(self, values: Floats | Flags, shape: tuple[int, ...], dtype: type = np.uint8) -> Grey:
        """An image in which each run has its value."""
        image: Grey = np.zeros(shape, dtype)
        image[self.ink.y, self.ink.x] = values[self.ink.piece]
        return image


def without_rules(ink: Grey, mask: Grey) -> tuple[Grey, list[Divider]] | None:
    """`ink` (255 for ink) less its rules, and the uprights of its frames. None where it has no rule."""
    stroke = max(stroke_width(mask), 2)
    bars = _bars(mask, stroke)
    if bars is not None:
        ink, mask = ink & (bars - 1), mask & ~bars
    shape, turned = ink.shape, ink.shape[::-1]
    levels, uprights = _runs(ink, stroke), _runs(cv2.transpose(ink), stroke)
    is_level, is_upright = (runs.is_rule(stroke) for runs in (levels, uprights))
    size = 0.0
    if is_level.any() or is_upright.any():
        # Letters that touch the rules can be measured only once those are gone.
        rules = levels.drawn(is_level, shape) | cv2.transpose(uprights.drawn(is_upright, turned))
        size = Ink.of(closed(mask & ~grown(rules, 3, 3), 1, levels.thickness(is_level) + 4)).size()
        is_level &= levels.length >= LEVEL_SIZES * size
        is_upright &= uprights.length >= UPRIGHT_SIZES * size
    upright_walls = np.zeros_like(is_upright)
    if min(is_level.sum(), is_upright.sum()) < 3:  # else the cells are a grid's, and their walls are known
        level_walls, upright_walls = _cell_walls(levels, uprights, mask, stroke)
        is_level |= level_walls
    if not is_level.any() and not is_upright.any():
        return None if bars is None else (ink, [])

    numbered = levels.drawn(is_level * np.arange(1, len(is_level) + 1), shape, np.int32)
    meetings = _meetings(numbered, uprights, reach=int(2 * stroke + 2))
    dividers = _dividers(uprights, is_upright, meetings, size)
    # A digit may reach from one rule to the next as well, but a frame is printed in one shade.
    is_alike = uprights.darkness <= DARKER_THAN_RULES * levels.darkness[is_level].max(initial=0)
    is_upright |= is_alike & (upright_walls | _box_ends(levels, uprights, meetings, 3 * stroke + 3))
    ink = _erased(ink, levels.drawn(is_level * levels.darkness, shape), levels.thickness(is_level), stroke)
    upright_rules = uprights.drawn(is_upright * uprights.darkness, turned)
    return cv2.transpose(_erased(cv2.transpose(ink), upright_rules, uprights.thickness(is_upright), stroke)), dividers


def _bars(mask: Grey, stroke: float) -> Grey | None:
    """Long solid black, such as a scanner's lid beside or between the sheets."""
    solid = opened(mask, 3 * stroke + 3, 3 * stroke + 3)
    if not cv2.countNonZero(solid):
        return None
    ink = Ink.of(solid)
    is_bar = np.maximum(ink.pieces.width, ink.pieces.height) >= 1.5 * LONG_STROKES * stroke
    solid[ink.y, ink.x] = is_bar[ink.piece]
    return grown(solid, 3 * stroke + 3, 3 * stroke + 3) if is_bar.any() else None


def _runs(ink: Grey, stroke: float) -> _Runs:
    straight = STRAIGHT_STROKES * stroke
    darkness = opened(grown(ink, 3, 3), straight, 1)
    # Rows of small print run together in pale ink, and a rule is only what stands out from such a band.
    ridge = cv2.subtract(darkness, opened(darkness, 1, 3 * stroke + 8))
    runs = Ink.of(closed(cv2.threshold(ridge, FAINT, 1, cv2.THRESH_BINARY)[1], straight / 2, 1))
    pieces, shades = runs.pieces, darkness[runs.y, runs.x]
    long = pieces.width >= LONG_STROKES * stroke
    if not long.any():
        return _Runs(runs, np.full(len(long), 255), np.ones(len(long), bool))
    thickness = int(np.quantile((pieces.area / pieces.width)[long], 0.8))
    stems = grown(opened(ink, 1, max(thickness, 2 * stroke) + 3), 3, 3)[runs.y, runs.x] > 100
    crossed = np.bincount(runs.piece, stems) / pieces.area
    free = (crossed < MOST_CROSSED) | (pieces.width > 6 * LONG_STROKES * stroke)
    ordered = np.sort(runs.piece.astype(np.int64) * 256 + shades) % 256
    return _Runs(runs, ordered[pieces.area.cumsum() - pieces.area // 2 - 1].clip(1), free)


def _meetings(numbered_rules: Indices, uprights: _Runs, reach: int) -> Indices:
    """A row of (upright, level rule, y) for each place where they touch."""
    ys, xs, upright, _ = uprights.ink
    found = []
    for shift in (0, -reach, reach):
        rules = numbered_rules[(ys + shift).clip(0, len(numbered_rules) - 1), xs]
        met = np.flatnonzero(rules)
        found.append(np.column_stack([upright[met], rules[met] - 1, ys[met]]))
    meetings: Indices = np.concatenate(found).astype(np.int64)
    return meetings[np.unique(meetings[:, 0] << 32 | meetings[:, 1], return_index=True)[1]]


def _box_ends(levels: _Runs, uprights: _Runs, meetings: Indices, reach: float) -> Flags:
    """The uprights that join the ends of two rules."""
    upright, level, _ = meetings.T
    along = uprights.ink.pieces.y[upright] - levels.start[level]
    at_end = np.minimum(along, levels.length[level] - along) < reach
    ends: Flags = np.bincount(upright[at_end], minlength=len(uprights.length)) >= 2
    return ends


def _cell_walls(levels: _Runs, uprights: _Runs, mask: Grey, stroke: float) -> tuple[Flags, Flags]:
    """The runs, however short, that enclose a rectangle with writing in it, or one of several that are alike."""
    walls = np.zeros(mask.shape, np.uint8)
    walls[levels.ink.y, levels.ink.x] = walls[uprights.ink.x, uprights.ink.y] = 1
    outlines, nesting = cv2.findContours(walls, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    holes = [outlines[i] for i in np.flatnonzero(nesting[0, :, 3] >= 0).tolist()] if outlines else []
    boxes = np.array([cv2.boundingRect(hole) for hole in holes], int).reshape(-1, 4)
    walls[:] = 0
    for x, y, width, height in boxes.tolist():
        if min(width, height) < SMALLEST_CELL * stroke or not _has_corners(mask[y : y + height, x : x + width]):
            continue
        inside = mask[y + height // 4 : y + 3 * height // 4, x + width // 4 : x + 3 * width // 4]
        if inside.any() or np.count_nonzero(np.abs(boxes[:500, 2:] - (width, height)).max(1) <= 2) >= 3:
            cv2.rectangle(walls, (x - 1, y - 1), (x + width, y + height), (1,), 1)

    def along_walls(runs: _Runs, on_wall: Grey) -> Flags:
        found: Flags = np.bincount(runs.ink.piece, on_wall, len(runs.length)) > 0.4 * runs.length
        return found

    return along_walls(levels, walls[levels.ink.y, levels.ink.x]), along_walls(
        uprights, walls[uprights.ink.x, uprights.ink.y]
    )


def _has_corners(hole: Grey) -> bool:
    """Whether a hole is white into its corners, but for one that writing may touch. A round letter's is not."""
    reach = min(hole.shape) // 8 + 2
    ends = slice(1, reach), slice(-reach, -1)
    return sum(hole[rows, columns].mean() > 0.15 for rows in ends for columns in ends) <= 1


def _dividers(uprights: _Runs, is_tall: Flags, meetings: Indices, size: float) -> list[Divider]:
    """The tall uprights that end on a rule and cross none: those of a frame, not of a table or of squared paper."""
    upright, _, y = meetings.T
    along = y - uprights.start[upright]
    inside = np.minimum(along, uprights.length[upright] - along) > 1.5 * size
    ends, crossings = (np.bincount(upright[chosen], minlength=len(is_tall)) for chosen in (~inside, inside))
    return [
        Divider(uprights.ink.pieces.y[i], uprights.start[i], uprights.start[i] + uprights.length[i])
        for i in np.flatnonzero(is_tall & (ends > 0) & (crossings == 0))
    ]


def _erased(ink: Grey, rules: Grey, thickness: int, stroke: float) -> Grey:
    """Lifts the shade of the rules off the ink, and mends the strokes that come out on both sides of one."""
    if not cv2.countNonZero(rules):
        return ink
    layer = cv2.min(opened(grown(ink, 1, 3), 3 * stroke, 1), grown(rules, 5, 3))
    layer = cv2.convertScaleAbs(layer, alpha=1.2)
    lifted = cv2.divide(cv2.subtract(ink, layer), np.maximum(cv2.bitwise_not(layer), 100), scale=255)
    thicker = opened(ink, 1, thickness)
    return cv2.min(cv2.max(closed(lifted, 1, thickness + 2), thicker), ink)
