"""What the engine makes of its steps' answers, with steps that answer as they are told."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

import hwr
from hwr.learning.evaluation import split_folds
from tests.core.toy.toy_script import write

NOISE = np.random.default_rng(0).integers(0, 256, (100, 200), np.uint8)
TOP, BOTTOM = [0, 0, 200, 40, 1], [0, 60, 200, 100, 1]


def reciting(places, *readings, **keys):
    steps = {
        "segment": [{"use": "toy.places", "places": places}],
        "classify": {"use": "toy.recites", "readings": readings},
    }
    return hwr.load(hwr.Profile.from_table(steps | keys, "recital"))


def word(text, *confidences):
    return [(character, sure, 0, 200) for character, sure in zip(text, confidences, strict=True)]


def test_a_words_box_is_its_symbols_extent_within_its_line(toy):
    symbols = [
        ("a", 1, -9, 20),
        (" ", 1, 20, 30),
        ("b", 1, 30, 50),
        (" ", 1, 50, 60),
        ("c", 1, 70, 70),
        (" ", 1, 70, 80),
        ("d", 1, 90, 150),
    ]
    [line] = reciting([[50, 10, 150, 40, 1]], symbols).read(NOISE).lines
    assert [(each.box.left, each.box.right) for each in line.words] == [(50, 70), (80, 100), (120, 121), (140, 150)]


def test_by_score_the_best_come_first_and_a_rival_inside_one_goes(toy):
    places = [TOP, [0, 60, 200, 100, 0.9], [0, 60, 40, 100, 0.9]]
    page = reciting(places, word("a", 0.5), word("b", 0.9), word("c", 0.8), order="score").read(NOISE)
    assert page.text == "b\na"


@pytest.mark.parametrize(
    ("order", "reading", "kept"),
    [
        ("reading", word("12", 0.9, 0.9), True),
        ("reading", word("12", 0.9, 0.5), False),
        ("reading", word("\ufffd12", 0.1, 0.9, 0.9), False),
        ("score", word("\ufffd12", 0.1, 0.9, 0.9), True),
        ("score", word("\ufffd1", 0.1, 0.9), False),
    ],
)
def test_min_confidence_spares_a_ranked_line_that_is_mostly_spelt(toy, order, reading, kept):
    assert bool(reciting([TOP], reading, order=order, min_confidence=0.5).read(NOISE).lines) == kept


@pytest.mark.parametrize(("confidence", "doubtful"), [(0.79, True), (0.8, False)])
def test_one_unsure_word_makes_a_page_doubtful(toy, confidence, doubtful):
    assert reciting([TOP, BOTTOM], word("a", 1), word("b", confidence)).read(NOISE).doubtful == doubtful


def test_a_step_that_loses_an_item_is_named(toy):
    with pytest.raises(hwr.StepError, match=r"toy\.recites was given 2 items and gave back 1"):
        reciting([TOP, BOTTOM], word("a", 1)).read(NOISE)


def test_a_step_that_learns_needs_its_arrays(toy):
    with pytest.raises(hwr.ModelError, match="needs a model"):
        hwr.load(structs.replace(hwr.load_profile(toy), model=None))
    with pytest.raises(hwr.ModelError, match=r"holds nothing for toy\.nearest"):
        hwr.load(model=structs.replace(hwr.Model.open("toy.hwr"), arrays={}))


def test_what_cannot_be_loaded_is_a_usage_error(toy):
    with pytest.raises(hwr.UsageError, match="a model goes with one profile"):
        hwr.load([toy, "digits"], "toy.hwr")
    with pytest.raises(hwr.UsageError, match="did you mean 'line'"):
        hwr.load(toy, level="lines")


def test_a_recognizer_knows_its_models_alphabet_and_file(toy):
    recognizer = hwr.load(model="toy.hwr")
    assert recognizer.alphabet == "abcệ" and "toy.hwr" in recognizer.files


def test_crops_are_read_at_the_declared_level(toy):
    [lines] = hwr.load(toy, level="line").read_regions([hwr.Region(write("bc\na"))])
    assert [line.text for line in lines] == ["ac"]


@pytest.mark.parametrize(("segment", "level"), [("toy.rows", "line"), ("toy.squares", "glyph")])
def test_a_classifier_of_regions_learns_from_what_the_segmenters_give(toy, segment, level):
    assert reciting([], segment=[{"use": segment}]).chain.level == level


@given(st.integers(0, 99), st.integers(0, 99))
def test_a_place_is_found_again_through_a_perspective(x, y):
    back = np.array([[1.5, 0.2, 7], [-0.1, 2, 30], [0.002, 0.001, 1]])
    across, down, depth = back @ (x + 0.5, y + 0.5, 1)
    left, top, right, bottom = hwr.Region(NOISE).moved(NOISE, back).crop((x, y, x + 1, y + 1)).box
    assert left <= across / depth <= right <= left + 4 and top <= down / depth <= bottom <= top + 4


def test_a_boxs_area():
    assert (hwr.Box(1, 1, 4, 3).area, hwr.Box(4, 1, 1, 3).area) == (6, 0)


def test_confusions_tell_what_was_lost_from_what_was_made_up(toy):
    samples = [hwr.Sample(write("ac"), "abc"), hwr.Sample(write("acb"), "ab"), hwr.Sample(write("ab"), "cb")]
    shares = []
    scores = hwr.evaluate(hwr.load(toy), samples, progress=lambda doing, share: shares.append(share))
    assert scores.confusions == {("b", ""): 1, ("", "c"): 1, ("c", "a"): 1}
    assert shares == [1 / 3, 2 / 3, 1]


def test_folds_keep_a_writer_together_though_other_samples_name_none():
    samples = [hwr.Sample(Path(f"{n}.png"), "a", "hoa" * (n < 4)) for n in range(8)]
    assert sorted(sum(bool(each.writer) for each in held) for _, held in split_folds(samples, 2, 0)) == [0, 4]
    with pytest.raises(hwr.DatasetError, match="5 folds need 5 samples"):
        list(split_folds(samples[4:], 5, 0))
