import sys
import unicodedata

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import hwr
from hwr.fonts import LATIN, TIBETAN

pytest.importorskip("torch")
pytestmark = pytest.mark.usefixtures("second_a_step")

PROFILE = """
description = "A few letters"
language = "und"
preprocess = [{ use = "imaging.flatten" }]
extract = [{ use = "reader.strips" }]
classify = { use = "reader.ctc", channels = [16, 16, 32], width = 64, dilations = [1] }
"""
RNG = np.random.default_rng(0)
TEXT = ["".join(RNG.choice(list("oxl"), 6)) for _ in range(200)]


def sample(text, label=None):
    image = Image.new("L", (40 * len(text) + 40, 64), 255)
    ImageDraw.Draw(image).text((20, 4), text, 0, ImageFont.truetype(LATIN, 40))
    return hwr.Sample(image, label or text)


def steps(count, **options):
    return hwr.Training(minutes=count / 60, jobs=1, **options)


def read(model, text):
    return hwr.load(model=model, level="line").read(sample(text).image).text


def symbols(model):
    return hwr.unpack_texts(model.state("reader.ctc")["symbols"])


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    path = tmp_path_factory.mktemp("profile") / "letters.toml"
    path.write_text(PROFILE)
    return path


@pytest.fixture(scope="module")
def model(profile, second_a_step):
    return hwr.train(profile, [], steps(110, fonts=[LATIN, TIBETAN], text=TEXT))


def test_a_reader_is_learnt_from_a_font_and_text_alone(model):
    assert read(model, "loxolx") == "loxolx"
    assert model.card["scores"]["validation_cer"] < 0.2


def test_fine_tuning_learns_a_new_character_and_keeps_those_that_it_is_not_shown(profile, model):
    lines = [sample(text) for text in ("lo°lol", "ol°llo", "°loool", "lloo°l", "olol°")]
    tuned = hwr.train(profile, lines, steps(120), model)
    assert symbols(tuned) == [*symbols(model), "°"]
    assert read(tuned, "lx°olx") == "lx°olx"


def test_every_character_is_trained_on_even_if_one_line_has_it(profile, model):
    rare = "ABCDEFGHIJKLMNOPQRST"
    tuned = hwr.train(profile, [sample(f"loxol{letter}") for letter in rare], steps(1), model, keep_poor=True)
    assert set(rare) <= set(symbols(tuned))
    assert "validation_lines" not in tuned.card["scores"]


def test_labels_are_the_same_in_any_normal_form_and_with_invisible_characters(profile):
    lines = [sample("Việt", unicodedata.normalize("NFD", "Việt")), sample("Việt", "Vi\u200bệt\u00a0")]
    assert symbols(hwr.train(profile, lines, steps(1), keep_poor=True)) == [" ", "V", "i", "t", "ệ"]


@pytest.mark.parametrize("count", [3, 20])
def test_a_run_that_was_too_short_writes_no_model_unless_asked(cli, profile, tmp_path, count):
    for number, text in enumerate(TEXT[:count]):
        sample(text).image.save(tmp_path / f"{text}_{number}.png")
    command = ("train", "-p", profile, "-o", tmp_path / "new.hwr", "--minutes", 0.03, "-j", 1, tmp_path)
    refusal = cli(*command)
    assert refusal.exit_code != 0
    assert "has not learnt to read" in refusal.stderr
    assert not (tmp_path / "new.hwr").exists()
    assert cli(*command, "--keep-poor").exit_code == 0
    assert hwr.Model.open(tmp_path / "new.hwr").card["samples"] == count


def test_fine_tuning_that_does_harm_is_refused(profile, model, monkeypatch):
    monkeypatch.setattr("hwr_reader.training.tuning._Tethered.step", lambda self, rate: self._body[0].data.zero_())
    with pytest.raises(hwr.ModelError, match="made the model worse"):
        hwr.train(profile, [sample(text) for text in TEXT[:20]], steps(2), model)


def test_a_language_model_from_training_keeps_no_rare_name(profile):
    text = ["lox lol xol oxo lox lol xol"] * 500 + ["lox xxllxx lol xol oxo lox"] * 9
    model = hwr.train(profile, [sample("lox")], steps(1, text=text), keep_poor=True)
    assert hwr.unpack_texts(model.state("reader.ctc")["lm/words/spellings"]) == ["", "lox", "lol", "xol", "oxo"]
    assert "10 times or more" in model.card["language_model_holds"]


class KilledError(Exception):
    pass


@pytest.mark.parametrize(("label", "steps_left"), [("lox", 2), ("lax", 4)])
def test_a_killed_run_goes_on_unless_the_data_has_changed(profile, tmp_path, label, steps_left):
    def kill(doing, share):
        if doing.startswith("Training") and share >= 0.5:
            raise KilledError

    with pytest.raises(KilledError):
        hwr.train(profile, [sample("lox")], steps(4, checkpoint=tmp_path / "run", progress=kill))
    shares = []
    training = steps(4, checkpoint=tmp_path / "run", progress=lambda doing, share: shares.append((doing, share)))
    assert hwr.train(profile, [sample("lox", label)], training, keep_poor=True).card["scores"]["steps"] == 4
    assert sum(doing == "Training the reader" and share > 0 for doing, share in shares) == steps_left


def test_a_damaged_checkpoint_is_named(profile, tmp_path):
    (tmp_path / "run").write_bytes(b"\x80\x04N.")
    with pytest.raises(hwr.ModelError, match="delete it"):
        hwr.train(profile, [sample("lox")], steps(1, checkpoint=tmp_path / "run"))


@pytest.mark.parametrize(
    ("text", "message"),
    [([], "--text"), (["ภาษาไทย"], "no font has the text's characters"), (["שלום"], "right to left")],
)
def test_text_that_cannot_be_drawn_is_refused(profile, text, message):
    with pytest.raises(hwr.HwrError, match=message):
        hwr.train(profile, [], steps(1, fonts=[LATIN], text=text))


def test_no_time_at_all_is_refused(profile):
    with pytest.raises(hwr.UsageError, match="--minutes"):
        hwr.train(profile, [sample("lox")], steps(0))


def test_blank_samples_are_refused(profile):
    with pytest.raises(hwr.DatasetError, match="blank"):
        hwr.train(profile, [sample(" ", "lox")], steps(1))


def test_without_the_extra_it_says_what_to_install(profile, monkeypatch):
    monkeypatch.delitem(sys.modules, "hwr_reader.training.fitting", raising=False)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(hwr.MissingExtraError, match=r"\[train\]"):
        hwr.train(profile, [sample("lox")], steps(1))


def test_a_right_to_left_reader_learns_real_lines_as_they_are_shown(profile, model):
    leftward = hwr.load_profile(profile).changed({"direction": "rtl"})
    lines = [sample(shown, label) for shown, label in [("(lox", "lox)"), ("(xol", "xol)"), ("(oxo", "oxo)")]]
    tuned = hwr.train(leftward, lines, steps(80), model)
    assert {"(", ")"} <= set(symbols(tuned))
    assert read(tuned, "(lox") == "lox)"
