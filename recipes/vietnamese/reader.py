"""The Vietnamese reader: photographed addresses, pen strokes, and text that is lettered or printed afresh."""

import re
import string
import unicodedata
from collections import Counter
from functools import partial
from itertools import chain

import numpy as np

from hwr import UNREADABLE, Grey
from hwr_imaging.chance import Random, between, flattened, happens, pick
from hwr_reader.training.net import Shape
from hwr_reader.training.rows import DrawLine, Example, Mix, Source
from hwr_reader.training.splicing import Cutter, Splicer
from hwr_reader.training.task import Validation
from recipes.common import data, pen, pools, unreadable, vnondb
from recipes.common.aligning import transcribed_pages
from recipes.common.cells import cells
from recipes.common.figures import Figures
from recipes.common.framing import Framing
from recipes.common.glyph_rows import cropped, resized
from recipes.common.lettering import Lettering
from recipes.common.numerals import entry, number
from recipes.common.overlap import without_test_text
from recipes.common.printing import SYMBOLS, TIBETAN_LETTERS, Foreign, Printer
from recipes.common.recipe import Materials, Recipe, held_out_lines, one_of, real_lines, scanned, validation
from recipes.common.scanning import TALL, place, strip_of
from recipes.vietnamese import pages
from recipes.vietnamese.prose import SIGNS, Prose, code

STRETCH, FRAMED_STRETCH = 1.25, 1.0
"""The finder frames a line more tightly than a crop does, so its letters come out larger and need fewer columns."""
_ROW, _WIDEST_STRIP = 1344, 1350
_TONES = ["", *vnondb.TONES_ABOVE, vnondb.DOT_BELOW]
VOWELS = [unicodedata.normalize("NFC", vowel + tone) for vowel in "aăâeêioôơuưy" for tone in _TONES]
LETTERS = sorted({*VOWELS, *string.ascii_lowercase, "đ"})
ALPHABET = [*" 0123456789", *SIGNS, *LETTERS, *map(str.upper, LETTERS), UNREADABLE]
_KNOWN = frozenset(ALPHABET)


def _as_kalapa_labels(symbol: str) -> str:
    return "" if symbol in ",.-" else symbol.lower()


