"""The second opinion on lone characters."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import hwr
from hwr_reader.decoding.decoder import Decoder
from hwr_reader.expert import GlyphExpert
from hwr_reader.strips import straighten


@pytest.fixture(scope="module")
def state():
    return dict(hwr.load("digits").model.state("reader.ctc"))


def read(state, picture, *frames):
    """As if the line net had given these probabilities in the middle of the strip."""
    texts = ["", *hwr.unpack_texts(state["symbols"])]
    chances = [[frame.get(text, 1e-7) for text in texts] for frame in [{"": 1}] * 9 + [*frames] + [{"": 1}] * 9]
    return "".join(s.text for s in Decoder(state).read(np.log(np.float32(chances)), straighten(~picture)))


def test_it_settles_a_doubt_by_the_picture(state, printed):
    assert [read(state, printed(digit), {"4": 0.7, "9": 0.3}) for digit in "49"] == ["4", "9"]


def test_rivals_in_neighbouring_frames_are_one_character(state, printed):
    assert read(state, printed("3"), {"5": 0.8, "3": 0.2}, {"3": 0.7, "5": 0.3}) == "3"


def test_it_leaves_alone_numbers_and_what_it_does_not_know(state, printed):
    assert read(state, printed("9"), {"4": 0.7, "9": 0.3}, *[{"": 1}] * 4, {"1": 1}) == "41"
    assert read(state, printed("9"), {hwr.UNREADABLE: 0.7, "9": 0.3}) == hwr.UNREADABLE


@given(data=st.data())
def test_it_moves_no_probability_to_or_from_other_classes(state, printed, data):
    texts = ["", *hwr.unpack_texts(state["symbols"])]
    logits = data.draw(arrays(np.float32, (3, len(texts)), elements=st.floats(-20, 20, width=32)))
    advised = GlyphExpert(state, texts).advised(logits, straighten(~printed("5")).image)
    others = [not text.isdigit() for text in texts]
    assert np.array_equal(advised[:, others], logits[:, others])
    assert np.logaddexp.reduce(advised, axis=1) == pytest.approx(np.logaddexp.reduce(logits, axis=1), abs=1e-3)


@pytest.mark.parametrize("symbols", ["49", "012345678x"])
def test_one_that_does_not_belong_to_its_reader_is_refused(state, printed, symbols):
    with pytest.raises(hwr.ModelError, match="lone characters"):
        read(state | {"expert/symbols": hwr.pack_texts(symbols)}, printed("4"), {"4": 0.7, "9": 0.3})
