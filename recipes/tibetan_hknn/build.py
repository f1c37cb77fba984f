"""Trains tibetan-hknn: python -m recipes.tibetan_hknn.build SETS FONTS

The consonants are drawn with a fine pen and the digits with a broad one, so each is also given the other's.
A copy keeps its writer, so that no prototype is made of one person's letter.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
import typer

import hwr
from hwr import Typeface
from hwr_imaging.chance import Random, between, pick
from recipes.common.glyph_images import bent

PROFILE = "tibetan-hknn"
OUTPUT = Path(__file__).parents[2] / "plugins/hwr_tibetan/hknn.hwr"
CONSONANTS, DIGITS = "ཀཁགངཅཆཇཉཏཐདནཔཕབམཙཚཛཝཞཟའཡརལཤསཧཨ", "༠༡༢༣༤༥༦༧༨༩"
HEADED_FONTS = ("DDC", "Jomolhari", "Monlam Uni OuChan", "Monlam Uni Sans", "NotoSerif", "TibetanMachine")
"""Uchen, the script of the handwritten samples."""
COPIES = 15
"""Bent copies of each consonant."""
CARD = {
    "data": [
        "Tibetan consonants of Omniglot's drawers 1 to 15 (Lake, Salakhutdinov and Tenenbaum); classes model-labelled",
        "TibetanMNIST digits (Yuan Mingqi and others, Minzu University of China, 2018), 25 of its 31 sheets",
        "both in open-licence fonts",
    ],
    "terms": "Non-commercial use only: the copy of TibetanMNIST is under CC BY-NC-SA 4.0. Omniglot is under the MIT "
    "licence. Each prototype averages three writers or more; the model holds no sample of the data.",
}


def _ink(sample: hwr.Sample, side: int = 64) -> hwr.Grey:
    return 255 - cv2.resize(sample.region().image, (side, side), interpolation=cv2.INTER_AREA)


def _pen(width: int) -> hwr.Grey:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width, width))


def varied_consonants(rng: Random, samples: Sequence[hwr.Sample]) -> Iterator[hwr.Sample]:
    for sample in samples:
        ink = _ink(sample)
        for _ in range(COPIES):
            copy = cv2.dilate(bent(rng, ink, 0.08), _pen(pick(rng, [1, 1, 1, 2, 3])))
            yield hwr.Sample(255 - copy, sample.text, sample.writer)


def varied_digits(rng: Random, samples: Sequence[hwr.Sample]) -> Iterator[hwr.Sample]:
    for sample in samples:
        yield hwr.Sample(255 - bent(rng, _ink(sample, 40), 0.12), sample.text, sample.writer)
    for sample in samples[::3]:
        ink = cv2.erode(cv2.GaussianBlur(np.pad(_ink(sample), 6), (0, 0), 1), _pen(between(rng, 3, 5)))
        yield hwr.Sample(255 - ink, sample.text, sample.writer)


def printed(rng: Random, fonts: Path) -> Iterator[hwr.Sample]:
    for font in sorted((fonts / "tibetan").iterdir()):
        if font.name.startswith(HEADED_FONTS):
            face = Typeface(font, "ཀ", 48)
            for character in 3 * (CONSONANTS + DIGITS):
                yield hwr.Sample(255 - bent(rng, face.stamp(character)[0].ink, 0.06), character, font.name)


def accuracy(sets: Path, model: hwr.Model | None, name: str, allow: str | None) -> float:
    recognizer = hwr.load(None if model else PROFILE, model, level="glyph", allow=allow)
    return hwr.evaluate(recognizer, hwr.read_dataset(sets / f"tibetan/{name}-test")).exact


def main(sets: Path, fonts: Path, output: Path = OUTPUT, seed: int = 0) -> None:
    rng = np.random.default_rng(seed)
    consonants, digits = (hwr.read_dataset(sets / f"tibetan/{name}-train") for name in ("consonants", "digits"))
    copies = [*varied_consonants(rng, consonants), *varied_digits(rng, digits), *printed(rng, fonts)]
    model = hwr.train(PROFILE, [*consonants, *digits, *copies], hwr.Training(seed=seed), card=CARD)
    for name, allow in (("consonants", CONSONANTS), ("digits", DIGITS)):
        model.card["scores"][f"{name}-test exact, {name} allowed"] = round(accuracy(sets, model, name, allow), 4)
    model.save(output)
    print(f"{output}: {model.card['scores']}")


if __name__ == "__main__":
    typer.run(main)