class Writer:
    """Every kind of Vietnamese ink that is drawn, not photographed."""

    def __init__(self, materials: Materials, addresses: list[str]) -> None:
        self._lettering = Lettering(materials.data)
        self._figures = Figures(materials.data, self._lettering, pools.old_digits(materials.pools))
        texts = data.news(materials.data, 5000), addresses
        self._prose = Prose(*(without_test_text(each, materials.data / "vietnamese") for each in texts), _KNOWN)
        self._lines = [line for line in self._lettering.lines if _KNOWN.issuperset(line.text)]
        self._words = [word for line in self._lines for word in line.words if _KNOWN.issuperset(word.text)]
        self._vocabulary = flattened(Counter(word.text for word in self._words), 0.4)
        self._scripts = Printer((materials.fonts / "hand").iterdir())
        self._school = Printer((materials.fonts / "hand").glob("playwrite*"))
        self._print = Printer((materials.fonts / "print").iterdir())
        joined = [*materials.fonts.glob("hand/playwrite*"), *materials.fonts.glob("school/*")]
        self._joined = Printer([*joined * 3, *materials.fonts.glob("cursive/*"), *materials.fonts.glob("hand/*")])
        self._office = Printer([*materials.fonts.glob("office/*"), *materials.fonts.glob("office/*Serif*")])

    def line(self, rng: Random) -> tuple[Grey, str]:
        line = pick(rng, self._lines)
        in_words = {id(stroke) for word in line.words for stroke in word.strokes}
        signs = [stroke for stroke in line.strokes if id(stroke) not in in_words]
        strokes = pen.restyled(rng, [word.strokes for word in line.words], signs)
        return pen.draw(rng, strokes, rng.uniform(28, 52)), line.text

    def word(self, rng: Random) -> tuple[Grey, str]:
        if happens(rng, 0.65):
            text, strokes, _ = pick(rng, self._words)
        else:
            text = pick(rng, self._vocabulary) if happens(rng, 0.7) else self._prose.words(rng, 1)[0]
            strokes = self._lettering.word(rng, text) or []
        if not strokes:
            return self.word(rng)
        return pen.draw(rng, pen.reshaped(rng, pen.restyled(rng, [strokes]), 0.06), rng.uniform(32, 72)), text

    def sentence(self, rng: Random) -> tuple[Grey, str]:
        """New text, from real words by many hands."""
        texts = self._prose.words(rng, 12) if happens(rng, 0.6) else [pick(rng, self._vocabulary) for _ in range(8)]
        written = [(text, strokes) for text in texts if (strokes := self._lettering.word(rng, text))]
        if not written:
            return self.sentence(rng)
        strokes = pen.in_a_row(rng, (strokes for _, strokes in written), rng.uniform(0.25, 0.9))
        return pen.draw(rng, strokes, rng.uniform(30, 48)), " ".join(text for text, _ in written)

    def lettered(self, rng: Random, most: int = 6) -> tuple[Grey, str]:
        text = " ".join(filter(self._lettering.can_spell, self._prose.text(rng, most, 0.5).split())) or code(rng)
        return pen.draw(rng, self._lettering.spell(rng, text), rng.uniform(28, 44)), text

    def letter(self, rng: Random) -> tuple[Grey, str]:
        letter = pick(rng, LETTERS if happens(rng, 0.75) else string.ascii_lowercase + "đ")
        letter = letter.upper() if happens(rng, 0.2) else letter
        base, kind = vnondb.bare(letter), rng.random()
        if kind < 0.6:
            strokes = pen.reshaped(rng, self._lettering.letter(rng, letter, careful=kind < 0.25), 0.08)
            size = rng.uniform(50, 100)
            return pen.draw(rng, strokes, size, between(rng, 1, round(size / 17))), letter
        printer = self._school if kind < 0.72 else self._scripts
        if base == letter or base == "i" or happens(rng, 0.25):
            return printer.print(rng, letter), letter
        body = cropped(printer.print(rng, base))
        return np.pad(cropped(self._lettering.accented(rng, letter, resized(body, 1.5, 1.5))), 4), letter

    def printed(self, rng: Random, most: int = 10) -> tuple[Grey, str]:
        text = self._prose.text(rng, most, 0.2)
        if happens(rng, 0.5):
            return pick(rng, [*[self._scripts] * 5, self._school]).print(rng, text), text
        if happens(rng, 0.15):
            at = between(rng, 0, len(text))
            text = text[:at] + pick(rng, SYMBOLS + "°ßæøçñü") + text[at:]
        return self._print.print(rng, text, wobble=0.4), unreadable.spelt(text, _KNOWN)

    def notes(self, rng: Random, most: int = 10) -> tuple[Grey, str]:
        """Vietnamese words by many hands, with English ones and signs that are lettered."""
        written = [
            (text, strokes) for text in self._prose.mixed(rng, most).split() if (strokes := self._word(rng, text))
        ]
        if not written:
            return self.notes(rng, most)
        strokes = pen.in_a_row(rng, (strokes for _, strokes in written), rng.uniform(0.3, 1.1))
        return pen.draw(rng, pen.restyled(rng, [strokes]), rng.uniform(30, 48)), " ".join(text for text, _ in written)

    def _word(self, rng: Random, text: str) -> pen.Strokes | None:
        parts = [self._lettering.word(rng, part) for part in re.findall(r"[^\W²]+|.", text)]
        return pen.in_a_row(rng, filter(None, parts), pick(rng, [0.12, 0.12, 0.45])) if all(parts) else None

    def cursive(self, rng: Random, most: int = 10) -> tuple[Grey, str]:
        return self._set(rng, self._joined, most, 0.01)

    def typed(self, rng: Random, most: int = 14) -> tuple[Grey, str]:
        return self._set(rng, self._office if happens(rng, 0.8) else self._print, most, 0.2)

    def _set(self, rng: Random, printer: Printer, most: int, capitals: float) -> tuple[Grey, str]:
        text = self._prose.mixed(rng, most, capitals)
        return (printer.join(rng, text), text) if printer.faces_for(text) else self._set(rng, printer, most, capitals)

    def short(self, rng: Random) -> tuple[Grey, str]:
        """A word with no stem and no mark above it fills its strip, and so is twice as large as in a line."""
        text = pick(rng, self._prose.low_words)
        return pick(rng, [self._print, self._print, self._scripts]).print(rng, text, wobble=0.4), text

    def figures(self, rng: Random) -> tuple[Grey, str]:
        text = number(rng)
        return self._figures.write(rng, text), text

    def cell(self, rng: Random) -> tuple[Grey, str]:
        """A table's: short, and with no words around it to say that it is a number."""
        text, kind = entry(rng) if happens(rng, 0.93) else pick(rng, "xX-+vKP"), rng.random()
        if kind < 0.2:
            return self._office.join(rng, text), text
        if kind < 0.6:
            return self._figures.write(rng, text), text
        return pen.draw(rng, pen.reshaped(rng, self._lettering.spell(rng, text), 0.06), rng.uniform(28, 48)), text

    def heading(self, rng: Random) -> tuple[Grey, str]:
        """In capitals, whose marks are small beside their letters."""
        return self._set(rng, self._office if happens(rng, 0.7) else self._print, 9, 1)

    def field(self, rng: Random) -> Example:
        """A form's printed prompt and a dotted leader, with or without an answer on it."""
        prompt = " ".join(self._prose.words(rng, 3)).rstrip(".,:") + pick(rng, [":", ":", ""]) or "Tên"
        ink, answer = self.word(rng) if happens(rng, 0.7) else (np.zeros((1, 1), np.uint8), "")
        answered = np.pad(strip_of(ink), ((0, 0), (between(rng, 25, 120), between(rng, 100, 260))))
        dotted = unreadable.dotted(rng, answered, between(rng, 1, 2), rng.uniform(0.65, 0.85) * TALL)
        return np.hstack([strip_of(self._print.print(rng, prompt, wobble=0)), dotted]), f"{prompt} {answer}"


