"""Handwritten numbers, from pictures of real digits and pen strokes for the signs between them."""

from pathlib import Path

import cv2
import numpy as np

from hwr import Grey
from hwr_imaging.chance import Random, between, happens, pick
from recipes.common import data, glyph_rows, pen
from recipes.common.glyph_rows import SIZE
from recipes.common.lettering import Lettering

_MID_X_HEIGHT = 0.22
"""How far the zero of pen strokes lies below the middle of a digit, in their unit."""


class Figures:
    def __init__(self, folder: Path, lettering: Lettering, *more: dict[str, list[Grey]]) -> None:
        """`more` are further banks of ink, by digit."""
        self._lettering = lettering
        mnist, usps = (glyph_rows.bank(data.glyphs(folder / f"digits/{name}-train.npz")) for name in ("mnist", "usps"))
        self._banks = [mnist, mnist, mnist, mnist, usps, *more]

    def write(self, rng: Random, text: str) -> Grey:
        thinning = rng.uniform(0.05, 0.75) if happens(rng, 0.6 if len(text) > 1 else 0.3) else 0
        thickness = between(rng, 1, 3) if thinning > 0.3 else between(rng, 3, 5)
        glyphs: list[tuple[Grey, float] | None] = []
        for character in text:
            if character.isdigit():
                digit = self._digit(rng, character)
                glyphs.append((glyph_rows.thinned(digit, thinning) if thinning else digit, 0))
            else:
                glyphs.append(None if character == " " else self._sign(rng, character, thickness))
        return glyph_rows.row(rng, glyphs)

    def _digit(self, rng: Random, digit: str) -> Grey:
        glyph = glyph_rows.sized(rng, pick(rng, pick(rng, self._banks)[digit]))
        if digit not in "17" or not happens(rng, 0.2):
            return glyph
        # These sets are American. Much of the world gives a 1 a flag and a 7 a bar.
        glyph = np.pad(glyph, ((0, 0), (18, 10)))
        y = 3 if digit == "1" else len(glyph) * 11 // 20
        x = int(glyph[min(y, len(glyph) - 1)].argmax()) + 1
        flag, bar = ((x, y), (x - between(rng, 9, 17), y + between(rng, 8, 22))), ((x - 8, y + 1), (x + 9, y - 1))
        start, end = flag if digit == "1" else bar
        return glyph_rows.cropped(cv2.line(glyph, start, end, 255, 4, cv2.LINE_AA))

    def _sign(self, rng: Random, character: str, thickness: int) -> tuple[Grey, float]:
        strokes = self._lettering.letter(rng, character, careful=happens(rng, 0.5))
        heights = np.concatenate(strokes)[:, 1]
        middle = ((heights.min() + heights.max()) / 2 + _MID_X_HEIGHT) * SIZE
        is_raised = character == "đ" and happens(rng, 0.3)
        ink = pen.draw(
            rng, strokes, SIZE * (0.6 if is_raised else 1), thickness + (character == "." and happens(rng, 0.5))
        )
        return glyph_rows.cropped(ink), -0.35 * SIZE if is_raised else middle - (character == ".") * rng.uniform(0, 6)
