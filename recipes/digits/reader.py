"""The reader of handwritten numbers: single digits, amounts on cheques, and numbers that are put together afresh."""

import re
import string
from functools import partial

import cv2
import numpy as np

from hwr import UNREADABLE, Grey
from hwr_imaging.chance import Random, between, happens, pick, spread
from hwr_imaging.light import whiten_paper
from hwr_layout.simulator.bands import cut_from_cells
from hwr_reader.training.net import Shape
from hwr_reader.training.rows import DrawLine, Example, Mix, Source
from hwr_reader.training.splicing import Cutter, Splicer
from hwr_reader.training.task import Validation
from recipes.common import data, pen, pools, unreadable
from recipes.common.cells import Cell, cells
from recipes.common.figures import Figures
from recipes.common.framing import Framing
from recipes.common.glyph_rows import SIZE, cropped, resized, row
from recipes.common.lettering import Lettering
from recipes.common.numerals import digits, entry, number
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
from recipes.common.scanning import place, strip_of

STRETCH = 1.0
_FRAMING = Framing(STRETCH, clutter=0.8, blur=0.8)
_ROW, _WIDEST_STRIP = 512, 520
ALPHABET = [*" %,-./0123456789đ", UNREADABLE]
_UNLIKE_DIGITS = "ACEFHKLMNPRUVWXYacefhkmnpruvwxy"
"""Alone or next to a number, any other letter may well be a digit."""
_LIKE_DIGITS = "llllllIIOOOOooSSsBZzggqbGDTAốôổ"


def _as_cheque_labels(symbol: str) -> str:
    return symbol if symbol.isdigit() else ""


class Writer:
    def __init__(self, materials: Materials) -> None:
        self._lettering = Lettering(materials.data)
        self._figures = Figures(materials.data, self._lettering, pools.old_digits(materials.pools))
        self._type = Printer([*materials.fonts.glob("office/*"), *materials.fonts.glob("print/*")])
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

    def apart(self, rng: Random) -> tuple[Grey, str]:
        """Digits that stand well apart, as a child or a tester writes them."""
        texts = [digits(rng, 1, pick(rng, [1, 1, 2])) for _ in range(between(rng, 1, 6))]
        draw = self._figures.write if happens(rng, 0.6) else self._pen
        inks = [cropped(draw(rng, text)) for text in texts]
        return row(rng, [each for ink in inks for each in ((ink, rng.normal(0, 3)), None)][:-1]), " ".join(texts)

    def entered(self, rng: Random) -> tuple[Grey, str]:
        text = entry(rng)
        return (self._figures.write if happens(rng, 0.6) else self._pen)(rng, text), text

    def decimal(self, rng: Random) -> tuple[Grey, str]:
        """A point that stands apart, which a reader of stained paper might take for dirt."""
        parts = digits(rng, 1, 3), pick(rng, [".", ".", ",", ""]), digits(rng, 1, 3)
        strokes = pen.in_a_row(rng, (self._lettering.spell(rng, part) for part in parts if part), rng.uniform(0.1, 0.4))
        return pen.draw(rng, strokes, rng.uniform(26, 50), between(rng, 1, 3)), "".join(parts)

    def typed(self, rng: Random) -> tuple[Grey, str]:
        """In type, a letter can be told from the digit that it resembles."""
        text = _with_letters(rng, number(rng), _LIKE_DIGITS, 0.35)
        if happens(rng, 0.2):
            text = pick(rng, self._words).text if happens(rng, 0.5) else "".join(pick(rng, _LIKE_DIGITS) for _ in "ab")
        if not self._type.faces_for(text):
            return self.typed(rng)
        return self._type.join(rng, text), UNREADABLE if text.isalpha() else unreadable.spelt(text, ALPHABET)

    def _pen(self, rng: Random, text: str) -> Grey:
        return pen.draw(rng, pen.reshaped(rng, self._lettering.spell(rng, text), 0.07), SIZE, between(rng, 2, 6))

    def word(self, rng: Random) -> tuple[Grey, str]:
        if happens(rng, 0.5):
            return pen.draw(rng, pick(rng, self._words).strokes, rng.uniform(26, 50)), UNREADABLE
        letters = [pick(rng, string.ascii_lowercase) for _ in range(between(rng, 0, 5))]
        text = pick(rng, _UNLIKE_DIGITS) + "".join(letters)
        text = text.upper() if happens(rng, 0.3) else text
        if happens(rng, 0.5):
            return self._printer.print(rng, text), UNREADABLE
        return pen.draw(rng, self._lettering.spell(rng, text), rng.uniform(26, 50), between(rng, 1, 4)), UNREADABLE


