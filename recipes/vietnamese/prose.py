"""Text to draw: Vietnamese as the news has it, and as pages mix it with English, numbers and signs."""

import re
import string
from collections import Counter

from hwr_imaging.chance import Random, between, flattened, happens, pick
from recipes.common.english import english_words
from recipes.common.numerals import amount, digits, number

SIGNS = string.punctuation + "–“”…°×²₫"
_BULLETS = [
    *"---+++*>",
    "=>",
    "->",
    "1.",
    "2.",
    "3.",
    "4)",
    "a)",
    "b)",
    "c)",
    "A.",
    "B.",
    "C.",
    "D.",
    "I.",
    "II.",
    "IV.",
]
_UNITS = ["%", "°C", "°", " m²", "m²", " cm²", " km/h", " kg", "₫", " ₫", "đ", " VND", "$", "h"]
_PAIRS = ["()", "()", "()", "()", "“”", "“”", '""', "''", "[]", "{}", "<>"]


class Prose:
    """Runs of news text and of addresses, rare words, numbers and codes."""

    def __init__(self, articles: list[str], addresses: list[str], known: frozenset[str]) -> None:
        self._places = " ".join(filter(known.issuperset, addresses)).split()
        self._words = [word for article in articles for word in article.split() if known.issuperset(word)]
        counts = Counter(self._words)
        self._rare = flattened({word: count for word, count in counts.items() if count > 1 and len(word) < 12}, 0.3)
        self.low_words = [word for word in self._rare if re.fullmatch("[acegmnopqrsuvxyươạẹọụựợ]{2,5}", word)]
        self._english = flattened(english_words(12_000), 0.5)

    def words(self, rng: Random, most: int) -> list[str]:
        count = between(rng, 1, most)
        if happens(rng, 0.3):
            return [pick(rng, self._rare) for _ in range(count)]
        words = self._places if happens(rng, 0.25) else self._words
        return words[(start := between(rng, 0, len(words) - count)) : start + count]

    def text(self, rng: Random, most: int, capitals: float) -> str:
        words = [pick(rng, [number, code])(rng) if happens(rng, 0.08) else word for word in self.words(rng, most)]
        return _cased(rng, " ".join(words), capitals, 0.2)

    def mixed(self, rng: Random, most: int, capitals: float = 0.03) -> str:
        """As notes, forms and exams are written."""
        english, signs = pick(rng, [0, 0.1, 0.3, 0.9]), pick(rng, [0.03, 0.15, 0.3])
        words = [pick(rng, self._english) if happens(rng, english) else word for word in self.words(rng, most)]
        words = [
            word.capitalize() if happens(rng, 0.5 if place == 0 else 0.06) else word for place, word in enumerate(words)
        ]
        text = _cased(
            rng, " ".join(self._signed(rng, word) if happens(rng, signs) else word for word in words), capitals, 0.06
        )
        return f"{pick(rng, _BULLETS)} {text}" if happens(rng, 0.25) else text

    def _signed(self, rng: Random, word: str) -> str:
        other, (opening, closing) = pick(rng, self._english), pick(rng, _PAIRS)
        year = f"{between(rng, 1990, 2035)}/" * happens(rng, 0.5)
        return pick(
            rng,
            [
                *[word + pick(rng, [*":::,,,..;?!", "...", "…"])] * 5,
                *[opening + word + closing] * 2,
                *[f"{word} {pick(rng, SIGNS)}", word + pick(rng, SIGNS) + pick(rng, [other, digits(rng, 1, 3)])] * 2,
                f"{digits(rng, 1, 2)}{pick(rng, ['', ' ']).join(['', pick(rng, '×+=-<>–:/x'), ''])}{digits(rng, 1, 3)}",
                pick(rng, [amount(rng), digits(rng, 1, 3)]) + pick(rng, _UNITS),
                pick(rng, [f"{other}.com", f"{other}.vn", f"{other}@gmail.com", f"{other}_{digits(rng, 1, 2)}"]),
                number(rng),
                code(rng),
                f"{digits(rng, 2, 4)}/{year}{_initials(rng)}-{_initials(rng)}",
                f"{word}/{pick(rng, self._rare)}" if happens(rng, 0.6) else word + "./.",
                _formula(rng, other),
            ],
        )


def code(rng: Random) -> str:
    """Such as 12A, C/302 or KP4, which no knowledge of the language helps to read."""
    parts = [_initials(rng, 1, 3), digits(rng, 1, 3)]
    return pick(rng, ["", "", "/", "-", "."]).join(parts if happens(rng, 0.5) else parts[::-1])


def _initials(rng: Random, fewest: int = 2, most: int = 4) -> str:
    return "".join(pick(rng, string.ascii_uppercase + "Đ") for _ in range(between(rng, fewest, most)))


def _formula(rng: Random, name: str) -> str:
    """As in an exam on mathematics or programming."""
    a, b, c = (pick(rng, "abcijkmnxyzASQfg" + string.digits) for _ in range(3))
    return pick(rng, [f"{a}[{b}]", f"[{a}, {b}]", f"{a}.{name}()", f"{name}({a});", f"{a}({b}) = {c}", f"({a}, {b})"])


def _cased(rng: Random, text: str, capitals: float, titles: float) -> str:
    case = rng.random()
    return text.upper() if case < capitals else string.capwords(text) if case < capitals + titles else text
