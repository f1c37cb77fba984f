import string
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import hwr
from hwr.fonts import LATIN
from hwr.learning.evaluation import spread

PROFILES = ["digits-rodt", "doorplate-odlltsa"]


@pytest.fixture(scope="module")
def plates():
    return hwr.load("doorplate-odlltsa")


def written(text, size=(360, 120), ink=20, ground=240, height=56, gap=6):
    image = Image.new("L", size, ground)
    font = ImageFont.truetype(LATIN, height)
    x = (size[0] - sum(font.getlength(character) + gap for character in text) + gap) / 2
    for character in text:
        ImageDraw.Draw(image).text((x, size[1] / 2), character, ink, font, "lm")
        x += font.getlength(character) + gap
    return image


def wall():
    """Bricks, and a railing whose bars stand in a row like 1111."""
    image = Image.new("L", (800, 600), 190)
    draw, rng = ImageDraw.Draw(image), np.random.default_rng(0)
    for row, top in enumerate(range(0, 600, 30)):
        for left in range(-45 * (row % 2), 800, 90):
            draw.rectangle((left, top, left + 85, top + 25), int(rng.integers(90, 130)))
    draw.rectangle((40, 400, 400, 580), 210)
    for left in range(60, 380, 45):
        draw.rectangle((left, 420, left + 9, 560), 30)
    return image


@pytest.mark.parametrize("profile", PROFILES)
def test_each_digit_alone_is_read(profile):
    recognizer = hwr.load(profile)
    assert (
        "".join(recognizer.read(written(digit, (64, 64), height=48)).text for digit in string.digits) == string.digits
    )


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize("level", ["auto", "line", "glyph"])
def test_blank_paper_gives_nothing(profile, level):
    recognizer = hwr.load(profile, level=level)
    noise = np.random.default_rng(0).normal(200, 4, (160, 160)).astype(np.uint8)
    assert [recognizer.read(image).text for image in (np.full((160, 160), 255, np.uint8), noise)] == ["", ""]


@pytest.mark.parametrize("shape", [(1, 1), (1, 36), (200, 1), (3, 5000)])
def test_slivers_are_no_trouble_to_the_plate_steps(plates, shape):
    sliver = np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)
    assert plates.read(sliver).text == plates.constrained(level="line").read(sliver).text == ""


def test_lines_of_digits_are_read_in_order():
    page = np.vstack([written("1000"), written("2999"), written("47 5863")])
    assert hwr.load("digits-rodt").read(page).text == "1000\n2999\n47 5863"


@pytest.mark.parametrize("text", ["100", "215", "7", "12A", "B204", "15/3", "8-10", "2.14"])
@pytest.mark.parametrize(("ink", "ground"), [(20, 240), (240, 20)])
def test_a_plate_is_found_on_a_wall(plates, text, ink, ground):
    photo = wall()
    photo.paste(written(text, (220, 90), ink, ground), (480, 140))
    line = plates.read(photo).lines[0]
    assert line.text == text
    assert line.box.within(hwr.Box(470, 130, 710, 240)) == line.box


def test_a_wall_with_no_plate_gives_nothing(plates):
    assert plates.read(wall()).text == ""


def test_a_tilted_plate_half_in_shadow_is_read(plates):
    plate = np.array(written("3062", (500, 300)).rotate(10, Image.Resampling.BICUBIC, fillcolor=240))
    shadow = np.interp(np.arange(500), [230, 270], [1, 0.35])
    assert plates.read((plate * shadow).astype(np.uint8)).text == "3062"


def test_the_number_comes_before_smaller_ones_and_without_its_word(plates):
    photo = np.vstack([written("1987", (520, 60), height=26, gap=3), written("ROOM 42", (520, 120))])
    assert plates.read(photo).text.splitlines()[0] == "42"


def test_a_plate_that_is_already_cut_out_is_read_in_either_polarity(plates):
    plate = np.array(written("508", (140, 70), 70, 150))
    assert [plates.constrained(level="line").read(image).text for image in (plate, ~plate)] == ["508", "508"]


@pytest.mark.parametrize(
    ("profile", "settings"),
    [
        ("digits-rodt", {"classify.trees": 9}),
        ("doorplate-odlltsa", {}),
        ("doorplate-odlltsa", {"extract.1.use": "doorplate.pca"}),
    ],
)
def test_it_learns_other_characters(tmp_path, profile, settings):
    def glyph(letter, turn):
        return np.array(written(letter, (64, 64), height=44).rotate(turn, fillcolor=240))

    samples = [hwr.Sample(glyph(letter, turn), letter) for letter in "ĐKW" for turn in range(-9, 10, 2)]
    hwr.train(hwr.load_profile(profile).changed(settings), samples, hwr.Training(jobs=1)).save(tmp_path / "own.hwr")
    recognizer = hwr.load(model=tmp_path / "own.hwr", level="glyph")
    assert [recognizer.read(glyph(letter, 0)).text for letter in "WĐK"] == list("WĐK")


def test_reading_imports_no_learning_library(tmp_path):
    written("42").save(tmp_path / "42.png")
    script = f"""
import sys, hwr
print([hwr.load(profile).read(sys.argv[1]).text for profile in {PROFILES}])
print(sorted({{"sklearn", "scipy", "torch"}} & set(sys.modules)))"""
    done = subprocess.run([sys.executable, "-c", script, tmp_path / "42.png"], capture_output=True, text=True)
    assert done.stdout == "['42', '42']\n[]\n", done.stderr


@pytest.mark.parametrize(
    ("profile", "name", "least"),
    [("digits-rodt", "digits/usps-test", 0.97), ("doorplate-odlltsa", "doorplate/chars74k-test", 0.9)],
)
def test_the_shipped_models_read_real_glyphs(real_set, profile, name, least):
    samples = spread(hwr.read_dataset(real_set(name)), 1200)
    assert hwr.evaluate(hwr.load(profile, level="glyph"), samples).exact >= least