def _validations(materials: Materials) -> dict[str, Validation]:
    folder, rng = materials.data / "vietnamese", np.random.default_rng(0)
    kalapa = [(line.image, line.text) for line in data.pictures(folder / "kalapa-validation.zip", held_out=None)]
    lines = vnondb.read_lines(folder / "vnondb-validation.npz")
    words = list(chain.from_iterable(line.words for line in lines))
    return {
        "cinnamon": validation(held_out_lines(folder / "cinnamon-train.zip"), STRETCH, ruled=True),
        "kalapa": validation(kalapa, STRETCH, _as_kalapa_labels, ruled=True),
        "lines": validation([(~pen.draw(rng, line.strokes, 44, 2), line.text) for line in lines[::4]], STRETCH),
        "words": validation([(~pen.draw(rng, word.strokes, 44, 2), word.text) for word in words[::9]], STRETCH),
    }


def recipe(materials: Materials) -> Recipe:
    cutter = Cutter(materials.earlier, STRETCH, after=" ")
    sets = (
        data.pictures(materials.data / "vietnamese/cinnamon-train.zip"),
        data.pictures(materials.data / "vietnamese/kalapa-train.zip", held_out=None),
    )
    cinnamon, kalapa = (
        real_lines([line for line in lines if _KNOWN.issuperset(line.text)], cutter, _WIDEST_STRIP, " ", ruled=True)
        for lines in sets
    )
    writer = Writer(materials, [line.text for lines in sets for line in lines])
    word, letter, figures = scanned(writer.word, 0.1), scanned(writer.letter, 0.45, lowest=22), scanned(writer.figures)
    phrase = one_of(scanned(partial(writer.printed, most=2)), scanned(partial(writer.lettered, most=2)))
    foreign = scanned(Foreign(materials.fonts, TIBETAN_LETTERS).word)
    any_line = one_of(cinnamon.spliced, kalapa.spliced, scanned(writer.line), scanned(writer.printed))
    any_word = one_of(word, word, cinnamon.short)

    def struck(rng: Random) -> Example:
        strip, text = any_word(rng)
        return (unreadable.struck_out(rng, strip), UNREADABLE) if len(text) > 1 else struck(rng)

    def turned(rng: Random) -> Example:
        strip, text = any_line(rng) if happens(rng, 0.7) else any_word(rng)
        if len(re.sub("[nuoszxdpbqHINOSXZ01689\\W]", "", text)) < 2:  # these also make sense upside down
            return turned(rng)
        return unreadable.turned(rng, strip, " ".join(UNREADABLE for _ in text.split()))

    sources = [
        Source(16, cinnamon.excerpt),
        Source(14, cinnamon.spliced),
        Source(6, kalapa.excerpt, _as_kalapa_labels),
        Source(6, kalapa.spliced, _as_kalapa_labels),
        Source(50, scanned(writer.line, 0.1)),
        Source(42, word),
        Source(1, one_of(scanned(writer.short), phrase)),
        Source(11, scanned(writer.sentence)),
        Source(4, scanned(writer.lettered)),
        Source(7, scanned(writer.printed, 0.3)),
        Source(6, letter),
        Source(2, figures),
        Source(1, writer.field),
        Source(2.5, turned),
        Source(1.5, one_of(struck, struck, foreign, unreadable.no_writing, word, cinnamon.short)),
    ]
    page_sources, page_validations = _pages(materials, cutter, writer, cinnamon, kalapa, struck)
    fillers = [*[word] * 10, *[letter] * 4, *[cinnamon.short] * 3, phrase, phrase, figures, scanned(writer.short)]
    fillers += [one_of(struck, struck, foreign), unreadable.no_writing]
    placing = partial(place, stretch=STRETCH)
    mix = Mix(symbols=ALPHABET, sources=sources + page_sources, fillers=fillers, width=_ROW, place=placing)
    shape = Shape((32, 64, 96), 256, (1, 1, 2, 1, 2, 1, 2), (1, 2))
    return Recipe(mix, _validations(materials) | page_validations, shape, batch=48)


