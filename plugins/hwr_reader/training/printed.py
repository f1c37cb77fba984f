"""Training lines drawn from a user's fonts and text."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

import hwr
from hwr import Typeface
from hwr_imaging.drawing import loosened
from hwr_reader.training.rows import Example, stacks, visible

LONGEST_LINE = 30
"""In symbols. The net looks only a few to each side, so longer lines teach nothing more."""
_MOST_TEXT = 2_000_000
"""Characters. Of a longer text, evenly spaced lines are used."""
_MOST_SYMBOLS = 4000
_HELD_OUT = 0.05
_LEAST_COVERED = 0.5
"""A font that lacks more of the text than this is for another script, and is passed over."""
_SHUFFLED = 0.2
"""The share of lines that are random symbols, among which the rare ones are far less rare."""
_SPACES = 0.1
_LETTER_HEIGHT = 26


class PrintedLines:
    """Knows the symbols of the text and of the profile's alphabet that some font can draw."""

    def __init__(self, training: hwr.Training) -> None:
        assert training.prepare
        self._prepare, self._rtl = training.prepare, training.rtl
        lines = training.text[:: 1 + sum(map(len, training.text)) // _MOST_TEXT]
        self._prose = stacks(visible(" ".join(lines)[: 2 * _MOST_TEXT]))
        counts = Counter(symbol for symbol in self._prose if _stands_alone(symbol))
        if not counts:
            raise hwr.UsageError("fonts need some text to draw: give a file of running text with --text")
        leftward = sum(n for symbol, n in counts.items() if _runs_leftward(symbol))
        if not self._rtl and leftward > counts.total() / 2:
            raise hwr.DatasetError('the text runs from right to left: put direction = "rtl" in the profile')

        self._faces = _faces_for(counts, training)
        counts.update(filter(_stands_alone, training.alphabet))
        if not self._rtl:  # a quotation in such a script would be drawn in another order than its label has
            counts = Counter({symbol: n for symbol, n in counts.items() if not _runs_leftward(symbol)})
        drawable = (pair for pair in counts.most_common() if any(face.covers(pair[0]) for face in self._faces))
        self.counts = dict(list(drawable)[:_MOST_SYMBOLS])
        self._symbols, self._chances = _evened(self.counts)
        self._held_out_from = len(self._prose) - int(_HELD_OUT * len(self._prose))

    def __call__(self, rng: np.random.Generator) -> Example:
        length = int(rng.integers(1, LONGEST_LINE + 1))
        if rng.random() < _SHUFFLED:
            return self._drawn(rng, rng.choice(self._symbols, length, p=self._chances).tolist())
        start = int(rng.integers(self._held_out_from))
        return self._drawn(rng, self._prose[start : min(start + length, self._held_out_from)])

    def held_out(self, rng: np.random.Generator, count: int) -> list[Example]:
        """Lines from the end of the text, which training does not draw."""
        starts = rng.integers(min(self._held_out_from, len(self._prose) - 1), len(self._prose), count)
        return [self._drawn(rng, self._prose[start : start + LONGEST_LINE]) for start in starts]

    def _drawn(self, rng: np.random.Generator, symbols: Sequence[str]) -> Example:
        face = self._faces[rng.integers(len(self._faces))]
        text = visible("".join(each for each in symbols if each == " " or (each in self.counts and face.covers(each))))
        ink = loosened(rng, face.line(text, self._rtl), wobble=rng.uniform(0, 0.9), spacing=rng.uniform(-1, 2))
        return self._prepare([~_reweighted(rng, ink)])[0].image, hwr.as_shown(text) if self._rtl else text


def _stands_alone(symbol: str) -> bool:
    """Spaces, marks without a letter and U+FFFD have no shape of their own to learn."""
    return unicodedata.category(symbol[0])[0] not in "CMZ" and symbol[0] != hwr.UNREADABLE


def _runs_leftward(symbol: str) -> bool:
    return unicodedata.bidirectional(symbol[0]) in ("R", "AL")


def _evened(counts: dict[str, int]) -> tuple[NDArray[np.str_], hwr.Floats]:
    """Symbols, and chances that are equal for all base characters and less steep than the counts among their marks."""
    _, bases = np.unique([symbol[0] for symbol in counts], return_inverse=True)
    weights = np.array(list(counts.values())) ** 0.3
    weights /= np.bincount(bases, weights)[bases]
    return np.array([" ", *counts]), np.append(_SPACES, (1 - _SPACES) * weights / weights.sum())


def _faces_for(counts: Counter[str], training: hwr.Training) -> list[Typeface]:
    commonest = [symbol for symbol, _ in counts.most_common()]
    gauge = "".join([*filter(str.isalnum, commonest)][:3]) or commonest[0]  # one alone may be as small as a yod
    faces = [Typeface(path, gauge, _LETTER_HEIGHT) for path in training.fonts]
    enough = _LEAST_COVERED * counts.total()
    if able := [face for face in faces if sum(n for symbol, n in counts.items() if face.covers(symbol)) >= enough]:
        return able
    missing = " ".join([symbol for symbol in commonest if not faces[0].covers(symbol)][:8])
    raise hwr.DatasetError(f"no font has the text's characters: {faces[0].path} lacks {missing}")


def _reweighted(rng: np.random.Generator, ink: hwr.Grey) -> hwr.Grey:
    """Sometimes bolder or lighter, with rounded corners, as another cut of the font might be."""
    if rng.random() < 0.5:
        return ink
    soft = cv2.GaussianBlur(ink, (5, 5), rng.uniform(0.6, 1.3))
    peak = max(int(soft.max()), 1)
    edge = peak * rng.uniform(0.2, 0.45)
    return cv2.LUT(soft, np.interp(np.arange(256), [edge - peak / 6, edge + peak / 6], [0, 255]).astype(np.uint8))
