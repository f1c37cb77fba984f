"""Plain text with its Tibetan transliterated into Extended Wylie (EWTS)."""

from collections.abc import Iterable
from typing import BinaryIO

from pyewts import pyewts

import hwr


def write_wylie(pages: Iterable[hwr.Page], out: BinaryIO, context: hwr.Context) -> None:
    converter = pyewts()
    for page in pages:
        out.writelines(f"{converter.toWylie(line.text)}\n".encode() for line in page.lines)
        out.flush()
