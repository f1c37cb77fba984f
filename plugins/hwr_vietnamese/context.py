"""Telling o from O from 0, and l from I from 1, by the other characters of the line."""

import unicodedata
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from hwr import Box, Floats, Reading, Symbol
from hwr_vietnamese.letters import HORN, take_apart

DIGIT, CAPITAL, SMALL = range(3)
WORDS = (  # how common, the kind of the first character, and that of the others
    (0.15, DIGIT, DIGIT),
    (0.30, CAPITAL, CAPITAL),
    (0.20, CAPITAL, SMALL),
    (0.35, SMALL, SMALL),
)
MIXED = 0.05
"""How common a word of any kinds is, such as 12A."""
SAME_IN_EITHER_CASE = "cosuvxơư"
LOOK_ALIKES = ("0Oo", "1Il")
RESEMBLANCE = 0.15
"""The share of a character's probability that its look-alikes are given as well."""
HEIGHT_SPREAD = 0.2
"""Of the logarithm of a character's height about its usual one."""
ODD_HEIGHT = 0.05
"""The likelihood of any height at all, so that height alone cannot overrule a clear shape."""


def usual_height(letter: str) -> float:
    """With its marks, where a capital is 1."""
    body, above, dot = take_apart(letter)
    base = unicodedata.normalize("NFD", body)
    height = 0.58 if base[0] in "aceimnorsuvx" else 0.85 if base[0] == "t" else 1.0
    return height + (0, 0.35, 0.53)[min(len(above), 2)] + 0.12 * (HORN in base and not above) + 0.25 * dot


def look_alikes(letter: str) -> set[str]:
    alike = {other for group in LOOK_ALIKES if letter in group for other in group}
    if take_apart(letter.lower()).body in SAME_IN_EITHER_CASE:
        alike.add(letter.swapcase())
    return alike - {letter}


class Context:
    def __init__(self, classes: Sequence[str]) -> None:
        self._classes = classes
        self._columns = {letter: column for column, letter in enumerate(classes)}
        self._alike = np.zeros((len(classes), len(classes)))
        for row, letter in enumerate(classes):
            self._alike[row, [self._columns[other] for other in look_alikes(letter) if other in self._columns]] = 1
        self._heights = np.log([usual_height(letter) for letter in classes])
        tests = (str.isdigit, str.isupper, str.islower)
        cased = np.array([[test(letter) for letter in classes] for test in tests])
        self._kinds = cased | ~cased.any(axis=0)  # a sign that is none of the three suits any word

    def hedge(self, chances: Floats) -> Floats:
        """Alone, a glyph cannot rule out its look-alikes, however sure a classifier is of its shape."""
        return _shares(chances + RESEMBLANCE * chances @ self._alike).astype(np.float32)

    def reconsider(self, symbols: Reading, boxes: Sequence[Box]) -> Reading:
        places = [place for place, symbol in enumerate(symbols) if symbol.text in self._columns]
        if len(places) < 2:
            return symbols
        chances = np.zeros((len(symbols), len(self._classes)))
        for place in places:
            text, confidence, _, others = symbols[place]
            texts, values = zip((text, confidence), *others, strict=True)
            chances[place, [self._columns[each] for each in texts]] = values
        fit = self._fit_of_heights(chances[places], np.log([max(boxes[place].height, 1) for place in places]))
        chances[places] = _shares(chances[places] * fit)

        reconsidered = list(symbols)
        for _, run in groupby(enumerate(places), key=lambda pair: pair[1] - pair[0]):
            word = [place for _, place in run]
            for place, row in zip(word, self._as_word(chances[word]), strict=True):
                best, *rest = ((self._classes[column], float(row[column])) for column in np.argsort(-row))
                reconsidered[place] = Symbol(*best, symbols[place].extent, tuple(rest))
        return reconsidered

    def _fit_of_heights(self, chances: Floats, heights: Floats) -> Floats:
        """How well each glyph's height suits each class, on the scale set by the glyphs that have no look-alike."""
        best = chances.argmax(axis=1)
        sure = ~self._alike[best].any(axis=1)
        if not sure.any():
            return np.ones_like(chances)
        scale = np.median((heights - self._heights[best])[sure])
        misfit = (heights[:, None] - scale - self._heights) / HEIGHT_SPREAD
        return np.asarray(np.exp(-0.5 * misfit**2) + ODD_HEIGHT)

    def _as_word(self, chances: Floats) -> Floats:
        """Weighed by how well each kind of word explains all its glyphs together."""
        hypotheses = [(MIXED, chances / len(self._kinds))]
        for share, first, others in WORDS:
            hypotheses.append((share, chances * self._kinds[[first] + [others] * (len(chances) - 1)]))
        logs = np.array([np.log(share) + np.log(kept.sum(axis=1) + 1e-30).sum() for share, kept in hypotheses])
        weights = np.exp(logs - logs.max())
        return _shares(np.tensordot(weights, [_shares(kept) for _, kept in hypotheses], axes=1))


def _shares(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(rows.sum(axis=1, keepdims=True), 1e-30))
