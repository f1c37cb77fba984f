"""Grids, from rules and lines that are given and need no net."""

import cmath
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwr_layout.centrelines import Centreline, Frame
from hwr_layout.tables.grids import Grid
from hwr_layout.tables.layout import layout_of
from hwr_layout.tables.rules import Rules

XS, YS = [0, 2, 9, 12, 15, 19], [0, 1.5, 3, 4.5, 7.5, 9, 10.5]
MERGED = [(range(2), range(1)), (range(1), range(2, 5)), (range(3, 5), range(3, 5))]


def line(left, right, y, bend=lambda points: points, frame=Frame()):  # noqa: B008
    return Centreline(bend(np.linspace(left, right, 3) + 1j * y), 1, frame, tabular=1)


def spans_of(merged):
    covered = {place for span in merged for place in product(*span)}
    single = [(range(r, r + 1), range(c, c + 1)) for r in range(6) for c in range(5) if (r, c) not in covered]
    return sorted(merged + single, key=lambda span: (span[0].start, span[1].start))


def rules_around(spans, bend=lambda points: points):
    """Each side of a cell is a piece of its own, as if the rules were broken at every crossing."""
    level = {(YS[r], XS[c], XS[c + 1]) for rows, columns in spans for r in (rows.start, rows.stop) for c in columns}
    upright = {
        (XS[c], YS[r], YS[r + 1]) for rows, columns in spans for c in (columns.start, columns.stop) for r in rows
    }
    return Rules(
        [bend(np.linspace(left, right, 6) + 1j * y) for y, left, right in sorted(level)],
        [bend(x + 1j * np.linspace(top, bottom, 6)) for x, top, bottom in sorted(upright)],
    )


def texts_in(grid):
    """Each line stands for a text by its score."""
    return {
        (cell.rows.start, cell.columns.start): [part.score for row in cell.lines for part in row]
        for cell in grid.cells
        if cell.lines
    }


@given(
    st.lists(st.sampled_from(MERGED), unique=True),
    st.complex_numbers(max_magnitude=0.004),
    st.floats(-0.3, 0.3),
    st.floats(-np.pi, np.pi),
    st.randoms(),
)
def test_a_ruled_table_has_its_cells_in_perspective_and_on_bent_paper(merged, perspective, sag, angle, random):
    def bend(points):
        seen = points / (1 + (points * perspective).real)
        return seen + 1j * sag * np.sin(seen.real / 6)

    frame, spans = Frame.along(cmath.exp(1j * angle)), spans_of(merged)
    lines = {
        (rows.start, columns.start): line(
            XS[columns.start] + 0.4, XS[columns.stop] - 0.4, (YS[rows.start] + YS[rows.stop]) / 2, bend, frame
        )._replace(score=number)
        for number, (rows, columns) in enumerate(spans)
        if rows.start in (0, 5) or random.random() < 0.7
    }
    [grid] = layout_of(random.sample(list(lines.values()), len(lines)), frame, [rules_around(spans, bend)])
    assert [(cell.rows, cell.columns) for cell in grid.cells] == spans
    assert texts_in(grid) == {seat: [each.score] for seat, each in lines.items()}


def test_a_line_is_cut_at_a_wall_unless_it_only_runs_over():
    others = [line(0.5, 1.5, y) for y in (0.7, 2.2, 3.7)]
    [grid] = layout_of([*others, line(2.5, 9.5, 0.7), line(9.5, 14.5, 2.2)], Frame(), [rules_around(spans_of([]))])
    lengths = {seat: len(parts) for seat, parts in texts_in(grid).items() if seat[1]}
    assert lengths == {(0, 1): 1, (1, 2): 1, (1, 3): 1}


def test_an_underline_makes_no_row_and_an_open_side_still_closes_its_cells():
    rules = rules_around(spans_of([]))
    rules = Rules([*rules.level, np.linspace(3, 7, 5) + 6j], [rule for rule in rules.upright if 0 < rule[0].real < 19])
    lines = [line(left + 0.4, right - 0.4, y + 0.7) for left, right in pairwise(XS) for y in YS[:-1]]
    [grid] = layout_of(lines, Frame(), [rules])
    assert [(cell.rows, cell.columns) for cell in grid.cells] == spans_of([])


def test_a_table_takes_its_place_between_the_text_above_and_below():
    above, below = line(0, 19, -2), line(0, 19, 13)
    lines = [below, above, *(line(x + 0.4, x + 1.6, 0.7) for x in XS[:-1])]
    first, grid, last = layout_of(lines, Frame(), [rules_around(spans_of([]))])
    assert (first[0][0] is above, isinstance(grid, Grid), last[0][0] is below) == (True, True, True)


@given(st.floats(-0.05, 0.05))
def test_columns_that_only_line_up_make_a_table(lean):
    def bend(points):
        return points + lean * points.imag

    rows = [[(0, 6 + y % 3), (12 - y % 2, 14), (16 + y % 3 / 2, 19)] for y in range(7)]
    rows[2], rows[4] = [(0, 3)], [(0, 8)]  # a heading, and a label that goes on in the next line
    lines = [line(left, right, 1.2 * y, bend) for y, row in enumerate(rows) for left, right in row]
    [grid] = layout_of(lines, Frame(), [])
    counts = [[len(cell.lines) for cell in grid.cells if cell.rows.start == row] for row in range(6)]
    assert counts == [[1, 1, 1], [1, 1, 1], [1, 0, 0], [1, 1, 1], [2, 1, 1], [1, 1, 1]]


@pytest.mark.parametrize("columns", [[(0, 4), (8, 20)], [(0, 12), (14, 26), (28, 40)]])
def test_labels_with_values_and_columns_of_prose_are_no_table(columns):
    lines = [line(left, right, 1.2 * y) for y in range(6) for left, right in columns]
    assert not any(isinstance(part, Grid) for part in layout_of(lines, Frame(), []))


@given(
    st.lists(st.tuples(st.floats(-2, 20), st.floats(0.3, 1.4), st.floats(-2, 12)), max_size=30),
    st.lists(st.tuples(st.floats(0, 19), st.floats(1, 19), st.floats(0, 10)), max_size=8),
    st.lists(st.tuples(st.floats(0, 10), st.floats(1, 10), st.floats(0, 19)), max_size=8),
)
def test_whatever_the_rules_no_line_is_lost_and_cells_cover_each_place_once(lines, level, upright):
    parts = [line(x, x + length, y) for x, length, y in lines]
    rules = Rules(
        [np.linspace(x, x + length, 4) + 1j * y for x, length, y in level],
        [x + 1j * np.linspace(y, y + length, 4) for y, length, x in upright],
    )
    found = []
    for part in layout_of(parts, Frame(), [rules]):
        if isinstance(part, Grid):
            places = [place for cell in part.cells for place in product(cell.rows, cell.columns)]
            assert sorted(places) == list(np.ndindex(*np.max(places, axis=0) + 1))
        rows = [row for cell in part.cells for row in cell.lines] if isinstance(part, Grid) else part
        found += [centreline for row in rows for centreline in row]
    for centreline in parts:
        assert any(
            each.start.real - 1e-6 <= centreline.middle.real <= each.end.real + 1e-6
            and abs(each.middle.imag - centreline.middle.imag) < 2
            for each in found
        )
