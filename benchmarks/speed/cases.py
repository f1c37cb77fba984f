"""The inputs on which hwr meets its peers."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import structs
from PIL import Image, ImageOps

import hwr
from benchmarks.accuracy import BENCHMARKS
from benchmarks.paperwork import photographed
from hwr.evaluation import spread

_PHOTO_SIZE = (3000, 4000)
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

    yield of_set("Vietnamese lines, Cinnamon", "vietnamese/cinnamon-test", "line", 150)
    yield of_set("Vietnamese lines, VNOnDB", "vietnamese/vnondb-lines-test", "line", 150)
    yield of_set("Vietnamese letters", "vietnamese/letters-test", "glyph", 150)
    yield (pages := of_set("Vietnamese pages", "vietnamese/vnondb-pages-test", "page", 16))
    photos = [structs.replace(page, image=phone_photo(page.image, scratch)) for page in pages.samples[::4]]
    yield pages._replace(name="Vietnamese 12-megapixel photos", samples=photos)
    yield (lines := of_set("Tibetan lines, print", "tibetan/print-test", "line", 100))
    yield of_set("Tibetan lines, woodblock", "tibetan/woodblock-test", "line", 70)
    yield of_set("Tibetan lines, manuscript", "tibetan/handwritten-test", "line", 30)
    yield lines._replace(name="Tibetan pages", holds="page", samples=list(_tibetan_pages(lines.samples, scratch)))
    yield of_set("Single digits", "digits/mnist-test", "glyph", 300)
    yield of_set("Digit strings", "digits/cheques-test", "line", 128)
    yield of_set("Door plates, SVHN", "doorplate/svhn-test", "scene", 25)
    yield of_set("Door plates, signs", "doorplate/signs-test", "scene", 12)
    yield of_set("`vietnamese-svm`, letters", "vietnamese/letters-test", "glyph", 100, "-svm")
    yield of_set("`tibetan-hknn`, consonants", "tibetan/consonants-test", "glyph", 100, "-hknn")
    yield of_set("`digits-rodt`, digits", "digits/mnist-test", "glyph", 100, "-rodt")
    yield of_set("`doorplate-odlltsa`, signs", "doorplate/signs-test", "scene", 6, "-odlltsa")


def phone_photo(page: object, scratch: Path) -> Path:
    """The page on a sheet on a desk, as a colour JPEG of 12 megapixels."""
    source = Path(str(page))
    picture = Image.open(source)
    width = round(1.15 * picture.width)
    sheet = ImageOps.pad(ImageOps.expand(picture, width // 20, 255), (width, width * 4 // 3), color=255)
    seen = Image.open(io.BytesIO(photographed(np.array(sheet), np.random.default_rng(0))))
    colour = ImageOps.colorize(seen.resize(_PHOTO_SIZE, Image.Resampling.BICUBIC), "#101840", "#fff8e8")
    colour.save(path := scratch / f"photo-{source.stem}.jpg", quality=90)
    return path


def _tibetan_pages(lines: list[hwr.Sample], scratch: Path, each: int = 12) -> Iterator[hwr.Sample]:
    """Lines one under another, level and well apart, since Tesseract loses close-set ones and then has less to do."""
    for start in range(0, len(lines), each):
        pictures = [Image.fromarray(line.region().image) for line in lines[start : start + each]]
        pitch = 5 * max(picture.height for picture in pictures) // 4
        page = Image.new(
            "L", (max(picture.width for picture in pictures) + 2 * pitch, (len(pictures) + 2) * pitch), 255
        )
        for row, picture in enumerate(pictures, 1):
            page.paste(picture, (pitch, row * pitch))
        page.save(path := scratch / f"tibetan-{start}.png")
        yield hwr.Sample(path, "\n".join(line.text for line in lines[start : start + each]))
