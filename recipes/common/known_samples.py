"""Draws the picture that each built-in profile names as its `sample`: python -m recipes.common.known_samples FONTS"""

import sys
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

import hwr

SIZE = 48
MARGIN = 20
WALL, PLATE = 190, 50

FONTS = {
    "vietnamese": "PatrickHand*",
    "vietnamese-svm": "PatrickHand*",
    "tibetan": "DDC_Uchen*",
    "tibetan-hknn": "DDC_Uchen*",
    "digits": "PatrickHand*",
    "doorplate": "LiberationSans-Bold.*",
}
"""The other profiles share one of these samples."""

APART = {"vietnamese-svm", "tibetan-hknn", "digits"}
"""Those that are read a glyph at a time, so that no two characters may touch."""


def written(pieces: list[str], face: ImageFont.FreeTypeFont) -> Image.Image:
    paper = Image.new("L", (2 * SIZE * len("".join(pieces)), 4 * SIZE), 255)
    left = float(SIZE)
    for piece in pieces:
        ImageDraw.Draw(paper).text((left, 2 * SIZE), piece, 0, face, anchor="ls")
        left += face.getlength(piece) * (2 if piece == " " else 1) + SIZE / 10
    left, top, right, bottom = paper.point(lambda shade: shade < 255).getbbox() or (0, 0, 0, 0)
    return paper.crop((left - MARGIN, top - MARGIN, right + MARGIN, bottom + MARGIN))


def on_a_wall(text: str, face: ImageFont.FreeTypeFont) -> Image.Image:
    wall = Image.new("L", (320, 240), WALL)
    pen = ImageDraw.Draw(wall)
    pen.rectangle((95, 85, 225, 155), PLATE)
    pen.text((160, 120), text, 255, face, anchor="mm")
    return wall


def main(fonts: Path) -> None:
    for name, font in FONTS.items():
        sample = hwr.load_profile(name).sample
        assert sample
        face = ImageFont.truetype(next(fonts.rglob(font)), SIZE)
        pieces = list(sample.text) if name in APART else [sample.text]
        picture = on_a_wall(sample.text, face) if name == "doorplate" else written(pieces, face)
        picture.save(sample.image, optimize=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
