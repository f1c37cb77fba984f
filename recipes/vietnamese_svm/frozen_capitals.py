"""A synthetic test set of 89 Vietnamese capitals: python -m recipes.vietnamese_svm.frozen_capitals SETS DATA FONTS

No public set of separate capitals exists. This one was fixed before the first model was trained, and shares no hand,
mark or font with the training data. It has its own way of placing marks, too. The `writer` column names its thirds:
hands with drawn marks, the same hands with the real marks of VNOnDB's test writers, and fonts.
"""

import hashlib
import json
import lzma
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
import typer
from PIL import Image, ImageDraw, ImageFont

from hwr import Floats, Grey
from hwr_imaging.chance import Random, happens, pick
from hwr_vietnamese.letters import ACUTE, BREVE, CAPITALS, CIRCUMFLEX, GRAVE, HOOK, HORN, TILDE, take_apart
from recipes.common import pen, vnondb
from recipes.common.glyph_images import bent, save_set, scanned
from recipes.common.pen import Strokes

TRAINING_HANDS, TEST_HANDS = slice(44), range(44, 55)
"""Of the 55 people who drew Chars74K's letters."""
TEST_FONTS = ("hand/Itim", "hand/PatrickHand", "hand/Sriracha", "print/Overpass", "print/Quicksand")
DIGEST = "d36248c8466d016ee3deb58682966bb4e09239d38c8ce9939603a33f17921a31"

_PIXELS = 96  # to a capital's height, before scanning
_SHAPES = {  # in a unit box, y downwards
    ACUTE: [(0.2, 1), (0.5, 0.5), (0.85, 0)],
    GRAVE: [(0.1, 0.1), (0.5, 0.55), (0.9, 1)],
    HOOK: [(0.15, 0.1), (0.45, -0.15), (0.8, 0.05), (0.75, 0.45), (0.45, 0.65), (0.4, 1)],
    TILDE: [(-0.25, 0.9), (0.05, 0.45), (0.3, 0.4), (0.7, 0.95), (0.95, 0.9), (1.25, 0.4)],
    CIRCUMFLEX: [(-0.1, 1), (0.45, 0.15), (0.55, 0.15), (1.1, 1)],
    BREVE: [(-0.1, 0.25), (0.1, 0.8), (0.5, 1), (0.9, 0.8), (1.1, 0.25)],
    HORN: [(0.3, 0), (0.7, 0.1), (0.75, 0.55), (0.4, 0.9), (0, 1)],
}


@cache
def _typeset(font: Path, text: str) -> Grey:
    face = ImageFont.truetype(font, 64)
    left, top, right, bottom = map(int, face.getbbox(text))
    image = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(image).text((-left, -top), text, 255, face)
    return np.asarray(image)


def _drawn_mark(rng: Random, mark: str) -> Floats:
    """About the middle of its lower edge, as VNOnDB's marks are."""
    return (rng.normal(_SHAPES[mark], 0.07) - (0.5, 1)) * rng.uniform(0.2, 0.36)


def _capital(
    rng: Random, hands: dict[str, list[Strokes]], hand: int, letter: str, mark: Callable[[str], Floats]
) -> Grey:
    body, above, dot = take_apart(letter)
    strokes = [np.array(stroke, float) for stroke in hands[{"Đ": "D", "Ơ": "O", "Ư": "U"}.get(body, body)][hand]]
    points = np.concatenate(strokes)
    strokes = [(stroke - points.min(0)) / np.ptp(points[:, 1]) for stroke in strokes]
    points = np.concatenate(strokes)
    width = points[:, 0].max()
    if body == "Đ":
        stem = points[np.abs(points[:, 1] - 0.5) < 0.15, 0].min()
        strokes.append(rng.normal([(stem - 0.15, 0.5), (stem + 0.25, 0.5)], 0.03))
    if body in "ƠƯ":
        shoulder = points[(points[:, 0] - points[:, 1]).argmax()]
        horn = _drawn_mark(rng, HORN)
        strokes.append(horn - horn[-1] + shoulder + (rng.uniform(0.06, 0.12) * happens(rng, 0.25), 0))
    if dot:
        strokes.append(rng.normal((width / 2, 1 + rng.uniform(0.14, 0.3)), (0.04, 0.01)) + rng.normal(0, 0.012, (3, 2)))
    anchor = np.array([width / 2 + rng.normal(0, 0.06), -rng.uniform(0.07, 0.24)])
    for each in above:
        strokes.append(stroke := mark(each) + anchor)
        wide, high = np.ptp(stroke, axis=0)
        beside = each == CIRCUMFLEX and happens(rng, 0.5)
        anchor += (wide / 2 + rng.uniform(0.15, 0.28), -0.1) if beside else (0, -high - rng.uniform(0.03, 0.15))

    corner = np.concatenate(strokes).min(0)
    strokes = [(stroke - corner) * _PIXELS + 8 for stroke in strokes]
    columns, rows = np.concatenate(strokes).max(0).astype(int) + 8
    return pen.trace(np.zeros((rows, columns), np.uint8), strokes, pick(rng, [2, 3, 4, 5, 6]))


def frozen_capitals(data: Path, fonts: Path) -> Iterator[tuple[Grey, str, str]]:
    """Each image, its letter, and which third of the set it is in."""
    rng = np.random.default_rng(2010)
    hands = json.loads(lzma.decompress((data / "vietnamese/latin-strokes.json.xz").read_bytes()))
    real = defaultdict(list)
    for line in vnondb.read_lines(data / "vietnamese/vnondb-test.npz"):
        for parts in filter(None, map(vnondb.dissect, line.words)):
            real[vnondb.marks_above(parts.text)].append(parts.marks[0])
    markers = {"drawn marks": partial(_drawn_mark, rng), "real marks": lambda mark: pick(rng, real[mark])}

    for letter in CAPITALS:
        for third, mark in markers.items():
            for hand in TEST_HANDS:
                ink = bent(rng, _capital(rng, hands, hand, letter, mark), 0.04)
                yield scanned(rng, ink, rng.uniform(0.35, 0.6)), letter, third
        for font in 2 * TEST_FONTS:
            ink = bent(rng, _typeset(fonts / f"{font}_400Regular.ttf", letter), 0.07)
            yield scanned(rng, ink, rng.uniform(0.75, 1)), letter, "fonts"


def main(sets: Path, packed: Path, fonts: Path) -> None:
    samples = list(frozen_capitals(packed, fonts))
    save_set(sets / "vietnamese/capitals-test", samples)
    if (digest := hashlib.sha256(b"".join(image.tobytes() for image, _, _ in samples)).hexdigest()) != DIGEST:
        raise SystemExit(f"written, but not the frozen set to the last pixel: its digest is {digest}")


if __name__ == "__main__":
    typer.run(main)
