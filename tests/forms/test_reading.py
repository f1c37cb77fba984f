import csv
import io
import pickle
import shutil

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from rapidfuzz.distance import Levenshtein

import hwr
from benchmarks.paperwork import lettered, photographed, tick, write
from hwr.fonts import LATIN
from hwr.forms import FormReader, load_form

PEN = ImageFont.truetype(LATIN, 50)


def scan_of(page):
    return hwr.scans_of(page if isinstance(page, bytes) else cv2.imencode(".png", page)[1].tobytes(), "copy")[0]


def fields_of(page):
    return {f"{field.name}{field.row or ''}": field for field in page.fields}


def texts_of(page):
    return {name: field.text for name, field in fields_of(page).items() if field.text not in ("", "no")}


@pytest.fixture
def front(reader):
    return reader.form.blanks[0].copy()


def test_the_example_becomes_a_spreadsheet(cli, example):
    result = cli("run", "--form", example / "form.toml", "--jobs", "1", example / "scans")
    first, second, third = csv.DictReader(io.StringIO(result.stdout.removeprefix("\ufeff")))
    expected = {
        "name": "Nguyễn Thị Hồng",
        "born": "1998-03-07",
        "city": "Hà Nội",
        "card": "004271935",
        "student": "yes",
        "deposit": "200000",
        "books.price": "85000",
        "signed": "2024-05-12",
        "problems": "",
    }
    assert {name: first[name] for name in expected} == expected
    assert Levenshtein.distance(first["remarks"], "Mong thư viện mở cửa ngày chủ nhật") <= 1
    assert (second["name"], second["row"], second["books.price"]) == (first["name"], "2", "120000")
    assert (third["student"], third["born"], third["row"]) == ("no", "", "")
    assert third["problems"] == "born: '31/02/1975' is no date in the order dmy; deposit: empty"


@pytest.mark.parametrize("side", [1, 2])
def test_the_print_of_an_unfilled_copy_is_not_read(reader, side):
    page = reader.read(scan_of(photographed(reader.form.blanks[side - 1], np.random.default_rng(side))))
    assert (page.side, page.lines, texts_of(page)) == (side, (), {})


@pytest.mark.parametrize("quarter_turns", range(4))
def test_boxes_are_in_the_source_however_it_is_turned(reader, front, quarter_turns):
    box = write(front, lettered("Trần Văn Minh", PEN), 500, 425)
    marked = np.zeros_like(front)
    marked[box.top : box.bottom, box.left : box.right] = 1
    left, top, width, height = cv2.boundingRect(np.ascontiguousarray(np.rot90(marked, quarter_turns)))
    page = reader.read(scan_of(np.rot90(front, quarter_turns)))
    assert (page.turn, texts_of(page)) == (-90 * quarter_turns % 360, {"name": "Trần Văn Minh"})
    assert page.lines[0].box == pytest.approx((left, top, left + width, top + height), abs=25)
    assert page.to_dict()["fields"][page.lines[0].block]["name"] == "name"


def test_a_field_is_as_sure_as_its_least_sure_word(reader, front, monkeypatch):
    def read_regions(recognizer, regions):
        words = [hwr.Word("x", confidence, regions[0].box) for confidence in (0.9, 0.95, 0.4, 0.99)]
        return [[hwr.Line("x x", 0.8, regions[0].box, tuple(pair)) for pair in (words[:2], words[2:])]]

    monkeypatch.setattr(hwr.Recognizer, "read_regions", read_regions)
    write(front, lettered("Trần Văn Minh", PEN), 500, 425)
    field = fields_of(reader.read(scan_of(front)))["name"]
    assert (field.confidence, field.doubtful) == (0.4, True)


def test_writing_that_crosses_print_or_leaves_its_box_is_kept(reader, front):
    write(front, lettered("Nguyễn Thị Hồng", PEN), 1220, 432)  # through the leader, and past its end
    write(front, lettered("Truyện Kiều", PEN), 200, 1258)  # through the rule under its row
    write(front, lettered("Ghi chú", PEN), 700, 2000)  # in no field
    page = reader.read(scan_of(photographed(front, np.random.default_rng(0))))
    assert texts_of(page) == {"name": "Nguyễn Thị Hồng", "books.title1": "Truyện Kiều"}


def test_digits_in_adjoining_cells(reader, front):
    for cell, digit in enumerate("101714"):
        write(front, lettered(digit, PEN), 400 + 70 * cell, 790)
    card = fields_of(reader.read(scan_of(front)))["card"]
    assert (card.text, card.problem) == ("101714", "'101714' has 6 characters, not 9")


def test_a_pattern_chooses_among_readings_of_all_the_cells(form_file, front):
    for cell, character in enumerate("AO10"):
        write(front, lettered(character, PEN), 398 + 70 * cell, 790)
    path = form_file(
        '{ name = "code", type = "id", box = [380, 770, 1010, 850], cells = 9, pattern = "[A-Z][0-9]{3}" }'
    )
    assert texts_of(FormReader(load_form(path)).read(scan_of(front))) == {"code": "A010"}


