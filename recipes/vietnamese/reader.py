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
from hwr_reader.training.rows import Example, Mix, Source
from hwr_reader.training.task import Validation
from recipes.common import data, pen, unreadable, vnondb
from recipes.common.figures import Figures
from recipes.common.glyph_rows import cropped, resized
from recipes.common.lettering import Lettering
from recipes.common.numerals import digits, number
from recipes.common.overlap import without_test_text
from recipes.common.printing import SYMBOLS, TIBETAN_LETTERS, Foreign, Printer
from recipes.common.recipe import Materials, Recipe, held_out_lines, one_of, real_lines, scanned, validation
from recipes.common.scanning import TALL, place, strip_of
from recipes.common.splicing import Cutter

STRETCH = 1.25
_ROW, _WIDEST_STRIP = 1344, 1350
_TONES = ["", *vnondb.TONES_ABOVE, vnondb.DOT_BELOW]
VOWELS = [unicodedata.normalize("NFC", vowel + tone) for vowel in "aăâeêioôơuưy" for tone in _TONES]
LETTERS = sorted({*VOWELS, *string.ascii_lowercase, "đ"})
ALPHABET = [*" 0123456789!\"%&'()*+,-./:;=?@", *LETTERS, *map(str.upper, LETTERS), UNREADABLE]
_KNOWN = frozenset(ALPHABET)


def _as_kalapa_labels(symbol: str) -> str:
    return "" if symbol in ",.-" else symbol.lower()


class Prose:
    """Runs of news text and of addresses, rare words, numbers and codes."""

    def __init__(self, articles: list[str], addresses: list[str]) -> None:
        self._places = " ".join(filter(_KNOWN.issuperset, addresses)).split()
        self._words = [word for article in articles for word in article.split() if _KNOWN.issuperset(word)]
        counts = Counter(self._words)
        self._rare = flattened({word: count for word, count in counts.items() if count > 1 and len(word) < 12}, 0.3)
        self.low_words = [word for word in self._rare if re.fullmatch("[acegmnopqrsuvxyươạẹọụựợ]{2,5}", word)]

    def words(self, rng: Random, most: int) -> list[str]:
        count = between(rng, 1, most)
        if happens(rng, 0.3):
            return [pick(rng, self._rare) for _ in range(count)]
        words = self._places if happens(rng, 0.25) else self._words
        return words[(start := between(rng, 0, len(words) - count)) : start + count]

    def text(self, rng: Random, most: int, capitals: float) -> str:
        words = [pick(rng, [number, _code])(rng) if happens(rng, 0.08) else word for word in self.words(rng, most)]
        case = rng.random()
        text = " ".join(words)
        return text.upper() if case < capitals else string.capwords(text) if case < capitals + 0.2 else text


def _code(rng: Random) -> str:
    """Such as 12A, C/302 or KP4, which no knowledge of the language helps to read."""
    capitals = "".join(pick(rng, string.ascii_uppercase + "Đ") for _ in range(between(rng, 1, 3)))
    parts = [capitals, digits(rng, 1, 3)]
    return pick(rng, ["", "", "/", "-", "."]).join(parts if happens(rng, 0.5) else parts[::-1])


class Writer:
    """Every kind of Vietnamese ink that is drawn, not photographed."""

    def __init__(self, materials: Materials, addresses: list[str]) -> None:
        self._lettering = Lettering(materials.data)
        self._figures = Figures(materials.data, self._lettering)
        texts = data.news(materials.data, 5000), addresses
        self._prose = Prose(*(without_test_text(each, materials.data / "vietnamese") for each in texts))
        self._lines = [line for line in self._lettering.lines if _KNOWN.issuperset(line.text)]
        self._words = [word for line in self._lines for word in line.words if _KNOWN.issuperset(word.text)]
        self._vocabulary = flattened(Counter(word.text for word in self._words), 0.4)
        self._scripts = Printer((materials.fonts / "hand").iterdir())
        self._school = Printer((materials.fonts / "hand").glob("playwrite*"))
        self._print = Printer((materials.fonts / "print").iterdir())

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
        text = " ".join(filter(self._lettering.can_spell, self._prose.text(rng, most, 0.5).split())) or _code(rng)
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

    def short(self, rng: Random) -> tuple[Grey, str]:
        """A word with no stem and no mark above it fills its strip, and so is twice as large as in a line."""
        text = pick(rng, self._prose.low_words)
        return pick(rng, [self._print, self._print, self._scripts]).print(rng, text, wobble=0.4), text

    def figures(self, rng: Random) -> tuple[Grey, str]:
        text = number(rng)
        return self._figures.write(rng, text), text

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
        Source(10, cinnamon.excerpt),
        Source(11, cinnamon.spliced),
        Source(6, kalapa.excerpt, _as_kalapa_labels),
        Source(6, kalapa.spliced, _as_kalapa_labels),
        Source(20, scanned(writer.line, 0.1)),
        Source(19, word),
        Source(1, one_of(scanned(writer.short), phrase)),
        Source(11, scanned(writer.sentence)),
        Source(4, scanned(writer.lettered)),
        Source(7, scanned(writer.printed, 0.3)),
        Source(4, letter),
        Source(2, figures),
        Source(1, writer.field),
        Source(2.5, turned),
        Source(1.5, one_of(struck, struck, foreign, unreadable.no_writing, word, cinnamon.short)),
    ]
    fillers = [*[word] * 10, *[letter] * 4, *[cinnamon.short] * 3, phrase, phrase, figures, scanned(writer.short)]
    fillers += [one_of(struck, struck, foreign), unreadable.no_writing]
    mix = Mix(symbols=ALPHABET, sources=sources, fillers=fillers, width=_ROW, place=partial(place, stretch=STRETCH))
    return Recipe(mix, _validations(materials), Shape((32, 64, 96), 256, (1, 1, 2, 1, 2, 1, 2), (1, 2)), batch=48)
