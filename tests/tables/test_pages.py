"""From pictures to tables."""

import csv
from functools import cache
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import hwr
from benchmarks.tables import grids_of
from hwr.fonts import LATIN
from tests.pages.page_making import on_paper, photographed

EXAMPLES = Path(__file__).parents[2] / "examples"
ROWS = [
    ["STT", "Họ và tên", "Toán", "Văn"],
    ["1", "Nguyễn Văn Nam", "8,5", "7"],
    ["2", "Trần Thị Hoa", "10", ""],
    ["3", "Lê Minh", "x", "6,5"],
    ["4", "Phạm Thu Hà", "1", "-"],
    ["5", "Hoàng Đức Long", "9", "4,5"],
]
XS, YS = [20, 120, 460, 600, 740], range(80, 441, 60)
load = cache(hwr.load)


def drawn(rows=ROWS, level=YS, upright=XS):
    """Ink, with a title above the table."""
    picture = Image.new("L", (760, 460))
    pen, font = ImageDraw.Draw(picture), ImageFont.truetype(LATIN, 28)
    pen.text((380, 30), "Bảng điểm của lớp", 255, font, anchor="mm")
    for row, y in zip(rows, YS, strict=False):
        for text, (left, right) in zip(row, pairwise(XS), strict=True):
            pen.text(((left + right) / 2, y + 30), text, 255, font, anchor="mm")
    for ends in [*((XS[0], y, XS[-1], y) for y in level), *((x, YS[0], x, YS[-1]) for x in upright)]:
        pen.line(ends, 220, 2)
    return np.array(picture)


def read(ink, profile="vietnamese"):
    return load(profile).read(~np.pad(ink, 40))


def test_the_example_reads_as_written():
    with (EXAMPLES / "marks.csv").open(encoding="utf-8", newline="") as file:
        assert grids_of(load("vietnamese").read(EXAMPLES / "marks.jpg")) == [list(csv.reader(file))]


@pytest.mark.parametrize(("level", "upright"), [(YS, XS), (YS, []), (YS[:2], XS), ([], XS[1:-1]), ([], [])])
def test_a_table_is_found_however_much_of_it_is_ruled(level, upright):
    page = read(drawn(level=level, upright=upright))
    assert grids_of(page) == [ROWS]
    assert page.text.splitlines()[:3] == ["Bảng điểm của lớp", *map("\t".join, ROWS[:2])]


@pytest.mark.parametrize(("angle", "ruling"), [(12, "plain"), (-4, "squared"), (90, "plain"), (183, "plain")])
def test_a_photo_at_any_angle(angle, ruling):
    rng = np.random.default_rng(0)
    paper = on_paper(rng, drawn(), ruling, pitch=40, strength=0.15)
    page = load("vietnamese").read(photographed(rng, paper, angle, curl=0.03, perspective=0.1, shadow=0.3, desk=50))
    assert grids_of(page) == [ROWS]
    for cell, lines in page.cells_of(page.tables[0]):
        assert all(line.box.within(cell.box).area > line.box.area / 2 for line in lines)


def test_merged_cells_and_two_tables_on_a_page():
    ink = drawn([["STT", "Họ và tên", "", ""], *ROWS[1:]])
    ink[YS[0] + 2 : YS[1] - 1, XS[3] - 2 : XS[3] + 3] = 0
    page = read(np.vstack([ink, np.zeros((30, 760), np.uint8), drawn()]))
    spans = [
        [(cell.row, cell.column, cell.column_span) for cell in table.cells if cell.column_span > 1]
        for table in page.tables
    ]
    assert spans == [[(0, 2, 2)], []]
    assert grids_of(page)[1] == ROWS


def test_writing_that_crosses_a_wall_is_read_whole():
    rows = [[*row[:2], "", row[3]] if row[0] == "1" else row for row in ROWS]
    picture = Image.fromarray(drawn(rows))
    ImageDraw.Draw(picture).text((XS[3] + 7, YS[2] - 12), "8,5", 255, ImageFont.truetype(LATIN, 34), anchor="rm")
    assert grids_of(read(np.array(picture))) == [ROWS]


@pytest.mark.parametrize("ruling", ["ruled", "squared"])
def test_the_ruling_of_the_paper_does_not_divide_large_cells(ruling):
    rows = [["Tên", "Toán", "Văn"], ["Nam", "8", "7"], ["Hoa", "10", "9"]]
    picture = Image.new("L", (900, 660))
    pen, font = ImageDraw.Draw(picture), ImageFont.truetype(LATIN, 28)
    for step in range(4):
        pen.line((120, 120 + 140 * step, 780, 124 + 140 * step), 200, 3)
        pen.line((120 + 220 * step, 120, 117 + 220 * step, 544), 200, 3)
    for row, column in np.ndindex(3, 3):
        pen.text((230 + 220 * column, 190 + 140 * row), rows[row][column], 255, font, anchor="mm")
    rng = np.random.default_rng(0)
    paper = on_paper(rng, np.array(picture), ruling, pitch=47 * (1 + (ruling == "squared")))
    [grid] = grids_of(load("vietnamese").read(photographed(rng, paper, angle=2)))
    assert np.shape(grid) == (3, 3)
    assert [row[0] for row in grid] == ["Tên", "Nam", "Hoa"]


def test_a_wide_column_keeps_its_far_wall():
    ink = np.pad(drawn(), ((0, 0), (0, 500)))
    ink[[y + step for y in YS for step in (0, 1)], XS[-1] : 1240] = ink[YS[0] : YS[-1], 1238:1240] = 220
    assert grids_of(read(ink)) == [[[*row, ""] for row in ROWS]]


def test_any_profile_and_several_get_the_table():
    numbers = [[str(17 * row + 5 * column) for column in range(4)] for row in range(6)]
    assert grids_of(read(drawn(numbers), "digits")) == [numbers]
    assert grids_of(hwr.load(["vietnamese", "tibetan"]).read(~np.pad(drawn(numbers), 40))) == [numbers]


def test_with_no_profile_a_table_of_marks_keeps_its_words():
    rows = [ROWS[0], *([str(17 * row + 5 * column) for column in range(4)] for row in range(5))]
    rng = np.random.default_rng(0)
    page = hwr.load().read(photographed(rng, on_paper(rng, drawn(rows)), 3, shadow=0.5, desk=200))
    assert (page.profile, grids_of(page)[0][0]) == ("vietnamese", ROWS[0])


def test_an_empty_grid_gives_nothing():
    ink = drawn([])
    ink[:70] = 0
    page = read(ink)
    assert (page.lines, page.tables) == ((), ())


@pytest.mark.parametrize("name", ["notebook.jpg", "vietnamese.jpg"])
def test_squared_and_lined_paper_are_no_table(name):
    assert load("vietnamese").read(cv2.imread(str(EXAMPLES / name), cv2.IMREAD_GRAYSCALE)).tables == ()
