"""Draws the blanks of examples/form, and fills two copies in a handwriting font.

python -m examples.form.draw PatrickHand-Regular.ttf
"""

import io
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from benchmarks.paperwork import fitted, lettered, photographed, tick, write
from hwr import Grey
from hwr.fonts import LATIN
from hwr.forms import Form, load_form
from hwr.forms.schema import spans

FOLDER = Path(__file__).parent
A4_AT_200_DPI = (1654, 2339)

HEADING = [(130, 150, 30, "THƯ VIỆN HOA SEN"), (1290, 150, 26, "Mẫu số 01/TV")]
FRONT_LABELS = [
    (420, 300, 58, "PHIẾU ĐĂNG KÝ THẺ ĐỌC"),
    (130, 470, 36, "Họ và tên:"),
    (130, 580, 36, "Ngày sinh:"),
    (890, 580, 36, "Thành phố:"),
    (130, 690, 36, "Địa chỉ:"),
    (130, 825, 36, "Số thẻ:"),
    (130, 945, 36, "Sinh viên:"),
    (780, 945, 36, "Tiền đặt cọc (đ):"),
    (130, 1090, 36, "Sách xin mượn lần đầu"),
    (590, 1178, 32, "Tên sách"),
    (1270, 1178, 32, "Giá bìa (đ)"),
    (130, 1720, 28, "Viết rõ ràng bằng bút mực. Mỗi ô của số thẻ ghi một chữ số."),
    (130, 1770, 28, "Tiền đặt cọc được hoàn lại khi bạn đọc trả thẻ."),
    (130, 2200, 26, "Xin điền tiếp ở mặt sau."),
    (1410, 2200, 26, "Trang 1/2"),
]
BACK_LABELS = [
    (130, 380, 36, "Ý kiến của bạn đọc:"),
    (130, 780, 44, "NỘI QUY"),
    (130, 860, 32, "1. Mỗi lần mượn không quá bốn cuốn, trong hai tuần."),
    (130, 920, 32, "2. Không viết, vẽ hay gấp trang sách."),
    (130, 980, 32, "3. Sách mất hoặc hỏng được đền theo giá bìa."),
    (200, 1165, 36, "Tôi đã đọc và đồng ý với nội quy."),
    (690, 1340, 36, "Ngày"),
    (950, 1340, 36, "tháng"),
    (1212, 1340, 36, "năm"),
    (1010, 1440, 32, "Chữ ký"),
    (130, 2200, 26, "Nộp phiếu tại quầy thủ thư."),
    (1410, 2200, 26, "Trang 2/2"),
]
FRONT_LEADERS = [(380, 1520, 470), (380, 860, 580), (1110, 1520, 580), (300, 1520, 690)]
BACK_LEADERS = [(130, 1520, 500), (130, 1520, 600), (790, 940, 1340), (1060, 1205, 1340), (1296, 1520, 1340)]

COPIES = [
    {
        "name": ["Nguyễn Thị Hồng"],
        "born": ["07/03/1998"],
        "city": ["Hà Nội"],
        "address": ["25 Lý Thường Kiệt, Hoàn Kiếm"],
        "card": [*"004271935"],
        "student": ["yes"],
        "deposit": ["200.000"],
        "books.title": ["Truyện Kiều", "Lịch sử chữ viết"],
        "books.price": ["85.000", "120.000"],
        "remarks": ["Mong thư viện mở cửa ngày chủ nhật"],
        "agrees": ["yes"],
        "signed": ["12", "5", "2024"],
    },
    {
        "name": ["Trần Văn Minh"],
        "born": ["31/02/1975"],
        "city": ["Đà Nẵng"],
        "address": ["148 Bạch Đằng, Hải Châu"],
        "card": [*"019830462"],
        "agrees": ["yes"],
        "signed": ["3", "6", "2024"],
    },
]


def printed(labels: list[tuple[int, int, int, str]], leaders: list[tuple[int, int, int]]) -> Image.Image:
    picture = Image.new("L", A4_AT_200_DPI, 255)
    draw = ImageDraw.Draw(picture)
    for left, baseline, size, text in HEADING + labels:
        draw.text((left, baseline), text, 0, ImageFont.truetype(LATIN, size), anchor="ls")
    for left, right, baseline in leaders:
        for dot in range(left, right, 11):
            draw.ellipse((dot, baseline - 3, dot + 3, baseline), 0)
    return picture


def draw_blanks() -> None:
    front, back = printed(FRONT_LABELS, FRONT_LEADERS), printed(BACK_LABELS, BACK_LEADERS)
    cells = [(left, 770, right, 850) for left, right in spans(380, 1010, 9)]
    rows = spans(1130, 1600, [1200, 1300, 1400, 1500])
    table = [(left, top, right, bottom) for left, right in spans(130, 1520, [1200]) for top, bottom in rows]
    boxes = [(front, box) for box in [*cells, *table, (380, 910, 424, 954), (1110, 890, 1520, 975)]]
    for picture, (left, top, right, bottom) in [*boxes, (back, (130, 1130, 174, 1174))]:
        ImageDraw.Draw(picture).rectangle((left - 1, top - 1, right, bottom), outline=0, width=2)
    front.save(FOLDER / "front.png", optimize=True)
    back.save(FOLDER / "back.png", optimize=True)


def filled_in(form: Form, side: int, answers: dict[str, list[str]], font: ImageFont.FreeTypeFont) -> Grey:
    """`answers` has a text for each cell, part or row of a column."""
    page = form.blanks[side - 1].copy()
    for column in (column for column in form.columns if column.side == side):
        boxes = [part for slot in form.slots if slot.column == column for part in slot.parts]
        for box, text in zip(boxes, answers.get(column.name, ()), strict=False):
            if column.type == "tick":
                write(page, tick(box.width), box.left, box.top - box.height // 2)
                continue
            ink = lettered(text, font)
            ink = fitted(ink, 0.9 * box.width, ink.shape[0])
            indent = 30 if column.type == "text" else (box.width - ink.shape[1]) / 2
            baseline = box.top + min(0.8 * box.height, 80)
            write(page, ink, box.left + indent, baseline + font.getbbox(text, anchor="ls")[1])
    return page


def main(font_file: str) -> None:
    draw_blanks()
    form, font, rng = load_form(FOLDER / "form.toml"), ImageFont.truetype(font_file, 66), np.random.default_rng(0)
    (FOLDER / "scans").mkdir(exist_ok=True)
    sides = [filled_in(form, side, answers, font) for answers in COPIES for side in (1, 2)]
    for number, page in enumerate(sides, 1):
        photo = Image.open(io.BytesIO(photographed(page, rng)))
        photo.thumbnail((2000, 2000))
        photo.save(FOLDER / "scans" / f"{number}.jpg", quality=45, optimize=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
