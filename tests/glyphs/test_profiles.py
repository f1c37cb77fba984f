import subprocess
import sys
import unicodedata

import cv2
import numpy as np
import pytest

import hwr
from hwr_vietnamese.letters import CAPITALS

CONSONANTS, DIGITS = "ཀཁགངཅཆཇཉཏཐདནཔཕབམཙཚཛཝཞཟའཡརལཤསཧཨ", "༠༡༢༣༤༥༦༧༨༩"
PAGES = {
    "vietnamese-svm": ["VIỆT NAM 2010", "Hà Nội có mưa", "xin chào các bạn", "ĐƯỜNG SỐ 15"],
    "tibetan-hknn": ["ཀཁགང ཅཆཇཉ", "ཙཚཛཝ ཞཟའཡ", "༢༠༡༩ ༣༥༧"],
}


@pytest.mark.parametrize("profile", PAGES)
def test_reads_a_page_of_separate_characters(profile, write):
    lines = [write(text) for text in PAGES[profile]]
    page = np.vstack([np.pad(line, ((0, 0), (0, 700 - line.shape[1])), constant_values=255) for line in lines])
    assert hwr.load(profile).read(page).text.split("\n") == PAGES[profile]


@pytest.mark.parametrize("level", ["auto", "glyph"])
@pytest.mark.parametrize("profile", PAGES)
def test_blank_paper_gives_nothing(profile, level):
    recognizer = hwr.load(profile, level=level)
    for tone, grain in (255, 0), (128, 0), (220, 3), (200, 8):
        paper = np.random.default_rng(0).normal(tone, grain, (160, 160)).astype(np.uint8)
        assert recognizer.read(paper).text == ""


@pytest.mark.parametrize(("profile", "alphabet"), [("vietnamese-svm", CAPITALS), ("tibetan-hknn", CONSONANTS + DIGITS)])
def test_reads_each_character_alone(profile, alphabet, write):
    recognizer = hwr.load(profile, allow=alphabet)
    assert sum(recognizer.read(write(character)).text == character for character in alphabet) >= 0.95 * len(alphabet)


def drawn(*strokes):
    """A capital A or O, 100 pixels high, with marks."""
    image = np.full((240, 200), 255, np.uint8)
    return cv2.polylines(image, [np.array(stroke) for stroke in strokes], False, 0, 4, cv2.LINE_AA)


A = [(55, 190), (100, 90), (145, 190)], [(72, 155), (128, 155)]
RING = cv2.ellipse2Poly((100, 140), (40, 50), 0, 0, 360, 10)
HAT = [(82, 75), (100, 52), (118, 75)]


@pytest.mark.parametrize(
    ("letter", "strokes"),
    [
        pytest.param("Ấ", [*A, HAT, [(128, 62), (146, 38)]], id="side by side"),
        pytest.param("Ấ", [*A, HAT, [(110, 62), (134, 34)]], id="marks touch"),
        pytest.param("Â", [*A, [(80, 76), (95, 55)], [(105, 55), (120, 76)]], id="broken in two"),
        pytest.param("Ó", [RING, [(98, 90), (122, 56)]], id="touches the body"),
        pytest.param("Ơ", [RING, [(128, 104), (148, 96), (152, 82), (143, 74)]], id="horn joined"),
        pytest.param("Ơ", [RING, [(140, 100), (152, 94), (156, 80), (146, 72)]], id="horn apart"),
        pytest.param("Ậ", [*A, HAT, [(100, 208), (100, 208)]], id="least dot"),
        pytest.param("T", [[(55, 90), (145, 90)], [(100, 99), (100, 190)]], id="loose bar"),
    ],
)
def test_marks_as_people_write_them(letter, strokes):
    image = drawn(*strokes)
    image[220, 90] = image[30, 60] = 0  # specks
    assert hwr.load("vietnamese-svm", level="glyph", allow=CAPITALS).read(image).text == letter


def samples(write, characters):
    scales = 0.7, 0.85, 1, 1.2
    return [
        hwr.Sample(cv2.resize(write(c), None, fx=s, fy=1), unicodedata.normalize("NFD", c))
        for c in characters
        for s in scales
    ]


def test_a_body_and_a_mark_never_seen_together_are_read(write):
    model = hwr.train("vietnamese-svm", samples(write, "BMÁÂÃÊẼÓÔ"))
    recognizer = hwr.load(model=model, level="glyph")
    assert [recognizer.read(write(letter)).text for letter in "ÉÕB"] == ["É", "Õ", "B"]


@pytest.mark.parametrize("characters", ["123", "ÁÀ", "ÁÉ", "ñüx", "ཀཁ"])
@pytest.mark.parametrize("profile", PAGES)
def test_trains_on_any_characters(profile, characters, write):
    recognizer = hwr.load(model=hwr.train(profile, samples(write, characters)), level="glyph")
    assert "".join(recognizer.read(write(character)).text for character in characters) == characters


def test_reading_imports_no_training_library(write, tmp_path):
    cv2.imwrite(str(tmp_path / "line.png"), write("AB"))
    code = (
        f"import hwr, sys; [hwr.load(name).read(sys.argv[1]) for name in {list(PAGES)}];"
        "print({'sklearn', 'scipy', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, tmp_path / "line.png"], text=True).strip() == "set()"


@pytest.mark.parametrize(
    ("profile", "name", "allow", "least"),
    [
        ("vietnamese-svm", "vietnamese/letters-test", None, 0.7),
        ("tibetan-hknn", "tibetan/consonants-test", CONSONANTS, 0.92),
    ],
)
def test_real_handwriting(profile, name, allow, least, real_set):
    recognizer = hwr.load(profile, level="glyph", allow=allow)
    assert hwr.evaluate(recognizer, hwr.read_dataset(real_set(name)), hwr.Scoring(ignore_case=True)).exact >= least


def test_a_glyph_profile_learns_from_fonts_alone(cli, tmp_path, write):
    (tmp_path / "more.txt").write_text("KX", encoding="utf-8")
    fonts = ["--fonts", hwr.fonts.LATIN, "--text", tmp_path / "more.txt"]
    assert cli("train", "-p", "digits-rodt", *fonts, "-j", 1, "-o", tmp_path / "drawn.hwr").exit_code == 0
    assert hwr.load(model=tmp_path / "drawn.hwr").read(write("2538K9046X")).text == "2538K9046X"


def test_fonts_that_lack_the_alphabet_are_named():
    with pytest.raises(hwr.DatasetError, match="lacks ཀ"):
        hwr.train("tibetan-hknn", [], hwr.Training(fonts=[hwr.fonts.LATIN]))
