"""Digits as they come: in cells, far apart, beside letters and sideways."""

import cv2
import numpy as np
import pytest

import hwr


@pytest.mark.parametrize("digit", "0234589")
@pytest.mark.parametrize("height", [70, 220])
def test_the_walls_of_a_cell_are_no_ones(read, write, sheet, digit, height):
    cell = sheet(64, height, (write(digit, 48), 18, 35))
    cell[:, 2:5] = cell[:, 59:62] = 0
    assert read(cell, "digits").text == digit


def test_nor_are_those_of_a_row_of_six(read, write, sheet):
    row = sheet(340, 90, *((write(digit, 44), 35 + 50 * place, 45) for place, digit in enumerate("907254")))
    for left in range(20, 320, 50):
        cv2.rectangle(row, (left, 15), (left + 50, 75), 0, 2)
    assert read(row, "digits").text.replace(" ", "") == "907254"


@pytest.mark.parametrize("word", ["5l2", "Số", "go"])
def test_letters_are_never_a_sure_number(read, write, sheet, word):
    lines = read(sheet(900, 500, (write(word, 44), 80, 90)), "digits").lines
    assert all(line.confidence < hwr.DOUBTFUL for line in lines)


@pytest.mark.parametrize("size", [120, 200, 300])
def test_large_digits_far_apart(read, write, sheet, size):
    inks = (cv2.erode(np.pad(write(digit, size), 9), np.ones((size // 22,) * 2)) for digit in "3383")
    page = sheet(1400, 1050, *((ink, 100 + place * size, 400) for place, ink in enumerate(inks)))
    assert "".join(read(page, "digits").text.split()) == "3383"


@pytest.mark.parametrize("turns", [1, 3])
def test_a_number_that_lies_on_its_side(read, write, turns):
    assert read(np.ascontiguousarray(np.rot90(~np.pad(write("47352", 48), 20), turns)), "digits").text == "47352"
