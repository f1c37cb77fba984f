"""What a camera does to a page, and where its lines are then said to lie."""

import io
from itertools import pairwise

import cv2
import numpy as np
import pytest
from PIL import Image

import hwr
from hwr import cores
from tests.pages.page_making import on_paper
from tests.pages.test_layout import PROSE, assert_reads

LINES = PROSE[:4]


@pytest.fixture
def page(sheet):
    return sheet(900, 500, *((text, 140, 130 + 80 * i) for i, text in enumerate(LINES)))


def turned(page, degrees):
    return np.asarray(Image.fromarray(page).rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor=255))


@pytest.mark.parametrize(("degrees", "turn"), [(40, 0), (-55, 0), (100, 270), (200, 180), (-80, 90)])
def test_any_tilt(read, page, degrees, turn):
    result = read(turned(page, degrees))
    assert_reads(result, LINES)
    assert (result.turn, result.mirrored) == (turn, False)


@pytest.mark.parametrize("turn", [0, 90, 180])
def test_a_mirrored_page(read, page, turn):
    result = read(np.fliplr(turned(page, -turn)))
    assert_reads(result, LINES)
    assert (result.turn, result.mirrored) == (turn, True)


def test_a_turned_page_is_read_only_once(page):
    steps = []
    hwr.load("vietnamese").read(np.rot90(page, 2), watch=lambda step, batch: steps.append(step))
    assert steps == ["imaging.lines", "reader.strips"]


@pytest.mark.parametrize("profile", ["vietnamese", "vietnamese-svm"])
@pytest.mark.parametrize("degrees", [0, 25, -50])
def test_baselines_and_polygons_follow_the_writing(read, write, profile, degrees):
    ink = write("HA NAM BA THU HAI", 44)
    page = np.full((900, 900), 255, np.uint8)
    for y in (400, 500):
        page[y - len(ink) : y, 200 : 200 + ink.shape[1]] = ~ink
    move = cv2.getRotationMatrix2D((450, 450), degrees, 1)
    lines = read(cv2.warpAffine(page, move, (900, 900), borderValue=255), profile).lines
    for line, y in zip(lines, (400, 500), strict=True):
        xs, ys = cv2.transform(np.float32([line.baseline]), cv2.invertAffineTransform(move))[0].T
        assert np.abs(ys - y).max() < 8
        assert abs(xs[0] - 200) < 30 > abs(xs[-1] - 200 - ink.shape[1])
        inside, other = (move @ (400, level - 15, 1) for level in (y, 900 - y))
        polygon = np.float32(line.polygon)
        assert cv2.pointPolygonTest(polygon, inside, False) > 0 > cv2.pointPolygonTest(polygon, other, False)


@pytest.mark.parametrize("degrees", [0, 30, -50, 170])
def test_the_boxes_of_a_line_s_words_do_not_overlap(read, page, degrees):
    pairs = [pair for line in read(turned(page, degrees)).lines for pair in pairwise(line.words)]
    assert len(pairs) > 20
    assert all(one.box.area and not one.box.within(other.box).area for one, other in pairs)


@pytest.mark.parametrize(("zoom", "kind"), [(0.6, "PNG"), (4.5, "PNG"), (4.5, "JPEG")])
def test_squared_paper_at_any_size_and_in_any_format(read, page, rng, zoom, kind):
    photo = np.uint8(255 * on_paper(rng, ~page, "squared").clip(0, 1))
    Image.fromarray(cv2.resize(photo, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)).save(
        file := io.BytesIO(), kind
    )
    assert_reads(read(file.getvalue()), LINES)


def test_a_grey_word_among_black_ones(read, write, sheet):
    words = [(write("Chúng tôi"), 60, 200), (write("thường") // 4, 245, 198), (write("đi thăm bà ngoại"), 390, 200)]
    assert_reads(read(sheet(900, 400, (LINES[0], 60, 100), *words)), [LINES[0], "Chúng tôi thường đi thăm bà ngoại"])


def test_a_halftone_gives_nothing(read, page):
    y, x = np.mgrid[:900, :900]
    dots = np.cos((x + y) * 0.7) * np.cos((x - y) * 0.7) > 0.6 * np.sin(x / 150) * np.cos(y / 200)
    assert_reads(read(np.vstack([page, np.uint8(255 * dots)])), LINES)


def test_a_spiral_binding_gives_nothing(read, page):
    page[:30] = 90
    for x in range(20, 900, 26):
        cv2.circle(page, (x, 55), 7, 30, -1)
        cv2.polylines(page, np.array([[(x + shift, 55), (x + shift + 6, 12)] for shift in (-3, 3)]), False, 20, 2)
    assert_reads(read(page), LINES)


def test_writing_is_read_through_a_seal(read, page):
    seal = np.ones(page.shape)
    for radius, width in ((140, 6), (95, 3)):
        cv2.circle(seal, (420, 250), radius, 0.45, width)
    assert_reads(read(np.uint8(page * seal)), LINES)


def test_a_reader_that_has_not_learnt_clutter_gets_clean_lines(find_lines, page):
    ruled = page.copy()
    ruled[10::20], ruled[:, 10::20] = ruled[10::20].clip(max=120), ruled[:, 10::20].clip(max=120)
    plain, cleaned = (
        [np.count_nonzero(line.image < 128) / line.image.size for line in find_lines(each)] for each in (page, ruled)
    )
    assert cleaned == pytest.approx(plain, rel=0.3)  # uncleaned, the rules would double the ink


def test_a_page_reads_the_same_on_one_core_and_on_several(read, page, monkeypatch):
    results = []
    for count in (1, 3):
        monkeypatch.setattr(cores, "usable_cores", lambda count=count: count)
        results.append(read(page))
    assert_reads(results[1], LINES)
    assert results[0] == results[1]
