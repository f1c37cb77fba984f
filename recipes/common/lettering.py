"""Writes any Vietnamese text by hand, from real people's letters, words and marks."""

import json
import lzma
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from hwr import Grey
from hwr_imaging.chance import Random, happens, pick
from recipes.common import pen, vnondb
from recipes.common.pen import Strokes
from recipes.common.vnondb import DOT_BELOW, bare, marks_above

_ASCENDER, _X_HEIGHT, _BASELINE, _DESCENDER = -0.72, -0.25, 0.28, 0.75
_HORN = "\u031b"
_SHAPES = {
    ".": [[(0, 0.24), (0.04, 0.26)]],
    ",": [[(0.14, 0.18), (0.1, 0.36), (0, 0.48)]],
    "-": [[(0, -0.15), (0.4, -0.17)]],
    "/": [[(0.45, -0.8), (0, 0.45)]],
    ":": [[(0, -0.2), (0.03, -0.18)], [(0, 0.22), (0.03, 0.24)]],
    ";": [[(0.12, -0.2), (0.15, -0.18)], [(0.14, 0.18), (0.1, 0.36), (0, 0.48)]],
    "+": [[(0, -0.1), (0.5, -0.12)], [(0.27, -0.38), (0.23, 0.16)]],
    "*": [[(0, -0.12), (0.5, -0.14)], [(0.1, -0.36), (0.4, 0.1)], [(0.4, -0.36), (0.1, 0.1)]],
    "×": [[(0, -0.3), (0.35, 0.05)], [(0.35, -0.3), (0, 0.05)]],
    "=": [[(0, -0.2), (0.45, -0.22)], [(0, 0.02), (0.45, 0)]],
    "<": [[(0.45, -0.45), (0, -0.08), (0.45, 0.25)]],
    ">": [[(0, -0.45), (0.45, -0.08), (0, 0.25)]],
    "(": [[(0.3, -0.8), (0.1, -0.55), (0, -0.2), (0.03, 0.15), (0.2, 0.42)]],
    ")": [[(0.1, -0.8), (0.27, -0.55), (0.3, -0.2), (0.2, 0.15), (0, 0.42)]],
    "[": [[(0.3, -0.75), (0.05, -0.75), (0, 0.38), (0.25, 0.38)]],
    "]": [[(0.05, -0.75), (0.3, -0.75), (0.25, 0.38), (0, 0.38)]],
    "!": [[(0.08, -0.75), (0.02, 0)], [(0, 0.24), (0.04, 0.26)]],
    "?": [
        [(0, -0.55), (0.15, -0.75), (0.38, -0.65), (0.35, -0.4), (0.15, -0.2), (0.15, 0)],
        [(0.13, 0.24), (0.17, 0.26)],
    ],
    "'": [[(0.06, -0.75), (0, -0.5)]],
    '"': [[(0.06, -0.75), (0, -0.5)], [(0.2, -0.75), (0.14, -0.5)]],
    "_": [[(0, 0.35), (0.55, 0.34)]],
    "°": [[(0.12, -0.8), (0, -0.7), (0.08, -0.55), (0.22, -0.6), (0.23, -0.76), (0.12, -0.8)]],
    "²": [[(0, -0.72), (0.12, -0.82), (0.24, -0.72), (0, -0.42), (0.3, -0.43)]],
    _HORN: [[(0.03, -0.2), (0.15, -0.15), (0.13, 0), (-0.06, 0.08)]],
}