def _pages(
    materials: Materials, cutter: Cutter, writer: Writer, addresses: Splicer, forms: Splicer, struck: DrawLine
) -> tuple[list[Source], dict[str, Validation]]:
    """Lines as the finder cuts them, which are over half of all."""
    folder = materials.data / "vietnamese"
    real = {name: transcribed_pages(folder / f"{name}-train.zip", materials.reader) for name in ("notebooks", "school")}
    notebooks, school = (pages.cut_lines(each, cutter, _KNOWN) for each in real.values())
    french = pages.french_lines(materials.pools, cutter, _KNOWN, "Copiste-d-un-jour")
    older = pages.french_lines(materials.pools, cutter, _KNOWN, "CREMMA-AN-TestamentsDePoilus", "peraire-ground-truth")
    receipts = pages.receipt_lines(materials.pools, cutter, _KNOWN)
    official = pages.official_lines(materials.pools, folder, cutter, _KNOWN)
    framing = Framing(FRAMED_STRETCH, deslant=True)
    written, varied = framing.on_a_page, framing.varied
    printed = partial(written, is_print=True)
    notes, cursive, typed = (scanned(draw, 0) for draw in (writer.notes, writer.cursive, writer.typed))
    few_notes, few_cursive, few_typed = (
        scanned(partial(draw, most=3), 0) for draw in (writer.notes, writer.cursive, writer.typed)
    )
    by_hand = [*map(written, [few_notes, few_notes, few_cursive, french.short, french.short, addresses.short])]
    by_hand += [varied(notebooks.short), written(one_of(struck, struck, unreadable.no_writing))]
    in_print = [printed(few_typed), printed(few_typed), printed(official.short)]

    blurred = partial(framing._replace(blur=1.35, clutter=0.3).on_a_page, is_print=True)
    numbered = list(cells(materials.data))
    in_register = varied(lambda rng: pick(rng, numbered).found(rng))
    in_cell = framing._replace(blur=0.8).on_a_page(_roomy(scanned(writer.cell, 0)))

    def corrected(rng: Random) -> Example:
        parts = [pick(rng, [addresses.short, french.short, few_notes, struck])(rng), struck(rng), few_notes(rng)]
        gap = np.zeros((TALL, between(rng, 8, 30)), np.uint8)
        return np.hstack([each for strip, _ in parts for each in (strip, gap)]), " ".join(text for _, text in parts)

    sources = [
        Source(5, written(corrected), None, by_hand),
        Source(9, written(one_of(forms.excerpt, forms.spliced)), _as_kalapa_labels, by_hand),
        Source(6, varied(notebooks.excerpt), None, by_hand),
        Source(9, varied(notebooks.spliced), None, by_hand),
        Source(9, varied(school.excerpt), None, [varied(school.short), *by_hand[:4]]),
        Source(7, varied(school.spliced), None, [varied(school.short), *by_hand[:4]]),
        Source(16, written(one_of(addresses.excerpt, addresses.spliced)), None, by_hand),
        Source(10, written(scanned(writer.line, 0)), None, by_hand),
        Source(16, written(notes), None, by_hand),
        Source(24, written(one_of(french.excerpt, french.spliced)), None, by_hand),
        Source(18, written(cursive), None, by_hand),
        Source(12, written(one_of(older.excerpt, older.spliced)), None, by_hand),
        Source(9, in_cell, None, [in_cell]),
        Source(3, in_register, lambda symbol: symbol.strip(".,"), [in_register]),
        Source(20, printed(typed), None, in_print),
        Source(8, printed(scanned(writer.heading, 0)), None, in_print),
        Source(17, blurred(one_of(typed, official.excerpt, official.spliced)), None, in_print),
        Source(9, printed(one_of(official.excerpt, official.spliced)), None, in_print),
        Source(7, printed(one_of(receipts.excerpt, receipts.spliced)), str.lower, [printed(receipts.excerpt)]),
    ]
    validations = {name: Validation(pages.validation_lines(each, framing)) for name, each in real.items()}
    return [source._replace(is_degraded=True) for source in sources], validations


def _roomy(draw: DrawLine) -> DrawLine:
    """Digits have no tails, so lines of them do not reach into each other."""

    def draw_line(rng: Random) -> Example:
        strip, text = draw(rng)
        return np.pad(strip, ((between(rng, 2, 16),), (0,))), text

    return draw_line
