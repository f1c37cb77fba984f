"""The lines of one block, and which of them are writing at all."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hwr import Box, Grey
from hwr_imaging.layout.pieces import SMALLEST_SIZE, WINDING, Ink, stroke_width
from hwr_imaging.layout.ridges import courses_of
from hwr_imaging.layout.sharing import NOBODY, owners_of
from hwr_imaging.rasters import grown

TRACE = 90
"""Writing has some pixels darker than this, or else the shapes of letters."""
ACCENT_INK, HIGHEST_ACCENT = 0.85, 3
"""Beside the ink of the letters under them, and in sizes above those."""
HAIRLINE = 30
"""A straight piece that is this many times as long as it is thick is no `1`."""
WORD = 1.5
"""A word has this many times the ink of a straight stroke across its box. Accents have less, even two together."""
LOWEST_WORD = 0.2
"""In sizes. Joined words with tall letters and tails make the size large."""
LINE_GAP, LIGHTEST_WORD = 0.3, 0.2
"""White rows part two words if they are this share of the lower one's height, and each has this of the other's ink."""


class Found(NamedTuple):
    """A line."""

    ink: Ink
    size: float
    box: Box
    turn: int = 0
    """Degrees anticlockwise that stand it upright."""


def lines_of(block: Ink, accents: bool, rounds: int = 2) -> Iterator[Found]:
    """From the top. Ink that no line takes, such as a small page number, is looked at again at its own size."""
    size = block.size()
    if size < 3:
        return
    courses = courses_of(block, size)
    if not len(courses.rows):
        return
    owners = owners_of(block, courses, accents)
    taken = owners != NOBODY
    parts = block.where(taken).split(owners[taken])
    lines = [Found(part, courses.size, part.box) for part in parts if _is_writing(part, courses.size)]
    if rounds > 1 and not taken.all():
        for extra in lines_of(block.where(~taken), accents, rounds - 1):
            if extra.size >= 0.5 * size or np.count_nonzero(block.pieces.is_stroke[extra.ink.present()]) >= 2:
                lines.insert(sum(line.ink.y.mean() < extra.ink.y.mean() for line in lines), extra)
    for line in _with_accents(lines) if accents else lines:
        yield from _parted(line)


def _parted(line: Found) -> list[Found]:
    """The line, or the short words above each other that it is made of: one may pass for the marks of the next."""
    ink = line.ink
    rows = np.flatnonzero(np.bincount(ink.y))
    if len(rows) == line.box.height:
        return [line]
    is_above = ink.y <= rows[np.diff(rows).argmax()]
    parts = [line._replace(ink=part, box=part.box) for part in (ink.where(is_above), ink.where(~is_above))]
    upper, lower = (part.box for part in parts)
    lighter, heavier = sorted(len(part.ink.x) for part in parts)
    is_apart = lower.top - upper.bottom > LINE_GAP * min(upper.height, lower.height)
    if is_apart and lighter > LIGHTEST_WORD * heavier and all(_is_word(part.ink, line.size) for part in parts):
        return [word for part in parts for word in _parted(part)]
    return [line]


def _is_word(ink: Ink, size: float, winding: float = WORD) -> bool:
    """Whether it winds about too much for marks, though it may be low beside the words around it."""
    box = ink.box
    is_tall = ink.pieces.height[ink.present()].max() >= LOWEST_WORD * size
    return bool(is_tall and len(ink.x) > winding * stroke_width(ink.mask()) * np.hypot(box.width, box.height))


def _with_accents(lines: list[Found]) -> list[Found]:
    """Joins each line that is only the accents of the next to that one."""
    joined: list[Found] = []
    is_lone = 0 < len(lines) <= 3 and sum(len(line.ink.present()) for line in lines[:-1]) <= 3
    for line in reversed(lines):
        if joined and _are_accents(line.ink, joined[-1], is_lone):
            ink = joined[-1].ink.plus(line.ink)
            joined[-1] = joined[-1]._replace(ink=ink, box=ink.box)
        else:
            joined.append(line)
    return joined[::-1]


def _are_accents(marks: Ink, line: Found, is_lone: bool) -> bool:
    """Whether they are a few plain strokes, near above letters that have more ink.

    Over a lone letter or word, where a second line is unlikely, accents may be heavy or run into each other.
    """
    columns = np.zeros((1, max(marks.x.max(), line.box.right) + 1), np.uint8)
    columns[0, marks.x] = 1
    letters = line.ink.where(grown(columns, 2.5 * line.size, 1)[0, line.ink.x] > 0)
    present = marks.present()
    if not len(letters.x) or letters.y.mean() - marks.y.mean() > HIGHEST_ACCENT * line.size:
        return False
    if is_lone and line.box.width < 2 * line.size:
        return len(marks.x) < 1.3 * len(letters.x) and marks.box.height < 1.5 * line.box.height
    if len(marks.x) > ACCENT_INK * len(letters.x) or len(present) > len(letters.present()) + 2:
        return False
    return bool(len(marks.x) < (1.25 if is_lone else 1) * WINDING * marks.if_straight()[present].sum())


def _is_writing(line: Ink, size: float) -> bool:
    """Not a scatter of specks, a blot or a hairline."""
    pieces, present = line.pieces, line.present()
    strokes = present[pieces.is_stroke[present]]
    breadth, length = np.sort([pieces.width[strokes], pieces.height[strokes]], axis=0).astype(float)
    strokes = strokes[(breadth > 0.1 * length) | (length**2 < HAIRLINE * pieces.area[strokes])]
    if size < 1.7 * SMALLEST_SIZE:  # specks are this large too, but do not crowd into a row
        strokes = strokes[pieces.area[strokes] < 0.9 * pieces.width[strokes] * pieces.height[strokes]]  # not dashes
        return len(strokes) >= 2 and pieces.width[present].sum() >= max(0.35 * np.ptp(line.x), 1.5 * size)
    if not len(strokes):
        return False
    if pieces.height[strokes].max() >= 0.4 * size:
        return True
    # A low word among tall ones. Low pieces that are piled as high as a line are the streaks of a desk.
    return line.box.height < 0.8 * size and _is_word(line, size, WINDING)


def title_of(block: Ink, size: float) -> Found | None:
    """The block as one line, if it is a narrow panel whose letters hang from an upright head line."""
    pieces = block.pieces
    letters = block.where((pieces.is_stroke & (pieces.width > 0.4 * size))[block.piece])
    if not len(letters.x):
        return None
    box = letters.box
    if not (size < box.width < 3.5 * size and box.height > 0.8 * box.width):
        return None
    block = block.where(((pieces.x > box.left) & (pieces.x < box.right))[block.piece])
    box, mask = block.box, block.mask()
    down = grown(mask, 3, 1).sum(0) / np.count_nonzero(mask.any(1))
    across = grown(mask, 1, 3).sum(1) / np.count_nonzero(mask.any(0))
    if down.max() < 0.55 or (box.height < 2 * box.width and across.max() > down.max()):
        return None
    return Found(block, size, box, 90 if box.left + down.argmax() > block.x.mean() else 270)


def is_trace(line: Found, image: Grey) -> bool:
    """Whether it is pale and has hardly a shape, like what is left of a rule or of the sheet's edge."""
    if np.quantile(image[line.ink.y[::4], line.ink.x[::4]], 0.1) < TRACE:
        return False
    pieces, present = line.ink.pieces, line.ink.present()
    breadths = np.minimum(pieces.width, pieces.height)[present]
    return bool(np.count_nonzero(breadths > 0.4 * line.size) < 3 and breadths.max() < 0.8 * line.size)