class Lettering:
    def __init__(self, data: Path, split: str = "train", hands: slice = slice(None)) -> None:
        self.lines = vnondb.read_lines(data / f"vietnamese/vnondb-{split}.npz")
        words = [word for line in self.lines for word in line.words]
        dissected = [parts for word in words if (parts := vnondb.dissect(word))]

        self.words: dict[str, list[Strokes]] = defaultdict(list)
        for word in words:
            self.words[word.text].append(word.strokes)
        self._marks: dict[str, list[Strokes]] = defaultdict(list)
        self._bodies: dict[str, list[vnondb.Dissected]] = defaultdict(list)
        for parts in dissected:
            self._marks[marks_above(parts.text)].append(parts.marks)
            if DOT_BELOW not in unicodedata.normalize("NFD", parts.text):
                self._bodies[_with_slot(parts.text)].append(parts)

        unmarked = [(word.text, word.strokes) for word in words if bare(word.text) == word.text]
        unmarked += [(bare(parts.text), parts.body) for found in self._bodies.values() for parts in found]
        self._quick_letters = vnondb.separate_letters(unmarked)
        self._careful_letters = _chars74k(data / "vietnamese/latin-strokes.json.xz", hands)
        self.characters = {*self._careful_letters, *_SHAPES, *"đĐơƠưƯ% "}

    def can_spell(self, text: str) -> bool:
        return self.characters.issuperset(bare(text))

    def word(self, rng: Random, text: str) -> Strokes | None:
        """A real word, or one that differs from it in its marks alone and is given others, or else single letters."""
        bodies = self._bodies.get(_with_slot(text)) if DOT_BELOW not in unicodedata.normalize("NFD", text) else None
        written = self.words.get(text, [])
        if bodies and (len(written) < 10 or happens(rng, 0.4)):
            parts = pick(rng, bodies)
            return parts.body + [mark + parts.anchor for mark in self.marks(rng, marks_above(text))]
        if written:
            return pick(rng, written)
        return self.spell(rng, text) if self.can_spell(text) else None

    def spell(self, rng: Random, text: str) -> Strokes:
        careful = happens(rng, 0.5)
        letters = [[] if character == " " else self.letter(rng, character, careful) for character in text]
        return pen.in_a_row(rng, letters, rng.uniform(0, 0.2))

    def letter(self, rng: Random, character: str, careful: bool) -> Strokes:
        base, above = bare(character), marks_above(character)
        body = self._body(rng, base, careful)
        if base == "i":
            body = [max(body, key=lambda stroke: np.ptp(stroke[:, 1]))]
        return body + self.accents(rng, character, np.concatenate(body), dotted=base == "i" and not above)

    def accents(self, rng: Random, character: str, body: np.ndarray, dotted: bool = False) -> Strokes:
        """The strokes that `character` has above and below a body with these points."""
        (left, top), (right, bottom) = body.min(0), body.max(0)
        middle, strokes = (left + right) / 2, []
        if above := marks_above(character):
            anchor = (middle + rng.normal(0.04, 0.08), top - rng.uniform(0.04, 0.25))
            size = rng.uniform(0.7, 1.3)
            strokes += [mark * size + anchor for mark in self.marks(rng, above)]
        if dotted:
            strokes.append(rng.normal((middle + 0.04, top - rng.uniform(0.15, 0.35)), 0.02, (3, 2)))
        if DOT_BELOW in unicodedata.normalize("NFD", character):
            place = (middle + rng.normal(0, 0.07), bottom + rng.uniform(0.1, 0.3))
            strokes.append(rng.normal(place, rng.uniform(0.005, 0.03), (3, 2)))
        return strokes

    def accented(self, rng: Random, character: str, body: Grey) -> Grey:
        """A picture of `character`'s body, which is about an x-height tall, with real marks put on it."""
        size = len(body) / (1.0 if character.isupper() or bare(character) == "y" else _BASELINE - _X_HEIGHT)
        margin = round(1.5 * size)
        canvas = np.pad(body, margin)
        solid = (body > 127).view(np.uint8)
        thickness = round(
            2.6 * float(cv2.distanceTransform(np.pad(solid, 1), cv2.DIST_L2, 3).sum()) / (solid.sum() + 1)
        )
        corners = np.array([(margin, margin), (margin + body.shape[1], margin + len(body))]) / size
        strokes = [stroke * size for stroke in self.accents(rng, character, corners)]
        return pen.trace(canvas, strokes, max(1, thickness - 2))

    def marks(self, rng: Random, above: str) -> Strokes:
        if len(above) == 1 or (len(self._marks[above]) > 50 and happens(rng, 0.6)):
            return pick(rng, self._marks[above])
        # A tone stands beside or over the circumflex or breve. Some pairs are too rare to take whole.
        hat, tone = (pick(rng, self._marks[mark]) for mark in above)
        hat_size, tone_size = (np.ptp(np.concatenate(mark), axis=0) for mark in (hat, tone))
        if happens(rng, 0.55 if above[0] == "\u0302" else 0.2):
            side = -1 if above[1] == "\u0300" and happens(rng, 0.2) else 1
            shift = (side * ((hat_size[0] + tone_size[0]) / 2 + rng.uniform(0, 0.1)), -rng.uniform(0, 0.2))
        else:
            shift = (rng.normal(0.04, 0.06), -hat_size[1] - rng.uniform(0.02, 0.14))
        return hat + [stroke + shift for stroke in tone]

    def _body(self, rng: Random, base: str, careful: bool) -> Strokes:
        if base == "." and happens(rng, 0.3):  # the pen skids
            return [np.array([(0, 0.24), (rng.uniform(0.05, 0.2), rng.normal(0.24, 0.03))])]
        if base in _SHAPES:
            return _shape(rng, base)
        quick = self._quick_letters.get(base, [])
        if not careful and len(quick) >= 10:
            return pick(rng, quick)
        if base == "%":
            rings = (
                [s * 0.55 + place for s in pick(rng, self._quick_letters["o"])] for place in [(0, -0.5), (0, 0.15)]
            )
            return pen.in_a_row(rng, [next(rings), _shape(rng, "/"), next(rings)], rng.uniform(-0.2, -0.05))
        if base in self._careful_letters:
            return pen.reshaped(rng, pick(rng, self._careful_letters[base]), 0.05)

        strokes = self._body(rng, {"đ": "d", "Đ": "D"}.get(base) or unicodedata.normalize("NFD", base)[0], careful)
        points = np.concatenate(strokes)
        if base in "đĐ":
            top = points[points[:, 1].argmin()]
            centre = np.add(top, (0, 0.22)) if base == "đ" else np.array([points[:, 0].min() + 0.12, -0.22])
            return [*strokes, centre + rng.normal([(-0.22, 0), (0.22, -0.02)], 0.03)]
        corner = points[(points[:, 0] - points[:, 1]).argmax()]
        size = rng.uniform(0.8, 1.5)
        return strokes + [stroke * size + corner for stroke in _shape(rng, _HORN)]


def _shape(rng: Random, name: str) -> Strokes:
    return [rng.normal(stroke, 0.02) for stroke in _SHAPES[name]]


def _with_slot(text: str) -> str:
    """The same for words that differ only in which marks stand above one letter."""
    return "".join(bare(letter) + "^" if marks_above(letter) else letter for letter in text)


def _chars74k(path: Path, hands: slice) -> dict[str, Sequence[Strokes]]:
    """Letters and digits that were drawn one at a time, scaled to stand on a common line."""
    letters: dict[str, Sequence[Strokes]] = {}
    with lzma.open(path) as file:
        for letter, samples in json.load(file).items():
            top = _X_HEIGHT if letter in "acegmnopqrsuvwxyz" else -0.5 if letter in "ijt" else _ASCENDER
            bottom = _DESCENDER if letter in "gjpqy" else _BASELINE
            letters[letter] = [_fitted([np.array(s, float) for s in sample], top, bottom) for sample in samples[hands]]
    return letters


def _fitted(strokes: Strokes, top: float, bottom: float) -> Strokes:
    points = np.concatenate(strokes)
    scale = (bottom - top) / max(np.ptp(points[:, 1]), 1)
    return [(stroke - points.min(0)) * scale + (0, top) for stroke in strokes]
