"""Plain text with its Tibetan transliterated into Extended Wylie (EWTS)."""

from collections.abc import Iterable
from typing import BinaryIO

from pyewts import pyewts

from hwr.exports.formats import Context
from hwr.exports.plain import write_lines
from hwr.results import Page


def write_wylie(pages: Iterable[Page], out: BinaryIO, context: Context) -> None:
    converter = pyewts()
    for page in pages:
        write_lines((converter.toWylie(line.text) for line in page.lines), out)
