"""What a column does to the readings of its cells. A stand-in reader gives each cell's rival readings."""

import numpy as np
import pytest

import hwr
from hwr.reading.outcomes import Spelt
from hwr.reading.tables import by_columns

MARKS = ["8", "7,5", "9", "6,5", "10", "5"]


def settled(*columns):
    """A cell is its text, or its readings with their confidences, likeliest first. Gives the first column."""
    box, rows = hwr.Box(0, 0, 9, 9), len(columns[0])
    cells = tuple(hwr.Cell(row, column, box) for row in range(rows) for column in range(len(columns)))
    table, profile = hwr.Table(0, box, rows, len(columns), cells), hwr.load_profile("digits")

    def spelt(line, constraint=None):
        cell = columns[line.cell[1]][line.cell[0]]
        readings = ({cell: 0.95} if isinstance(cell, str) else cell).items()
        text, chance = next((each for each in readings if not constraint or constraint.matches(each[0])), ("1", 1e-3))
        return Spelt(line, profile, [hwr.Symbol(letter, chance ** (1 / len(text))) for letter in text])

    lines = [hwr.Region(np.zeros((9, 9), np.uint8), table=table, cell=(cell.row, cell.column)) for cell in cells]
    found = by_columns(list(map(spelt, lines)), lambda each, constraint: spelt(each.line, constraint))
    return [
        ("".join(symbol.text for symbol in each.symbols), np.prod([symbol.confidence for symbol in each.symbols]))
        for each in found[:: len(columns)]
    ]


@pytest.mark.parametrize(
    ("readings", "text"),
    [
        ({"o": 0.6, "0": 0.9}, "0"),
        ({"g": 0.7, "9": 0.1}, "9"),
        ({"8.5": 0.6, "8,5": 0.7}, "8,5"),
        ({"75": 0.5, "7,5": 0.1}, "7,5"),
        ({"70": 0.6, "10": 0.1}, "10"),
        ({"x": 0.6, "4": 0.1}, "x"),
        ({"-": 0.9}, "-"),
        ({"vắng": 0.9, "5": 0.1}, "vắng"),
        ({"12%": 0.9, "12": 0.1}, "12%"),
    ],
)
def test_a_cell_among_marks_is_read_as_one_if_its_ink_allows(readings, text):
    assert settled(["Điểm", *MARKS, readings])[-1][0] == text


def test_overruling_a_sure_reading_leaves_a_doubt():
    *_, (_, of_unsure), (text, of_sure) = settled([*MARKS, {"g": 0.5, "9": 0.9}, {"g": 0.95, "9": 0.9}])
    assert text == "9"
    assert of_sure < hwr.DOUBTFUL < of_unsure


@pytest.mark.parametrize(
    ("others", "readings"),
    [
        (["01/02/2011", "15/11/2011", "3/9/2010"], {"12/o5/2011": 0.6, "12/05/2011": 0.6}),
        (["HS001", "HS002", "HS003"], {"H5004": 0.6, "HS004": 0.6}),
    ],
)
def test_dates_and_codes_keep_their_shape(others, readings):
    assert settled([*others, readings])[-1][0] == list(readings)[1]


def test_a_heading_and_a_column_of_words_are_left_alone():
    assert settled([{"B": 0.6, "8": 0.9}, *MARKS])[0][0] == "B"
    assert settled(["An", "Bình", "12", "Châu", {"o": 0.6, "0": 0.9}])[-1][0] == "o"


def test_a_column_of_scrawls_is_unreadable_but_for_what_is_plain():
    texts = [text for text, _ in settled(["Ký tên", {"Mhn": 0.2}, {"ah": 0.3}, {"Nul": 0.1}, {"Lk": 0.5}, "Lan"])]
    assert texts == ["Ký tên", *[hwr.UNREADABLE] * 4, "Lan"]


@pytest.mark.parametrize(
    ("readings", "text"),
    [
        ({"Lê công Minh": 0.4, "Lê Công Minh": 0.3}, "Lê Công Minh"),
        ({"Lê. Minh": 0.5, "Lê Minh": 0.2}, "Lê Minh"),
        ({"chuyển lớp": 0.6, "Chuyển Lớp": 0.01}, "chuyển lớp"),
        ({"Lê văn Minh": 0.95, "Lê Văn Minh": 0.3}, "Lê văn Minh"),
    ],
)
def test_a_cell_among_names_is_read_as_one_if_it_was_in_doubt(readings, text):
    assert settled(["Trần Thị Hoa", "Phạm Thu Hà", "Nguyễn Nam", readings])[-1][0] == text


@pytest.mark.parametrize(("readings", "text"), [({"15": 0.6, "5": 0.35}, "5"), ({"7": 0.99, "5": 0.001}, "7")])
def test_a_column_that_counts_the_rows_mends_a_slip_but_may_skip(readings, text):
    assert settled(["1", "2", "3", "4", readings])[-1][0] == text


def test_a_mark_far_out_of_range_is_in_doubt():
    text, sureness = settled([*MARKS, "95"])[-1]
    assert (text, sureness < hwr.DOUBTFUL) == ("95", True)


@pytest.mark.parametrize(("readings", "text"), [({"": 0.5, "8": 0.4}, "8"), ({"": 0.9}, hwr.UNREADABLE)])
def test_a_written_cell_is_never_given_as_empty(readings, text):
    assert settled([*MARKS, readings])[-1][0] == text
