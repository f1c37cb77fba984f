"""Draws digits-rodt.png and doorplate-odlltsa.png beside this file, from a font and the project's own example."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

import hwr
from hwr.fonts import LATIN
from hwr_digits.forest import ObliqueForestClassifier
from hwr_digits.steps import Gist
from hwr_doorplate.plates import Characters, Plates

HERE = Path(__file__).parent
HEIGHT, GAP = 220, 24
NEAREST = Image.Resampling.NEAREST
COLOURS = np.array([(31, 119, 180), (230, 126, 34), (44, 160, 44)])


def save_panels(name: str, panels: dict[str, Image.Image]) -> None:
    fitted = {caption: ImageOps.contain(panel, (2 * HEIGHT, HEIGHT), NEAREST) for caption, panel in panels.items()}
    sheet = Image.new("RGB", (sum(panel.width + GAP for panel in fitted.values()) + GAP, HEIGHT + 3 * GAP), "white")
    left = GAP
    for caption, panel in fitted.items():
        sheet.paste(panel, (left, GAP + (HEIGHT - panel.height) // 2))
        place = (left + panel.width / 2, HEIGHT + 2 * GAP)
        ImageDraw.Draw(sheet).text(place, caption, "black", ImageFont.truetype(LATIN, 15), "mm")
        left += panel.width + GAP
    sheet.quantize(128).save(HERE / name, optimize=True)


def oblique_tree() -> Image.Image:
    rng = np.random.default_rng(3)
    labels = np.arange(150) % 3
    points = rng.normal(size=(150, 2)) @ [[26, 18], [-6, 9]] + np.array([(75, 150), (110, 105), (150, 65)])[labels]
    tree = ObliqueForestClassifier(1, random_state=0).fit(points, labels)
    shares = tree.predict(np.mgrid[:HEIGHT, :HEIGHT].T.reshape(-1, 2)).reshape(HEIGHT, HEIGHT)
    panel = Image.fromarray((195 + COLOURS[shares] * 60 // 255).astype(np.uint8))
    for point, label in zip(points.tolist(), labels, strict=True):
        ImageDraw.Draw(panel).circle(point, 2, tuple(COLOURS[label].tolist()))
    return panel


def digits_rodt() -> None:
    digit = Image.new("L", (HEIGHT, HEIGHT), 240)
    ImageDraw.Draw(digit).text((HEIGHT / 2, HEIGHT / 2), "2", 0, ImageFont.truetype(LATIN, 220), "mm")
    energy = Gist().extract([hwr.load_image(digit)]).reshape(20, 4, 4) ** 2
    cells = np.pad(235 - 235 * energy / energy.max(), ((0, 4), (0, 1), (0, 1)), constant_values=255)
    bank = Image.fromarray(np.vstack([np.hstack(scale) for scale in cells.reshape(3, 8, 5, 5)]).astype(np.uint8))
    panels = {"a digit": digit, "its GIST: a row for each scale": bank, "one oblique tree": oblique_tree()}
    save_panels("digits-rodt.png", panels)


def doorplate_odlltsa() -> None:
    photo = hwr.load_image(HERE.parents[1] / "examples/doorplate.jpg")
    best = max(Plates().segment(photo), key=lambda row: row.score)
    marked = Image.fromarray(photo.image).convert("RGB")
    ImageDraw.Draw(marked).rectangle(best.box, outline="red", width=4)
    glyphs = [ImageOps.pad(Image.fromarray(glyph.image), (90, 90), color=255) for glyph in Characters().segment(best)]
    cut = np.hstack([np.pad(np.pad(glyph, 1), 3, constant_values=255) for glyph in glyphs])
    marked = ImageOps.contain(marked, (2 * HEIGHT, HEIGHT))
    save_panels("doorplate-odlltsa.png", {"the best row of shapes": marked, "its characters": Image.fromarray(cut)})


if __name__ == "__main__":
    digits_rodt()
    doorplate_odlltsa()
