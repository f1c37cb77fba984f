"""Pages of several lines."""

import cv2
import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

import hwr
from hwr_layout.lines import Lines
from tests.pages.page_making import column, folio, ink_of, on_paper, photographed, side_by_side

PROSE = [
    "Hôm nay trời đẹp, chúng tôi đi học",
    "Người dân thành phố rất thân thiện",
    "Những cánh đồng lúa chín vàng óng",
    "Buổi chiều mẹ tôi thường đi chợ",
    "Dòng sông chảy qua làng quê nhỏ",
    "Chúng ta cần giữ gìn tiếng Việt",
    "Mùa thu Hà Nội có hương hoa sữa",
    "Em bé đang ngủ trong vòng tay mẹ",
]
TIBETAN = [
    "སངས་རྒྱས་ཆོས་དང་ཚོགས་ཀྱི་མཆོག་རྣམས་ལ། །བྱང་ཆུབ་བར་དུ་བདག་ནི་སྐྱབས་སུ་མཆི།",
    "བདག་གིས་སྦྱིན་སོགས་བགྱིས་པའི་བསོད་ནམས་ཀྱིས། །འགྲོ་ལ་ཕན་ཕྱིར་སངས་རྒྱས་འགྲུབ་པར་ཤོག",
    "སེམས་ཅན་ཐམས་ཅད་བདེ་བ་དང་བདེ་བའི་རྒྱུ་དང་ལྡན་པར་གྱུར་ཅིག",
    "སྡུག་བསྔལ་དང་སྡུག་བསྔལ་གྱི་རྒྱུ་དང་བྲལ་བར་གྱུར་ཅིག",
]


def assert_reads(page, lines):
    """Each line in its place. A slip in a letter is the reader's affair."""
    assert len(page.lines) == len(lines), page.text
    for line, text in zip(page.lines, lines, strict=True):
        assert Levenshtein.normalized_distance(line.text, text) <= 0.08, page.text


@pytest.fixture
def prose(write, rng):
    return lambda lines, spacing=1.3: column(rng, [write(line) for line in lines], spacing)


def test_light_on_dark_reads_the_same(read, prose):
    ink = np.pad(prose(PROSE[:3]), 40)
    assert_reads(read(~ink), PROSE[:3])
    assert read(ink).text == read(~ink).text


@pytest.mark.parametrize(("angle", "width", "shade"), [(0, 840, 0), (0, 420, 90), (6, 840, 40)])
def test_a_light_heading_on_a_dark_bar_is_read(read, write, sheet, rng, angle, width, shade):
    page = sheet(900, 700, *((text, 60, 220 + 70 * i) for i, text in enumerate(PROSE[:5])))
    page[60:140, 30 : 30 + width] = (~sheet(width, 80, ("Thông tin cá nhân", 30, 42))).clip(shade)
    assert_reads(read(photographed(rng, 0.05 + page / np.float32(300), angle)), ["Thông tin cá nhân", *PROSE[:5]])


@pytest.mark.parametrize(("angle", "ruling"), [(-15, "plain"), (6, "ruled"), (15, "squared")])
def test_a_photo_on_a_desk(read, prose, rng, angle, ruling):
    photo = photographed(rng, on_paper(rng, prose(PROSE), ruling), angle, perspective=0.1, shadow=0.4, desk=70)
    assert_reads(read(photo), PROSE)


def test_a_small_note_on_a_large_desk(read, prose, rng):
    assert_reads(read(photographed(rng, on_paper(rng, prose(PROSE[:2])), angle=5, desk=800)), PROSE[:2])


def test_writing_in_a_hard_shadow_or_around_a_white_label_is_kept(read, prose, rng):
    lit = on_paper(rng, prose(PROSE))
    shaded, labelled = lit.copy(), np.pad(0.65 * lit, ((0, 300), (0, 0)), mode="edge")
    shaded[:, :300] *= 0.4
    labelled[-290:-40, 100:-100] = 1
    assert_reads(read(photographed(rng, shaded)), PROSE)
    assert_reads(read(photographed(rng, labelled)), PROSE)


@pytest.mark.parametrize("width", [16, 30, 60])
@pytest.mark.parametrize("desk", [0, 60])
def test_writing_under_the_shadow_of_a_pen_is_kept(read, prose, rng, width, desk):
    photo = photographed(rng, on_paper(rng, prose(PROSE)), angle=3, desk=desk)
    photo = cv2.imdecode(np.frombuffer(photo, np.uint8), cv2.IMREAD_GRAYSCALE)
    light = cv2.line(np.ones(photo.shape), (250, 0), (450, len(photo)), 0.45, width)
    assert_reads(read((photo * cv2.blur(light, (5, 5))).astype(np.uint8)), PROSE)


def test_a_curved_page_in_shadow(read, prose, rng):
    assert_reads(read(photographed(rng, on_paper(rng, prose(PROSE), "ruled"), curl=0.08, shadow=0.6, desk=30)), PROSE)


