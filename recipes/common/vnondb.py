"""VNOnDB's pen strokes as lines and words, and the marks and letters that can be lifted out of the words."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hwr import Floats
from recipes.common.pen import Strokes

DOT_BELOW = "\u0323"
TONES_ABOVE = "\u0301\u0300\u0309\u0303"
MARKS_ABOVE = TONES_ABOVE + "\u0302\u0306"

_SPREADS_PER_UNIT = 3.4
"""A capital is about this many standard deviations of a line's points high."""
_MARK_RISE = 0.2
"""A mark ends at least this far above the middle of its word."""
_WIDEST_LETTER = 1.0


class Word(NamedTuple):
    text: str
    strokes: Strokes
    boxes: list[list[float]]
    """Left, top, right and bottom of each stroke."""


class Line(NamedTuple):
    text: str
    strokes: Strokes
    words: list[Word]
    writer: str


class Dissected(NamedTuple):
    """A word in which one letter has marks above it, and those were written apart from the rest."""

    text: str
    body: Strokes
    marks: Strokes
    """In the order of writing, about `anchor`."""
    anchor: Floats
    """The middle of the marks' lower edge."""


def read_paragraphs(path: Path) -> list[list[Strokes]]:
    """The strokes of each line, where they were written, in the tablet's units."""
    arrays = dict(np.load(path))
    points, starts = _points(arrays)
    paragraphs: dict[str, dict[int, Strokes]] = defaultdict(lambda: defaultdict(list))
    for stroke, line in zip(np.split(points, starts[1:]), arrays["stroke_line"].tolist(), strict=True):
        paragraphs[arrays["line_paragraph"][line]][line].append(stroke + arrays["line_origin"][line])
    return [list(lines.values()) for lines in paragraphs.values()]


def _points(arrays: dict[str, np.ndarray]) -> tuple[Floats, np.ndarray]:
    """From the top left corner of their lines; and where among them each stroke starts."""
    counts, deltas = arrays["stroke_points"], arrays["deltas"]
    starts = np.cumsum(counts) - counts
    totals = np.cumsum(deltas, 0, dtype=np.int64)
    return (totals - np.repeat(totals[starts] - deltas[starts], counts, 0)).astype(np.float32), starts


def read_lines(path: Path) -> list[Line]:
    """Levelled, and scaled to the unit of `Strokes`."""
    arrays = dict(np.load(path))
    counts, (points, starts) = arrays["stroke_points"], _points(arrays)
    edges = np.searchsorted(arrays["stroke_line"], np.arange(len(arrays["line_text"]) + 1)).tolist()
    word_texts, word_of_stroke = arrays["word_text"].tolist(), arrays["stroke_word"].tolist()

    lines = []
    for text, writer, first, end in zip(arrays["line_text"], arrays["line_writer"], edges, edges[1:], strict=False):
        if end - first < 2:
            continue
        line = points[starts[first] : starts[end - 1] + counts[end - 1]]
        line[:, 1] -= np.polyval(np.polyfit(line[:, 0], line[:, 1], 1), line[:, 0])
        line /= _SPREADS_PER_UNIT * line[:, 1].std() + 1
        offsets = starts[first:end] - starts[first]
        strokes = np.split(line, offsets[1:])
        boxes = np.hstack([np.minimum.reduceat(line, offsets), np.maximum.reduceat(line, offsets)]).tolist()
        words: dict[int, Word] = {}
        for index, stroke, box in zip(word_of_stroke[first:end], strokes, boxes, strict=True):
            if index >= 0:
                word = words.setdefault(index, Word(word_texts[index], [], []))
                word.strokes.append(stroke)
                word.boxes.append(box)
        lines.append(Line(str(text), strokes, list(words.values()), str(writer)))
    return lines


def marks_above(text: str) -> str:
    return "".join(part for part in unicodedata.normalize("NFD", text) if part in MARKS_ABOVE)


def _floating(word: Word) -> list[int]:
    """The strokes that lie wholly above the small letters."""
    middle = float(np.median(np.concatenate(word.strokes)[:, 1]))
    return [
        index
        for index, (left, _, right, bottom) in enumerate(word.boxes)
        if bottom < middle - _MARK_RISE and right - left < _WIDEST_LETTER
    ]


def dissect(word: Word) -> Dissected | None:
    """None unless the floating strokes are as many as the marks, and nothing else in the word could float."""
    accented = [letter for letter in word.text if marks_above(letter)]
    if len(accented) != 1 or re.search("[ijịđĐT]", word.text):
        return None
    floating = _floating(word)
    if len(floating) != len(marks_above(word.text)) or len(floating) == len(word.strokes):
        return None
    lefts, _, rights, bottoms = zip(*(word.boxes[index] for index in floating), strict=True)
    anchor = np.array([(lefts[0] + rights[0]) / 2, max(bottoms)])
    if max(rights) - min(lefts) > _WIDEST_LETTER:
        return None
    body = [stroke for index, stroke in enumerate(word.strokes) if index not in floating]
    return Dissected(word.text, body, [word.strokes[index] - anchor for index in floating], anchor)


def bare(text: str) -> str:
    """Without the marks that are written apart from a letter. The horn of ơ and ư stays."""
    return unicodedata.normalize("NFC", re.sub(f"[{MARKS_ABOVE}{DOT_BELOW}]", "", unicodedata.normalize("NFD", text)))


def separate_letters(words: Iterable[tuple[str, Strokes]]) -> dict[str, list[Strokes]]:
    """Letters out of short words, without marks, whose strokes fall into as many groups as they have letters."""
    letters = defaultdict(list)
    for text, strokes in words:
        if len(text) > 4 or len(strokes) < len(text) or not text.isalnum():
            continue
        groups: list[Strokes] = []
        spans: list[list[float]] = []
        for left, right, index in sorted((s[:, 0].min(), s[:, 0].max(), i) for i, s in enumerate(strokes)):
            if not groups or left > spans[-1][1]:
                groups.append([])
                spans.append([left, right])
            groups[-1].append(strokes[index])
            spans[-1][1] = max(spans[-1][1], right)
        if len(groups) == len(text) and all(0.1 < right - left < _WIDEST_LETTER for left, right in spans):
            for letter, group in zip(text, groups, strict=True):
                letters[letter].append(group)
    return {letter: _of_usual_shape(found) for letter, found in letters.items()}


def _of_usual_shape(letters: list[Strokes]) -> list[Strokes]:
    """Where the count of groups was right by chance, half a letter or two joined ones have an odd shape."""
    widths, heights = np.log([np.ptp(np.concatenate(letter), axis=0) + 0.01 for letter in letters]).T
    usual = (np.abs(heights - np.median(heights)) < 0.45) & (
        np.abs(widths - heights - np.median(widths - heights)) < 0.4
    )
    return [letter for letter, keep in zip(letters, usual, strict=True) if keep]
