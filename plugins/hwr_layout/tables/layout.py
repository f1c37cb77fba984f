"""A page as blocks of text and tables, in reading order."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import median

import numpy as np

from hwr_layout.centrelines import WORD_GAP, Centreline, Frame, Points, joined
from hwr_layout.order import Block, blocks_of
from hwr_layout.tables.alignment import tabular_runs
from hwr_layout.tables.grids import Grid, ruled_grids, unruled_grid
from hwr_layout.tables.rules import Rules


def layout_of(parts: Sequence[Centreline], frame: Frame, patches: Sequence[Rules]) -> list[Block | Grid]:
    """The `parts` may be parts of lines, as a wall may stand in a gap that is narrower than a space."""
    grids: list[tuple[Centreline, Grid]] = []
    for rules in patches:
        for grid in ruled_grids(parts, frame, rules) if rules.upright else ():
            taken = set(map(id, grid.taken))
            parts = [line for line in parts if id(line) not in taken]
            grids.append((_top_edge(grid, frame), grid))

    lines = joined((line for line in parts if line.frame == frame), WORD_GAP)
    lines += [line for line in parts if line.frame != frame]
    standing_in = {id(edge): grid for edge, grid in grids}
    level_rules = [rule for rules in patches for rule in rules.level]
    layout: list[Block | Grid] = []
    for block in blocks_of([*lines, *(edge for edge, _ in grids)], frame):
        text: Block = []
        for row in block:
            for is_table, run in groupby(row, lambda line: id(line) in standing_in):
                if is_table:
                    layout += [*_with_unruled(text, frame, level_rules), *(standing_in[id(edge)] for edge in run)]
                    text = []
                else:
                    text.append(list(run))
        layout += _with_unruled(text, frame, level_rules)
    return layout


def _top_edge(grid: Grid, frame: Frame) -> Centreline:
    """It stands for the table among the page's lines, when they are put in order."""
    edge = np.concatenate([cell.corners[:2] for cell in grid.cells if cell.rows.start == 0])
    height = median(line.height for line in grid.taken)
    return Centreline(np.sort(edge) + 0.5j * height, height, frame)


def _with_unruled(rows: Block, frame: Frame, level_rules: list[Points]) -> Iterator[Block | Grid]:
    done = 0
    for run in tabular_runs(rows):
        top, bottom = rows[run.start][0].middle.imag, rows[run.stop - 1][0].middle.imag
        if grid := unruled_grid(rows[run], frame, [rule for rule in level_rules if top < rule[0].imag < bottom]):
            yield from filter(None, [rows[done : run.start], grid])
            done = run.stop
    yield from filter(None, [rows[done:]])
