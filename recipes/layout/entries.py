"""What fills the narrow cells of tables, as strips that are as high as a line of such writing would be."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from hwr import Grey
from hwr_imaging.chance import Random, between, happens, pick, weighted
from recipes.common import pen
from recipes.common.figures import Figures
from recipes.common.lettering import Lettering
from recipes.common.numerals import digits, number

_HIGH = 64
_COUNT = 2500


def entries(packed: Path, fonts: Path) -> dict[bool, list[Grey]]:
    rng, lettering = np.random.default_rng(0), Lettering(packed)
    figures = Figures(packed, lettering)
    faces = [
        ImageFont.truetype(path, 44) for folder in ("print", "office") for path in sorted(fonts.glob(f"{folder}/*.?tf"))
    ]
    return {
        False: [_written(rng, figures, lettering, _entry(rng)) for _ in range(_COUNT)],
        True: [_printed(pick(rng, faces), _entry(rng)) for _ in range(_COUNT)],
    }


def _entry(rng: Random) -> str:
    mark = digits(rng, 1, 1) + pick(rng, ",,.") + pick(rng, ["5", "0", "25", digits(rng, 1, 1)])
    shares = {digits(rng, 1, 1): 5, digits(rng, 2, 2): 2.0, mark: 2, number(rng): 3}
    return weighted(rng, {"1": 0.8, "x": 0.8, "-": 1.2, "10": 0.4} | shares)


def _written(rng: Random, figures: Figures, lettering: Lettering, text: str) -> Grey:
    if text in "x-" or (text == "1" and happens(rng, 0.5)):
        ink, reach = np.zeros((_HIGH, _HIGH), np.uint8), between(rng, 9, 17)
        for across, down in {"x": [(reach, reach), (reach, -reach)], "-": [(reach, 0)], "1": [(-2, 20)]}[text]:
            ends = _HIGH / 2 + np.array([[-across, -down], [across, down]]) + rng.normal(0, 2, (2, 2))
            cv2.polylines(ink, [ends.astype(np.int32)], False, 255, between(rng, 1, 3), cv2.LINE_AA)
        return _trimmed(ink)
    is_fine = happens(rng, 0.5)
    ink = pen.draw(rng, lettering.spell(rng, text), 44, between(rng, 1, 2)) if is_fine else figures.write(rng, text)
    ink = _trimmed(_trimmed(ink).T).T
    margin = round(len(ink) * (0.28 if text.isdigit() else 0.2))
    return np.pad(ink, ((margin, margin), (0, 0)))


def _printed(face: ImageFont.FreeTypeFont, text: str) -> Grey:
    image = Image.new("L", (int(face.getlength(text)) + 8, _HIGH))
    ImageDraw.Draw(image).text((4, 0.76 * _HIGH), text, 255, face, "ls")
    return _trimmed(np.asarray(image))


def _trimmed(ink: Grey) -> Grey:
    columns = np.flatnonzero(ink.max(0) > 60)
    return ink[:, columns[0] : columns[-1] + 1]
