"""Draws separate Vietnamese letters and digits to train on, from real strokes, real marks and fonts."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np

import hwr
from hwr import Floats, Grey, Typeface
from hwr_imaging.chance import Random, between, happens, pick
from hwr_vietnamese.letters import ACUTE, BREVE, CIRCUMFLEX, GRAVE, HOOK, LETTERS, TILDE
from recipes.common import pen
from recipes.common.glyph_images import bent, scanned
from recipes.common.lettering import Lettering
from recipes.common.vnondb import bare

CHARACTERS = "0123456789" + LETTERS
ORNATE = ("AlexBrush", "Allison", "Allura", "Because", "GreatVibes", "Hurricane", "MeowScript")
"""Fonts whose letters nobody writes by hand, or that have only capitals."""


class FormLettering(Lettering):
    """Letters as on a form, where many people shape their marks with more care than in running text."""

    def marks(self, rng: Random, above: str) -> pen.Strokes:
        if happens(rng, 0.55):
            return super().marks(rng, above)
        strokes = [_careful_mark(rng, above[0])]
        for tone in above[1:]:
            wide, high = np.ptp(strokes[0], axis=0)
            beside = (wide / 2 + rng.uniform(0.08, 0.25), -rng.uniform(0, high))
            over = (
                rng.normal(0.03, 0.06),
                -high * rng.uniform(0.5 if above[0] == BREVE else 1, 1) - rng.uniform(0.03, 0.16),
            )
            strokes.append(
                _careful_mark(rng, tone) + (beside if happens(rng, 0.5 if above[0] == CIRCUMFLEX else 0.15) else over)
            )
        return strokes


def _careful_mark(rng: Random, mark: str) -> Floats:
    """A smooth curve about the middle of its lower edge."""
    along = np.linspace(-1, 1, 14)
    if mark == HOOK:
        turn = np.linspace(rng.uniform(-3.8, -2.2), rng.uniform(1, 2), 12)
        x, y = np.cos(turn), np.sin(turn)
        curve = np.column_stack([[*x, x[-1] - rng.uniform(0, 0.5)], [*y, y[-1] + rng.uniform(0.2, 1.3)]]) * 0.6
    else:
        slope, bow = rng.uniform(0.45, 1.7), rng.uniform(0.7, 1.5) * np.abs(along) ** rng.uniform(1, 2.2)
        wave = rng.uniform(0.2, 0.45) * np.sin(along * rng.uniform(3, 4.8))
        y = {ACUTE: -slope * along, GRAVE: 0.8 * slope * along, CIRCUMFLEX: bow, BREVE: -(bow**1.3) * 0.8, TILDE: wave}[
            mark
        ]
        curve = np.column_stack([along, y]) * {ACUTE: 0.7, GRAVE: 0.75, TILDE: 1.25}.get(mark, 1)
    [curve] = pen.reshaped(rng, [curve * rng.uniform(0.11, 0.22)], 0.1)
    return np.asarray(curve - (curve[:, 0].mean(), curve[:, 1].max()))


class LetterDrawer:
    def __init__(self, lettering: Lettering, fonts: Iterable[Path]) -> None:
        self._lettering = lettering
        faces = [Typeface(font, height=48) for font in fonts if not font.name.startswith(ORNATE)]
        self._faces = cache(lambda letter: [face for face in faces if face.covers(letter)])

    def samples(self, rng: Random, plain: int, marked: int) -> Iterator[hwr.Sample]:
        """So many of each character without marks, and of each with them, which share their bodies and marks."""
        for letter in CHARACTERS:
            for _ in range(plain if bare(letter) == letter else marked):
                yield hwr.Sample(scanned(rng, self.ink(rng, letter), rng.uniform(0.5, 1)), letter)

    def ink(self, rng: Random, letter: str) -> Grey:
        if happens(rng, 0.22):
            return bent(rng, pick(rng, self._faces(letter)).stamp(letter)[0].ink, 0.07)
        words = self._lettering.words.get(letter, [])
        if words and happens(rng, min(0.3, len(words) / 100)):
            strokes = pick(rng, words)
        else:
            strokes = self._lettering.letter(rng, letter, careful=happens(rng, 0.65 if letter.isupper() else 0.35))
        size = rng.uniform(55, 90) * (1.3 if letter.islower() else 1)
        return pen.draw(rng, pen.reshaped(rng, strokes, 0.06), size, between(rng, 1, 4))
