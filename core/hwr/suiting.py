"""How well a profile suits some writing, judged by its own reading of it.

A reader is sure of its own script, and in another is unsure, gives U+FFFD or passes ink over. So its fit is the share
of the ink that it reads surely. That needs no training, and means the same for every plugin.
"""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Self

import cv2
import numpy as np

from hwr.arrays import Floats
from hwr.outcomes import Spelt
from hwr.pipeline import Cut
from hwr.placing import extent_in
from hwr.readings import UNREADABLE
from hwr.recognizer import Recognizer
from hwr.regions import Region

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
        self.is_light = False
        """Its best guess is at light writing on a dark ground."""
        self.characters: list[tuple[str, float]] = []

    @property
    def fit(self) -> float:
        """From 0 to 1."""
        return max(0.0, self.explained / self.ink) if self.ink else 0.0

    @property
    def amount(self) -> float:
        """How many characters it can be expected to have read right."""
        return sum(confidence for _, confidence in self.characters)

    def taste(self, cuts: Sequence[Cut], heights: float) -> Self:
        """Read a piece of each line that is so many times as wide as it is high. A pattern needs all of it."""
        pattern = self._recognizer.own_pattern
        pieces = [cut if pattern else _piece(cut, heights) for cut in cuts]
        return self.add(self._recognizer.pipeline.spell(pieces, pattern))

    def add(self, spelt: Sequence[Spelt]) -> Self:
        if self._recognizer.profile.order == "score":  # these are rival guesses at one place, so the best speaks
            spelt = [each for each in spelt if _merit(each) > self.explained]
            for best in (spelt := sorted(spelt, key=_merit)[-1:]):
                self.ink, self.explained, self.characters = 1.0, _merit(best), []
                self.is_light = bool(np.median(best.line.image) < _GROUND * best.line.image.mean())
        else:
            for each in spelt:
                ink = ink_along(each.line) * (1 - each.line.least_confidence)
                self.ink += float(ink.sum())
                self.explained += float(ink @ sureness_along(each))
        written = (s for each in spelt for s in each.symbols if s.text not in (" ", UNREADABLE))
        self.characters += [(character, symbol.confidence) for symbol in written for character in symbol.text]
        return self

    def could_take_over(self, other: "Verdict") -> bool:
        """Whether it is a specialist in what the other has read."""
        covered = sum(confidence for character, confidence in other.characters if character in self.alphabet)
        return _NARROWER * len(self.alphabet) <= len(other.alphabet) and covered >= _COVERED * other.amount > 0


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
