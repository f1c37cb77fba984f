"""What a run says of how well its pages were read."""

import cv2
import numpy as np
from PIL import Image

LINES = ["Hôm nay trời nắng đẹp", "Chúng tôi đi thăm bà ngoại", "Cả nhà cùng ăn cơm trưa", "Buổi chiều em học bài"]


def test_the_worst_page_is_named_and_unsuited_material_is_said_to_be(cli, sheet, tmp_path):
    for name, lines in {"good": LINES, "other": ["Qxw zrtk jfv pzq xkj wqz"] * 8}.items():
        page = Image.fromarray(sheet(800, 700, *((line, 60, 90 + 70 * row) for row, line in enumerate(lines))))
        page.resize(np.array(page.size) // (1 if name == "good" else 4)).save(tmp_path / f"{name}.png")
    both, good = (cli("run", "-p", "vietnamese", "-j", 1, path).stderr for path in (tmp_path, tmp_path / "good.png"))
    assert f"Most in doubt: {tmp_path / 'other.png'}" in both
    assert "suits the profile badly" in both
    assert not good


def test_a_word_is_less_sure_on_a_page_that_reads_badly(read, write, sheet):
    blurred = cv2.GaussianBlur(np.pad(write("Qxw zrtk jfv pzq xkj wqz"), 8), (0, 0), 3.2)
    good, bad = (
        read(sheet(800, 700, *((line, 60, 90 + 70 * row) for row, line in enumerate([LINES[0], *others])))).lines[0]
        for others in (LINES[1:], [blurred] * 7)
    )
    assert good.text == bad.text
    assert 1 - bad.confidence > 2 * (1 - good.confidence)
