"""Learning from whole pages and their typed text."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

import hwr
from hwr.fonts import LATIN
from hwr.learning.transcripts import paired, passages

LINES = ["Hôm nay trời nắng đẹp quá", "Chúng tôi đi thăm bà ngoại", "Cả nhà cùng ăn cơm trưa", "Buổi chiều em học bài"]


def page(lines):
    image = Image.new("L", (700, 100 + 70 * len(lines)), 255)
    for row, line in enumerate(lines):
        ImageDraw.Draw(image).text((50, 50 + 70 * row), line, 0, ImageFont.truetype(LATIN, 36))
    return image


@given(st.permutations(range(4)), st.sampled_from("\n "), st.integers(0, 2**32 - 1))
def test_each_line_finds_its_passage_in_any_order_and_despite_slips(order, between, seed):
    rng = np.random.default_rng(seed)
    slips = rng.integers(1, 18, 4)
    readings = [f"{LINES[line][:slip]}#{LINES[line][slip + 1 :]}" for line, slip in zip(order, slips, strict=True)]
    assert passages(readings, between.join(LINES)) == [LINES[line] for line in order]


@given(st.lists(st.text("ab ", max_size=12), max_size=5), st.text("ab \n", max_size=40))
def test_no_text_is_used_twice(readings, transcript):
    used = "".join(passages(readings, transcript))
    assert all(used.count(letter) <= transcript.count(letter) for letter in "ab")


def test_syllables_part_at_their_dots():
    lines = ["སངས་རྒྱས་ཆོས་དང་ཚོགས་ཀྱི་", "མཆོག་རྣམས་ལ། །བྱང་ཆུབ་"]
    assert passages(["སངས་རྒྱས་ཆོས་དང་ཚོགས་ཀྱ", "ཆོག་རྣམས་ལ། །བྱང་ཆུབ་"], "".join(lines), "་།") == lines


def test_what_does_not_fit_is_passed_over_and_counted():
    pipeline = hwr.load("vietnamese").pipeline
    sample = hwr.Sample(page(["Trang 12 - bản nháp", *LINES[:3]]), " ".join([*LINES[:3], "rồi về quê ăn Tết"]))
    pairing = paired([sample], pipeline, pipeline)
    assert [line.text for line in pairing.samples] == LINES[:3]
    assert str(pairing) == "3 lines of 1 page, with 82% of their text"


def test_without_a_reader_lines_are_counted():
    pipeline = hwr.load("vietnamese").pipeline
    samples = [hwr.Sample(page(LINES), "\n".join(lines)) for lines in (LINES, LINES[1:])]
    assert [line.text for line in paired(samples, pipeline, None).samples] == LINES


@pytest.mark.usefixtures("second_a_step")
@pytest.mark.parametrize(("text", "said"), [(" ".join(LINES), "4 lines of 1 page"), ("xyz\nqqq www", "no line")])
def test_the_command_takes_scans_beside_their_text(cli, tmp_path, text, said):
    pytest.importorskip("torch")
    page(LINES).save(tmp_path / "letter.jpg")
    (tmp_path / "letter.txt").write_text(text, "utf-8")
    options = "--from", "vietnamese", "--minutes", 0.02, "--keep-poor"
    result = cli("train", *options, "-o", tmp_path / "mine.hwr", tmp_path)
    assert said in result.stderr
    assert (tmp_path / "mine.hwr").exists() == (result.exit_code == 0) == (said != "no line")


@pytest.mark.usefixtures("second_a_step")
@pytest.mark.parametrize("lines", [LINES[:1], LINES], ids=["line", "page"])
def test_a_new_net_may_have_other_settings_than_the_shipped_one(lines):
    pytest.importorskip("torch")
    profile = hwr.load_profile("vietnamese").changed({"extract.0.stretch": 1.0})
    training = hwr.Training(minutes=0.02, jobs=1)
    model = hwr.train(profile, [hwr.Sample(page(lines), "\n".join(lines))], training, keep_poor=True)
    assert model.card["samples"] == len(lines)
