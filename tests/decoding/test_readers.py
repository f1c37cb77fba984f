import pickle
import re
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

import hwr
from hwr.constraints.pattern import Pattern
from hwr.learning.evaluation import spread
from hwr_reader import network
from hwr_reader.strips import straighten


@pytest.fixture(scope="module")
def vietnamese():
    return hwr.load("vietnamese")


@pytest.fixture(scope="module")
def doorplate():
    return hwr.load("doorplate")


def test_a_batch_gives_the_logits_of_its_strips_alone(printed):
    net = network.LineNetwork(hwr.load("digits").model.state("reader.ctc")["graph"])
    strips = [straighten(~printed(text)).image for text in ["88", "7", "88", "1000"]]
    strips.append(strips[0][:, ::-1])
    for together, strip in zip(net.logits(strips), strips, strict=True):
        assert np.array_equal(together, net.logits([strip])[0])


@pytest.mark.parametrize("profile", ["vietnamese", "tibetan", "digits", "doorplate"])
def test_a_wide_strip_shows_no_seam(profile, printed, monkeypatch):
    net = network.LineNetwork(hwr.load(profile).model.state("reader.ctc")["graph"])
    strip = np.tile(straighten(~printed("31415 92653")).image, 4)
    [whole] = net.logits([strip])
    monkeypatch.setattr(network, "WIDEST_RUN", 2 * network.OVERLAP + 400)
    assert np.array_equal(net.logits([strip])[0], whole)


@pytest.mark.parametrize("text", ["cái xoong 1000 2999", "hoà bình và hòa bình", "Washington 3,75 kg", "MẶT TRỜI"])
def test_text_stays_as_written(vietnamese, printed, text):
    assert vietnamese.read(printed(text)).text == text


@pytest.mark.parametrize("slant", [-0.4, 0, 0.6])
def test_word_boxes_hold_their_ink(vietnamese, printed, slant):
    pictures = [printed(word, margin=0) for word in ["Minh", "Châu", "Nam"]]
    line = np.full((90, 600), 255, np.uint8)
    lefts = [30, 190, 370]
    for left, picture in zip(lefts, pictures, strict=True):
        line[65 - len(picture) : 65, left : left + picture.shape[1]] = picture
    line = cv2.warpAffine(line, np.float32([[1, -slant, 47 * slant], [0, 1, 0]]), (600, 90), borderValue=255)
    page = vietnamese.read(line)
    assert page.text == "Minh Châu Nam"
    for word, left, picture in zip(page.lines[0].words, lefts, pictures, strict=True):
        assert (word.box.left, word.box.right) == pytest.approx((left, left + picture.shape[1]), abs=7)


@pytest.mark.parametrize(
    ("option", "name", "count"),
    [("extract.0.deslant", "vnondb-lines", 1300), ("classify.second_look", "vnondb-words", 2000)],
)
def test_the_aids_to_slanted_hands_help(vietnamese, real_set, option, name, count):
    samples = spread(hwr.read_dataset(real_set(f"vietnamese/{name}-validation")), count)
    without = hwr.load("vietnamese", settings={option: False})
    assert hwr.evaluate(vietnamese, samples, hwr.Scoring()).cer < hwr.evaluate(without, samples, hwr.Scoring()).cer


def test_a_model_without_the_word_model_and_the_expert_still_reads(vietnamese, printed):
    arrays = {key: array for key, array in vietnamese.model.arrays.items() if not re.search("/(words|expert)/", key)}
    profile = vietnamese.profile.to_table()
    del profile["extract"][0]["deslant"], profile["classify"]["second_look"]
    stored = hwr.Model(profile=profile, arrays=arrays)
    for recognizer in (hwr.load("vietnamese", stored), hwr.load(model=stored)):
        assert recognizer.read(printed("Xin chào các bạn")).text == "Xin chào các bạn"


def test_threads_and_copies_read_alike_under_a_lexicon(vietnamese, printed):
    recognizer = vietnamese.constrained(lexicon=["Hà Nội", "Huế", "Hà Nam", "Khánh Hòa"])
    pictures = [printed(text) for text in ["Hà Nội", "Hue", "Khánh Hoà"]] * 4
    with ThreadPoolExecutor(4) as pool:
        pages = list(pool.map(recognizer.read, pictures))
    assert [page.text for page in pages[:3]] == ["Hà Nội", "Huế", "Khánh Hoà"]
    assert pages[:3] * 4 == pages
    assert pickle.loads(pickle.dumps(recognizer)).read(pictures[1]) == pages[1]


def test_the_language_model_can_be_turned_off(vietnamese, real_set):
    samples = hwr.read_dataset(real_set("vietnamese/kalapa-validation"))[::2]
    scoring = hwr.Scoring(ignore_case=True, as_space=",.-")
    without = hwr.load("vietnamese", settings={"classify.language_model": False})
    assert hwr.evaluate(vietnamese, samples, scoring).cer < hwr.evaluate(without, samples, scoring).cer


def wall(*signs):
    photo = np.random.default_rng(0).normal(150, 5, (480, 640)).astype(np.uint8)
    for picture, top in signs:
        photo[top : top + len(picture), 60 : 60 + picture.shape[1]] = picture
    return photo


@pytest.mark.parametrize("size", [20, 60, 300])
def test_a_tight_crop_of_a_plate_reads(doorplate, printed, size):
    assert doorplate.read(printed("1407", size, size // 12)).text == "1407"


@pytest.mark.parametrize("street", ["BOSTON", "MAIN STREET", "Oslo Road"])
def test_a_street_name_does_not_outrank_the_number(doorplate, printed, street):
    [first, *_] = doorplate.read(wall((printed(street, 70), 80), (printed("27", 44), 260))).lines
    assert first.text == "27"
    assert 260 <= first.box.top < first.box.bottom <= 340


@pytest.mark.parametrize("legend", ["Meeting Room", "BAKER STREET"])
def test_a_plates_words_follow_its_number(doorplate, printed, legend):
    photo = wall((printed("204", 70), 120), (printed(legend, 30), 230))
    assert doorplate.read(photo).text == f"204\n{legend}"
    assert doorplate.constrained(pattern=r"\d+").read(photo).text == "204"


def test_a_wall_without_a_number_gives_no_text(doorplate):
    assert doorplate.read(wall()).text == ""


def test_a_pattern_with_countless_states_is_not_asked_about_every_symbol_in_each(printed, monkeypatch):
    steps, advance = [], Pattern.advance
    monkeypatch.setattr(Pattern, "advance", lambda *arguments: steps.append(1) or advance(*arguments))
    pattern = r".*[aeiou].{45}\d"
    text = hwr.load("vietnamese", level="line", pattern=pattern).read(printed("Chúng tôi đi thăm bà ngoại")).text
    assert hwr.constrain(pattern=pattern).matches(text)
    assert len(steps) < 1_000_000  # its 200 symbols would take over ten times as many


def test_digits_one_under_another_are_one_number(doorplate, printed):
    page = doorplate.read(wall(*((printed(digit, 60, 22), 40 + 89 * row) for row, digit in enumerate("925"))))
    assert (page.text, page.turn) == ("925", 0)
    assert page.lines[0].box.height > 3 * page.lines[0].box.width
