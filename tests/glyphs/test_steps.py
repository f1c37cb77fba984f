import cv2
import numpy as np
import pytest

import hwr
from hwr_imaging.glyphs.cutting import Glyphs
from hwr_imaging.glyphs.features import Gradients, Pixels
from hwr_imaging.glyphs.normalising import Normalise
from hwr_tibetan.hilbert import Hilbert
from hwr_vietnamese.features import TransformFeature, Zpc


def describe(image, **options):
    return Gradients().extract(Normalise(**options).extract([hwr.Region(image)]))[0]


@pytest.mark.parametrize("by", ["box", "moments"])
def test_size_place_and_tone_do_not_change_a_glyph(by, write):
    glyph = write("R")
    other = 90 + np.pad(cv2.resize(glyph, None, fx=3, fy=3), ((5, 90), (200, 0)), constant_values=255) // 3
    assert (
        describe(glyph, by=by) @ describe(other, by=by)
        > 0.98
        > 0.93
        > describe(glyph, by=by) @ describe(write("K"), by=by)
    )


def test_polarity_and_slant_can_be_undone(write):
    glyph = write("H")
    slanted = cv2.warpAffine(glyph, np.array([[1, -0.35, 14], [0, 1, 0]]), glyph.shape[::-1], borderValue=255)
    assert describe(glyph) @ describe(255 - glyph, polarity="auto") > 0.99
    assert describe(glyph, deslant=True) @ describe(slanted, deslant=True) > 0.96 > describe(glyph) @ describe(slanted)


@pytest.mark.parametrize(
    ("step", "length"),
    [(Pixels(), 256), (Gradients(4), 128), (Zpc(), 222), (TransformFeature(), 256), (Hilbert(), 160)],
)
def test_grain_is_the_zero_vector_and_ink_is_not(step, length, write):
    grain = np.random.default_rng(0).normal(200, 8, (60, 60)).astype(np.uint8)
    vectors = step.extract(Normalise(size=16).extract([hwr.Region(grain), hwr.Region(write("a"))]))
    assert vectors.shape == (2, length)
    assert vectors.any(axis=1).tolist() == [False, True]


def test_features_ask_for_normalising(write):
    with pytest.raises(hwr.ProfileError, match=r"imaging\.normalise"):
        Pixels().extract([hwr.Region(write("m"))])


def test_marks_stay_with_their_letters_and_word_gaps_are_marked(write):
    line = write("Ẩm ướt ị")
    glyphs = Glyphs(widest=1.6).segment(hwr.Region(line))
    assert [glyph.starts_word for glyph in glyphs] == [False, False, True, False, False, True]
    assert sum((glyph.image < 128).sum() for glyph in glyphs) == pytest.approx((line < 128).sum(), rel=0.1)
    for glyph in glyphs:
        left, top, right, bottom = glyph.box
        assert (line[top:bottom, left:right][glyph.image < 100] < 160).all()


def test_evenly_spread_characters_are_one_word(write):
    assert not any(glyph.starts_word for glyph in Glyphs().segment(hwr.Region(write("20354", gap=45))))


@pytest.mark.parametrize("text", ["00", "2999", "80345"])
def test_touching_characters_are_parted(text, write):
    assert len(Glyphs().segment(hwr.Region(write(text, gap=-2)))) == len(text)


def test_a_tsheg_is_not_taken_for_part_of_its_letter(write):
    plain, dotted = (Glyphs().segment(hwr.Region(write(text, gap=5))) for text in ("ཀཁག", "ཀ་ཁ་ག་"))
    assert [glyph.image.shape for glyph in dotted] == [glyph.image.shape for glyph in plain]
