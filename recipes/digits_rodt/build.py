"""Trains digits-rodt: python -m recipes.digits_rodt.build SETS DATA FONTS

MNIST and USPS are American hands. The cheques and the fonts add the flagged 1 and the crossed 7 of other countries.
"""

import string
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import typer

import hwr
from hwr_imaging.chance import Random
from recipes.common import data
from recipes.common.glyph_images import bent, scanned
from recipes.common.glyph_rows import cropped
from recipes.common.printing import Printer

PROFILE = "digits-rodt"
OUTPUT = Path(__file__).parents[2] / "plugins/hwr_digits/rodt.hwr"
DRAWN = 400
"""How many of each digit are drawn in fonts."""
CARD = {
    "data": [
        "MNIST (LeCun, Cortes and Burges), training part",
        "USPS digits (Hull, 1994), training part",
        "digits cut from the ORAND-CAR-A cheques (ICFHR 2014), training part",
        "digits drawn in open-licence fonts",
    ],
    "terms": "Research only: the terms of the cheques are unconfirmed, and the copy of USPS states none.",
}


def cheque_digits(archive: Path) -> Iterator[hwr.Sample]:
    for cheque in data.pictures(archive):
        for digit, box in zip(cheque.text, cheque.boxes, strict=True):
            yield hwr.Sample(hwr.Region(cheque.image).crop(box).image, digit)


def drawn_digits(rng: Random, printer: Printer) -> Iterator[hwr.Sample]:
    for digit in string.digits * DRAWN:
        ink = cropped(bent(rng, printer.print(rng, digit), 0.1))
        yield hwr.Sample(scanned(rng, ink, rng.uniform(0.7, 1.5)), digit)


def main(sets: Path, packed: Path, fonts: Path, output: Path = OUTPUT, seed: int = 0) -> None:
    samples = [
        *hwr.read_dataset(sets / "digits/mnist-train"),
        *hwr.read_dataset(sets / "digits/usps-train"),
        *cheque_digits(packed / "digits/cheques-train.zip"),
        *drawn_digits(np.random.default_rng(seed), Printer([*fonts.glob("hand/*"), *fonts.glob("print/*")])),
    ]
    model = hwr.train(PROFILE, samples, hwr.Training(seed=seed), card=CARD)
    for name in ("mnist-test", "usps-test"):
        scores = hwr.evaluate(hwr.load(PROFILE, model, level="glyph"), hwr.read_dataset(sets / "digits" / name))
        model.card["scores"][f"{name} exact"] = round(scores.exact, 4)
    model.save(output)
    print(f"{output}: {len(samples)} samples, {model.card['scores']}")


if __name__ == "__main__":
    typer.run(main)
