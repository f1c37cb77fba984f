"""The Tibetan reader: woodblock prints, books and manuscripts, and scripture that is typeset afresh."""

import lzma
import re
import string
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import starmap

import cv2
import numpy as np

from hwr import UNREADABLE, Grey
from hwr_imaging.chance import Random, between, flattened, happens, pick, spread
from hwr_reader.training.net import Shape
from hwr_reader.training.rows import DrawLine, Example, Mix, Source, stacks
from hwr_reader.training.splicing import Cutter, Splicer
from recipes.common import data, glyph_rows, unreadable
from recipes.common.framing import Framing
from recipes.common.printing import TIBETAN_LETTERS, Foreign, Printer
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
from recipes.common.scanning import TALL, place, strip_of
from recipes.tibetan import scribes, spelling

STRETCH = 1.5
_ROW, _WIDEST_STRIP = 1344, 1150
_COMMON = 12
"""A stack that the texts hold this often is a symbol. A rarer one is spelt by several."""
DIGITS = "༠༡༢༣༤༥༦༧༨༩"
_EMPHASIS = "\u0f35\u0f37"
_SIGNS = " ་།༄༅༈༑༔༼༽༺༻0123456789()[]-—“”"
_ONE_SPELLING = str.maketrans({"༎": "།།", "ༀ": "ཨོཾ", "༌": "་"})
"""Each of these looks just like the characters that are written for it."""
_MANTRA = "(?<=[་ ])(?:[^\u0f71\u0f7e\u0f7f\u0fb7ཊཎཥ]{0,12}[\u0f71\u0f7e\u0f7f\u0fb7ཊཎཥ]){4}"
"""Close together, the marks that only Sanskrit needs."""
_LINE_SETS = ("woodblock", "print", "handwritten")


def respelt(text: str) -> str:
    return unicodedata.normalize("NFC", text).translate(_ONE_SPELLING)


def _unspaced(symbol: str) -> str:
    return symbol.strip()


class Alphabet:
    def __init__(self, syllables: Counter[str]) -> None:
        counts: Counter[str] = Counter()
        for syllable, count in syllables.items():
            for stack in stacks(syllable):
                counts[stack] += count
        common = {stack for stack, count in counts.items() if count >= _COMMON and stack[0].isalpha()}
        common = {stack for stack in common if not set(stack) & set(_EMPHASIS)}
        vowelled = {letter + vowel for letter in TIBETAN_LETTERS for vowel in "\u0f72\u0f74\u0f7a\u0f7c"}
        characters = {character for stack, count in counts.items() if count > 2 for character in stack}
        self.characters = frozenset({*characters, *DIGITS, *_EMPHASIS, *_SIGNS, UNREADABLE})
        archaic = {stack.replace("\u0f72", "\u0f80") for stack, _ in counts.most_common(200)}
        self._known = common | vowelled | {stack for stack in archaic if "\u0f80" in stack} | self.characters
        self.symbols = sorted(self._known)
        self._spell = cache(self._spelling)

    def split(self, text: str) -> list[str]:
        return [symbol for stack in stacks(text) for symbol in self._spell(stack)]

    def _spelling(self, stack: str) -> list[str]:
        """Its longest beginning that is a symbol, then its other marks one by one."""
        end = max(end for end in range(1, len(stack) + 1) if end == 1 or stack[:end] in self._known)
        return [stack[:end], *stack[end:]]


def _syllables(texts: Iterable[str]) -> Counter[str]:
    return Counter(syllable for text in texts for syllable in re.split("[་། ]+", text) if syllable)


