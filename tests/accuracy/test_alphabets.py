"""What the default profiles spell, and what they decline to, on lines drawn here."""

import cv2
import numpy as np
import pytest

import hwr
import hwr.fonts
from hwr import Typeface
from hwr_imaging.drawing import typeset


def drawn(text):
    is_tibetan = "ཀ" <= text[0] <= "\u0fbc" or text[0] == "ༀ"
    face = Typeface(hwr.fonts.TIBETAN, "ཀ") if is_tibetan else Typeface(hwr.fonts.LATIN)
    return ~np.pad(typeset(np.random.default_rng(0), face, text), 10)


def read(profile, image):
    return hwr.load(profile, level="line", settings={"turns": []}).read(image).text


@pytest.mark.parametrize(
    ("profile", "text"),
    [
        ("digits", "500.000đ"),
        ("digits", "15%"),
        ("digits", "1,234.50"),
        ("doorplate", "12A"),
        ("doorplate", "12bis"),
        ("doorplate", "C/302"),
        ("vietnamese", "MẶT TRỜI"),
        ("tibetan", "སངས་རྒྱས་ཆོ༷ས་དང་"),
        ("tibetan", "བཀྲ་ཤི༵ས་བདེ་ལེགས།"),
    ],
)
def test_units_suffixes_and_marks_are_spelt(profile, text):
    assert read(profile, drawn(text)) == text


@pytest.mark.parametrize(("text", "spelt"), [("12€", "12\ufffd"), ("#108", "\ufffd108")])
def test_a_sign_that_plates_cannot_spell_is_unreadable_and_its_number_is_kept(text, spelt):
    line = hwr.load("doorplate").read(np.pad(drawn(text), 100, constant_values=255)).lines[0]
    assert (line.text, line.confidence < hwr.DOUBTFUL) == (spelt, True)


@pytest.mark.parametrize("text", ["ca", "xa", "an", "su", "mưa"])
def test_a_lone_word_without_stems_is_read(text):
    assert read("vietnamese", drawn(text)) == text


def test_tibetan_look_alikes_have_one_spelling():
    assert read("tibetan", drawn("ༀ་མ་ཎི༎")) == "ཨོཾ་མ་ཎི།།"


@pytest.mark.parametrize(
    ("profile", "text"),
    [("digits", "tháng"), ("vietnamese", "ཀཁགང"), ("tibetan", "Monday")],
)
def test_another_script_is_unreadable(profile, text):
    assert set(read(profile, drawn(text))) - {" "} == {hwr.UNREADABLE}


@pytest.mark.parametrize(
    ("profile", "text"), [("digits", "34.725"), ("vietnamese", "ngày mai trời đẹp"), ("tibetan", "བཀྲ་ཤིས་བདེ་ལེགས།")]
)
def test_upside_down_writing_is_unreadable(profile, text):
    assert set(read(profile, np.rot90(drawn(text), 2))) - {" "} == {hwr.UNREADABLE}


@pytest.mark.parametrize(("profile", "text"), [("digits", "4750"), ("vietnamese", "không")])
def test_struck_out_writing_is_unreadable(profile, text):
    image = drawn(text)
    height, width = image.shape
    for rise in (-5, 4):
        cv2.line(image, (8, height // 2 + rise), (width - 8, height // 2 - rise), 0, 3)
    assert read(profile, image) == hwr.UNREADABLE