def _with_letters(rng: Random, text: str, letters: str, chance: float = 0.1) -> str:
    if not happens(rng, chance):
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
        Source(26, digit),
        Source(10, pasted),
        Source(5, penned),
        Source(7, scanned(writer.decimal, 0.1)),
        Source(2, printed),
        Source(8, cheques.excerpt, _as_cheque_labels),
        Source(3, cheques.spliced, _as_cheque_labels),
        Source(2, word),
        Source(1.5, struck),
        Source(2, turned),
        Source(0.5, led),
        Source(1, unreadable.no_writing),
        *_page_sources(writer, list(cells(materials.data)), cheques, word),
    ]
    mix = Mix(symbols=ALPHABET, sources=sources, fillers=[digit], width=_ROW, place=partial(place, stretch=STRETCH))
    validations = {
        name: validation(held_out_glyphs(folder / f"{name}-train.npz"), STRETCH) for name in ("mnist", "usps")
    }
    validations["cheques"] = validation(held_out_lines(folder / "cheques-train.zip"), STRETCH, _as_cheque_labels)
    held_out = [(_FRAMING.as_read(cell.band()), cell.text) for cell in cells(materials.data, True)]
    validations["cells"] = Validation(held_out, _as_cheque_labels)
    return Recipe(mix, validations, Shape((16, 48, 64), 128, (1, 1, 2, 1), (1, 2)), batch=96)


def _page_sources(writer: Writer, real: list[Cell], cheques: Splicer, word: DrawLine) -> list[Source]:
    """Numbers as the finder cuts them out, and crops that show a cell's walls."""
    pasted, penned, printed, apart, typed, digit = (
        scanned(draw, 0)
        for draw in (writer.pasted, writer.penned, writer.printed, writer.apart, writer.typed, writer.digit)
    )
    entered = one_of(scanned(writer.entered, 0), scanned(writer.decimal, 0))
    on_a_page, any_number = _FRAMING.on_a_page, one_of(pasted, penned, typed, digit, digit)

    found = _FRAMING.varied(lambda rng: pick(rng, real).found(rng))

    def uncut(rng: Random) -> Example:
        cell = pick(rng, real)
        return strip_of(~whiten_paper(cell.image)), cell.text

    def in_cells(rng: Random) -> Example:
        strip, text = any_number(rng)
        return _FRAMING.as_read(cut_from_cells(rng, strip, spread(rng, 1, 1.8))[0]) if strip.size else strip, text

    def walled(rng: Random) -> Example:
        strip, text = any_number(rng)
        return strip_of(unreadable.walled(rng, strip)), text

    def cross(rng: Random) -> Example:
        return unreadable.crossed(
            rng, np.zeros((64, 64), np.uint8), np.full(2, 32.0), 24, between(rng, 2, 4)
        ), UNREADABLE

    by_hand = [on_a_page(digit), on_a_page(pasted), on_a_page(penned)]
    sources = [
        Source(30, found, _as_cheque_labels, [found]),
        Source(4, uncut, _as_cheque_labels, [uncut]),
        Source(30, in_cells, None, [in_cells, in_cells, on_a_page(unreadable.no_writing)]),
        Source(7, walled, None, [walled]),
        Source(16, on_a_page(one_of(pasted, pasted, penned)), None, by_hand),
        Source(9, on_a_page(apart), str.strip, by_hand),
        Source(9, on_a_page(entered), None, [on_a_page(entered)]),
        Source(3, on_a_page(cheques.excerpt), _as_cheque_labels, by_hand),
        Source(
            12, on_a_page(one_of(typed, typed, typed, printed), is_print=True), None, [on_a_page(typed, is_print=True)]
        ),
        Source(10, typed, None, [typed]),
        Source(2, on_a_page(cross), None, [on_a_page(cross), *by_hand]),
        Source(3, on_a_page(word), None, [on_a_page(word), on_a_page(unreadable.no_writing), *by_hand]),
    ]
    return [source._replace(is_degraded=True) for source in sources]
