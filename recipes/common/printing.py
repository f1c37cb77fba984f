"""Sets text in whichever of a folder's fonts can show it."""

from collections.abc import Iterable
from pathlib import Path

from hwr import UNREADABLE, Grey, Typeface
from hwr_imaging.chance import Random, between, pick
from hwr_imaging.drawing import paste, typeset

_FOREIGN_LETTERS = [
    "бгджзилфцчшщъыэюяБДЖИЛФЦЧШЩЭЮЯ",
    "αβγδζηθλμξπσφψωΔΘΛΞΠΣΦΨΩ",
    *("".join(map(chr, range(first, last + 1))) for first, last in [(0x5D0, 0x5EA), (0x628, 0x63A), (0x915, 0x928)]),
    *("".join(map(chr, range(first, last + 1))) for first, last in [(0xE01, 0xE2E), (0x1780, 0x17A2)]),
    "".join(map(chr, range(0x4E8C, 0x9FA0, 41))),
]
"""Cyrillic and Greek less their look-alikes of Latin, Hebrew, Arabic, Devanagari, Thai, Khmer and Chinese."""
TIBETAN_LETTERS = "ཀཁགངཅཆཇཉཏཐདནཔཕབམཙཚཛཝཞཟའཡརལཤསཧཨ"
SYMBOLS = "$€£¥#§©®{}<>÷±√∞→★♥✓"


class Printer:
    def __init__(self, fonts: Iterable[Path], gauge: str = "H") -> None:
        self._faces = [Typeface(font, gauge) for font in sorted(fonts)]

    def faces_for(self, text: str) -> list[Typeface]:
        return [face for face in self._faces if face.covers(text)]

    def print(self, rng: Random, text: str, wobble: float = 0.9, spacing: tuple[float, float] = (-1, 2)) -> Grey:
        """`wobble` and `spacing` are the most, and the range, that `typeset` is given."""
        return typeset(rng, pick(rng, self.faces_for(text)), text, rng.uniform(0, wobble), rng.uniform(*spacing))

    def join(self, rng: Random, text: str) -> Grey:
        """Each word is shaped whole, with the font's own joins and kerning. What no font has must not be asked for."""
        face, stamps, pen = pick(rng, self.faces_for(text)), [], 0.0
        gap = face.stamp(" ")[1] * rng.uniform(0.9, 2)
        for word in text.split():
            (ink, left, top), advance = face.stamp(word)
            stamps.append((ink, round(pen) + left, top))
            pen += advance + gap
        return paste(stamps)


class Foreign:
    """Words in other scripts, which are all read as U+FFFD."""

    def __init__(self, fonts: Path, *more_letters: str) -> None:
        files = list((fonts / "foreign").iterdir())
        self._scripts = [(letters, Printer(files, letters[-1])) for letters in (*_FOREIGN_LETTERS, *more_letters)]

    def word(self, rng: Random) -> tuple[Grey, str]:
        letters, printer = pick(rng, self._scripts)
        return printer.print(rng, "".join(pick(rng, letters) for _ in range(between(rng, 2, 7)))), UNREADABLE

    def line(self, rng: Random) -> Grey:
        letters, printer = pick(rng, self._scripts)
        words = ("".join(pick(rng, letters) for _ in range(between(rng, 2, 8))) for _ in range(8))
        return printer.print(rng, " ".join(words), wobble=0.3)
