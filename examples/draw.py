"""Draws the example pictures from open fonts: python -m examples.draw FONTS, as fetch_fonts.sh fills it."""

import csv
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

HERE = Path(__file__).parent


def note(name: str, font: Path, size: int, pitch: int, ruled: bool, space: str = " ") -> None:
    """The lines of NAME.txt, as if photographed on a desk."""
    lines = (HERE / name).with_suffix(".txt").read_text(encoding="utf-8").replace(" ", space).splitlines()
    face = ImageFont.truetype(font, size)
    width, height = round(max(map(face.getlength, lines))) + 3 * size, pitch * (len(lines) + 1)
    paper = Image.new("RGB", (width, height), (244, 240, 228))
    pen = ImageDraw.Draw(paper)
    for row, line in enumerate(lines, 1):
        baseline = row * pitch + size // 4
        if ruled:
            pen.line((0, baseline + 3, width, baseline + 3), (170, 190, 215))
        pen.text((1.5 * size, baseline), line, (30, 40, 110), face, anchor="ls")
    desk = (96, 72, 54)
    table = Image.new("RGB", (width + 60, height + 60), desk)
    table.paste(paper, (30, 30))
    photograph(table.rotate(2.5, Image.Resampling.BICUBIC, expand=True, fillcolor=desk), name)


def notebook(fonts: Path) -> Image.Image:
    """The Vietnamese note in a school hand, on squared paper that lies askew."""
    paper = Image.new("RGB", (1000, 520), (246, 244, 236))
    pen, face = ImageDraw.Draw(paper), ImageFont.truetype(fonts / "cursive/Borel_400Regular.ttf", 32)
    for at in range(0, 1000, 20):
        for ends in ((at, 0, at, 520), (0, at, 1000, at)):
            pen.line(ends, (150, 170, 205) if at % 80 == 0 else (200, 210, 228))
    for row, line in enumerate((HERE / "vietnamese.txt").read_text(encoding="utf-8").splitlines(), 1):
        pen.text((85, 80 * row + 20), line, (30, 40, 120), face, anchor="ls")
    return paper.rotate(14, Image.Resampling.BICUBIC, expand=True, fillcolor=(120, 88, 60))


def score_sheet(printed: Path, written: Path) -> Image.Image:
    """The cells of marks.csv: a printed form that was filled in by hand, and lies askew."""
    heading, *rows = csv.reader((HERE / "marks.csv").read_text(encoding="utf-8").splitlines())
    xs, ys = [50, 120, 420, 550, 680, 810, 940], range(120, 121 + 56 * (len(rows) + 1), 56)
    paper = Image.new("RGB", (990, ys[-1] + 50), (246, 244, 236))
    pen, rng = ImageDraw.Draw(paper), np.random.default_rng(0)
    pen.text((495, 65), "BẢNG ĐIỂM LỚP 6A", "black", ImageFont.truetype(printed, 34), anchor="mm")
    for ends in [*((xs[0], y, xs[-1], y) for y in ys), *((x, ys[0], x, ys[-1]) for x in xs)]:
        pen.line(ends, (60, 60, 60), 2)
    for top, row in zip(ys, [heading, *rows], strict=False):
        for left, right, text in zip(xs, xs[1:], row, strict=False):
            middle = np.array([(left + right) / 2, top + 28])
            if row is heading or left == xs[0]:
                pen.text(tuple(middle), text, "black", ImageFont.truetype(printed, 25), anchor="mm")
            else:
                place = tuple(middle + rng.normal(0, (9, 3)))
                pen.text(place, text, (30, 40, 120), ImageFont.truetype(written, 34), anchor="mm")
    return paper.rotate(-5, Image.Resampling.BICUBIC, expand=True, fillcolor=(120, 88, 60))


def door(name: str, font: Path) -> None:
    wall = Image.new("RGB", (640, 480), (205, 185, 150))
    pen = ImageDraw.Draw(wall)
    pen.rectangle((70, 90, 300, 480), (90, 60, 45), (60, 40, 30), 10)
    pen.rounded_rectangle((370, 170, 540, 260), 8, (25, 60, 140))
    text = (HERE / name).with_suffix(".txt").read_text(encoding="utf-8").strip()
    pen.text((455, 215), text, "white", ImageFont.truetype(font, 64), anchor="mm")
    photograph(wall, name)


def photograph(scene: Image.Image, name: str) -> None:
    light = np.linspace(1, 0.72, scene.width)[:, None]
    pixels = np.asarray(scene.filter(ImageFilter.GaussianBlur(0.6))) * light
    pixels += np.random.default_rng(0).normal(0, 2.5, (scene.height, scene.width, 1))
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(HERE / name, quality=80)


def main(fonts: Path) -> None:
    def font(name: str) -> Path:
        return next(fonts.rglob(name))

    note("vietnamese.jpg", font("DancingScript*"), 44, 72, ruled=True)
    note("tibetan.jpg", font("Jomolhari*"), 48, 90, ruled=False)
    note("digits.jpg", font("PatrickHand*"), 56, 84, ruled=True, space="  ")
    photograph(notebook(fonts), "notebook.jpg")
    photograph(score_sheet(font("LiberationSerif-Regular.*"), font("PatrickHand*")), "marks.jpg")
    door("doorplate.jpg", font("LiberationSans-Bold.*"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
