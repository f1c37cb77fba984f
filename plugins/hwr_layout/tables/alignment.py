"""Rows and columns that no rule marks, from the way that the writing lines up."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

import numpy as np

from hwr_layout.centrelines import Centreline, Points, swapped
from hwr_layout.order import PHRASE, PROSE, Row, rows_of, usual_length
from hwr_layout.tables.walls import Wall, spaces_of

FEWEST = 3
"""Rows, and columns, that make a table without rules. Two columns are labels with their values, or a list."""
_GUTTER, _ALIGNED, _FURTHEST_ROW, _WRAPPING, _APART = 0.3, 0.3, 4, 5, 2
"""In heights."""
_CROSSING = 0.2
"""Lines that may cross a gutter, as headings do, for each one that stands in the emptier column beside it."""
_CLOSER = 0.75
"""Two lines of one cell are nearer than this share of the usual step between rows."""
_TABULAR = 0.4
_ASIDES = 3
"""The most rows on end that have one entry alone."""


def tabular_runs(rows: Sequence[Row]) -> Iterator[slice]:
    """Runs of rows that mostly have several entries, which the finder takes for a table's."""
    full = [place for place, row in enumerate(rows) if len(row) > 1]
    runs: list[list[int]] = []
    for place in full:
        between = rows[runs[-1][-1] : place + 1] if runs else []
        steps = ((_level(below) - _level(above)) / above[0].height for above, below in pairwise(between))
        if not between or len(between) > _ASIDES + 2 or max(steps) > _FURTHEST_ROW:
            runs.append([])
        runs[-1].append(place)
    for run in (run for run in runs if len(run) >= FEWEST):
        chances = [max(line.tabular for line in rows[place]) for place in run]
        likely = [place for place, chance in zip(run, chances, strict=True) if chance > _TABULAR]
        if len(likely) >= max(FEWEST, len(run) / 2):
            yield slice(likely[0], likely[-1] + 1)


def plumb_lines(rows: Sequence[Row]) -> Iterator[Points]:
    """From the start, middle or end of each entry to that of one below it, where they all but line up."""
    for above, below in pairwise(rows):
        ones, others = (np.array(list(map(_marks, row))) for row in (above, below))
        for one, line in zip(ones, above, strict=True):
            misfits = np.abs((others - one).real)
            other, side = np.unravel_index(misfits.argmin(), misfits.shape)
            if misfits[other, side] < _ALIGNED * line.height:
                yield np.array([one[side], others[other, side]])


def gutters(parts: Sequence[Centreline], height: float) -> list[Wall]:
    """One in each valley of the count of lines from left to right."""
    lines = [part for row in rows_of(parts) if len(row) > 1 for part in row]
    if not lines:
        return []
    starts = np.array([line.start.real for line in lines]) - _GUTTER / 2 * height
    ends = np.array([line.end.real for line in lines]) + _GUTTER / 2 * height
    xs = np.arange(starts.min(), ends.max(), height / 10)
    counts = np.sort(starts).searchsorted(xs) - np.sort(ends).searchsorted(xs)
    walls, peak, valley = [], 0, 0
    for place, count in enumerate(counts):
        if min(count, counts[peak]) > 1 and counts[valley] <= _CROSSING * min(count, counts[peak]):
            floor = peak + np.flatnonzero(counts[peak:place] == counts[valley])
            first, *_ = np.split(floor, np.flatnonzero(np.diff(floor) > 1) + 1)  # a currency goes with what follows
            walls.append(Wall.unruled(float(xs[first].mean())))
            peak = valley = place
        elif count > counts[peak]:
            peak = valley = place
        elif count < counts[valley]:
            valley = place
    return walls


def has_rows(parts: Sequence[Centreline], uprights: Sequence[Wall]) -> bool:
    """Whether what lies between two level rules is rows of entries, and not one row whose cells have several lines."""
    columns = defaultdict(list)
    for row in rows_of(parts):
        for column, line in _entries(row, uprights).items():
            columns[column].append(line)
    if sum(len(lines) >= FEWEST and _stand_apart(lines) for lines in columns.values()) >= FEWEST:
        return True  # a ledger, whose entries each run to several lines in one column
    filled = [lines for lines in columns.values() if len(lines) >= max(FEWEST, 0.6 * max(map(len, columns.values())))]
    if len(filled) < max(2, len(columns) / 2) or len(columns[min(columns)]) < FEWEST:
        return False
    return min(map(usual_length, filled)) < (PROSE if 0 in columns else PHRASE)


def row_walls(lines: Sequence[Centreline], uprights: Sequence[Wall], ruled: Sequence[float] = ()) -> list[Wall]:
    """Between each two lines, unless one has few entries and goes on with the other. Level rules lie at `ruled`."""
    rows = rows_of(lines)
    entries, levels = [_entries(row, uprights) for row in rows], list(map(_level, rows))
    few = median(map(len, entries)) / 2 + 0.4
    full = [level for level, row in zip(levels, entries, strict=True) if len(row) > few]
    pitch = np.quantile(np.diff(full), 0.25) if len(full) > 1 else 0
    longest = {column: max(row[column].length for row in entries if column in row) for column in set().union(*entries)}

    body = next((place for place, row in enumerate(entries) if 0 in row), 0)

    def is_wrapped(place: int) -> bool:
        (above, below), (high, low) = entries[place - 1 : place + 1], levels[place - 1 : place + 1]
        shared = above.keys() & below.keys()
        if any(high < y < low for y in ruled):
            return False
        if place < body and shared:  # headings, of which one that spans columns lines up with none under it
            return all(
                np.abs((_marks(above[at]) - _marks(below[at])).real).min() < 2 * _ALIGNED * above[at].height
                for at in shared
            )
        if min(len(above), len(below)) > few:
            return False
        if 2 * len(ruled) > len(full) or low - high < _CLOSER * pitch:
            return True
        # In the first column, a line by itself under a row is more likely a heading for the rows that follow.
        columns = (column for column in shared if column or len(above) <= few)
        return any(above[at].length > max(0.75 * longest[at], _WRAPPING * above[at].height) for at in columns)

    return [Wall.unruled((levels[at - 1] + levels[at]) / 2) for at in range(1, len(rows)) if not is_wrapped(at)]


def _stand_apart(lines: Sequence[Centreline]) -> bool:
    return median((below.middle.imag - above.middle.imag) / above.height for above, below in pairwise(lines)) > _APART


def _marks(line: Centreline) -> Points:
    """What may line up with another's."""
    return np.array([line.start, line.middle, line.end])


def _entries(row: Row, uprights: Sequence[Wall]) -> dict[int, Centreline]:
    middles = np.array([line.middle for line in row])
    return dict(zip(spaces_of(uprights, swapped(middles)), row, strict=True))


def _level(row: Row) -> float:
    return median(line.middle.imag for line in row)
