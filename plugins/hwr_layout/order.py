"""Puts the lines of a page into rows and blocks, in the order in which a person reads them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple, TypeAlias

import numpy as np

from hwr_layout.centrelines import Centreline, Frame, Points

Row: TypeAlias = list[Centreline]
"""What stands side by side and is read as one line: a label and its value, or the cells of a table's row."""
Block: TypeAlias = list[Row]

_SAME_ROW = 0.5
_NARROWEST_GUTTER = 0.4
PHRASE, PROSE = 3.5, 9
"""Lines of these lengths are more than a table's entry, and are running text."""
_PARAGRAPH_GAP = 2
"""From the middle of one row to that of the next. All of these are in heights."""


class _Gutter(NamedTuple):
    left: float
    right: float
    end: int = 0
    """The first row that crosses it."""


def blocks_of(lines: Sequence[Centreline], frame: Frame) -> list[Block]:
    """`frame` is the page's. A line in any other is a note in the margin."""
    own, *other_sheets = _by_sheet([line for line in lines if line.frame == frame])
    blocks = list(_blocks(rows_of(own)))
    for note in (line for line in lines if line.frame != frame):
        blocks = _with_note(blocks, note, note.middle_in(frame), frame)
    return blocks + [rows_of(sheet) for sheet in other_sheets if sheet]


def _by_sheet(lines: list[Centreline]) -> list[list[Centreline]]:
    """The page's own lines, and the stumps of those of other sheets that show to its left and to its right."""
    whole = [line for line in lines if not line.is_cut_off]
    longest = max((line.length for line in whole), default=0)
    body = [line for line in whole if line.length >= longest / 2]
    left = min((line.start.real - line.height / 2 for line in body), default=0)
    right = max((line.end.real + line.height / 2 for line in body), default=0)
    sheets: list[list[Centreline]] = [[], [], []]
    for line in lines:
        is_stump = line.is_cut_off and line.length < longest / 2
        sheets[is_stump * ((line.end.real < left) + 2 * (line.start.real > right))].append(line)
    return sheets


def rows_of(lines: Sequence[Centreline]) -> list[Row]:
    """From the top. Each line goes on the row that ends nearest to its level, so that a row may sag."""
    rows: list[Row] = []
    ends, heights = np.zeros(len(lines), complex), np.ones(len(lines))
    for line in sorted(lines, key=lambda line: line.start.real):
        steps = (line.start - ends[: len(rows)]) / np.maximum(heights[: len(rows)], line.height)
        misfits = np.where(steps.real > -1, np.abs(steps.imag), np.inf)
        place = int(misfits.argmin()) if misfits.min(initial=np.inf) < _SAME_ROW else len(rows)
        rows[place : place + 1] = [[*rows[place], line] if place < len(rows) else [line]]
        ends[place], heights[place] = line.end, line.height
    return _from_the_top(rows)


def _from_the_top(rows: list[Row]) -> list[Row]:
    """Neighbours are compared where they overlap, as lines fan out in perspective."""
    paths = [np.concatenate([line.points for line in row]) for row in rows]
    order: list[int] = []
    for row in sorted(range(len(rows)), key=lambda row: paths[row].imag.mean()):
        place = len(order)
        while place and _is_above(paths[row], paths[order[place - 1]]):
            place -= 1
        order.insert(place, row)
    return [rows[row] for row in order]


def _is_above(one: Points, other: Points) -> bool:
    x = (max(one[0].real, other[0].real) + min(one[-1].real, other[-1].real)) / 2
    return bool(np.interp(x, one.real, one.imag) < np.interp(x, other.real, other.imag))


