"""Packs lines from a weighted mix of sources into rows of one width."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import cv2
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

import hwr
from hwr_reader.network import FRAME_WIDTH
from hwr_reader.strips import HEIGHT

Example: TypeAlias = tuple[NDArray[Any], str]
"""A straight strip of any height and its text. It is uint8 with 255 for ink, or float32 as a net takes it."""

DrawLine: TypeAlias = Callable[[np.random.Generator], Example]

Fold: TypeAlias = Callable[[str], str]
"""Takes a symbol to the one that a set's labels write for it, or to "" where they leave it out."""

LEVELS = 127
"""A row is int8, and this stands for 1."""
MOST_SQUEEZED = 1.6
"""A line that is up to this much too long for an empty row is squeezed into it."""
_FILLER_SQUEEZED = 1.15
_EDGE, _LEAST_ROOM, _GAPS = 4, 40, (22, 60)
_TRIES = 100


def stacks(text: str) -> list[str]:
    """Splits text into symbols: each a base character with its combining marks."""
    symbols: list[str] = []
    for character in text:
        if symbols and symbols[-1] != " " and unicodedata.category(character).startswith("M"):
            symbols[-1] += character
        else:
            symbols.append(character)
    return symbols


def visible(text: str) -> str:
    """The text with single spaces, and without what leaves no ink, such as zero-width spaces."""
    return " ".join("".join(each for each in text if unicodedata.category(each) != "Cf").split())


def distort(rng: np.random.Generator, strip: NDArray[Any], stretch: float = 1.0) -> hwr.Floats:
    """A strip at the net's height and a random size, slant and tilt."""
    image = strip * np.float32(1 / 255) if strip.dtype == np.uint8 else strip
    rows, columns = image.shape
    if rng.random() < 0.2:
        image = cv2.dilate(image, np.ones(rng.integers(1, 3, 2), np.uint8))
    size = rng.uniform(0.62, 0.9) if rng.random() < 0.2 else rng.uniform(0.9, 1.08)
    down = size * HEIGHT / rows
    across = down * stretch * rng.lognormal(0, 0.13)
    slant, tilt = rng.normal(0, 0.17) * across, rng.normal(0, 1.6) / max(columns, 30)
    top = (HEIGHT - rows * down - tilt * columns) / 2 + rng.normal(0, 1 + 9 * max(0, 1 - size))
    matrix = np.array([[across, slant, max(0, -slant * rows)], [tilt, down, top]])
    return cv2.warpAffine(image, matrix, (int(columns * across + abs(slant) * rows) + 1, HEIGHT))


class Source(NamedTuple):
    share: float
    draw: DrawLine
    fold: Fold | None = None
    """For labels that ignore case or punctuation: the loss then adds up the symbols that they cannot tell apart."""
    fillers: Sequence[DrawLine] = ()
    """In place of the mix's."""
    is_degraded: bool = False
    """Its lines come with their paper, neighbours and blur."""


class Mix(Struct, kw_only=True, dict=True):
    """What a reader learns from."""

    symbols: Sequence[str]
    """The reader's own. They include the space, which stands between the lines of a row."""
    sources: Sequence[Source]
    width: int
    """Of a row, in columns: a multiple of 4."""
    fillers: Sequence[DrawLine] = ()
    """Short lines with exact labels, for the second half of a row. With none, a row keeps to its first source."""
    split: Callable[[str], Sequence[str]] = stacks
    place: Callable[[np.random.Generator, NDArray[Any]], hwr.Floats] = distort
    """Takes a source's strip to one that is 48 rows high, from -1 to 1."""
    is_ink: bool = True
    """False for photographed signs, which have no paper and either polarity."""

    @cached_property
    def folds(self) -> NDArray[np.int64]:
        """For each source, the class that each class counts as."""
        folded = [["", *(self._folded(symbol, source.fold) for symbol in self.symbols)] for source in self.sources]
        return np.array([[self._classes[symbol] for symbol in symbols] for symbols in folded])

    def row(self, rng: np.random.Generator) -> tuple[NDArray[np.int8], NDArray[np.int32], np.int64]:
        """Its pixels, the classes of its label padded with blanks, and the number of its source."""
        number = rng.choice(len(self.sources), p=self._chances)
        source = self.sources[number]
        pixels, texts = self._packed(rng, source.draw, source.fillers or self.fillers)
        label = self.label(" ".join(texts), source.fold)
        classes = np.zeros(self.width // FRAME_WIDTH, np.int32)
        # A label with more symbols than the row has frames is wrong anyway, and the loss ignores it.
        classes[: len(label)] = [self._classes[symbol] for symbol in label[: len(classes)]]
        return pixels, classes, np.int64(number)

    def label(self, text: str, fold: Fold | None) -> Sequence[str]:
        """The symbols of `text`, folded and with single spaces."""
        if fold:
            text = "".join(self._folded(symbol, fold) for symbol in self.split(text))
        return self.split(re.sub(" +", " ", text).strip(" "))

    def _packed(
        self, rng: np.random.Generator, draw: DrawLine, fillers: Sequence[DrawLine]
    ) -> tuple[NDArray[np.int8], list[str]]:
        pixels = np.zeros((HEIGHT, self.width), np.int8)
        texts: list[str] = []
        left, misses = int(rng.integers(_EDGE, 32)), 0
        while (room := self.width - left - _EDGE) > _LEAST_ROOM and misses < (3 if texts else _TRIES):
            is_filler = texts and fillers and (misses or room < self.width / 2)
            strip, text = (fillers[int(rng.integers(len(fillers)))] if is_filler else draw)(rng)
            image = self.place(rng, strip) if strip.size else None
            if image is None or image.shape[1] > room * (_FILLER_SQUEEZED if texts else MOST_SQUEEZED):
                misses += 1
                continue
            if image.shape[1] > room:
                image = cv2.resize(image, (room, HEIGHT), interpolation=cv2.INTER_AREA)
            pixels[:, left : left + image.shape[1]] = image * LEVELS
            left += image.shape[1] + int(rng.integers(*_GAPS))
            texts.append(text)
        return pixels, texts

    def _folded(self, symbol: str, fold: Fold | None) -> str:
        return folded if fold and (folded := fold(symbol)) in self._classes else symbol

    @cached_property
    def _classes(self) -> dict[str, int]:
        return {symbol: index for index, symbol in enumerate(["", *self.symbols])}

    @cached_property
    def _chances(self) -> hwr.Floats:
        total = sum(source.share for source in self.sources)
        return np.array([source.share / total for source in self.sources])
