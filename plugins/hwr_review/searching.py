"""Finds a text in a line: as it is, with other accents or case, or behind a word that may be misread."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple, TypeAlias

from hwr_review.records import Entry
from hwr_review.wording import spans_of

Kind: TypeAlias = Literal["exact", "similar", "alternative"]


class Hit(NamedTuple):
    start: int
    end: int
    kind: Kind


class _BareLetters(dict[int, str]):
    """By Unicode's names, which also know the strokes and horns that no decomposition takes off."""

    def __missing__(self, code: int) -> str:
        letter = chr(code).lower()[0]
        with suppress(KeyError):
            letter = unicodedata.lookup(unicodedata.name(letter, "").partition(" WITH ")[0])
        return self.setdefault(code, letter)


_BARE_LETTERS = _BareLetters()


def folded(text: str) -> str:
    """In small letters without accents, and just as long."""
    return text.translate(_BARE_LETTERS)


def index_of(entry: Entry) -> str:
    """It holds the `clue` of every query that finds something in the entry."""
    return folded(" ".join([entry.text, *(other for word in entry.words for other in word.alternatives)]))


class Query(NamedTuple):
    text: str
    whole_words: bool = False
    same_mistake: bool = False
    """Only whole words that are spelt just so, in lines that nobody has confirmed."""

    @property
    def clue(self) -> str:
        return max(re.split(r"\W", folded(self.text)), key=len)

    def hits(self, entry: Entry) -> list[Hit]:
        """In order. None overlaps another, so that all can be replaced."""
        is_open = entry.state == "open"
        found = [Hit(a, b, "exact" if entry.text[a:b] == self.text else "similar") for a, b in self._places(entry.text)]
        if self.same_mistake:
            return [hit for hit in found if hit.kind == "exact" and is_open]
        for hit in self._behind_words(entry) if is_open else ():
            if all(hit.end <= other.start or other.end <= hit.start for other in found):
                found.append(hit)
        return sorted(found)

    def _behind_words(self, entry: Entry) -> Iterator[Hit]:
        for word, start, end in spans_of(entry.text, entry.words):
            for other in word.alternatives:
                growth = len(other) - len(word.text)
                for first, last in self._places(entry.text[:start] + other + entry.text[end:]):
                    if first < end + growth and start < last and first < last - growth:
                        yield Hit(first, last - growth, "alternative")

    def _places(self, text: str) -> Iterator[tuple[int, int]]:
        for match in re.finditer(re.escape(folded(self.text)), folded(text)):
            start, end = match.span()
            edges = ((text[start - 1 : start], text[start]), (text[end - 1], text[end : end + 1]))
            cuts_a_word = any(_is_in_word(before) and _is_in_word(after) for before, after in edges)
            if not (cuts_a_word and (self.whole_words or self.same_mistake)):
                yield start, end


def _is_in_word(char: str) -> bool:
    return bool(char) and unicodedata.category(char)[0] in "LMN"
