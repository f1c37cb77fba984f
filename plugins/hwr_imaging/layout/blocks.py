"""Parts a page into blocks, such as columns, folios and margin titles, in reading order."""

from collections.abc import Iterator, Sequence

import numpy as np

from hwr import Grey
from hwr_imaging.layout.pieces import Indices, Ink
from hwr_imaging.layout.rules import Divider
from hwr_imaging.rasters import closed, grown

CELLS = 2
"""Cells to the size of the writing, each way."""
FEWEST_ROWS = 4 * CELLS
"""Rows of cells that a column fills: about three lines."""
MANY_ROWS = 12 * CELLS
"""No chance alignment of the gaps between words runs this far."""
SHORTEST_PROSE = 11 * CELLS
"""The lines of a column are longer than a form's labels and a table's entries."""
CANDIDATES = 6
DEEPEST = 24


def blocks_of(ink: Ink, size: float, dividers: Sequence[Divider], depth: int = 0) -> Iterator[Ink]:
    """What is above a divider or a gutter, then left of it, right of it and below it; and so on within each."""
    while len(ink.x):
        left, right, top, bottom = ink.x.min(), ink.x.max(), ink.y.min(), ink.y.max()
        dividers = [d for d in dividers if left < d.x < right and d.top < bottom and d.bottom > top]
        cut = min(dividers, key=lambda divider: divider.top) if dividers else _gutter(ink, size)
        if cut is None or depth == DEEPEST:
            yield ink
            return
        dividers = [divider for divider in dividers if divider is not cut]
        pieces = ink.pieces
        sides = np.select([pieces.y < cut.top, pieces.y > cut.bottom, pieces.x < cut.x], [0, 3, 1], 2)[ink.piece]
        if sides.min() == sides.max() and not dividers and _gutter(ink, size) == cut:
            yield ink
            return
        for side in range(3):
            yield from blocks_of(ink.where(sides == side), size, dividers, depth + 1)
        ink = ink.where(sides == 3)


def _gutter(ink: Ink, size: float) -> Divider | None:
    """The tallest white channel with lines of prose on both sides."""
    if np.ptp(ink.x) * CELLS < 2 * SHORTEST_PROSE * size or np.ptp(ink.y) * CELLS < FEWEST_ROWS * size:
        return None
    grid = ink.grid(size / CELLS, size / CELLS)
    inked = (grid.counts((ink.pieces.height >= 0.4 * size)[ink.piece]) > 0).view(np.uint8)
    rows, columns = inked.shape
    blocked = inked | np.roll(inked, 1, axis=1)
    channels = blocked.cumsum(0, dtype=np.intp) + np.arange(columns) * (rows + 1)  # a number for each white run
    before = inked.cumsum(1, dtype=np.intp)
    flanks = [
        np.bincount(channels[(blocked == 0) & (side >= SHORTEST_PROSE // 2)], minlength=columns * (rows + 1))
        for side in (before, before[:, -1:] - before)
    ]
    heights = np.minimum(*flanks)
    for _ in range(CANDIDATES):
        channel = int(heights.argmax())
        if heights[channel] < FEWEST_ROWS:
            break
        x = channel // (rows + 1)
        top, bottom = np.flatnonzero((channels[:, x] == channel) & (blocked[:, x] == 0))[[0, -1]]
        if _parts_prose(inked[top : bottom + 1], x, heights[channel]):
            top, bottom = _clear_ends(before[:, -1], top, bottom)
            return Divider(grid.left + x * size / CELLS, *(grid.top + y * size / CELLS for y in (top, bottom)))
        heights[channels[top : bottom + 1, max(0, x - 2 * CELLS) : x + 2 * CELLS + 1]] = 0
    return None


def _parts_prose(inked: Grey, x: int, height: int) -> bool:
    # Each side is turned so that its rows start at the channel.
    sides = [np.ascontiguousarray(side) for side in (inked[:, :x][:, ::-1], inked[:, x:])]
    gaps, word_gaps = [], []
    for side in sides:
        lines = grown(side, 1, 3)[side.sum(1) >= 2 * CELLS]
        if not len(lines):
            return False
        lengths = closed(np.pad(lines, ((0, 0), (4 * CELLS, 4 * CELLS))), 4 * CELLS, 1).sum(1)
        used = np.flatnonzero(lines.any(0))
        if np.median(lengths) < max(SHORTEST_PROSE, 0.5 * (used[-1] - used[0])):
            return False
        gaps.append(lines.argmax(1))
        row, column = np.nonzero(lines)
        steps = np.diff(column)[np.diff(row) == 0] - 1
        word_gaps.append(np.append(steps[steps > 0], 1))
    is_aligned = np.subtract(*np.quantile(gaps[1], [0.7, 0.1])) <= 1.5 * CELLS
    width = sum(np.quantile(gap, 0.4) for gap in gaps)
    usual = np.quantile(np.concatenate(word_gaps), 0.8)
    return bool(is_aligned and width >= (1.2 if height >= MANY_ROWS else 1.9) * usual)


def _clear_ends(ink_in_rows: Indices, top: int, bottom: int) -> tuple[float, float]:
    """The channel's ends, drawn back from the lines that stop it to the emptiest rows near them."""
    reach = 2 * CELLS
    first = top + 0.5 + ink_in_rows[top : top + reach].argmin() if top else -1.0
    last = bottom + 0.5 - ink_in_rows[bottom::-1][:reach].argmin() if bottom + 1 < len(ink_in_rows) else bottom + 2.0
    return float(first), float(last)
