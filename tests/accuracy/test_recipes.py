"""The parts of the recipes that decide what a net may see, and how its labels are spelt."""

import zipfile

from hypothesis import given
from hypothesis import strategies as st

import hwr
from recipes.common.overlap import without_test_text
from recipes.common.unreadable import spelt

PASSAGE = "một hai ba bốn năm sáu bảy tám chín"


def test_text_that_shares_eight_syllables_with_a_test_set_is_dropped(tmp_path):
    with zipfile.ZipFile(tmp_path / "some-test.zip", "w") as archive:
        archive.writestr("labels.tsv", f"path\ttext\twriter\na.png\t{PASSAGE}\t\n")
    seven, eight = "Đếm: một hai ba bốn năm sáu bảy.", "Đếm: Hai, ba, bốn, năm, sáu, bảy, tám, chín."
    assert without_test_text([seven, eight], tmp_path) == [seven]


@given(st.text("12ab "))
def test_a_run_of_other_characters_is_one_unreadable(text):
    label = spelt(text, "12 ")
    assert label.replace(hwr.UNREADABLE, "") == text.replace("a", "").replace("b", "")
    assert (hwr.UNREADABLE in label) == bool(set(text) & set("ab"))
    assert hwr.UNREADABLE * 2 not in label
