"""Reads the writing in a column's slots: as a line, a character to a cell, or a tick."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from msgspec import structs

from hwr.constraints import constrain
from hwr.errors import ProfileError
from hwr.forms.erasing import FAINTEST_INK
from hwr.forms.form import Rules
from hwr.forms.sides import Written
from hwr.hooks import plugins
from hwr.pictures.regions import Region
from hwr.reading.recognizer import Recognizer
from hwr.reading.values import TICKED, UNTICKED
from hwr.results import Box, Column, Level, Line, Word
from hwr.text.readings import UNREADABLE

_MARKS = {"date": "/.-", "amount": ",.-", "id": ""}

# Shares of a tick box's side or area.
_DOT, _FULL_TICK = 0.2, 0.6
_BLOTTED_OUT = 0.65
_CIRCLED = 0.03
_EVEN_ODDS = 0.5


class Answer(NamedTuple):
    text: str
    confidence: float
    lines: Sequence[Line] = ()
    problem: str = ""


def read_tick(written: Written) -> Answer:
    """A small mark, a box that is inked over and ink that only surrounds the box are all for a person to judge."""
    [mark] = written.parts
    if mark is None:
        return Answer(UNTICKED, _EVEN_ODDS if written.ink_around > _CIRCLED else 1.0)
    inked = (~mark.image >= FAINTEST_INK).view(np.uint8)
    if inked.sum() > _BLOTTED_OUT * written.size**2:
        return Answer(TICKED, _EVEN_ODDS)
    chance = float(np.interp(max(cv2.boundingRect(inked)[2:]) / written.size, [_DOT, _FULL_TICK], [0.25, 1]))
    return Answer(TICKED, chance) if chance >= _EVEN_ODDS else Answer(UNTICKED, 1 - chance)


class TextReader:
    def __init__(self, column: Column, rules: Rules, recognizer: Recognizer, is_divided: bool) -> None:
        allow = rules.allow or (
            None if rules.pattern or rules.lexicon else _usual_characters(column, recognizer, is_divided)
        )
        self._in_cells = rules.in_cells
        self._whole = constrain(pattern=rules.pattern, lexicon=rules.lexicon)
        is_free_text = column.type == "text" and self._whole is None and not is_divided
        level: Level = "page" if (rules.lines or 1) > 1 else "auto" if is_free_text and not rules.lines else "line"
        self._as_whole = recognizer.constrained(level=level, allow=allow, pattern=rules.pattern, lexicon=rules.lexicon)
        self._as_part = self._as_whole
        if is_divided:
            self._as_part = recognizer.constrained(level="glyph" if rules.in_cells else "line", allow=allow)

    def read(self, written: Written) -> Answer:
        answer = self._read(written)
        if answer.text and self._whole and not self._whole.matches(answer.text):
            return answer._replace(problem="it does not fit the pattern or the lexicon")
        return answer

    def _read(self, written: Written) -> Answer:
        inked = [part for part in written.parts if part]
        if not inked:
            return Answer("", 1.0)
        readings = self._as_part.read_regions(inked)
        lines = [lines or [_unreadable(part)] for part, lines in zip(inked, readings, strict=True)]
        if len(written.parts) == 1:
            return _answer(lines[0])
        line = self._joined(written.parts, [found[0] for found in lines])
        if self._whole and not self._whole.matches(line.text):
            # A pattern or a lexicon speaks of the whole, so it chooses among the readings of the whole.
            whole = _side_by_side(inked)
            return _answer(self._as_whole.read_regions([whole])[0] or [_unreadable(whole)])
        return _answer([line])

    def _joined(self, parts: Sequence[Region | None], lines: Sequence[Line]) -> Line:
        """Filled cells run on, while an empty cell or a split is a space."""
        words: list[Word] = []
        places = [index for index, part in enumerate(parts) if part]
        for index, line in zip(places, lines, strict=True):
            runs_on = self._in_cells and index > 0 and parts[index - 1] is not None
            words += [structs.replace(line.words[0], joined=runs_on), *line.words[1:]]
        text = "".join(word.text if word.joined else f" {word.text}" for word in words).lstrip()
        confidence = sum(word.confidence for word in words) / len(words)
        return Line(text, confidence, Box.around(word.box for word in words), tuple(words))


def _usual_characters(column: Column, recognizer: Recognizer, is_divided: bool) -> str | None:
    """A number is held to its characters but not to its shape: an impossible one is reported, not made possible."""
    if column.type == "text":
        return None
    digits = "".join(filter(str.isdecimal, recognizer.alphabet))
    currencies = [sign for sign in plugins.offered("currencies") if len(sign) == 1 and column.type == "amount"]
    marks = "".join(mark for mark in (*_MARKS[column.type], *currencies) if mark in recognizer.alphabet)
    needed = {"date": "" if is_divided else "/", "amount": column.notation}.get(column.type, "")
    if not digits or needed not in marks:
        missing = f"'{needed}'" if digits else "digits"
        raise ProfileError(
            f"its profile cannot read {missing}, so it would misread a written {column.type}; "
            "choose another, or state with `allow` what is written there"
        )
    return digits + ("" if is_divided and column.type == "date" else marks)


def _answer(lines: Sequence[Line]) -> Answer:
    """A field is as sure as its least sure word."""
    confidence = min(word.confidence for line in lines for word in line.words)
    return Answer(" ".join(line.text for line in lines), confidence, lines)


def _unreadable(region: Region) -> Line:
    return Line(UNREADABLE, 0.0, region.box, (Word(UNREADABLE, 0.0, region.box),))


def _side_by_side(parts: Sequence[Region]) -> Region:
    """The parts of one slot as one picture, each where it was written."""
    first = parts[0]
    corners = np.rint([np.linalg.solve(first.to_source, part.to_source)[:2, 2] for part in parts]).astype(int)
    origin = corners.min(axis=0)
    width, height = (corners + [part.image.shape[::-1] for part in parts]).max(axis=0) - origin
    image = np.full((height, width), 255, np.uint8)
    for part, (left, top) in zip(parts, corners - origin, strict=True):
        window = image[top : top + part.bounds.height, left : left + part.bounds.width]
        np.minimum(window, part.image, out=window)
    return first.moved(image, [[1, 0, origin[0]], [0, 1, origin[1]]])
