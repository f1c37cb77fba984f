import io

import pytest

from hwr import Box, Line, Page, Word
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
