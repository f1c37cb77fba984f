import json
import pickle
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pikepdf
import pytest
from PIL import Image

import hwr
from tests.core.toy.toy_script import write


def test_json_has_the_documented_shape_and_source_boxes(toy, cli, save):
    page = json.loads(cli("run", "--profile", toy, "--format", "json", save("a.png", "ab c\nệ")).stdout)
    first, second = page.pop("lines")
    assert page.pop("read_with") == {"profile": ["toy.toml"]} and len(page.pop("sha256")) == 64
    frame = {"width": 66, "height": 50, "turn": 0, "mirrored": False}
    assert page == {"source": "a.png", "page": 1, **frame, "text": "ab c\nệ", "tables": []}
    assert first.pop("block") == 0 and len(first.pop("polygon")) >= 4 and len(first.pop("baseline")) >= 2
    assert first.pop("words") == [
        {"text": "ab", "confidence": pytest.approx(1, abs=0.01), "box": [7, 10, 33, 20]},
        {"text": "c", "confidence": pytest.approx(1, abs=0.01), "box": [49, 10, 61, 20]},
    ]
    assert first == {"text": "ab c", "confidence": pytest.approx(1, abs=0.01), "box": [7, 10, 61, 20]}
    assert second["box"] == [7, 30, 19, 40]


def test_every_kind_of_source_reads_alike(toy, save):
    path = Path(save("a.png", "cab"))
    sources = [path, "a.png", path.read_bytes(), Image.open(path), write("cab")]
    assert [page.text for page in hwr.load(toy).read_all(sources)] == ["cab"] * 5


@pytest.mark.parametrize(("level", "text"), [("page", "bc\na"), ("line", "ac"), ("glyph", "a")])
def test_a_declared_level_skips_the_coarser_steps(toy, level, text):
    assert hwr.load(toy, level=level).read(write("bc\na")).text == text


@pytest.mark.parametrize("level", ["auto", "line", "glyph"])
def test_blank_paper_gives_nothing(toy, level):
    assert hwr.load(toy, level=level).read(np.full((30, 30), 240, np.uint8)).lines == ()


def test_a_constraint_holds_for_a_whole_line_of_glyphs_and_lowers_confidence(toy):
    [line] = hwr.load(toy, pattern="a[bc]+").read(write("aac")).lines
    assert line.text == "abc" and line.confidence < 0.01


def test_words_may_end_without_a_space(toy):
    [line] = hwr.load(toy, settings={"word_ends": "c"}).read(write("accb a")).lines
    assert (line.text, [(w.text, w.joined) for w in line.words]) == (
        "accb a",
        [("acc", False), ("b", True), ("a", False)],
    )


def test_a_doubtful_word_has_alternatives(toy):
    image = write("ab")
    image[image == 50] = 73
    [word] = hwr.load(toy).read(image).lines[0].words
    assert (word.text, word.alternatives) == ("ab", ("ac",)) and word.confidence < hwr.DOUBTFUL


@pytest.mark.parametrize(("count", "turn"), [(1, 0), (2, 0), (3, 180)])
def test_a_page_is_turned_only_on_the_evidence_of_several_symbols(toy, monkeypatch, count, turn):
    """A lone 6 that reads badly must not become a sure 9. Here squares are sure only upside down."""

    def classify(step, batch, constraint):
        seen.append(batch)
        return [[hwr.Symbol("6", 0.5) if len(seen) == 1 else hwr.Symbol("9", 1.0)] for _ in batch]

    seen, recognizer = [], hwr.load(toy, settings={"turns": [180]})
    monkeypatch.setattr(type(recognizer.chain.links[-1].step), "classify", classify)
    page = recognizer.read(write("a" * count))
    assert (page.turn, page.text) == (turn, ("9" if turn else "6") * count)


def test_threads_and_pickles(toy):
    recognizer = hwr.load(toy, allow="abc")
    texts = ["abc", "ba", "c a"] * 10
    with ThreadPoolExecutor(4) as pool:
        assert [page.text for page in pool.map(recognizer.read, map(write, texts))] == texts
    assert pickle.loads(pickle.dumps(recognizer)).read(write("aệ")).text == "ac"
    travelling = pickle.dumps(recognizer.portable())
    Path("toy.hwr").unlink()
    assert pickle.loads(travelling).read(write("ab")).text == "ab"


def test_each_document_gives_all_its_pages(toy, save):
    frames = [
        Image.fromarray(write("a")),
        Image.new("LA", (9, 9), (128, 255)).point(lambda _: 255),
        Image.fromarray(write("b")),
    ]
    frames[0].save("three.tif", save_all=True, append_images=frames[1:])
    inputs = [save("one.pdf", "c", quality=100), save("three.pdf", "a", "b", "ab", quality=100), "three.tif"]
    pages = list(hwr.load(toy).read_all(inputs))
    assert [(page.page, page.text) for page in pages] == [
        (1, "c"),
        (1, "a"),
        (2, "b"),
        (3, "ab"),
        (1, "a"),
        (2, ""),
        (3, "b"),
    ]
    assert (pages[3].height, pages[3].width) == write("ab").shape
    with pytest.raises(hwr.InputError, match="read_all"):
        hwr.load(toy).read("three.pdf")


def test_pages_option(toy, cli, save):
    save("five.tif", "a", "b", "c", "aa", "bb")
    assert cli("run", "-p", toy, "--pages", "1, 4-", "five.tif").stdout.split() == ["a", "aa", "bb"]
    assert "selects none of its 5 pages" in cli("run", "-p", toy, "--pages", "9", "five.tif").stderr
    assert cli("run", "-p", toy, "--pages", "3-1", "five.tif").exit_code == 2


def test_bad_inputs_are_named_and_the_rest_are_read(toy, cli, save):
    with pikepdf.open(save("plain.pdf", "a")) as pdf:
        pdf.save("locked.pdf", encryption=pikepdf.Encryption(user="secret", owner="secret"))
    Path("torn.pdf").write_bytes(Path("plain.pdf").read_bytes()[:60])
    Path("notes.png").write_text("not a picture")
    Path("empty").mkdir()
    result = cli(
        "run",
        "-p",
        toy,
        "locked.pdf",
        save("a.png", "a"),
        "torn.pdf",
        "notes.png",
        "gone.png",
        "empty",
        save("b.png", "b"),
    )
    assert (result.exit_code, result.stdout.split()) == (3, ["a", "b"])
    for cause in (
        "locked.pdf: the PDF is encrypted",
        "torn.pdf: the PDF is damaged",
        "notes.png: not a PNG",
        "gone.png: No such",
        "empty: no images",
    ):
        assert cause in result.stderr
    assert "2 pages read, 5 failed, 0% of the words in doubt" in result.stderr


def test_standard_input_and_utf8_in_any_locale(toy, save, command, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    image = Path(save("a.png", "ệa")).read_bytes()
    assert subprocess.run([*command, "run", "-p", toy, "-"], input=image, capture_output=True).stdout.decode() == "ệa\n"


def test_debug_saves_each_stage(toy, cli, save):
    assert cli("run", "-p", toy, "--debug", "seen", save("a.png", "ab\nc")).stdout == "ab\nc\n"
    names = {path.name for path in Path("seen/a").iterdir()}
    assert {"00-input.png", "02-toy.rows-002.png", "03-toy.squares.png", "04-toy.shade.npy", "text.txt"} <= names
    assert Image.open("seen/a/03-toy.squares-003.png").getextrema() == (100, 255)
