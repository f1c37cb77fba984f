"""One line, word or character, whatever is around it."""

import cv2
import numpy as np
import pytest

SENTENCE = "Hôm nay trời đẹp, chúng tôi đi học"


@pytest.mark.parametrize("margin", [0, 8, 400])
@pytest.mark.parametrize("level", ["auto", "line"])
def test_margins_do_not_matter(read, write, margin, level):
    assert read(~np.pad(write(SENTENCE), margin), level=level).text == SENTENCE
    assert read(~np.pad(write("7"), margin), "digits", level).text == "7"


@pytest.mark.parametrize("digit", "0123456789")
def test_each_digit_alone(read, write, sheet, digit):
    assert read(sheet(64, 64, (write(digit, 50), 16, 32)), "digits").text == digit


@pytest.mark.parametrize("strokes", [[(205, 80), (198, 320)], [(120, 90), (280, 90), (190, 320)]], ids=["1", "7"])
def test_a_large_digit_from_a_fine_pen_is_no_rule(find_lines, sheet, strokes):
    page = cv2.polylines(sheet(400, 400), [np.array(strokes)], False, 0, 2)
    [line] = find_lines(page)
    assert np.count_nonzero(line.image < 128) == np.count_nonzero(page < 128)


@pytest.mark.parametrize("size", [20, 60, 500])
@pytest.mark.parametrize("margin", [0.1, 1])
def test_a_thick_digit_of_either_polarity(read, write, size, margin):
    ink = np.pad(write("3", size), round(size * margin))
    thick = cv2.dilate(ink, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (size // 12 | 1,) * 2))
    assert read(~thick, "digits").text == read(thick, "digits").text == "3"


@pytest.mark.parametrize("text", ["ệ", "ổ", "ẫ", "ặ", "i", "Tối", "đến", "ཀྱི", "སྒྲུབ", "ཧཱུྃ"])
@pytest.mark.parametrize("margin", [6, 200])
def test_marks_stay_with_their_letter(find_lines, write, text, margin):
    ink = write(text, 60)
    [line] = find_lines(~np.pad(ink, margin))
    assert np.count_nonzero(line.image < 128) == pytest.approx(np.count_nonzero(ink > 127), rel=0.05)


def test_a_large_accent_high_over_a_short_word_is_no_line(read, write, sheet):
    page = sheet(400, 400, (write("co", 60), 150, 200))
    cv2.line(page, (205, 170), (215, 140), 0, 4)
    assert read(page).text == "có"


@pytest.mark.parametrize("level", ["auto", "line"])
def test_distant_dust_is_ignored(read, sheet, rng, level):
    page = sheet(1400, 900, ("Nguyễn Văn Nam", 500, 450))
    for x, y in rng.integers(0, (1400, 300), (20, 2)).tolist():
        cv2.circle(page, (x, y + 600 * (x % 2)), 1 + x % 3, 0, -1)
    assert read(page, level=level).text == "Nguyễn Văn Nam"


@pytest.mark.parametrize("level", ["auto", "line"])
def test_a_sloping_line(read, write, level):
    line = ~np.pad(write(SENTENCE), ((90, 90), (20, 20)))
    turn = cv2.getRotationMatrix2D((line.shape[1] / 2, len(line) / 2), 7, 1)
    assert read(cv2.warpAffine(line, turn, line.shape[::-1], borderValue=255), level=level).text == SENTENCE


def test_a_line_cut_out_with_parts_of_its_neighbours(read, sheet):
    page = sheet(700, 200, ("Người xưa quay về phương này", 9, 55), (SENTENCE, 9, 100), ("Thành phố Hà Nội", 9, 145))
    assert read(page[62:138]).text == SENTENCE


@pytest.mark.parametrize("shade", [170, 40])
@pytest.mark.parametrize("squared", [False, True])
def test_a_sentence_on_ruled_or_squared_paper(read, sheet, shade, squared):
    page = sheet(900, 240, (SENTENCE, 100, 120))
    page[12::40] = page[12::40].clip(max=shade)
    if squared:
        page[:, 12::40] = page[:, 12::40].clip(max=shade)
    assert read(page).text == SENTENCE


@pytest.mark.parametrize("height", [70, 400])
def test_a_name_over_a_dotted_leader(read, sheet, height):
    middle = height // 2
    page = sheet(900, height, ("Họ tên:", 20, middle), ("." * 80, 160, middle + 14), ("Trần Văn Nam", 220, middle - 6))
    assert read(page).text == "Họ tên: Trần Văn Nam"


def test_an_ellipsis_is_no_leader(find_lines, write):
    ink = write("và rồi...")
    [line] = find_lines(~np.pad(ink, 200))
    assert np.count_nonzero(line.image < 128) == pytest.approx(np.count_nonzero(ink > 127), rel=0.02)


@pytest.mark.parametrize("margin", [2, 100])
@pytest.mark.parametrize("gap", [0, 10], ids=["adjoining", "apart"])
def test_digits_in_cells(read, write, sheet, margin, gap):
    lefts = [margin + i * (56 + gap) for i in range(7)]
    digits = [(write(digit, 48), left + 14, margin + 32) for digit, left in zip("101714", lefts, strict=False)]
    page = sheet(lefts[-1] + 57 + margin, 65 + 2 * margin, *digits)
    for left in lefts:
        cv2.rectangle(page, (left, margin), (left + 56, margin + 64), 0, 2)
    assert read(page, "digits").text.replace(" ", "") == "101714"


def test_small_tshegs_survive(read, write):
    assert read(~np.pad(write("བཀྲ་ཤིས་བདེ་ལེགས།", 22), 150), "tibetan").text == "བཀྲ་ཤིས་བདེ་ལེགས།"


def test_a_stray_dash_far_above_does_not_hide_a_declared_line(read, sheet):
    page = sheet(700, 420, ("hôm nay trời đẹp quá", 30, 370))
    page[10:13, 560:585] = page[14:17, 640:665] = 0
    assert read(page, level="line").text == "hôm nay trời đẹp quá"


def test_a_short_line_close_under_another_is_not_its_marks(find_lines, write, sheet):
    assert len(find_lines(sheet(360, 150, ("བཀྲ་ཤིས་བདེ་ལེགས།", 20, 42), ("256", 20, 98)))) == 2


def test_two_long_lines_that_nearly_touch_are_not_one(find_lines, write, sheet):
    ink = write(f"{SENTENCE}, {SENTENCE}")
    assert len(find_lines(sheet(ink.shape[1] + 20, 84, (ink, 10, 27), (ink[:, :700], 10, 57)))) == 2
