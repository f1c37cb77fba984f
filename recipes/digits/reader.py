"""The reader of handwritten numbers: single digits, amounts on cheques, and numbers that are put together afresh."""

import re
import string
from functools import partial

import cv2
import numpy as np

from hwr import UNREADABLE, Grey
from hwr_imaging.chance import Random, between, happens, pick
from hwr_reader.training.net import Shape
from hwr_reader.training.rows import Example, Mix, Source
from recipes.common import data, pen, unreadable
from recipes.common.figures import Figures
from recipes.common.glyph_rows import cropped, resized
from recipes.common.lettering import Lettering
from recipes.common.numerals import digits, number
from recipes.common.printing import SYMBOLS, TIBETAN_LETTERS, Foreign, Printer
from recipes.common.recipe import (
    Materials,
    Recipe,
    held_out_glyphs,
    held_out_lines,
    one_of,
    real_lines,
    scanned,
    validation,
)
from recipes.common.scanning import place
from recipes.common.splicing import Cutter

STRETCH = 1.0
_ROW, _WIDEST_STRIP = 512, 520
ALPHABET = [*" %,-./0123456789đ", UNREADABLE]
_UNLIKE_DIGITS = "ACEFHKLMNPRUVWXYacefhkmnpruvwxy"
"""Alone or next to a number, any other letter may well be a digit."""


def _as_cheque_labels(symbol: str) -> str:
    return symbol if symbol.isdigit() else ""


class Writer:
    def __init__(self, materials: Materials) -> None:
        self._lettering = Lettering(materials.data)
        self._figures = Figures(materials.data, self._lettering)
        self._printer = Printer([*(materials.fonts / "hand").iterdir(), *(materials.fonts / "print").iterdir()])
        words = [word for line in self._lettering.lines for word in line.words]
        self._numbers = [word for word in words if re.fullmatch(r"\d([\d.,/-]*\d)?[%đ]?", word.text)]
        self._words = [word for word in words if len(word.text) > 1 and word.text.isalpha() and word.text[0] != "đ"]

    def digit(self, rng: Random) -> tuple[Grey, str]:
        """Some are written with a marker, or scanned a dozen pixels high."""
        text = digits(rng, 1, 1)
        ink = self._figures.write(rng, text)
        if happens(rng, 0.1):
            ink = cv2.dilate(ink, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (between(rng, 3, 6),) * 2))
        if happens(rng, 0.12):
            scale = rng.uniform(8, 18) / len(cropped(ink))
            ink = resized(cropped(ink), scale * rng.uniform(1, 1.3), scale)
        return ink, text

    def pasted(self, rng: Random) -> tuple[Grey, str]:
        text = _with_letters(rng, number(rng), _UNLIKE_DIGITS)
        return self._figures.write(rng, text), unreadable.spelt(text, ALPHABET)

    def penned(self, rng: Random) -> tuple[Grey, str]:
        if happens(rng, 0.3):
            text, strokes, _ = pick(rng, self._numbers)
        else:
            text = _with_letters(rng, number(rng) if happens(rng, 0.8) else digits(rng, 1, 1), _UNLIKE_DIGITS)
            strokes = self._lettering.spell(rng, text)
        ink = pen.draw(rng, pen.reshaped(rng, strokes, 0.05), rng.uniform(26, 50), pick(rng, [1, 1, 2, 2, 3, 4]))
        return ink, unreadable.spelt(text, ALPHABET)

    def printed(self, rng: Random) -> tuple[Grey, str]:
        text = _with_letters(rng, number(rng), _UNLIKE_DIGITS + SYMBOLS + "$$€()+=:?")
        return self._printer.print(rng, text, spacing=(-1, 4)), unreadable.spelt(text, ALPHABET)

    def word(self, rng: Random) -> tuple[Grey, str]:
        if happens(rng, 0.5):
            return pen.draw(rng, pick(rng, self._words).strokes, rng.uniform(26, 50)), UNREADABLE
        letters = [pick(rng, string.ascii_lowercase) for _ in range(between(rng, 0, 5))]
        text = pick(rng, _UNLIKE_DIGITS) + "".join(letters)
        text = text.upper() if happens(rng, 0.3) else text
        if happens(rng, 0.5):
            return self._printer.print(rng, text), UNREADABLE
        return pen.draw(rng, self._lettering.spell(rng, text), rng.uniform(26, 50), between(rng, 1, 4)), UNREADABLE


def _with_letters(rng: Random, text: str, letters: str) -> str:
    if not happens(rng, 0.1):
        return text
    at = pick(rng, [0, len(text), between(rng, 0, len(text))])
    return text[:at] + "".join(pick(rng, letters) for _ in range(pick(rng, [1, 1, 2]))) + text[at:]


def recipe(materials: Materials) -> Recipe:
    folder = materials.data / "digits"
    cutter = Cutter(materials.earlier, STRETCH, after=string.digits)
    cheques = real_lines(data.pictures(folder / "cheques-train.zip"), cutter, _WIDEST_STRIP)
    writer = Writer(materials)
    digit = scanned(writer.digit, 0.08)
    pasted, penned, printed = (scanned(draw, 0.4, 0.6) for draw in (writer.pasted, writer.penned, writer.printed))
    word = one_of(*[scanned(writer.word)] * 4, scanned(Foreign(materials.fonts, TIBETAN_LETTERS).word))
    any_number = one_of(pasted, penned, printed, cheques.excerpt)

    def struck(rng: Random) -> Example:
        strip, text = any_number(rng)
        return (unreadable.struck_out(rng, strip), UNREADABLE) if len(text) > 1 and strip.size else struck(rng)

    def turned(rng: Random) -> Example:
        strip, text = any_number(rng)
        telling = 2 * len(re.findall("[347]", text)) + len(re.findall("[25]", text))  # the rest turn into digits
        return unreadable.turned(rng, strip, UNREADABLE) if telling > 1 and len(text) > 1 else turned(rng)

    def led(rng: Random) -> Example:
        strip, text = pick(rng, [pasted, penned])(rng)
        strip = np.pad(strip, ((0, 0), (between(rng, 0, 130), between(rng, 70, 160))))
        return unreadable.dotted(rng, strip, 1, rng.uniform(54, 63)), text

    sources = [
        Source(24, digit),
        Source(24, pasted),
        Source(13, penned),
        Source(6, printed),
        Source(11, cheques.excerpt, _as_cheque_labels),
        Source(8, cheques.spliced, _as_cheque_labels),
        Source(3.5, word),
        Source(3, struck),
        Source(4, turned),
        Source(1, led),
        Source(2.5, unreadable.no_writing),
    ]
    mix = Mix(symbols=ALPHABET, sources=sources, fillers=[digit], width=_ROW, place=partial(place, stretch=STRETCH))
    validations = {
        name: validation(held_out_glyphs(folder / f"{name}-train.npz"), STRETCH) for name in ("mnist", "usps")
    }
    validations["cheques"] = validation(held_out_lines(folder / "cheques-train.zip"), STRETCH, _as_cheque_labels)
    return Recipe(mix, validations, Shape((16, 48, 64), 128, (1, 1, 2, 1), (1, 2)), batch=96)
