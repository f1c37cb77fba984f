"""How well a profile suits some writing, judged by its own reading of it.

A reader is sure of its own script, and in another is unsure, gives U+FFFD or passes ink over. So its fit is the share
of the ink that it reads surely. That needs no training, and means the same for every plugin.
"""

from collections.abc import Mapping, Sequence
from statistics import fmean, median
from typing import Self

import cv2
import numpy as np

from hwr.pictures.arrays import Floats
from hwr.pictures.regions import Region
from hwr.reading.outcomes import Spelt
from hwr.reading.pipeline import Cut
from hwr.reading.placing import extent_in
from hwr.reading.recognizer import Recognizer
from hwr.text.readings import UNREADABLE

_GRAIN = 12  # shades between neighbouring pixels, up to which a step is the paper's
_GROUND = 0.9
"""Where the median shade is under this share of the mean, the ground is the dark part."""
_NARROWER = 5
"""A profile whose alphabet is this many times smaller than another's is a specialist, as one for digits is."""
_COVERED, _RIVALLING = 0.9, 0.6
"""A specialist takes over if it can spell this share of what the best read, and has this share of its fit."""


class Verdict:
    """What one profile made of the pieces that it was shown."""

    def __init__(self, recognizer: Recognizer) -> None:
        self._recognizer = recognizer
        self.alphabet = frozenset(recognizer.alphabet)
        self.ink = 0.0
        """In upright edges as long as the line is high."""
        self.explained = 0.0
        self.is_ranked = recognizer.profile.order == "score"
        """Its lines are rival guesses at one place, so the best speaks for all."""
        self._offered, self._share = 0.0, 1.0
        self.is_light = False
        """Its best guess is at light writing on a dark ground."""
        self._widths: list[float] = []
        self.characters: list[tuple[str, float]] = []

    @property
    def fit(self) -> float:
        """From 0 to 1."""
        return max(0.0, self.explained / self.ink) if self.ink else 0.0

    @property
    def amount(self) -> float:
        """How many characters it can be expected to read right in all the writing."""
        return sum(confidence for _, confidence in self.characters) / self._share

    @property
    def size(self) -> float:
        """The usual width of a symbol, in the source's pixels."""
        return median(self._widths or [0])

    def taste(self, cuts: Sequence[Cut], heights: float, share: float = 1.0) -> Self:
        """Read a piece of each line that is so many times as wide as it is high. A pattern needs all of it.

        With these, it has been offered this `share` of all the lines.
        """
        pattern = self._recognizer.own_pattern
        pieces = [cut if pattern else _piece(cut, heights) for cut in cuts]
        self.add(self._recognizer.pipeline.spell(pieces, pattern))
        if self.ink and not self.is_ranked:
            self._offered += sum(_ink_of(cut.line).sum() for cut in cuts)
            self._share = share * min(1.0, self.ink / self._offered)
        return self

    def add(self, spelt: Sequence[Spelt]) -> Self:
        if self.is_ranked:
            spelt = sorted((each for each in spelt if _merit(each) > self.explained), key=_merit)[-1:]
            for best in spelt:
                self.ink, self.explained, self.characters, self._widths = 1.0, _merit(best), [], []
                self.is_light = bool(np.median(best.line.image) < _GROUND * best.line.image.mean())
        else:
            for each in spelt:
                ink = _ink_of(each.line)
                self.ink += float(ink.sum())
                self.explained += float(ink @ sureness_along(each))
        for each in spelt:
            start, step = each.line.place([0, 1])
            extents = (symbol.extent for symbol in each.symbols if symbol.extent and symbol.text.isalnum())
            self._widths += [abs(step - start) * (right - left) for left, right in extents]
        written = (s for each in spelt for s in each.symbols if s.text not in (" ", UNREADABLE))
        self.characters += [(character, symbol.confidence) for symbol in written for character in symbol.text]
        return self

    def could_take_over(self, other: "Verdict") -> bool:
        """Whether it is a specialist in what the other has read."""
        foreign = sum(confidence for character, confidence in other.characters if character not in self.alphabet)
        is_covered = foreign < (1 - _COVERED) * sum(confidence for _, confidence in other.characters)
        return is_covered and _NARROWER * len(self.alphabet) <= len(other.alphabet)


def best_of(verdicts: Mapping[str, Verdict]) -> str:
    """Of equals, the first."""
    best = max(verdicts, key=lambda name: verdicts[name].fit)
    rivals = (name for name in verdicts if verdicts[name].fit >= _RIVALLING * verdicts[best].fit)
    specialists = [name for name in rivals if verdicts[name].could_take_over(verdicts[best])]
    return max(specialists, key=lambda name: verdicts[name].fit, default=best)


def ink_along(line: Region) -> Floats:
    """For each column, how much upright edge it has. Level rules have none, and the ink may be light or dark."""
    steps = cv2.absdiff(line.image, np.hstack([line.image[:, 1:], line.image[:, -1:]]))
    ink: Floats = (steps * (steps > _GRAIN)).sum(0) / (255 * len(steps))
    return ink


def sureness_along(spelt: Spelt) -> Floats:
    """For each column, the confidence of the symbol that was read there: 0 for none, and -1 for U+FFFD."""
    sureness = np.zeros(width := spelt.line.image.shape[1])
    for place, symbol in enumerate(spelt.symbols):
        if symbol.text.strip():
            left, right = extent_in(spelt.line, [spelt.glyphs[place]]) if spelt.glyphs else symbol.extent or (0, width)
            columns = slice(max(0, int(left) - 1), max(0, int(right) + 1))
            sureness[columns] = -1 if symbol.text == UNREADABLE else symbol.confidence
    return sureness


def _ink_of(line: Region) -> Floats:
    """It counts for less where the finder doubts that it is writing."""
    return ink_along(line) * (1 - line.least_confidence)


def _piece(cut: Cut, heights: float) -> Cut:
    """Where the ink is densest."""
    height, width = cut.line.image.shape
    if cut.glyphs is not None or width <= (wanted := round(heights * height)):
        return cut
    before = ink_along(cut.line).cumsum()
    left = int((before[wanted:] - before[:-wanted]).argmax())
    return Cut(cut.line.crop((left, 0, left + wanted, height)))


def _merit(spelt: Spelt) -> float:
    return spelt.line.score * fmean([symbol.confidence for symbol in spelt.symbols if symbol.text.strip()] or [0])
