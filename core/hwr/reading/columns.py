"""The order of a page whose lines run from right to left."""

from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from msgspec import structs

from hwr.results import Cell, Line, Table

_BODY = 0.3
"""The share of a line's height, above its baseline, that no line above it reaches into."""


class _Block(NamedTuple):
    """Its sides are in the page's own frame, whatever the tilt."""

    lines: list[Line]
    left: float
    top: float
    right: float
    bottom: float


def from_the_right(lines: Sequence[Line]) -> list[Line]:
    """Segmenters give blocks that stand side by side from the left. This takes them from the right."""
    across = down = 0j
    for line in lines:
        across += (_baseline(line)[-1] - _baseline(line)[0]) * (-1 if line.rtl else 1)
        down += _downright(line)
    if not across:
        return list(lines)
    blocks = []
    flip = -1 if (down / across).imag < 0 else 1  # the page is mirrored
    for _, members in groupby(lines, lambda line: line.block):
        own = list(members)
        points = [
            (p - rise * _downright(line)) / across for line in own for p in _baseline(line) for rise in (0, _BODY)
        ]
        xs, ys = [point.real for point in points], [flip * point.imag for point in points]
        blocks.append(_Block(own, min(xs), min(ys), max(xs), max(ys)))
    return [line for block in _reordered(blocks) for line in block.lines]


def table_from_the_right(table: Table, lines: list[Line]) -> tuple[Table, list[Line]]:
    """With its columns counted from the right, and the page's lines with its own in that order."""
    moved = {
        (cell.row, cell.column): structs.replace(cell, column=table.columns - cell.column - cell.column_span)
        for cell in table.cells
    }
    own = {place: moved[line.cell] for place, line in enumerate(lines) if line.block == table.block and line.cell}
    ordered = list(lines)
    for place, (source, cell) in zip(own, sorted(own.items(), key=lambda pair: _place_of(pair[1])), strict=True):
        ordered[place] = structs.replace(lines[source], cell=_place_of(cell))
    return structs.replace(table, cells=tuple(sorted(moved.values(), key=_place_of))), ordered


def _place_of(cell: Cell) -> tuple[int, int]:
    return cell.row, cell.column


def _reordered(blocks: list[_Block]) -> list[_Block]:
    for parts, step in ((_parted(blocks, "top", "bottom"), 1), (_parted(blocks, "left", "right"), -1)):
        if len(parts) > 1:
            return [block for part in parts[::step] for block in _reordered(part)]
    return blocks


def _parted(blocks: list[_Block], near: str, far: str) -> list[list[_Block]]:
    """Wherever all that comes before ends short of all that follows."""
    ends = accumulate((getattr(block, far) for block in blocks), max)
    starts = list(accumulate((getattr(block, near) for block in blocks[::-1]), min))[::-1]
    cuts = [place for place, (end, start) in enumerate(zip(ends, starts[1:], strict=False), 1) if end <= start]
    return [blocks[start:stop] for start, stop in pairwise([0, *cuts, len(blocks)])]


def _baseline(line: Line) -> list[complex]:
    return [complex(*point) for point in line.baseline]


def _downright(line: Line) -> complex:
    """From its top to its bottom."""
    return complex(*line.polygon[-1]) - complex(*line.polygon[0])
