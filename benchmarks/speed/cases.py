"""The inputs on which hwr meets its peers."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import structs
from PIL import Image, ImageOps

import hwr
from benchmarks.accuracy import BENCHMARKS
from hwr.learning.evaluation import spread

PHOTO_PIXELS = 12_000_000
_TESSERACT_MODELS = {"vietnamese": "vie", "tibetan": "bod"}
_SCORING = {benchmark.name: benchmark.scoring for benchmark in BENCHMARKS}


class Case(NamedTuple):
    name: str
    profile: str
    holds: str
    """A key of `peers.SEGMENTATION_MODES`."""
    samples: list[hwr.Sample]
    scoring: hwr.Scoring

    @property
    def tesseract_model(self) -> str:
        return _TESSERACT_MODELS.get(self.profile.partition("-")[0], "eng")


def cases(sets: Path, scratch: Path, share: float) -> Iterator[Case]:
    """`share` scales the number of samples in each."""

    def of_set(name: str, path: str, holds: str, count: int, method: str = "") -> Case:
        samples = spread(hwr.read_dataset(sets / path), max(2, round(count * share)))
        return Case(name, path.partition("/")[0] + method, holds, samples, _SCORING[path])

    def of_pages(name: str, path: str, count: int, pixels: int | None = None) -> Case:
        case = of_set(name, path, "page", count)
        return case._replace(
            samples=[structs.replace(page, image=as_jpeg(page.image, scratch, pixels)) for page in case.samples]
        )

    yield of_pages("Vietnamese pages, notebooks", "vietnamese/notebooks-test", 12)
    yield of_pages("Vietnamese pages, school", "vietnamese/school-test", 21)
    yield of_pages("Vietnamese pages, documents", "vietnamese/documents-test", 21)
    yield of_pages("Vietnamese pages, 12 megapixels", "vietnamese/notebooks-test", 4, PHOTO_PIXELS)
    yield of_pages("Tibetan pages, woodblock", "tibetan/woodblock-pages-test", 6)
    yield of_pages("Tibetan pages, manuscript", "tibetan/manuscript-pages-test", 6)
    yield of_set("Vietnamese lines, Cinnamon", "vietnamese/cinnamon-test", "line", 150)
    yield of_set("Vietnamese lines, VNOnDB", "vietnamese/vnondb-lines-test", "line", 150)
    yield of_set("Vietnamese letters", "vietnamese/letters-test", "glyph", 150)
    yield of_set("Tibetan lines, print", "tibetan/print-test", "line", 100)
    yield of_set("Tibetan lines, woodblock", "tibetan/woodblock-test", "line", 70)
    yield of_set("Tibetan lines, manuscript", "tibetan/handwritten-test", "line", 30)
    yield of_set("Single digits", "digits/mnist-test", "glyph", 300)
    yield of_set("Digit strings", "digits/cheques-test", "line", 128)
    yield of_set("Door plates, SVHN", "doorplate/svhn-test", "scene", 25)
    yield of_set("Door plates, signs", "doorplate/signs-test", "scene", 12)
    yield of_set("`vietnamese-svm`, letters", "vietnamese/letters-test", "glyph", 100, "-svm")
    yield of_set("`tibetan-hknn`, consonants", "tibetan/consonants-test", "glyph", 100, "-hknn")
    yield of_set("`digits-rodt`, digits", "digits/mnist-test", "glyph", 100, "-rodt")
    yield of_set("`doorplate-odlltsa`, signs", "doorplate/signs-test", "scene", 6, "-odlltsa")


def as_jpeg(page: object, scratch: Path, pixels: int | None = None) -> Path:
    """As a phone saves it. The sets keep their pages reduced, so one of a phone's own size has to be enlarged."""
    picture = Image.open(source := Path(str(page))).convert("RGB")
    if pixels:
        picture = ImageOps.scale(picture, (pixels / picture.width / picture.height) ** 0.5)
    picture.save(path := scratch / f"{source.parent.name}-{source.stem}-{pixels}.jpg", quality=90)
    return path
