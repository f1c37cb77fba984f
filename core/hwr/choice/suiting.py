"""How well a profile suits some writing, judged by its own reading of it.

A reader is sure of its own script, and in another is unsure, gives U+FFFD or passes ink over. So its fit is the share
of the ink that it reads surely. That needs no training, and means the same for every plugin.
"""

from collections.abc import Mapping, Sequence
from statistics import fmean, median
from typing import Self

import cv2
import numpy as np

from hwr.choice.looks import Lettering, lettering_of
from hwr.pictures.arrays import Floats
from hwr.pictures.regions import Place, Region
from hwr.reading.outcomes import Spelt
from hwr.reading.pipeline import Cut, Survey
from hwr.reading.placing import extent_in
from hwr.reading.recognizer import Recognizer
from hwr.results import Box
from hwr.text.readings import UNREADABLE

PLAIN, PROSE = 0.7, 30
"""With this fit, on so many characters, writing is plainly in a profile's script."""
_GRAIN = 12  # shades between neighbouring pixels, up to which a step is the paper's
_NARROWER = 5
"""A profile whose alphabet is this many times smaller than another's is a specialist, as one for digits is."""
_COVERED, _RIVALLING = 0.9, 0.6
"""A specialist takes over if it can spell this share of what the best read, and has this share of its fit."""


class Verdict:
    """What one profile made of the pieces that it was shown."""

    def __init__(self, recognizer: Recognizer, survey: Survey | None = None) -> None:
        self._recognizer, self._survey = recognizer, survey
        self.alphabet = frozenset(recognizer.alphabet)
        self.ink = 0.0
        """In upright edges as long as the line is high."""
        self.explained = 0.0
        self.is_ranked = recognizer.profile.order == "score"
        """Its lines are rival guesses at one place, so the best speaks for all."""
        self._offered, self._share = 0.0, 1.0
        self.lettering = Lettering()
        """Of its best guess."""
        self._widths: list[tuple[bool, float]] = []
        self.is_tabular = False
        self.places: list[Place] = []
        """In the source, of each symbol."""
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
    def text(self) -> str:
        return "".join(character for character, _ in self.characters)

    @property
    def size(self) -> float:
        """The usual width of a symbol, in the source's pixels. A number beside words has no say."""
        letters = [width for is_letter, width in self._widths if is_letter and not self.is_ranked]
        return median(letters or [width for _, width in self._widths] or [0])

    def boxes(self) -> list[Box]:
        """Of all the lines of the page, tasted or not."""
        pipeline, survey = self._recognizer.pipeline, self._survey
        return [cut.line.box for cut in pipeline.cut(survey, range(pipeline.find(survey)))] if survey else []

    def taste(self, cuts: Sequence[Cut], heights: float, share: float = 1.0) -> Self:
        """Read a piece of each line that is so many times as wide as it is high. A pattern needs all of it.

        With these, it has been offered this `share` of all the lines.
        """
        pattern = self._recognizer.own_pattern
        pieces = [cut if pattern else _piece(cut, heights) for cut in cuts if self._could_matter(cut)]
        self.add(self._recognizer.pipeline.spell(pieces, pattern))
        if self.ink and not self.is_ranked:
            self._offered += sum(_ink_of(cut.line).sum() for cut in cuts)
            self._share = share * min(1.0, self.ink / self._offered)
        return self

    def add(self, spelt: Sequence[Spelt]) -> Self:
        if self.is_ranked:
            spelt = sorted((each for each in spelt if _merit(each) > self.explained), key=_merit)[-1:]
            for best in spelt:
                self.ink, self.explained, self.characters, self._widths, self.places = 1.0, _merit(best), [], [], []
                self.lettering = lettering_of(best.line.image)
        else:
            for each in spelt:
                ink = _ink_of(each.line)
                self.ink += float(ink.sum())
                self.explained += float(ink @ sureness_along(each))
        for each in spelt:
            start, step = each.line.place([0, 1])
            spans = [(s.text.isalpha(), *s.extent) for s in each.symbols if s.extent and s.text.isalnum()]
            self._widths += [(is_letter, abs(step - start) * (right - left)) for is_letter, left, right in spans]
            middles = [(left + right) / 2 for _, left, right in spans] or [each.line.image.shape[1] / 2]
            self.places += each.line.place(complex(x, len(each.line.image) / 2) for x in middles)
        self.is_tabular |= any(each.line.table for each in spelt)
        written = (s for each in spelt for s in each.symbols if s.text not in (" ", UNREADABLE))
        self.characters += [(character, symbol.confidence) for symbol in written for character in symbol.text]
        return self

    def _could_matter(self, cut: Cut) -> bool:
        """A rival guess has no more merit than its finder's score."""
        return not self.is_ranked or cut.line.score > self.explained

    def could_take_over(self, other: "Verdict") -> bool:
        """Whether it is a specialist in what the other has read."""
        foreign = sum(confidence for character, confidence in other.characters if character not in self.alphabet)
        is_covered = foreign < (1 - _COVERED) * sum(confidence for _, confidence in other.characters)
        return is_covered and self.is_specialist_beside(other)

    def is_specialist_beside(self, other: "Verdict") -> bool:
        return _NARROWER * len(self.alphabet) <= len(other.alphabet)


def best_of(verdicts: Mapping[str, Verdict]) -> str:
    """Of equals, the first."""
    best = max(verdicts, key=lambda name: verdicts[name].fit)
    rivals = [name for name in verdicts if verdicts[name].fit >= _RIVALLING * verdicts[best].fit]
    if verdicts[best].is_tabular:  # most cells may be numbers, but the few with words must be read too
        wider = (name for name in rivals if verdicts[best].is_specialist_beside(verdicts[name]))
        return max(wider, key=lambda name: verdicts[name].fit, default=best)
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
