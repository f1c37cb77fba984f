"""The Vietnamese alphabet, and how its letters come apart into a body, marks above and a dot below."""

import unicodedata
from typing import NamedTuple

GRAVE, ACUTE, CIRCUMFLEX, TILDE, BREVE, TITTLE, HOOK = "\u0300\u0301\u0302\u0303\u0306\u0307\u0309"
HORN, DOT_BELOW = "\u031b\u0323"
TONES = ("", GRAVE, HOOK, TILDE, ACUTE, DOT_BELOW)
_ABOVE = 230  # Unicode's combining class for a mark over its letter

CAPITALS = "BCDĐGHKLMNPQRSTVX" + "".join(
    unicodedata.normalize("NFC", vowel + tone) for vowel in "AĂÂEÊIOÔƠUƯY" for tone in TONES
)
LETTERS = CAPITALS + CAPITALS.lower()


class Spelling(NamedTuple):
    """A letter as it is written. Whatever touches the body, such as a horn, is part of it."""

    body: str
    above: str = ""
    """Combining marks from the lowest up. The dot of an i is one."""
    dot: bool = False


def take_apart(letter: str) -> Spelling:
    parts = unicodedata.normalize("NFD", letter)
    above = "".join(part for part in parts if unicodedata.combining(part) == _ABOVE)
    body = unicodedata.normalize("NFC", "".join(part for part in parts if part not in above + DOT_BELOW))
    return Spelling(body, above or TITTLE * (body == "i"), DOT_BELOW in parts)


def put_together(spelling: Spelling) -> str:
    """In NFC. Whether the alphabet has such a letter is for the caller to ask."""
    body, above, dot = spelling
    if body in ("i", "ị") and above == TITTLE:
        above = ""
    return unicodedata.normalize("NFC", body + above + DOT_BELOW * dot)
