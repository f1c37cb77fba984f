import itertools
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hwr
from hwr_reader.decoding.counting import Corpus, build

O_OR_ZERO = {"O": 0.7, "0": 0.3}


@pytest.fixture(scope="module")
def language():
    return build([Corpus(["the cat hit the tomb 12 bells chime, the hòa hoà"] * 20)], order=4)


def text_of(reading):
    return "".join(symbol.text for symbol in reading)


@given(st.text("_01a ", max_size=20).filter(bool))
def test_sure_frames_collapse_by_the_rules_of_ctc(frames, path):
    collapsed = "".join(symbol for symbol, _ in itertools.groupby(path)).replace("_", "")
    assert text_of(frames.read(path)) == " ".join(collapsed.split())


def test_a_brief_blank_doubles_a_symbol(frames):
    assert text_of(frames.read(["1", "0", {"_": 0.6, "0": 0.4}, "0", "_", "0"])) == "1000"


def test_a_doubling_that_may_be_lost_is_doubted_and_offered(frames):
    _, nine = frames.read(["2", "9", {"_": 0.4, "9": 0.6}, "9"])
    assert nine.confidence == pytest.approx(0.6, abs=0.02)
    assert nine.alternatives == (("99", pytest.approx(0.4, abs=0.02)),)


def test_a_symbol_that_is_spread_thinly_over_frames_is_read(frames):
    faint = {"_": 0.6, "7": 0.4}
    assert text_of(frames.read(["1", "_", faint, faint, faint, "_"])) == "17"


def test_alternatives_come_likeliest_first(frames):
    [symbol] = frames.read([{"1": 0.5, "l": 0.3, "_": 0.15, "i": 0.05}])
    assert [text for text, _ in symbol.alternatives] == ["l", "", "i"]
    assert symbol.confidence + sum(chance for _, chance in symbol.alternatives) == pytest.approx(1, abs=0.01)


def test_a_doubtful_space_makes_both_words_doubtful(frames):
    first, _, second = frames.read(["a", "_", {" ": 0.6, "_": 0.4}, "_", "b"])
    assert max(first.confidence, second.confidence) < 0.65


@pytest.mark.parametrize("rival", ["_", " ", "1"])
def test_a_hint_of_a_decimal_point_makes_its_number_doubtful(frames, rival):
    text, confidence = frames.spell(["1", "2", {rival: 0.92, ".": 0.08}, "5"])
    assert "." not in text
    assert confidence < hwr.DOUBTFUL


@pytest.mark.parametrize("between", "_ ")
@pytest.mark.parametrize(("dot_row", "shade", "doubtful"), [(40, 1, True), (40, 0.3, True), (5, 1, False)])
def test_a_low_dot_that_the_net_overlooks_makes_its_number_doubtful(frames, between, dot_row, shade, doubtful):
    image = np.zeros((48, 48), np.float32)
    image[4:44, [8, 9, 40, 41]], image[dot_row : dot_row + 3, 24:27] = 1, shade
    reading = frames.read(f"________1___{between}___1________", image=image)
    assert (reading[0].confidence < hwr.DOUBTFUL) == doubtful


def test_a_hint_of_a_full_stop_after_a_word_does_not(frames):
    assert frames.spell(["a", {"_": 0.92, ".": 0.08}, "b"])[1] > hwr.DOUBTFUL


def test_unreadable_ink_passes_with_low_confidence(frames, language):
    text, confidence = frames.spell(["t", {hwr.UNREADABLE: 0.6, "h": 0.4}, "e"])
    assert (text, confidence < 0.3) == ("t\ufffde", True)
    assert frames.spell("th\ufffd cat", language)[0] == "th\ufffd cat"


