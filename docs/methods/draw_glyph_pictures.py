"""Draws the pictures of vietnamese-svm and tibetan-hknn for the docs: python -m docs.methods.draw_glyph_pictures"""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from hwr import Floats, Grey, Typeface, fonts
from hwr_imaging.glyphs.features import direction_planes
from hwr_imaging.glyphs.ink import Components
from hwr_imaging.glyphs.normalising import Normalise
from hwr_tibetan.hilbert import along_curve, curve, smoothed
from hwr_vietnamese.decomposing import dissect

FOLDER = Path(__file__).parent
PANEL, GAP = 192, 16
BLUE, ORANGE, GREEN = (31, 100, 180), (230, 120, 20), (40, 150, 70)


def _tinted(ink: Floats, colour: Sequence[int] = (0, 0, 0)) -> Grey:
    return np.asarray(255 - ink[..., None] / max(ink.max(), 1e-6) * np.subtract(255, colour), np.uint8)


def _save(name: str, panels: Sequence[tuple[Grey, str]]) -> None:
    picture = Image.new("RGB", (len(panels) * (PANEL + GAP) + GAP, PANEL + 4 * GAP), "white")
    pen, font = ImageDraw.Draw(picture), ImageFont.truetype(fonts.LATIN, 14)
    for place, (image, caption) in enumerate(panels):
        left = GAP + place * (PANEL + GAP)
        picture.paste(Image.fromarray(image).resize((PANEL, PANEL), Image.Resampling.NEAREST), (left, GAP))
        pen.rectangle((left - 1, GAP - 1, left + PANEL, GAP + PANEL), outline="lightgrey")
        pen.text((left + PANEL / 2, PANEL + 2.5 * GAP), caption, "black", font, anchor="mm")
    picture.quantize(64).save(FOLDER / f"{name}.png", optimize=True)


def _square(font: Path, text: str, size: int) -> Floats:
    ink = Typeface(font, text, PANEL).stamp(text)[0].ink / np.float32(255)
    return Normalise(size=size, by="box", aspect="keep", margin=size // 12).redraw(ink)[0]


def vietnamese() -> None:
    panels = []
    for letter in "ĐẨỢậ":
        pieces = Components.of(_square(fonts.LATIN, letter, PANEL))
        roles = [np.isin(pieces.labels, numbers) for numbers in dissect(pieces)]
        image = np.minimum.reduce([_tinted(*role) for role in zip(roles, (BLUE, ORANGE, GREEN), strict=True)])
        names = [name for name, role in zip(("body", "marks", "dot"), roles, strict=True) if role.any()]
        panels.append((image, " + ".join(names) if len(names) > 1 else "a plain letter"))
    _save("vietnamese-svm", panels)


def tibetan() -> None:
    ink = _square(fonts.TIBETAN, "ཁ", 32)
    path = cv2.resize(_tinted(ink, (190, 190, 190)), (PANEL, PANEL), interpolation=cv2.INTER_NEAREST)
    cv2.polylines(path, [(curve(32)[:, ::-1] * 6 + 3).astype(np.int32)], False, BLUE)
    by_rows = smoothed(ink.ravel(), 6).reshape(32, 32)
    by_curve, runs = np.zeros_like(ink), np.zeros_like(ink)
    by_curve[*curve(32).T] = smoothed(along_curve(ink), 6)
    runs[*curve(32).T] = along_curve(direction_planes(ink[None])[0, 0]).reshape(-1, 16).sum(axis=1).repeat(16)
    captions = "the curve of order 5", "smoothed along rows", "smoothed along the curve", "left edges, in runs of 16"
    _save(
        "tibetan-hknn",
        list(zip([path, _tinted(by_rows), _tinted(by_curve), _tinted(runs, ORANGE)], captions, strict=True)),
    )


if __name__ == "__main__":
    vietnamese()
    tibetan()
