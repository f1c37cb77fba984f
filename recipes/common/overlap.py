"""Keeps the text of the test sets out of what the models learn from."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from recipes.common import data

RUN = 8
"""Texts that share this many syllables in a row are taken to be the same passage."""

_SYLLABLE = re.compile(r"[\w\u0f40-\u0fbc]+")


def runs(text: str) -> Iterator[tuple[str, ...]]:
    syllables = _SYLLABLE.findall(text.lower())
    return zip(*(syllables[start:] for start in range(RUN)), strict=False)


def without_test_text(texts: Iterable[str], folder: Path) -> list[str]:
    """Those of `texts` that share no run with a test set in this folder of packed sets."""
    tests = [" ".join(row["text"] for row in data.rows_of(archive)) for archive in folder.glob("*-test.zip")]
    tests += [" ".join(np.load(strokes)["line_text"]) for strokes in folder.glob("vnondb-test.npz")]
    taken = {run for text in tests for run in runs(text)}
    return [text for text in texts if taken.isdisjoint(runs(text))]
