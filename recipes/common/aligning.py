"""Pairs the lines that the finder finds on a real page with those of the page's transcript."""

from functools import reduce
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile

import numpy as np
from rapidfuzz import fuzz, process
from scipy.optimize import linear_sum_assignment

import hwr
from hwr_layout.bands import band_of
from hwr_layout.centrelines import Centreline
from hwr_layout.finding import find
from hwr_layout.order import blocks_of
from hwr_layout.pyramid import Pyramid
from recipes.common import data

HELD_OUT = frozenset({"notebook-09.webp", "a07.webp", "a25.webp", "b11.webp", "b26.webp"})
"""Training pages that no net learns from, so that they can validate and calibrate one."""
_LEAST_ALIKE = 45
_LENGTHS = (0.75, 1.3)
"""A reading that is shorter or longer than this, beside its transcript, is of a part of the line or of more."""


class Found(NamedTuple):
    centreline: Centreline
    reading: str
    confidence: float
    text: str = ""
    """The transcript's line, if one fits."""


class Page(NamedTuple):
    name: str
    image: hwr.Grey
    lines: list[Found]
    missed: int = 0
    """Lines of the transcript that nothing fits."""


def rows_of(image: hwr.Grey, reader: hwr.Recognizer) -> list[list[Found]]:
    picture = Pyramid(image)
    frame, lines, _ = find(picture, is_upright=True)
    rows = (row for block in blocks_of(lines, frame) for row in block)
    return [[_read(picture, line, reader) for line in row] for row in rows]


def transcribed_pages(archive: Path, reader: hwr.Recognizer) -> list[Page]:
    with ZipFile(archive) as files:
        return [
            _aligned(row["path"], hwr.load_image(files.read(row["path"])).image, row["text"].split("\\n"), reader)
            for row in data.rows_of(archive)
        ]


def _aligned(name: str, image: hwr.Grey, texts: list[str], reader: hwr.Recognizer) -> Page:
    rows = rows_of(image, reader)
    runs = [[row[i:j] for i in range(len(row)) for j in range(i + 1, len(row) + 1)] for row in rows]
    likeness = [process.cdist([_reading(run) for run in each], texts, scorer=fuzz.ratio) for each in runs]
    best = np.array([each.max(0) for each in likeness]).reshape(len(rows), len(texts))
    lines = []
    for number, place in zip(*linear_sum_assignment(best, maximize=True), strict=True):
        run, text = runs[number][likeness[number][:, place].argmax()], texts[place]
        if best[number, place] > _LEAST_ALIKE and _LENGTHS[0] < len(_reading(run)) / len(text) < _LENGTHS[1]:
            line = reduce(Centreline.followed_by, (found.centreline for found in run))
            lines.append(Found(line, _reading(run), run[0].confidence, text))
            rows[number] = [found for found in rows[number] if not any(found is taken for taken in run)]
    return Page(name, image, lines + [found for row in rows for found in row], len(texts) - len(lines))


def _read(picture: Pyramid, line: Centreline, reader: hwr.Recognizer) -> Found:
    [lines] = reader.read_regions([hwr.Region(~band_of(picture, line).ink, "line", framed=True)])
    return Found(line, lines[0].text, lines[0].confidence) if lines else Found(line, "", 0.0)


def _reading(run: list[Found]) -> str:
    return " ".join(found.reading for found in run)