@pytest.mark.parametrize(
    ("symbols", "limits", "expected"),
    [
        (["1", O_OR_ZERO], {"allow": "0123456789"}, "10"),
        (["1", " ", O_OR_ZERO], {"allow": "0123456789"}, "1 0"),
        (["1", " ", O_OR_ZERO], {"pattern": r"\d\d"}, "10"),
        ([O_OR_ZERO, O_OR_ZERO], {"pattern": r"[A-Z]\d"}, "O0"),
        (["c", {"o": 0.8, "a": 0.2}, "t"], {"lexicon": ["cat", "bot"]}, "cat"),
        ("hòa cat,", {"lexicon": ["cat", "hoà"], "same": [("oà", "òa")]}, "hòa cat,"),
    ],
)
def test_a_constraint_settles_what_the_ink_leaves_open(frames, symbols, limits, expected):
    text, confidence = frames.spell(symbols, **limits)
    assert text == expected
    assert confidence > 0.7


@pytest.mark.parametrize(
    ("symbols", "limits", "expected"),
    [
        ("12.5", {"allow": "0123456789"}, r"12\d? ?5"),
        ("abc", {"allow": "0123456789"}, r"[\d ]+"),
        ("123", {"pattern": r"\d{12}"}, r"\d{12}"),
        ("1205", {"pattern": r"\d\d\.\d\d"}, r"12\.05"),
        ("chme", {"lexicon": ["chime", "climb", "cat"]}, "chime"),
        ("ha", {"lexicon": ["habitation"]}, "habitation"),
        ("cl", {"glyph": True}, "[cl]"),
        ("12", {"pattern": "ཀ"}, hwr.UNREADABLE),
    ],
)
def test_ink_that_fits_badly_is_made_to_fit_with_low_confidence(frames, symbols, limits, expected):
    text, confidence = frames.spell(symbols, **limits)
    assert re.fullmatch(expected, text)
    assert confidence < 0.2


def test_a_constraint_does_not_make_text_of_nothing(frames):
    assert not frames.read("____", pattern=r"\d{3}")
    assert not frames.read("__ _", glyph=True)


unsure_frames = st.dictionaries(st.sampled_from("_ 01.ac"), st.floats(0.01, 1), min_size=1, max_size=3)


@settings(max_examples=100)
@given(
    st.lists(unsure_frames, min_size=1, max_size=12),
    st.sampled_from(
        [
            {"allow": "01"},
            {"pattern": r"\d{2} \d+"},
            {"pattern": r"a|c\.+1"},
            {"glyph": True},
            {"lexicon": ["cat", "10", "a c"]},
            {"lexicon": ["cat", "10", "101"], "pattern": ".{3}", "allow": "01"},
        ]
    ),
)
def test_every_reading_meets_its_constraint(frames, language, path, limits):
    reading = frames.read(path, language, **limits)
    assert not reading or hwr.constrain(**limits).matches(text_of(reading))
    assert all(0 <= symbol.confidence <= 1 and symbol.extent[0] <= symbol.extent[1] for symbol in reading)


@given(st.lists(st.lists(st.floats(0.05, 1), min_size=3, max_size=3), min_size=1, max_size=4))
def test_the_search_finds_the_likeliest_accepted_reading(frames, weights):
    slots = [dict(zip("012", row / np.sum(row), strict=True)) for row in np.array(weights)]
    pattern = "0*1*2*"

    def chance(text):
        return np.prod([slot[char] for slot, char in zip(slots, text, strict=True)])

    accepted = [text for text in map("".join, itertools.product(*slots)) if re.fullmatch(pattern, text)]
    assert chance(frames.spell(slots, pattern=pattern)[0]) == pytest.approx(max(map(chance, accepted)), rel=1e-4)


def test_the_language_model_decides_only_what_is_unsure(frames, language):
    unsure = [*"the c", {"o": 0.6, "a": 0.4}, "t"]
    assert frames.spell(unsure)[0] == "the cot"
    assert frames.spell(unsure, language)[0] == "the cat"
    assert frames.spell("Hxx cot", language)[0] == "Hxx cot"


def test_the_language_model_has_no_say_in_digits(frames, language):
    number = ["1", {"7": 0.51, "2": 0.49}, {"0": 0.51, "_": 0.49}]
    assert frames.spell([*"tomb ", *number, *" bell"], language)[0] == "tomb 170 bell"
