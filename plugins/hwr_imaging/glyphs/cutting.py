"""Cutting a line of separate characters into glyphs."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Annotated, ClassVar

import numpy as np
from msgspec import Meta

import hwr
from hwr import Box, Floats, Region
from hwr_imaging.glyphs.ink import Components, ink_of, on_paper

STACKED = 0.5
"""Components that share this much of the narrower one's width are parts of one character."""
SLIGHT = 0.45
"""Of the characters' height. A piece that is lower is a mark or a loose stroke, if a character is within reach."""
REACH = 0.2
"""Of the characters' height: how far beside its character such a piece may stray."""
DIRT = 0.3
"""Of the characters' height. What is smaller both ways, and belongs to no character, is dirt or punctuation."""
DOT = 3
"""Of the pen's width: the largest dot."""
EVENNESS = 16
"""A cut a quarter of a character out of place is as bad as one through a stroke."""
SPACE = 1.7
"""A word gap is at least this many times the line's usual gap between characters."""
SQUARE = 1.2
"""A picture that is this nearly square was made for one character, so wide ink in it is not two that touch."""
PAPER = 2
"""Pixels of white left around a glyph, so that even a plain bar is ink on paper."""


class Glyphs(hwr.Segmenter):
    """Cuts a line into its characters, each with its marks and loose strokes, and notes the gaps between words.

    Ink wider than `widest` times the characters' height is taken for touching characters and cut where it is thinnest.
    A gap of `word_gap` times their height starts a word, unless all the characters are set that far apart.
    """

    gives: ClassVar[hwr.Level] = "glyph"
    tunable = frozenset({"widest", "word_gap"})

    widest: Annotated[float, Meta(ge=0.3)] = 1.15
    word_gap: Annotated[float, Meta(gt=0)] = 0.6

    def segment(self, region: Region) -> list[Region]:
        ink = ink_of(region.image)
        pieces = Components.of(ink)
        if not pieces.boxes:
            return []
        height = _usual_height(pieces)
        groups = _adopt_strays(_stacks(pieces), pieces, height)
        boxes = [pieces.box(group) for group in groups]
        gaps = [after.left - before.right for before, after in pairwise(boxes)]
        space = max(self.word_gap * height, SPACE * np.quantile(gaps, 0.35, method="lower")) if gaps else 0

        if len(groups) == 1 and max(ink.shape) < SQUARE * min(ink.shape):
            height = max(height, min(ink.shape))

        glyphs = []
        for group, box, gap in zip(groups, boxes, [-1, *gaps], strict=True):
            alone = pieces.cut(ink, group)
            for left, right in self._columns(alone, max(height, box.height), pieces.pen):
                if not (rows := np.flatnonzero(alone[:, left:right].any(axis=1))).size:
                    continue
                top, bottom = rows[[0, -1]]
                image = on_paper(np.pad(alone[top : bottom + 1, left:right], PAPER))
                back = [[1, 0, box.left - 1 + left - PAPER], [0, 1, box.top - 1 + top - PAPER]]
                starts_word = bool(left == 0 and gap >= space)
                glyphs.append(region.moved(image, back).replace(level="glyph", starts_word=starts_word))
        return glyphs

    def _columns(self, ink: Floats, height: float, pen: float) -> Iterator[tuple[int, int]]:
        """The left and right of each character in one group of ink."""
        profile = ink.sum(axis=0)
        left, width = 0, len(profile)
        pitch = max(0.6 * self.widest * height, 4)
        while (rest := width - left) > max(self.widest * height + 2, 8):
            expected = rest / max(2, round(rest / pitch))
            offsets = np.arange(round(0.4 * expected), round(min(1.6 * expected, rest - 0.4 * expected)))
            cost = profile[left + offsets] / pen + EVENNESS * (offsets / expected - 1) ** 2
            cut = left + int(offsets[cost.argmin()])
            yield left, cut
            left = cut
        yield left, width


def _usual_height(pieces: Components) -> float:
    """The height that the taller of the characters reach. Weighing by ink keeps marks and dirt from lowering it."""
    heights = [box.height for box in pieces.boxes.values()]
    return float(np.quantile(heights, 0.65, weights=list(pieces.areas.values()), method="inverted_cdf"))


def _overlap(one: Box, other: Box) -> int:
    """Columns in common; negative for a gap."""
    return min(one.right, other.right) - max(one.left, other.left)


def _stacks(pieces: Components) -> list[list[int]]:
    """From left to right, the sets of pieces that stand over one another."""
    groups: list[list[int]] = []
    span = Box(0, 0, 0, 0)
    for number, box in sorted(pieces.boxes.items(), key=lambda item: item[1].left + item[1].right):
        if groups and _together(span, box):
            groups[-1].append(number)
            span = Box.around([span, box])
        else:
            groups.append([number])
            span = box
    return groups


def _together(one: Box, other: Box) -> bool:
    # Slanted neighbours of full height overlap too, so they must nearly coincide to count as one.
    rows = min(one.bottom, other.bottom) - max(one.top, other.top)
    abreast = rows > 0.7 * max(one.height, other.height)
    return _overlap(one, other) >= (0.85 if abreast else STACKED) * min(one.width, other.width)


def _adopt_strays(groups: list[list[int]], pieces: Components, height: float) -> list[list[int]]:
    """Give each slight group, such as a horn or the flag of a 5, to the nearer of the characters beside it."""
    boxes = [pieces.box(group) for group in groups]
    tall = [index for index, box in enumerate(boxes) if box.height >= SLIGHT * height]
    kept = {index: list(groups[index]) for index in tall}
    for index, place in enumerate(np.searchsorted(tall, np.arange(len(groups))).tolist()):
        if index in kept:
            continue
        box = boxes[index]
        host = max(tall[max(place - 1, 0) : place + 1], key=lambda other: _overlap(box, boxes[other]))
        # What stands on the line beside a tall letter is a small letter, not a mark.
        raised = box.bottom < boxes[host].bottom - 0.3 * boxes[host].height
        # A dot level with a letter is punctuation, such as the Tibetan tsheg.
        level_dot = max(box.width, box.height) < DOT * pieces.pen and box.top + box.bottom > 2 * boxes[host].top
        if _overlap(box, boxes[host]) > (-REACH * height if raised and not level_dot else 0):
            kept[host] += groups[index]
        elif max(box.width, box.height) >= DIRT * height and box.height > 2 * pieces.pen:
            kept[index] = groups[index]
    return [kept[index] for index in sorted(kept)]
