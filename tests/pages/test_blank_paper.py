"""What is not writing gives no text, and what is writing is never lost in silence."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import hwr
from hwr_reader.strips import HEIGHT, straighten
from tests.pages.page_making import on_paper, photographed


@pytest.mark.parametrize("shape", [(1, 1), (1, 36), (1, 200), (28, 28), (160, 160), (64, 900), (700, 500)])
@pytest.mark.parametrize(("shade", "noise"), [(255, 0), (128, 0), (200, 4), (250, 8), (60, 3), (150, 12)])
def test_noisy_paper(find_lines, rng, shape, shade, noise):
    assert find_lines(rng.normal(shade, noise, shape).clip(0, 255).astype(np.uint8)) == []


@pytest.mark.parametrize("ruling", ["plain", "ruled", "squared"])
@pytest.mark.parametrize("desk", [0, 80])
def test_a_photo_of_an_empty_sheet(read, rng, ruling, desk):
    empty = on_paper(rng, np.zeros((600, 500), np.uint8), ruling)
    assert read(photographed(rng, empty, angle=4 * bool(desk), shadow=0.4, desk=desk)).text == ""


@pytest.mark.parametrize("count", [1, 30, 3000])
def test_specks(read, sheet, rng, count):
    page = sheet(900, 1200)
    for x, y in rng.integers(0, (900, 1200), (count, 2)).tolist():
        cv2.circle(page, (x, y), int(rng.integers(1, 3)), 0, -1)
    assert read(page).text == read(page, "digits").text == ""


def test_leaders_and_hairlines(find_lines, sheet):
    page = sheet(900, 600, *(("." * 80, 60, y) for y in (100, 160, 220)), ("-" * 40, 60, 300))
    page[20:580, 20] = page[400, 100:800] = 0
    assert find_lines(page) == []
    assert find_lines(page[80:120, 40:]) == []
    assert find_lines(page[380:420, 40:]) == []


def test_a_signature_and_a_page_number_survive(read, write, sheet):
    body = [("Hôm nay trời đẹp, chúng tôi đi học", 60, y) for y in (80, 140, 200)]
    page = sheet(900, 1200, *body, ("Nam", 700, 700), (write("7", 22), 440, 1150))
    assert read(page).text.splitlines()[3:] == ["Nam", "7"]


@pytest.mark.parametrize("scale", [0.16, 0.2, 0.25])
def test_very_small_writing_is_read_or_reported(read, write, sheet, scale):
    tiny = cv2.resize(
        write("Hôm nay trời đẹp, chúng tôi đi học " * 3), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA
    )
    page = sheet(900, 600, ("Thành phố Hà Nội", 60, 80), (cv2.normalize(tiny, None, 0, 255, cv2.NORM_MINMAX), 60, 400))
    large, small = read(page).text.splitlines()
    assert large == "Thành phố Hà Nội"
    assert small == hwr.UNREADABLE or "chúng tôi" in small


def test_pale_writing_beside_dark_is_read(read, write, sheet):
    page = sheet(900, 400, ("Thành phố Hà Nội", 60, 80), (write("Nguyễn Văn Nam") // 5 * 2, 60, 300))
    assert read(page).text.splitlines() == ["Thành phố Hà Nội", "Nguyễn Văn Nam"]


@pytest.mark.parametrize("ruling", ["plain", "ruled"])
@pytest.mark.parametrize("beside", ["print", "border"])
def test_pencil_beside_black_is_read(read, write, sheet, rng, ruling, beside):
    ink = ~sheet(900, 400, (write("Nguyễn Văn Nam") // 4, 60, 290))
    if beside == "print":
        ink |= ~sheet(900, 400, ("Thành phố Hà Nội", 60, 80))
    else:
        cv2.rectangle(ink, (5, 5), (894, 394), 255, 6)
    lines = read(photographed(rng, on_paper(rng, ink, ruling, strength=0.15), angle=2)).text.splitlines()
    assert lines == ["Thành phố Hà Nội"] * (beside == "print") + ["Nguyễn Văn Nam"]


def test_show_through_as_dark_as_pencil_gives_nothing(read, sheet, rng):
    front, back = (~sheet(900, 400, ("Thành phố Hà Nội", 60, y)) for y in (80, 290))
    through = cv2.GaussianBlur(back[:, ::-1], (0, 0), 1.5) // 3
    assert read(photographed(rng, on_paper(rng, front | through))).text == "Thành phố Hà Nội"


def test_a_page_of_static_is_blank(read, rng):
    assert read(np.where(rng.random((1500, 1500)) < 0.1, 0, 255).astype(np.uint8)).text == ""
    assert read(rng.integers(0, 256, (1000, 1000), np.uint8)).text == ""


@given(st.integers(10, 70), st.integers(0, 90), st.sampled_from(["1.5", "12,", "ệ", "i.", "ཀི་", "7 -"]))
def test_small_writing_of_any_size_is_found(find_lines, write, size, margin, text):
    ink = np.pad(write(text, size + 10), ((margin, 170), (margin, 3)))
    assert find_lines(~ink)


@given(arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, max_side=24)), st.integers(1, 24), st.integers(1, 24))
def test_any_image_gives_regions_that_lie_on_it(find_lines, blocks, across, down):
    grey = blocks.repeat(down, axis=0).repeat(across, axis=1)
    for line in find_lines(grey):
        assert line.box.within(hwr.Region(grey).bounds).area > 0
        strip = straighten(~line.image, ruled=True).image
        assert len(strip) == HEIGHT
        assert ((strip >= 0) & (strip <= 1)).all()