def _blocks(rows: list[Row]) -> Iterator[Block]:
    """A run of rows that a gutter parts into two texts is read a side at a time."""
    plain: Block = []
    tabular: list[_Gutter] = []
    start = 0
    while start < len(rows):
        tabular = [gutter for gutter in tabular if gutter.end > start]
        gaps = [gap for gap in _gaps(rows[start : start + 2]) if not any(_meet(gap, other) for other in tabular)]
        for gutter in sorted((_followed(gap, rows, start) for gap in gaps), key=lambda gutter: -gutter.end):
            run = [line for row in rows[start : gutter.end] for line in row]
            left, right = ([c for c in run if (c.start.real < gutter.right) == is_left] for is_left in (True, False))
            if _are_two_texts(rows[start : gutter.end], left, right, gutter):
                yield from [plain] if plain else []
                yield from _blocks(rows_of(left))
                yield from _blocks(rows_of(right))
                plain, start = [], gutter.end
                break
            tabular.append(gutter)
        else:
            plain.append(rows[start])
            start += 1
    yield from [plain] if plain else []


def _gaps(rows: list[Row]) -> Iterator[_Gutter]:
    first, *others = sorted((line for row in rows for line in row), key=lambda line: line.start.real)
    reached = first.end.real
    for line in others:
        if line.start.real - reached > _NARROWEST_GUTTER * line.height:
            yield _Gutter(reached, line.start.real)
        reached = max(reached, line.end.real)


def _meet(one: _Gutter, other: _Gutter) -> bool:
    return one.left < other.right and other.left < one.right


def _followed(gap: _Gutter, rows: list[Row], start: int) -> _Gutter:
    """Down to the first row that leaves too little of it."""
    left, right, _ = gap
    for end in range(start, len(rows)):
        edges = [-np.inf, *(x for line in rows[end] for x in (line.start.real, line.end.real)), np.inf]
        spaces = ((max(left, low), min(right, high)) for low, high in zip(edges[::2], edges[1::2], strict=True))
        low, high = max(spaces, key=lambda space: space[1] - space[0])
        if high - low < _NARROWEST_GUTTER * rows[end][0].height:
            return _Gutter(left, right, end)
        left, right = low, high
    return _Gutter(left, right, len(rows))


def _are_two_texts(rows: list[Row], left: list[Centreline], right: list[Centreline], gutter: _Gutter) -> bool:
    """Columns, facing pages or a letterhead's halves, and not a table or labels with their values."""
    if min(len(left), len(right)) < 2:
        return False
    shorter = min(usual_length(left), usual_length(right))
    paired = sum(row[0].start.real < gutter.right <= row[-1].start.real for row in rows)
    is_apart = paired < 0.7 * len(left) or _is_centred(left) or _is_centred(right)
    return shorter > PROSE or (shorter > PHRASE and is_apart and median(map(len, rows)) <= 2)


def usual_length(lines: list[Centreline]) -> float:
    """In heights, of the line that a letter is likely to be in."""
    lengths = np.array([line.length / line.height for line in lines])
    return float(lengths @ lengths / lengths.sum())


def _is_centred(lines: list[Centreline]) -> bool:
    """Whether more lines share their middle with the next than share an edge with it."""
    votes = 0
    for one, other in pairwise(sorted(lines, key=lambda line: line.start.imag)):
        starts, ends = (other.start - one.start).real / one.height, (other.end - one.end).real / one.height
        votes += -1 if min(abs(starts), abs(ends)) < 0.3 else abs(starts + ends) < 1.2
    return votes > 0


def _with_note(blocks: list[Block], note: Centreline, middle: complex, frame: Frame) -> list[Block]:
    """Before the paragraph beside it if it is on the left, and otherwise after."""
    places = [(b, r) for b, block in enumerate(blocks) for r, row in enumerate(block) if row[0].frame == frame]
    if not places:
        return [*blocks, [[note]]]
    number, place = min(places, key=lambda at: abs(blocks[at[0]][at[1]][0].start.imag - middle.imag))
    block = blocks[number]
    steps = ((below[0].start - above[0].start).imag / above[0].height for above, below in pairwise(block))
    breaks = [0, *(row for row, step in enumerate(steps, 1) if step > _PARAGRAPH_GAP), len(block)]
    is_left = middle.real < block[place][0].start.real
    cut = max(row for row in breaks if row <= place) if is_left else min(row for row in breaks if row > place)
    return [*blocks[:number], *filter(None, (block[:cut], [[note]], block[cut:])), *blocks[number + 1 :]]