@pytest.mark.parametrize(
    ("mark", "value", "doubtful"),
    [
        (lambda page: write(page, tick(44), 380, 890), "yes", False),
        (lambda page: None, "no", False),
        (lambda page: cv2.rectangle(page, (380, 910), (424, 954), 0, -1), "yes", True),
        (lambda page: cv2.circle(page, (402, 932), 40, 0, 3), "no", True),
    ],
    ids=["tick", "empty", "inked over", "circled"],
)
def test_tick_boxes(reader, front, mark, value, doubtful):
    mark(front)
    student = fields_of(reader.read(scan_of(front)))["student"]
    assert (student.value, student.doubtful) == (value, doubtful)


def test_a_coarse_black_and_white_scan(reader, front):
    write(front, lettered("Lê Văn Nam", PEN), 500, 410)
    tilted = Image.fromarray(front).rotate(1.5, Image.Resampling.BICUBIC, fillcolor=255).resize((1240, 1754))
    thickened = np.where(cv2.GaussianBlur(np.asarray(tilted), (0, 0), 0.8) > 205, 255, 0).astype(np.uint8)
    assert texts_of(reader.read(scan_of(thickened))) == {"name": "Lê Văn Nam"}


def test_writing_on_a_tinted_band_under_a_black_heading(form_file, front, tmp_path):
    path = form_file('{ name = "name", box = [380, 400, 1520, 490] }')
    front[230:330, 130:1520] = ~front[230:330, 130:1520]
    front[410:475, 380:1520] = front[410:475, 380:1520] * 0.8
    Image.fromarray(front).save(tmp_path / "front.png")
    write(front, lettered("Lê Văn Nam", PEN), 500, 412)
    page = FormReader(load_form(path)).read(scan_of(photographed(front, np.random.default_rng(0))))
    assert texts_of(page) == {"name": "Lê Văn Nam"}


def test_a_field_that_is_cut_off_or_covered_is_reported(reader, front):
    cut = fields_of(reader.read(scan_of(front[:, :1400])))
    assert ("picture" in cut["address"].problem, cut["student"].problem) == (True, "")
    front[760:860, 370:1020] = 255
    assert "print around it" in fields_of(reader.read(scan_of(front)))["card"].problem


def boxed_form(labels):
    picture = Image.new("L", (1240, 1754), 255)
    draw = ImageDraw.Draw(picture)
    for row, label in enumerate(labels):
        draw.text((60, 150 + 130 * row), label, 0, ImageFont.truetype(LATIN, 26))
        draw.rectangle((260, 130 + 130 * row, 1160, 210 + 130 * row), outline=0, width=2)
    return np.array(picture)


def test_a_form_with_little_print_is_aligned_and_told_from_its_like(form_file, tmp_path):
    labels = ["Name:", "Address:", "Town:"]
    path = form_file('{ name = "a", box = [260, 130, 1160, 210] }, { name = "b", box = [260, 390, 1160, 470] }')
    Image.fromarray(page := boxed_form(labels)).save(tmp_path / "front.png")
    reader = FormReader(load_form(path))
    write(page, lettered("Hà Nội", PEN), 900, 150)
    assert texts_of(reader.read(scan_of(photographed(page, np.random.default_rng(0), 1)))) == {"a": "Hà Nội"}
    with pytest.raises(hwr.InputError, match="not this form"):
        reader.read(scan_of(boxed_form(["Vendor:", "Invoice:", "Item:"])))


def test_a_bent_form_is_followed_by_its_rules(form_file, tmp_path):
    page = np.full((1754, 1240), 255, np.uint8)
    write(page, lettered("Tell us what you think of the library", ImageFont.truetype(LATIN, 44)), 200, 80)
    for y in range(300, 1660, 70):
        cv2.line(page, (80, y), (1160, y), 40, 2)
    path = form_file('{ name = "a", box = [80, 1495, 1160, 1560] }')
    Image.fromarray(page).save(tmp_path / "front.png")
    reader = FormReader(load_form(path))
    write(page, lettered("Hà Nội", PEN), 900, 1510)
    assert texts_of(reader.read(scan_of(photographed(page, np.random.default_rng(1))))) == {"a": "Hà Nội"}


@pytest.mark.parametrize(
    "page",
    [
        np.full((1, 1), 255),
        np.full((900, 700), 255),
        np.zeros((3, 4000)),
        np.random.default_rng(0).integers(0, 256, (300, 200)),
    ],
    ids=["one pixel", "white", "sliver", "noise"],
)
def test_a_page_that_is_not_the_form_is_named(reader, page):
    with pytest.raises(hwr.InputError, match="copy: not this form"):
        reader.read(scan_of(page.astype(np.uint8)))


def test_a_reader_travels_without_its_files(example, tmp_path):
    folder = shutil.copytree(example, tmp_path / "form")
    shutil.copy(hwr.load_profile("digits").model, folder / "own.hwr")
    (folder / "own.toml").write_text('extends = "digits"\nmodel = "own.hwr"')
    (folder / "form.toml").write_bytes((example / "form.toml").read_bytes().replace(b'"digits"', b'"own.toml"'))
    reader = FormReader(load_form(folder / "form.toml"))
    scan = hwr.scans_of(example / "scans" / "1.jpg")[0]
    pickled, expected = pickle.dumps(reader), reader.read(scan)
    shutil.rmtree(folder)
    assert pickle.loads(pickled).read(scan) == expected
