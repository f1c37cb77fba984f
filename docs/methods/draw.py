"""Draws the pictures beside this file, from fonts and the project's own example: python -m docs.methods.draw"""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

import hwr
from hwr.fonts import LATIN, TIBETAN
from hwr_digits.forest import ObliqueForestClassifier
from hwr_digits.steps import Gist
from hwr_doorplate.plates import Characters, Plates
from hwr_imaging.glyphs.features import direction_planes
from hwr_imaging.glyphs.ink import Components
from hwr_imaging.glyphs.normalising import Normalise
from hwr_tibetan.hilbert import along_curve, curve, smoothed
from hwr_vietnamese.decomposing import dissect

HERE = Path(__file__).parent
HEIGHT, GAP, SIDE = 220, 24, 192
NEAREST = Image.Resampling.NEAREST
BLUE, ORANGE, GREEN = COLOURS = np.array([(31, 119, 180), (230, 126, 34), (44, 160, 44)])


def save_panels(name: str, panels: dict[str, Image.Image]) -> None:
    fitted = {caption: ImageOps.contain(panel, (2 * HEIGHT, HEIGHT), NEAREST) for caption, panel in panels.items()}
    sheet = Image.new("RGB", (sum(panel.width + GAP for panel in fitted.values()) + GAP, HEIGHT + 3 * GAP), "white")
    left = GAP
    for caption, panel in fitted.items():
        sheet.paste(panel, (left, GAP + (HEIGHT - panel.height) // 2))
        place = (left + panel.width / 2, HEIGHT + 2 * GAP)
        ImageDraw.Draw(sheet).text(place, caption, "black", ImageFont.truetype(LATIN, 15), "mm")
        left += panel.width + GAP
    sheet.quantize(128, Image.Quantize.MEDIANCUT).save(HERE / name, optimize=True)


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


def _tinted(ink: hwr.Floats, colour: Sequence[int] = (0, 0, 0)) -> hwr.Grey:
    return np.asarray(255 - ink[..., None] / max(ink.max(), 1e-6) * np.subtract(255, colour), np.uint8)


def _square(font: Path, text: str, size: int) -> hwr.Floats:
    ink = hwr.Typeface(font, text, SIDE).stamp(text)[0].ink / np.float32(255)
    return Normalise(size=size, by="box", aspect="keep", margin=size // 12).redraw(ink)[0]


def vietnamese() -> None:
    panels = {}
    for letter in "ĐẨỢậ":
        pieces = Components.of(_square(LATIN, letter, SIDE))
        roles = [np.isin(pieces.labels, numbers) for numbers in dissect(pieces)]
        image = np.minimum.reduce([_tinted(*role) for role in zip(roles, (BLUE, ORANGE, GREEN), strict=True)])
        names = [name for name, role in zip(("body", "marks", "dot"), roles, strict=True) if role.any()]
        panels[f"{letter}: {' + '.join(names)}"] = Image.fromarray(image)
    save_panels("vietnamese-svm.png", panels)


def tibetan() -> None:
    ink = _square(TIBETAN, "ཁ", 32)
    path = cv2.resize(_tinted(ink, (190, 190, 190)), (SIDE, SIDE), interpolation=cv2.INTER_NEAREST)
    cv2.polylines(path, [(curve(32)[:, ::-1] * 6 + 3).astype(np.int32)], False, BLUE.tolist())
    by_rows = smoothed(ink.ravel(), 6).reshape(32, 32)
    by_curve, runs = np.zeros_like(ink), np.zeros_like(ink)
    by_curve[*curve(32).T] = smoothed(along_curve(ink), 6)
    runs[*curve(32).T] = along_curve(direction_planes(ink[None])[0, 0]).reshape(-1, 16).sum(axis=1).repeat(16)
    captions = "the curve of order 5", "smoothed along rows", "smoothed along the curve", "left edges, in runs of 16"
    pictures = map(Image.fromarray, [path, _tinted(by_rows), _tinted(by_curve), _tinted(runs, ORANGE)])
    save_panels("tibetan-hknn.png", dict(zip(captions, pictures, strict=True)))


if __name__ == "__main__":
    vietnamese()
    tibetan()
    digits_rodt()
    doorplate_odlltsa()
