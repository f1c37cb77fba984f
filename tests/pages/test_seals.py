"""Red ink over black."""

import io

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFont

import hwr
from hwr.fonts import LATIN
from hwr_layout.seals import without_seals

LINES = ["Hôm nay trời nắng đẹp", "Chúng tôi đi thăm bà ngoại", "Cả nhà cùng ăn cơm trưa", "Buổi chiều em học bài"]


def ringed(page, centre, radius, text, size, red=(200, 35, 45)):
    ink = Image.new("RGB", page.shape[::-1], "white")
    draw = ImageDraw.Draw(ink)
    draw.circle(centre, radius, outline=red, width=5)
    draw.text(centre, text, red, ImageFont.truetype(LATIN, size), "mm", align="center")
    return ImageChops.multiply(Image.fromarray(page).convert("RGB"), ink)


@pytest.fixture
def page(sheet):
    return sheet(900, 520, *((line, 60, 90 + 70 * row) for row, line in enumerate(LINES)))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "PDF", "array"])
def test_lines_are_read_through_a_seal(read, page, kind):
    sealed = ringed(page, (330, 200), 140, "HỘI ĐỒNG\nNHÂN DÂN\nPHƯỜNG 12", 32)
    if kind != "array":
        sealed.save(file := io.BytesIO(), kind, quality=90)
    assert read(np.array(sealed) if kind == "array" else file.getvalue()).text.splitlines() == LINES


def test_a_circled_mark_is_no_seal(page):
    marked = hwr.load_image(ringed(page, (720, 420), 70, "10", 44))
    assert np.array_equal(without_seals(marked), marked.image)
