import cmath
import io
import math
from itertools import takewhile

import pytest
from msgspec import structs

from hwr import Box, Cell, Line, Page, Table, Word
from hwr.exports import FORMATS, Context


class Pipe(io.RawIOBase):
    """An output that cannot seek, like standard output."""

    def __init__(self):
        self.received = bytearray()

    def writable(self):
        return True

    def write(self, data):
        self.received += data
        return len(data)


@pytest.fixture(scope="session")
def export():
    def export(name, pages, **context):
        FORMATS[name].write(iter(pages), out := Pipe(), Context(**context))
        assert not out.closed
        return bytes(out.received)

    return export


@pytest.fixture(scope="session")
def make_page():
    """A page of the given lines, in which `|` parts two words that have no space between them."""

    def make_line(text, top, confidence):
        words, left = [], 20
        for phrase in text.split():
            for index, part in enumerate(phrase.split("|")):
                width = 14 * len(part)
                words.append(Word(part, confidence, Box(left, top, left + width, top + 40), joined=index > 0))
                left += width + 3
            left += 20
        return Line(text.replace("|", ""), confidence, Box.around(word.box for word in words), tuple(words))

    def make_page(*texts, source="scan.png", page=1, confidence=0.95):
        lines = tuple(make_line(text, 30 + 60 * index, confidence) for index, text in enumerate(texts))
        return Page(source, page, 800, 800, lines)

    return make_page


@pytest.fixture(scope="session")
def tilt():
    """A page as it is reported from a photo of 1200 × 1200 that is turned clockwise, and then perhaps mirrored."""

    def tilted(page, degrees, mirrored=False):
        def moved(x, y):
            z = (complex(x, y) - 300 - 150j) * cmath.rect(1, math.radians(degrees))
            return round(600 + (-z.real if mirrored else z.real)), round(600 + z.imag)

        def word_box(box):
            xs, ys = zip(*(moved(*corner) for corner in box.corners), strict=True)
            ends = zip(*(moved(x, (box.top + box.bottom) / 2) for x in (box.left, box.right)), strict=True)
            xs, ys = (next(ends), ys) if abs(math.cos(math.radians(degrees))) > 0.7 else (xs, list(ends)[1])
            return Box(min(xs), min(ys), max(xs), max(ys))

        def line_of(line):
            words = tuple(structs.replace(word, box=word_box(word.box)) for word in line.words)
            baseline = tuple(moved(x, line.box.bottom - 8) for x in (line.box.left, line.box.right))
            polygon = tuple(moved(*corner) for corner in line.box.corners)
            return Line(line.text, line.confidence, Box.around(word.box for word in words), words, 0, polygon, baseline)

        lines = tuple(map(line_of, page.lines))
        return Page(page.source, 1, 1200, 1200, lines, round(degrees / 90) * 90 % 360, mirrored=mirrored)

    return tilted


@pytest.fixture(scope="session")
def table_page():
    """A page with one table. `<` and `^` are covered by the cell before or above, `/` parts lines, `?` marks doubt."""

    def table_page(*rows, source="marks.jpg", page=1, rtl=False):
        grid = [row.split("|") for row in rows]
        width, cells, lines = len(grid[0]), [], []
        for row, texts in enumerate(grid):
            for column, text in enumerate(texts):
                if text in ("<", "^"):
                    continue
                across = 1 + len(list(takewhile("<".__eq__, texts[column + 1 :])))
                down = 1 + len(list(takewhile("^".__eq__, (below[column] for below in grid[row + 1 :]))))
                left, top = 50 + 300 * (width - column - across if rtl else column), 100 + 100 * row
                cells.append(Cell(row, column, Box(left, top, left + 300 * across, top + 100 * down), down, across))
                for number, part in enumerate(filter(None, text.rstrip("?").split("/"))):
                    box = Box(left + 10, top + 5 + 45 * number, left + 10 + 12 * len(part), top + 45 + 45 * number)
                    word = Word(part, 0.4 if text.endswith("?") else 0.99, box)
                    lines.append(Line(part, word.confidence, box, (word,), 1, cell=(row, column), rtl=rtl))
        table = Table(1, Box.around(cell.box for cell in cells), len(grid), width, tuple(cells))
        return Page(source, page, 300 * width + 100, 2400, tuple(lines), tables=(table,))

    return table_page
