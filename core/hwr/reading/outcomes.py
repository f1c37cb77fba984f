"""From the symbols that were read in each region to the lines of a page."""

import math
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from msgspec import structs

from hwr.pictures.regions import Region
from hwr.reading.columns import from_the_right, table_from_the_right
from hwr.reading.placing import Placement, extent_in, lie_of, placed, with_outline
from hwr.reading.words import make_line, tempered
from hwr.results import Box, Line, Table
from hwr.steps.profiles import Profile
from hwr.text.readings import UNREADABLE, Reading

_SAME_PLACE = 0.5  # of the smaller box's area


class Spelt(NamedTuple):
    """A line, and what a profile read in it."""

    line: Region
    profile: Profile
    symbols: Reading
    """In logical order."""
    glyphs: Sequence[Region] = ()
    """Where the line was cut into glyphs, that of each symbol."""
    name: str = ""
    """The profile's, where a page is read by several."""


class Outcome(NamedTuple):
    lines: list[Line]
    confidences: list[float]
    """Of every symbol read. Ink that came out as U+FFFD, or as nothing, counts as one of 0."""
    turn: int
    mirrored: bool
    tables: tuple[Table, ...] = ()


def outcome_of(page: Box, spelt: Sequence[Spelt]) -> Outcome:
    is_ranked = all(each.profile.order == "score" for each in spelt)
    scored, confidences = [], []
    for each in spelt:
        confidences += [s.confidence * (s.text != UNREADABLE) for s in each.symbols if s.text != " "] or [0.0]
        if line := _line_of(each, page):
            merit = _merit(line, each.symbols) if is_ranked else line.confidence
            if (merit >= each.profile.min_confidence or not each.line.legible) and merit >= each.line.least_confidence:
                scored.append((each.line.score * merit, line))
    if is_ranked:
        scored.sort(key=lambda pair: -pair[0])
    lines = (without_rivals if is_ranked else tempered)([line for _, line in scored])
    tables = {each.line.block: each.line.table for each in spelt if each.line.table}
    if not is_ranked and 2 * sum(line.rtl for line in lines) > len(lines):
        lines = from_the_right(lines)
        for block, table in tables.items():
            tables[block], lines = table_from_the_right(table, lines)
    written = tuple(tables[block] for block in dict.fromkeys(line.block for line in lines) if block in tables)
    return Outcome(lines, confidences, *lie_of([each.line for each in spelt]), written)


def _line_of(spelt: Spelt, page: Box) -> Line | None:
    def locate(spans: list[range]) -> Placement:
        return (_of_glyphs if spelt.glyphs else _of_extents)(spelt, spans, page)

    line = make_line(spelt.symbols, locate, spelt.profile.word_ends, spelt.line.block)
    if line and spelt.line.cell:
        line = structs.replace(line, cell=spelt.line.cell)
    if line and spelt.profile.direction == "rtl":
        line = structs.replace(line, rtl=True, baseline=line.baseline[::-1])
    if line and spelt.name:
        line = structs.replace(line, profile=spelt.name, language=spelt.profile.language)
    return line


def _of_extents(spelt: Spelt, spans: list[range], page: Box) -> Placement:
    width = spelt.line.image.shape[1]
    extents = [symbol.extent or (0, width) for symbol in spelt.symbols]
    edges = []
    for first, last in _ends(spans, [sum(extent) for extent in extents]):
        left = min(max(extents[first][0], 0), width - 1)
        edges.append((left, min(max(extents[last][1], left + 1), width)))
    return _from_the_left(edges, lambda order: placed(spelt.line, [edges[word] for word in order], page))


def _of_glyphs(spelt: Spelt, spans: list[range], page: Box) -> Placement:
    extents = [extent_in(spelt.line, [glyph]) for glyph in spelt.glyphs]
    boxes = [Box.around(glyph.box for glyph in spelt.glyphs[span.start : span.stop]) for span in spans]
    left, right = min(left for left, _ in extents), max(right for _, right in extents)
    edges = [extents[span.start] for span in spans]
    return _from_the_left(edges, lambda order: with_outline(spelt.line, left, right, [boxes[w] for w in order], page))


def _ends(spans: list[range], middles: list[float]) -> list[tuple[int, int]]:
    """The leftmost and rightmost symbol of each word.

    Where the direction changes, a word's comma may stand at the far end of other words. It is then left out.
    """
    word_of = {symbol: word for word, span in enumerate(spans) for symbol in span}
    pieces = [list(piece) for _, piece in groupby(sorted(word_of, key=middles.__getitem__), word_of.get)]
    longest = {word_of[piece[0]]: (piece[0], piece[-1]) for piece in sorted(pieces, key=len)}
    return [longest[word] for word in range(len(spans))]


def _from_the_left(edges: list[tuple[float, float]], place: Callable[[list[int]], Placement]) -> Placement:
    """Words are placed in the order in which they stand, and given back in that in which they are read."""
    order = sorted(range(len(edges)), key=lambda word: edges[word][0])
    placement = place(order)
    return placement._replace(boxes=[box for _, box in sorted(zip(order, placement.boxes, strict=True))])


def _merit(line: Line, symbols: Reading) -> float:
    """U+FFFD makes a word doubtful. That is no reason to drop what is plain beside it, or to prefer a part of that."""
    if UNREADABLE not in line.text:
        return line.confidence
    spelt = [symbol.confidence for symbol in symbols if symbol.text not in (UNREADABLE, " ")]
    return max(line.confidence, math.prod(spelt) if len(spelt) > line.text.count(UNREADABLE) else 0)


def without_rivals(lines: list[Line]) -> list[Line]:
    """Of several readings of one place, only the first is kept."""
    kept: list[Line] = []
    for line in lines:
        box = line.box
        if all(box.within(other.box).area <= _SAME_PLACE * min(box.area, other.box.area) for other in kept):
            kept.append(line)
    return kept
