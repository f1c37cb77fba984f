"""Trains doorplate-odlltsa: python -m recipes.doorplate_odlltsa.build SETS DATA FONTS

It learns from scene characters, from the digits of street numbers as its own steps cut them, and from fonts. One more
class is for whatever else those steps find in a photo, so that a railing is not read as 111.
"""

import string
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
import typer

import hwr
from hwr_doorplate.plates import Characters, Plates
from hwr_imaging.chance import Random, between, pick
from recipes.common import data
from recipes.common.glyph_images import bent, scanned
from recipes.common.glyph_rows import cropped, resized
from recipes.common.printing import Printer
from recipes.doorplate.facades import facade
from recipes.doorplate.streets import Streets, enclosing

PROFILE = "doorplate-odlltsa"
OUTPUT = Path(__file__).parents[2] / "plugins/hwr_doorplate/odlltsa.hwr"
LOTS = 30 * string.digits + 10 * string.ascii_uppercase.replace("I", "").replace("O", "") + "IO" * 2
"""Characters are drawn from these. Digits are the likeliest on a door, and I and O are avoided there."""
DRAWN_PLATES = 1800
VARIANTS = 2
"""Turned and slanted copies of each scene character."""
STREET_PHOTOS = 3000
WALLS, FACADES = 1000, 60
CARD = {
    "data": [
        "Chars74K scene characters (de Campos, Babu and Varma, 2009), training part",
        "SVHN house numbers (Netzer and others, 2011), from the official train and test splits; none of svhn-test",
        "characters drawn in open-licence fonts, and drawn facades",
    ],
    "terms": "Research and non-commercial use only: SVHN says so, and the copy of Chars74K states no terms.",
}


def scene_characters(rng: Random, folder: Path) -> Iterator[hwr.Sample]:
    for sample in hwr.read_dataset(folder):
        yield sample
        image = sample.region().image
        middle = np.array(image.shape[::-1]) / 2
        for _ in range(VARIANTS):
            linear = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 7), 1)[:, :2] + rng.normal(0, 0.07, (2, 2))
            move = np.column_stack([linear, middle - linear @ middle + rng.normal(0, 1, 2)])
            varied = cv2.warpAffine(image, move, image.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
            yield hwr.Sample(varied, sample.text)


def drawn_characters(rng: Random, printer: Printer) -> Iterator[hwr.Sample]:
    """Most go through the profile's own cutting, whose marks the classifier must not take for those of clutter."""
    for _ in range(DRAWN_PLATES):
        first, *others = (pick(rng, LOTS) for _ in range(4))
        text = first + pick(rng, ["", "", "", "", "-", ".", "/", "/"]) + "".join(others)
        plate = hwr.Region(_photographed(rng, printer.print(rng, text, wobble=0, spacing=(3, 8))))
        for row in Plates(size=between(rng, 90, 360), levels=2, candidates=1).segment(plate):
            if len(glyphs := Characters().segment(row)) == len(text):
                yield from (hwr.Sample(glyph.image, label) for glyph, label in zip(glyphs, text, strict=True))
        alone = pick(rng, string.digits + string.ascii_uppercase)
        yield hwr.Sample(_photographed(rng, printer.print(rng, alone)), alone)


def _photographed(rng: Random, ink: hwr.Grey) -> hwr.Grey:
    ink = resized(ink, 2 * rng.uniform(0.7, 1.1), 2)
    ink = cv2.dilate(ink, np.ones((pick(rng, [1, 1, 2, 3, 5]),) * 2, np.uint8))
    return scanned(rng, cropped(bent(rng, ink, 0.06)), rng.uniform(0.25, 1))


def street_digits(photos: Sequence[data.Picture]) -> Iterator[hwr.Sample]:
    """The digits of the numbers that are cut into the right pieces."""
    for photo in photos:
        box = enclosing(photo.boxes)
        number = hwr.Region(photo.image).crop(box + 0.2 * (box[3] - box[1]) * np.array([-1, -1, 1, 1]))
        glyphs = Characters().segment(number)
        if len(glyphs) == len(photo.text) and all(map(_is_at, glyphs, photo.boxes)):
            yield from (hwr.Sample(glyph.image, digit) for glyph, digit in zip(glyphs, photo.text, strict=True))


def _is_at(glyph: hwr.Region, box: hwr.Floats) -> bool:
    left, top, right, bottom = box
    return bool(left < (glyph.box.left + glyph.box.right) / 2 < right and glyph.box.height > 0.7 * (bottom - top))


def clutter(images: Iterable[hwr.Grey], rows: int) -> Iterator[hwr.Sample]:
    """The first two pieces of the likeliest rows in pictures that have no writing."""
    for image in images:
        for row in Plates(candidates=rows).segment(hwr.Region(image)):
            yield from (hwr.Sample(glyph.image, hwr.UNREADABLE) for glyph in Characters().segment(row)[:2])


def mistaken(model: hwr.Model, samples: Sequence[hwr.Sample]) -> list[hwr.Sample]:
    """The clutter that a model takes for characters."""
    readings = hwr.load(PROFILE, model, level="glyph").read_regions([sample.region() for sample in samples])
    known = [bool(lines) and lines[0].text == hwr.UNREADABLE for lines in readings]
    return [sample for sample, is_known in zip(samples, known, strict=True) if not is_known]


def main(sets: Path, packed: Path, fonts: Path, output: Path = OUTPUT, seed: int = 0) -> None:
    rng = np.random.default_rng(seed)
    printer, streets = Printer((fonts / "print").iterdir()), Streets(packed, fonts)

    def unwritten(rounds: int) -> list[hwr.Sample]:
        walls = [streets.wall(rng) for _ in range(rounds * WALLS)]
        facades = (facade(rng, printer, walls, "").image for _ in range(rounds * FACADES))
        return [*clutter(walls, 2 * rounds), *clutter(facades, 24 * rounds)]

    samples = [
        *scene_characters(rng, sets / "doorplate/chars74k-train"),
        *drawn_characters(rng, printer),
        *street_digits([pick(rng, streets.photos) for _ in range(STREET_PHOTOS)]),
        *unwritten(1),
    ]
    training = hwr.Training(seed=seed)
    samples += mistaken(hwr.train(PROFILE, samples, training), unwritten(2))
    model = hwr.train(PROFILE, samples, training, card=CARD)
    for name, level in (("chars74k-test", "glyph"), ("signs-test", "auto")):
        tested = hwr.read_dataset(sets / "doorplate" / name)
        scores = hwr.evaluate(hwr.load(PROFILE, model, level=level), tested, hwr.Scoring(first_line=True))
        model.card["scores"][f"{name} exact"] = round(scores.exact, 4)
    model.save(output)
    print(f"{output}: {len(samples)} samples, {model.card['scores']}")


if __name__ == "__main__":
    typer.run(main)