def test_writing_in_a_deep_shadow_around_a_lit_patch(read, sheet):
    page = sheet(900, 70 * len(PROSE) + 120, *((text, 60, 110 + 70 * i) for i, text in enumerate(PROSE)))
    light = cv2.circle(np.full(page.shape, 0.42), (450, len(page) // 2), len(page) // 3, 1, -1)
    assert_reads(read((page * cv2.blur(light, (5, 5))).astype(np.uint8)), PROSE)


def test_boxes_are_in_the_pixels_of_a_skewed_source(read, sheet):
    turn = cv2.getRotationMatrix2D((450, 300), 10, 1)
    page = sheet(900, 600, *((text, 150, 200 + 70 * i) for i, text in enumerate(PROSE[:3])))
    for i, line in enumerate(read(cv2.warpAffine(page, turn, (900, 600), borderValue=255)).lines):
        x, y = turn @ (175, 200 + 70 * i, 1)
        assert line.words[0].box.left < x < line.words[0].box.right
        assert line.words[0].box.top < y < line.words[0].box.bottom


@pytest.mark.parametrize("angle", [0, 1, -1])
def test_close_tibetan_lines(read, prose, rng, angle):
    assert_reads(read(photographed(rng, on_paper(rng, prose(TIBETAN, 0.85)), angle), "tibetan"), TIBETAN)


def test_numbered_lines_with_uneven_indents_and_gaps(read, sheet, rng):
    numbers = [str(101 * i) for i in range(1, 11)]
    places = zip(rng.integers(20, 600, 10), rng.integers(45, 110, 10).cumsum(), strict=True)
    page = sheet(800, 1200, *((text, x, y) for text, (x, y) in zip(numbers, places, strict=True)))
    assert read(page, "digits").text.split() == numbers


def test_a_column_of_single_digits(read, sheet):
    page = sheet(100, 300, *((digit, 40, 40 + 40 * i) for i, digit in enumerate("418172")))
    assert read(page, "digits").text.splitlines() == list("418172")


def test_short_words_in_a_list_are_not_taken_for_accents(read, prose):
    words = ["ca", "phương", "rau", "nghiệp", "sen", "thịt"]
    assert read(~np.pad(prose(words, 1.5), 30)).text.splitlines() == words


@pytest.mark.parametrize("count", [2, 6])
def test_handwritten_lists_of_short_words_keep_their_lines(real_set, rng, count):
    words = [word for word in hwr.read_dataset(real_set("vietnamese/vnondb-words-validation")) if word.text.isalpha()]
    lists = [[ink_of(word) for word in words[first : first + count]] for first in range(0, 16_000, 400)]
    pages = [hwr.Region(~np.pad(column(rng, inks, spacing=1.8), 20)) for inks in lists]
    assert sum(len(Lines(accents=True).segment(page)) != count for page in pages) <= 0.05 * len(pages)


def test_a_large_heading_and_a_small_footnote(read, write, sheet):
    body = [(text, 60, 260 + 55 * i) for i, text in enumerate(PROSE[:5])]
    page = sheet(
        900,
        700,
        (write("Thông báo", 130), 60, 110),
        *body,
        (write(PROSE[5], 17), 60, 600),
        (write(PROSE[6], 17), 60, 625),
    )
    assert_reads(read(page), ["Thông báo", *PROSE[:7]])


def test_two_columns_between_a_heading_and_a_footer(read, prose, sheet):
    columns = side_by_side(prose(PROSE[:4]), prose(PROSE[4:]), gutter=60, drop=20)
    wide = f"{PROSE[0]} {PROSE[3]}"
    page = read(sheet(1500, 520, (wide, 100, 50), (columns, 40, 250), (wide, 100, 450)))
    assert_reads(page, [wide, *PROSE, wide])
    assert [line.block for line in page.lines] == [0, 1, 1, 1, 1, 2, 2, 2, 2, 3]


@pytest.mark.parametrize("ruled", [False, True])
def test_labels_and_their_values_stay_in_line_order(read, sheet, ruled):
    rows = list(zip(["Họ và tên", "Quê quán", "Nơi ở", "Nghề nghiệp", "Ghi chú"], PROSE, strict=False))
    page = sheet(
        1100,
        450,
        *((text, x, 80 + 70 * i) for i, row in enumerate(rows) for text, x in zip(row, (50, 380), strict=True)),
    )
    if ruled:
        page[45:396:70, 30:1070] = page[45:396, [30, 350, 1070]] = 0
    found = read(page)
    assert_reads(found, [text for row in rows for text in (row if ruled else [" ".join(row)])])
    assert len(found.tables) == ruled


def test_folios_keep_their_margin_titles_apart(read, write, prose):
    titles = ["མདོ་སྡེ་བཞུགས", "གསུང་འབུམ"]
    leaves = [np.pad(folio(prose(TIBETAN, 1.1), write(title)), 40) for title in titles]
    width = min(leaf.shape[1] for leaf in leaves)
    page = read(~np.vstack([leaf[:, :width] for leaf in leaves]), "tibetan")
    assert_reads(page, [titles[0], *TIBETAN, titles[1], *TIBETAN])
    assert [line.block for line in page.lines] == [0, 1, 1, 1, 1, 2, 3, 3, 3, 3]


@pytest.mark.parametrize("turn", [90, 180, 270])
def test_a_turned_page(read, prose, turn):
    page = read(np.rot90(~np.pad(prose(PROSE[:4]), 40), -turn // 90))
    assert_reads(page, PROSE[:4])
    assert page.turn == turn
