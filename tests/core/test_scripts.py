"""Reading with no profile, and with several."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import hwr
from hwr.fonts import LATIN, TIBETAN

EXAMPLES = Path(__file__).parents[2] / "examples"
THAI = EXAMPLES / "hwr-thai/hwr_thai"
PROFILES = ["vietnamese", "tibetan", "digits", "doorplate"]
GREETING, PROSE = "བཀྲ་ཤིས་བདེ་ལེགས།", "Chúc các bạn mọi điều tốt lành"


@pytest.fixture(scope="module")
def chooser():
    return hwr.load()


@pytest.fixture(scope="module")
def both():
    return hwr.load(["tibetan", "vietnamese"])


def printed(*lines):
    """A line is a list of parts, each in the font that has it."""
    image = Image.new("L", (1100, 40 + 90 * len(lines)), 255)
    for row, parts in enumerate(lines):
        left = 30
        for part in parts:
            font = ImageFont.truetype(TIBETAN if part == GREETING else LATIN, 44 if part == GREETING else 36)
            ImageDraw.Draw(image).text((left, 80 + 90 * row), part, 0, font, anchor="ls")
            left += font.getlength(part) + 20
    return image


@pytest.mark.parametrize("profile", PROFILES)
def test_a_page_is_read_as_if_its_profile_had_been_named(chooser, profile):
    page, named = (reader.read(EXAMPLES / f"{profile}.jpg") for reader in (chooser, hwr.load(profile)))
    assert page.profile == profile
    assert [line.words for line in page.lines] == [line.words for line in named.lines]
    assert {line.language for line in page.lines} == {hwr.load_profile(profile).language}


def test_the_command_names_its_choice_for_each_page(cli):
    pictures = [EXAMPLES / "tibetan.jpg", EXAMPLES / "digits.jpg"]
    result = cli("run", "-j", 1, "-f", "json", *pictures)
    assert [json.loads(line)["profile"] for line in result.stdout.splitlines()] == ["tibetan", "digits"]
    assert f"{pictures[1]}: read with the profile digits" in result.stderr


def test_an_unknown_script_is_not_guessed_at(cli):
    result = cli("run", THAI / "sample.png")
    assert (result.stdout, result.exit_code) == ("", hwr.InputError.exit_code)
    assert "none of the profiles" in result.stderr


@pytest.mark.parametrize(("size", "plate", "paint"), [(140, 40, 235), (48, 40, 235), (140, 235, 40)])
def test_a_sign_with_words_beside_its_number_is_a_door_plate(chooser, size, plate, paint):
    wall = Image.new("L", (900, 700), 150)
    pen = ImageDraw.Draw(wall)
    pen.rectangle((200, 150, 720, 520), plate)
    pen.text((240, 170), "314", paint, ImageFont.truetype(LATIN, size))
    pen.text((240, 370), "Department of Chemistry\nVisitors report to reception", paint, ImageFont.truetype(LATIN, 32))
    assert chooser.read(wall).profile == "doorplate"


def test_a_note_on_a_desk_is_not_taken_for_a_number_beside_it(chooser):
    desk = Image.new("L", (1200, 900), 60)
    pen = ImageDraw.Draw(desk)
    pen.rectangle((60, 200, 900, 840), 225)
    pen.text(
        (100, 260), f"{PROSE}\nHẹn gặp lại các bạn vào ngày mai\n{PROSE}", 30, ImageFont.truetype(LATIN, 40), spacing=40
    )
    pen.text((1000, 80), "27", 220, ImageFont.truetype(LATIN, 40))
    assert chooser.read(desk).profile == "vietnamese"


def test_a_page_upside_down_is_still_known(chooser):
    assert chooser.read(printed([GREETING, GREETING]).rotate(180)).profile == "tibetan"


@pytest.mark.parametrize("shade", [255, 128])
def test_blank_paper_is_no_failure(chooser, both, shade):
    for reader in (chooser, both):
        page = reader.read(np.full((300, 400), shade, np.uint8))
        assert (page.text, page.profile, page.width) == ("", "", 400)


def test_only_a_profile_that_says_so_is_a_default(tmp_path):
    (path := tmp_path / "mine.toml").write_text('extends = "digits"')
    assert [name for name in hwr.profile_names() if hwr.load_profile(name).default] == sorted(PROFILES)
    assert not hwr.load_profile(path).default


def test_each_line_goes_to_its_own_profile(both):
    page = both.read(printed([GREETING], [PROSE], [PROSE], [GREETING]))
    assert page.text.splitlines() == [GREETING, PROSE, PROSE, GREETING]
    assert [line.language for line in page.lines] == ["bo", "vi", "vi", "bo"]
    assert [line["profile"] for line in page.to_dict()["lines"][:2]] == ["tibetan", "vietnamese"]


@pytest.mark.parametrize("parts", [[GREETING, PROSE], [PROSE, GREETING], ["Người ta chào", GREETING, "khi gặp nhau"]])
def test_a_line_that_changes_script_is_read_in_parts(both, parts):
    [line] = both.read(printed(parts)).lines
    assert line.text == " ".join(parts)
    assert all(one.box.right <= other.box.left for one, other in zip(line.words, line.words[1:], strict=False))


def test_numbers_go_to_the_profile_that_reads_nothing_else():
    page = hwr.load(["vietnamese", "digits"]).read(printed([PROSE], ["0912 345 678 905"]))
    assert [line.profile for line in page.lines] == ["vietnamese", "digits"]


def test_lines_are_found_once_and_cut_for_each_model_in_its_own_way(tmp_path, monkeypatch):
    from hwr_layout.lines import UNCLEANED, Lines

    model, mark = hwr.load("vietnamese").model, f"imaging.lines/{UNCLEANED}"
    for name, marks in (("cleaned", {}), ("framed", {mark: np.ones(1)})):
        arrays = {key: array for key, array in model.arrays.items() if key != mark} | marks
        hwr.Model(profile=model.profile, arrays=arrays, alphabet=model.alphabet).save(tmp_path / f"{name}.hwr")
        (tmp_path / f"{name}.toml").write_text(f'extends = "vietnamese"\nmodel = "{name}.hwr"')
    searches, cuts, find, cut = [], [], Lines.find, Lines.cut
    monkeypatch.setattr(Lines, "find", lambda *arguments: searches.append(1) or find(*arguments))
    monkeypatch.setattr(Lines, "cut", lambda *arguments: cuts.append(cut(*arguments)) or cuts[-1])
    hwr.load([tmp_path / "cleaned.toml", tmp_path / "framed.toml"]).read(printed([PROSE], [PROSE]))
    assert (len(searches), sorted(line.framed for line in cuts)) == (1, [False, False, True, True])


def test_a_profile_with_a_finder_of_its_own_can_be_among_several():
    page = hwr.load(["tibetan", "doorplate"]).read(printed([GREETING], ["256A"], [GREETING]))
    assert page.text.splitlines() == [GREETING, "256A", GREETING]


def test_limits_reach_every_profile_and_the_fingerprint(both):
    limited = pickle.loads(pickle.dumps(both.constrained(allow="0123456789").portable()))
    assert limited.read(printed(["2O26"])).text == "2026"
    assert len({both.fingerprint, limited.fingerprint, hwr.load(["vietnamese", "tibetan"]).fingerprint}) == 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--set", "detail=900"], "name one with --profile"),
        (["-p", "digits", "-p", "tibetan", "--form", EXAMPLES / "form/form.toml"], "one --profile"),
    ],
)
def test_what_needs_one_profile_says_so(cli, options, message):
    assert message in cli("run", *options, EXAMPLES / "digits.jpg").stderr