class Typesetter:
    def __init__(self, materials: Materials, scripture: str, syllables: Counter[str], alphabet: Alphabet) -> None:
        self._scripture, self._characters = scripture, alphabet.characters
        readable = {
            text: count for text, count in syllables.items() if text[0].isalpha() and set(text) <= self._characters
        }
        self._rare = flattened(readable, 0.25)
        fonts = sorted((materials.fonts / "tibetan").iterdir())
        books = [font for font in fonts if re.search("OuChan|DDC|Machine|Noto|Jomolhari", font.name)]
        self._any, self._books = Printer(fonts, "ཀ"), Printer(books, "ཀ")
        self._modern = Printer((font for font in books if re.search("OuChan[12]|DDC|Machine", font.name)), "ཀ")
        self._hands = {kind: Printer(scribes.fonts_of(materials.pools, kind), "ཀ") for kind in scribes.HANDS}
        self._mantras = [found.start() for found in re.finditer(_MANTRA, scripture)]

    def line(self, rng: Random, most: int = 130) -> tuple[Grey, str]:
        text, kind = self._text(rng, between(rng, 1, most)), rng.random()
        printer = self._any if happens(rng, 0.65) else self._books
        if kind < 0.1:
            figures = "".join(pick(rng, DIGITS) for _ in range(between(rng, 1, 4)))
            text = pick(rng, ["༄༅། །", "༄༅༅། །", "༈ ", "༼ཀ༽ ", "༑ ", *[figures + " "] * 4]) + text
        elif kind < 0.17:
            text, printer = self._with_modern_signs(rng, text), self._modern
        elif kind < 0.29:
            mark, printer = pick(rng, _EMPHASIS), self._books
            text = "".join(s + mark * (s[0].isalpha() and happens(rng, 0.25)) for s in stacks(text))
            text = unicodedata.normalize("NFC", text)
        if not printer.faces_for(text):
            return self.line(rng, most)
        return printer.print(rng, text, wobble=1.2, spacing=(-2, 2)), text

    def crowded(self, rng: Random) -> Example:
        """A heavily inked line with much of its neighbours, as a woodblock's lines are cut."""
        ink, text = self.line(rng, 200)
        ink = cv2.dilate(ink, np.ones((between(rng, 1, 2), between(rng, 1, 3)), np.uint8))
        strip = strip_of(ink)
        pitch, margin = between(rng, 48, 64), between(rng, 4, 24)
        block = np.pad(strip, ((TALL, TALL), (0, 0)))
        for top in (TALL - pitch, TALL + pitch):
            if happens(rng, 0.85):
                neighbour = np.roll(strip, between(rng, 0, strip.shape[1]), axis=1)
                np.maximum(block[top : top + TALL], neighbour, out=block[top : top + TALL])
        scale = TALL / (TALL + 2 * margin)
        return glyph_rows.resized(block[TALL - margin : 2 * TALL + margin], scale, scale), text

    def by_hand(self, rng: Random, kind: str, most: int = 110) -> Example:
        """In one of `scribes.HANDS`."""
        is_wood = kind == "wood"
        is_mantra = happens(rng, 0.45 if is_wood else 0.04)
        text = self._text(rng, between(rng, most // 3, most), pick(rng, self._mantras) if is_mantra else None, 0.15)
        if happens(rng, 0.06):
            text = pick(rng, ["༄༅། །", "༄༅༅། །", "༄། །", "༈ "]) + text
        if happens(rng, {"early": 0.85, "pen": 0.4}.get(kind, 0.03)):
            text = spelling.archaic(rng, text)
        elif happens(rng, 0.6 if kind == "ume" else 0.05):
            text = spelling.hasty(rng, text)
        if not (faces := self._hands[kind].faces_for(text)):
            return self.by_hand(rng, kind, most)
        ink = scribes.written(rng, pick(rng, faces), text, rng.uniform(0.15, 0.6) if is_wood else rng.uniform(0.3, 1.1))
        strip = strip_of(scribes.reinked(rng, ink, 0.75 if is_wood else 0.15))
        if not strip.size:
            return self.by_hand(rng, kind, most)
        strip = scribes.uneven(rng, strip) if happens(rng, 0.15 if is_wood else 0.45) else strip
        return glyph_rows.resized(strip, spread(rng, 0.7, 1.15) if is_wood else spread(rng, 0.85, 1.5), 1), text

    def _text(self, rng: Random, length: int, start: int | None = None, shuffled: float = 0.35) -> str:
        start = start or between(rng, 0, len(self._scripture) - length)
        if happens(rng, shuffled):
            text = spelling.shuffled(rng, self._rare, 1 + length // 6)
        else:
            text = self._scripture[start : start + length]
        text = re.sub("^[^ཀ-ཬ]+", "", "".join(filter(self._characters.__contains__, text)))
        return " ".join(text.split()) or pick(rng, TIBETAN_LETTERS)

    def _with_modern_signs(self, rng: Random, text: str) -> str:
        opening, closing = list(pick(rng, ["()", "()", "[]", "“”", "——", "--", "༺༻"]))
        page, word = between(rng, 0, 10 ** between(rng, 1, 4)), pick(rng, self._rare)
        forms = [f"{page} {text}", f"{text} {page}", f"{text}{opening}{word}{closing}{word}"]
        return pick(rng, [*forms, f"{opening}{page}{closing} {text}", f"{opening} {page} {closing}", str(page)])


def recipe(materials: Materials) -> Recipe:
    folder = materials.data / "tibetan"
    sets = {name: data.pictures(folder / f"{name}-train.zip") for name in _LINE_SETS}
    sets = {name: [line._replace(text=respelt(line.text)) for line in lines] for name, lines in sets.items()}
    with lzma.open(folder / "kangyur.txt.xz", "rt", encoding="utf-8") as file:
        scripture = re.sub("[^\u0f00-\u0fda]+", " ", respelt(file.read()))
    syllables = _syllables([scripture, *(line.text for lines in sets.values() for line in lines * 4)])
    alphabet = Alphabet(syllables)

    cutter = Cutter(materials.earlier, STRETCH, after="་ ")
    woodblock, books, manuscripts = (
        real_lines(
            [_by_book(line) for line in lines if alphabet.characters.issuperset(line.text)], cutter, _WIDEST_STRIP
        )
        for lines in sets.values()
    )
    consonants = glyph_rows.bank(data.glyphs(folder / "consonants-train.npz", held_out=None))
    digits = glyph_rows.bank(data.glyphs(folder / "digits-train.npz"))
    typesetter = Typesetter(materials, scripture, syllables, alphabet)
    latin = Printer([*(materials.fonts / "print").iterdir(), *(materials.fonts / "hand").iterdir()])

    def glyphs(rng: Random) -> tuple[Grey, str]:
        bank, count = (consonants, 1) if happens(rng, 0.45) else (digits, pick(rng, [1, 1, 1, 1, 2, 3, 4]))
        labels = [pick(rng, list(bank)) for _ in range(count)]
        return glyph_rows.row(rng, [(glyph_rows.sized(rng, pick(rng, bank[c])), 0) for c in labels]), "".join(labels)

    def latin_word(rng: Random) -> tuple[Grey, str]:
        word = "".join(pick(rng, string.ascii_lowercase + "aeiou") for _ in range(between(rng, 3, 9)))
        return latin.print(rng, pick(rng, [word, word.title(), word.upper()])), UNREADABLE

    def struck(rng: Random) -> Example:
        return unreadable.struck_out(rng, pick(rng, [phrase, books.short])(rng)[0]), UNREADABLE

    def turned(rng: Random) -> Example:
        strip, text = pick(rng, [woodblock.spliced, books.spliced, manuscripts.spliced, typeset, phrase])(rng)
        return unreadable.turned(rng, strip, UNREADABLE) if text.count("་") > 1 else turned(rng)

    typeset, glyph = scanned(typesetter.line, 0.25), scanned(glyphs, 0.1)
    syllable, phrase = (scanned(partial(typesetter.line, most=most)) for most in (5, 40))
    foreign = one_of(scanned(latin_word), scanned(Foreign(materials.fonts).word))
    unspellable = one_of(struck, foreign, unreadable.no_writing)
    sources = [
        Source(8, _closer(woodblock.excerpt), _unspaced),
        Source(4, _closer(woodblock.spliced), _unspaced),
        Source(7, books.excerpt, _unspaced),
        Source(1, books.spliced, _unspaced),
        Source(5, manuscripts.excerpt, _unspaced),
        Source(4, manuscripts.spliced, _unspaced),
        Source(5, typeset),
        Source(1, typesetter.crowded),
        Source(5, glyph),
        Source(2, turned),
        Source(1, unspellable),
        *_page_sources(typesetter, woodblock, books, manuscripts),
    ]
    mix = Mix(
        symbols=alphabet.symbols,
        sources=sources,
        fillers=[*[glyph] * 4, *[syllable] * 2, *[phrase] * 4, unspellable],
        width=_ROW,
        split=alphabet.split,
        place=partial(place, stretch=STRETCH),
    )
    validations = {"digits": validation(held_out_glyphs(folder / "digits-train.npz"), STRETCH)}
    for name in _LINE_SETS:
        lines = [(image, respelt(text)) for image, text in held_out_lines(folder / f"{name}-train.zip")]
        validations[name] = validation(lines, STRETCH, _unspaced)
    return Recipe(mix, validations, Shape((32, 64, 96), 224, (1, 1, 2, 1, 2, 1), (1, 2)), batch=32)


def _page_sources(typesetter: Typesetter, woodblock: Splicer, books: Splicer, manuscripts: Splicer) -> list[Source]:
    """Lines as the finder cuts them, which are two thirds of all."""
    framing = Framing(STRETCH, clutter=0.12, blur=0.55, lowest=0.56)  # beside larger writing, a band is too high

    def drawn(share: float, kind: str) -> Source:
        long, short = (framing.on_a_page(partial(typesetter.by_hand, kind=kind, most=most)) for most in (100, 40))
        return Source(share, long, _unspaced, [short])

    def real(share: float, lines: Splicer, frame: Callable[[DrawLine], DrawLine]) -> Source:
        return Source(share, frame(_reinked(one_of(lines.excerpt, lines.spliced))), _unspaced, [frame(lines.short)])

    printed = partial(framing.on_a_page, is_print=True)
    sources = [
        *starmap(drawn, [(23, "ume"), (13, "early"), (9, "pen"), (17, "wood")]),
        real(9, woodblock, framing.varied),
        real(6, manuscripts, framing.varied),
        real(6, manuscripts, framing.on_a_page),
        real(2, books, printed),
        Source(4, printed(scanned(typesetter.line, 0)), None, [printed(scanned(partial(typesetter.line, most=30), 0))]),
    ]
    return [source._replace(is_degraded=True) for source in sources]


def _reinked(draw: DrawLine) -> DrawLine:
    def draw_line(rng: Random) -> Example:
        strip, text = draw(rng)
        if happens(rng, 0.4):  # enlarged, as real strokes lie closer than a font's
            strip = glyph_rows.resized(scribes.reinked(rng, glyph_rows.resized(strip, 1.6, 1.6), 0.4), 0.625, 0.625)
        return strip, text

    return draw_line


def _closer(draw: DrawLine) -> DrawLine:
    """Now and then with less of the neighbouring lines."""

    def draw_line(rng: Random) -> Example:
        strip, text = draw(rng)
        return strip[between(rng, 0, 8) : TALL - between(rng, 0, 8)] if happens(rng, 0.3) else strip, text

    return draw_line


def _by_book(line: data.Picture) -> data.Picture:
    """The sets name each line's page. Less the page's number, that names a hand or a set of blocks."""
    return line._replace(writer=re.sub(r"(_\d{4}_.*|[-_]\d+|\d{4})$", "", line.writer))
