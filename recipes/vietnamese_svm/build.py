"""Trains vietnamese-svm: python -m recipes.vietnamese_svm.build SETS DATA FONTS

`frozen_capitals` must have put its test set among the SETS. Its hands and fonts are left out here.
A part of the training capitals is saved beside it, for `benchmarks.methods` to compare methods on.
"""

from pathlib import Path

import numpy as np
import typer

import hwr
from hwr_vietnamese.letters import CAPITALS
from recipes.common.glyph_images import save_set
from recipes.common.letter_drawing import FormLettering, LetterDrawer
from recipes.vietnamese_svm.frozen_capitals import TEST_FONTS, TRAINING_HANDS

PROFILE = "vietnamese-svm"
OUTPUT = Path(__file__).parents[2] / "plugins/hwr_vietnamese/svm.hwr"
PLAIN, MARKED = 200, 170
"""Samples of each character without marks, and of each with them."""
CARD = {
    "data": [
        "letters, digits and marks lifted from the words of VNOnDB's training writers (Nguyen and others, 2018)",
        "pen strokes of 44 of the 55 hands in Chars74K (de Campos, Babu and Varma, 2009)",
        "drawn marks, and letters in open-licence fonts",
    ],
    "terms": "Research use only, as VNOnDB is. The model holds synthetic vectors, and no sample of the data.",
}


def training_samples(packed: Path, fonts: Path, seed: int) -> list[hwr.Sample]:
    every = [font for folder in ("hand", "print") for font in sorted((fonts / folder).iterdir())]
    allowed = [font for font in every if not font.relative_to(fonts).as_posix().startswith(TEST_FONTS)]
    drawer = LetterDrawer(FormLettering(packed, hands=TRAINING_HANDS), allowed)
    return list(drawer.samples(np.random.default_rng(seed), PLAIN, MARKED))


def on_capitals(sets: Path, model: hwr.Model | None, allow: str | None = CAPITALS) -> hwr.Scores:
    samples = hwr.read_dataset(sets / "vietnamese/capitals-test")
    return hwr.evaluate(hwr.load(None if model else PROFILE, model, level="glyph", allow=allow), samples)


def on_letters(sets: Path, model: hwr.Model | None) -> hwr.Scores:
    samples = hwr.read_dataset(sets / "vietnamese/letters-test")
    recognizer = hwr.load(None if model else PROFILE, model, level="glyph")
    return hwr.evaluate(recognizer, samples, hwr.Scoring(ignore_case=True))


def main(sets: Path, packed: Path, fonts: Path, output: Path = OUTPUT, seed: int = 0) -> None:
    samples = training_samples(packed, fonts, seed)
    capitals = [(sample.region().image, sample.text, "") for sample in samples if sample.text in CAPITALS]
    save_set(sets / "vietnamese/capitals-train", capitals[::2])
    model = hwr.train(PROFILE, samples, hwr.Training(seed=seed), card=CARD)
    model.card["scores"] |= {
        "capitals-test (synthetic) exact, capitals allowed": round(on_capitals(sets, model).exact, 4),
        "letters-test exact, case ignored": round(on_letters(sets, model).exact, 4),
    }
    model.save(output)
    print(f"{output}: {len(samples)} samples, {model.card['scores']}")


if __name__ == "__main__":
    typer.run(main)
