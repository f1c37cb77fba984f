"""Reading order, on layouts that are given as lines and need no net."""

import cmath

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwr_layout.centrelines import Centreline, Frame
from hwr_layout.order import blocks_of

# Each line is (left, right, y) in heights of a line. A layout lists its rows in reading order.
LAYOUTS = {
    "letterhead": [
        *([line] for line in [(2, 10, 0), (3.5, 8.5, 1.2), (2.5, 9.5, 3), (14, 30, 0), (17, 27, 1.2), (16, 28, 3)]),
        *([(0, 30, y)] for y in (6, 7.2)),
    ],
    "columns": [[(0, 30, 0)], *([(x, x + 14, y)] for x in (0, 16) for y in (2, 3.2, 4.4)), [(0, 30, 7)]],
    "three columns": [[(x, x + 12, y + x / 70)] for x in (0, 14, 28) for y in (0, 1.2, 2.4, 3.6)],
    "signature beside a list": [*([(0, 5 + y % 3, y)] for y in range(7)), [(18, 24, 0)], [(18.5, 23.5, 6)]],
    "verse": [[(2 * (y % 2 == 0), 14 - 2 * (y % 2 == 0), 1.1 * y)] for y in range(6)],
    "labels and values": [[(0, 3 + y % 3, 1.5 * y), (8, 20 + y, 1.5 * y)] for y in range(5)],
    "table": [[(0, 1, 1.5 * y), (3, 10 + y % 2, 1.5 * y), (14, 17, 1.5 * y), (20, 22, 1.5 * y)] for y in range(6)],
    "receipt": [[(0, 8 + y % 4, 1.1 * y), (19 - y % 2, 22, 1.1 * y)] for y in range(7)],
}


def centrelines_of(layout, frame=Frame(), scale=1.0, shift=0j):  # noqa: B008
    return [
        [Centreline((np.array([left, right]) + 1j * y) * scale + shift, scale, frame) for left, right, y in row]
        for row in layout
    ]


def rows_read(lines, frame):
    return [list(map(id, row)) for block in blocks_of(lines, frame) for row in block]


@pytest.mark.parametrize("name", LAYOUTS)
@given(
    st.floats(-np.pi, np.pi), st.integers(0, 3), st.floats(5, 200), st.complex_numbers(max_magnitude=1e4), st.randoms()
)
def test_a_layout_is_read_in_one_order_however_it_lies(name, angle, flips, scale, shift, random):
    frame = Frame.along(cmath.exp(1j * angle)).flipped(flips)
    rows = centrelines_of(LAYOUTS[name], frame, scale, shift)
    lines = [line for row in rows for line in row]
    random.shuffle(lines)
    assert rows_read(lines, frame) == [list(map(id, row)) for row in rows]


@given(st.lists(st.tuples(st.floats(0, 50), st.floats(0.3, 20), st.floats(0, 20), st.booleans()), max_size=25))
def test_every_line_is_read_once(lines):
    parts = [
        Centreline(np.array([x, x + length]) + 1j * y, 1, Frame.along(1j) if crosses else Frame())
        for x, length, y, crosses in lines
    ]
    assert sorted(line for row in rows_read(parts, Frame()) for line in row) == sorted(map(id, parts))


def test_the_stumps_of_another_sheet_come_last_in_a_block_of_their_own():
    own = [row[0] for row in centrelines_of([[(6, 24, y)] for y in range(4)])]
    stumps = [row[0]._replace(is_cut_off=True) for row in centrelines_of([[(0, 3, y)] for y in range(3)])]
    blocks = blocks_of(stumps + own, Frame())
    assert [[id(line) for [line] in block] for block in blocks] == [list(map(id, own)), list(map(id, stumps))]
