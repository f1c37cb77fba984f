"""How well a reader reads fonts that it never saw.

python -m benchmarks.new_script PROFILE FONTS_FOLDER SENTENCES.txt [--model FILE.hwr]
"""

from collections import defaultdict
from pathlib import Path

import typer
from PIL import Image, ImageDraw, ImageFont

import hwr
from hwr import Typeface

SIZES = (24, 32, 48)
"""Pixels to the em, taken in turn."""


def printed(font: Path, text: str, size: int) -> Image.Image:
    """A whole line as Pillow sets it, which shares no code with the trainer's drawing."""
    face = ImageFont.truetype(font, size)
    image = Image.new("L", (int(face.getlength(text)) + 2 * size, 3 * size), 255)
    ImageDraw.Draw(image).text((size, 2 * size), text, 0, face, anchor="ls")
    return image


def main(profile: str, fonts: Path, sentences: Path, model: Path | None = None) -> None:
    recognizer, lines = hwr.load(profile, model), hwr.read_text(sentences).splitlines()
    families: dict[str, list[hwr.Sample]] = defaultdict(list)
    for font in sorted(fonts.glob("*.[ot]tf")):
        for number, text in enumerate(filter(Typeface(font).covers, lines)):
            sample = hwr.Sample(printed(font, text, SIZES[number % len(SIZES)]), text)
            families[font.stem.partition("-")[0]].append(sample)
    families["all"] = [sample for samples in families.values() for sample in samples]
    for family, samples in families.items():
        print(f"{family:20} {hwr.evaluate(recognizer, samples)}")


if __name__ == "__main__":
    typer.run(main)
