import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

import hwr
from hwr import Typeface
from hwr.fonts import LATIN, TIBETAN
from hwr_imaging.drawing import loosened, paste, typeset

FACE = Typeface(LATIN)


def cropped(ink):
    left, top, width, height = cv2.boundingRect((ink > 127).view(np.uint8))
    return ink[top : top + height, left : left + width]


def drawn(face, text):
    return cropped(typeset(np.random.default_rng(0), face, text))


@pytest.mark.parametrize(("font", "gauge"), [(LATIN, "H"), (LATIN, "x"), (TIBETAN, "ཀ")])
def test_the_gauge_has_the_height_asked_for(font, gauge):
    assert len(drawn(Typeface(font, gauge, height=40), gauge)) == pytest.approx(40, abs=2)


def test_a_font_knows_what_it_lacks():
    assert FACE.covers("Việt Nam")
    assert not FACE.covers("Việt བོད")


def test_a_stack_is_shaped_as_the_font_would_shape_it():
    whole = Image.new("L", (300, 300))
    ImageDraw.Draw(whole).text((100, 50), "སྒྲུ", 255, ImageFont.truetype(TIBETAN, 100))
    expected = cropped(np.asarray(whole))
    found = drawn(Typeface(TIBETAN, "སྒྲུ", height=len(expected)), "སྒྲུ")
    assert np.abs(cv2.resize(found, expected.shape[::-1]).astype(int) - expected).mean() < 15


@given(st.text("aệH.\u0301 ", max_size=12), st.floats(0, 2), st.floats(-2, 5))
def test_no_ink_is_cut_off(text, wobble, spacing):
    ink = typeset(np.random.default_rng(0), FACE, text, wobble, spacing)
    assert ink.sum() == ink[1:-1, 1:-1].sum()
    assert ink.any() == bool(text.strip())


def test_overlapping_stamps_keep_the_darker_ink():
    sheet = paste([(np.full((1, 2), 200, np.uint8), -5, 3), (np.full((1, 2), 150, np.uint8), -4, 3)])
    assert cropped(sheet).tolist() == [[200, 200, 150]]


def test_a_file_that_is_no_font_is_named(tmp_path):
    (tmp_path / "notes.ttf").write_text("not a font")
    with pytest.raises(hwr.InputError, match=r"notes\.ttf"):
        Typeface(tmp_path / "notes.ttf")


def test_a_whole_line_has_the_fonts_kerning():
    assert cropped(FACE.line("AVAVAVAV")).shape[1] < drawn(FACE, "AVAVAVAV").shape[1] - 4


def test_a_right_to_left_line_is_drawn_as_its_label_is_shown():
    assert np.array_equal(FACE.line("1) 23!", rtl=True), FACE.line("!23 (1")) and hwr.as_shown("1) 23!") == "!23 (1"


@given(st.text("aệH. ", max_size=12), st.floats(0, 2), st.floats(-2, 5))
def test_loosening_breaks_no_stroke(text, wobble, spacing):
    line = FACE.line(text)
    loose = loosened(np.random.default_rng(0), line, wobble, spacing)
    assert cv2.connectedComponents(loose)[0] <= cv2.connectedComponents(line)[0]
    assert loose.sum() >= 0.97 * line.sum()
