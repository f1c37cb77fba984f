"""Fills in score sheets with real people's digits and names, and photographs them."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple

import cv2
import numpy as np
from PIL import ImageFont

from benchmarks import paperwork
from hwr import Grey
from hwr.fonts import LATIN
from hwr_imaging.chance import Random, between, happens, pick, weighted
from hwr_imaging.drawing import paste
from recipes.common import data, glyph_rows, pen, vnondb

Split = Literal["validation", "test"]
KINDS = ("printed names", "written names", "drawn on squares")
"""A printed form, of which the names are printed or written too, and a table that is ruled by hand on squared paper."""
NAME, FIRST_MARK = 1, 2
"""Columns. The last is for signatures."""

_PAGE = (1750, 1400)
_HEADINGS = ["Miệng", "15 phút", "1 tiết", "Giữa kỳ", "Cuối kỳ", "TB"]


class ScoreSheet(NamedTuple):
    photo: bytes
    kind: str
    rows: list[list[str]]
    """Below the heading. A signature is `*`."""


class Writers:
    """VNOnDB's and MNIST's. For validation, MNIST's are those that training holds out."""

    def __init__(self, packed: Path, split: Split) -> None:
        words = [word for line in vnondb.read_lines(packed / f"vietnamese/vnondb-{split}.npz") for word in line.words]
        self.names = [word for word in words if word.text.istitle() and word.text.isalpha() and len(word.text) > 1]
        self.strokes = vnondb.separate_letters((word.text, word.strokes) for word in words if word.text.isdigit())
        file, held_out = ("mnist-test.npz", None) if split == "test" else ("mnist-train.npz", True)
        self.pictures = glyph_rows.bank(data.glyphs(packed / "digits" / file, held_out))


class _Hand:
    def __init__(self, rng: Random, writers: Writers, size: float) -> None:
        self._rng, self._writers, self._size = rng, writers, size
        self._has_strokes, self._thickness = happens(rng, 0.5), between(rng, 2, 3)

    def name(self, width: float) -> tuple[str, Grey]:
        words = [pick(self._rng, self._writers.names) for _ in range(between(self._rng, 2, 3))]
        strokes = pen.in_a_row(self._rng, [piece for word in words for piece in (word.strokes, [])], 0)
        size = min(self._size, width / np.ptp(np.concatenate(strokes)[:, 0]))
        return " ".join(word.text for word in words), self._drawn(strokes, size, self._thickness - 1)

    def number(self, text: str) -> Grey:
        """Its digits' middles are level with its own."""
        rng, size, stamps, x = self._rng, self._size * self._rng.uniform(0.9, 1.1), [], 0
        for character in text:
            ink = self._digit(character, size) if character.isdigit() else self._sign(character, size)
            drop = size * rng.uniform(0.35, 0.55) * (character in ",.") + rng.normal(0, 0.04 * size)
            stamps.append((ink, x, round(drop - len(ink) / 2)))
            x += ink.shape[1] + round(size * rng.uniform(0.05, 0.25))
        return paste([*stamps, (np.zeros((2 * round(size), 1), np.uint8), 0, -round(size))])

    def signature(self, width: float) -> Grey:
        """Two words, one written over the other."""
        one, other = (pick(self._rng, self._writers.names).strokes for _ in range(2))
        strokes = pen.in_a_row(self._rng, [[stroke * (1, -1) for stroke in one]], 0) + pen.in_a_row(
            self._rng, [other], 0
        )
        return paperwork.fitted(self._drawn(strokes, self._size, self._thickness - 1), width, 1.6 * self._size)

    def _digit(self, digit: str, size: float) -> Grey:
        if self._has_strokes:
            strokes = pick(self._rng, self._writers.strokes[digit])
            return self._drawn(strokes, size / np.ptp(np.concatenate(strokes)[:, 1]), self._thickness - 1)
        picture = pick(self._rng, self._writers.pictures[digit])
        large = glyph_rows.thinned(glyph_rows.resized(picture, 2.2, 2.2), 0.5)
        return paperwork.fitted(large, 1.2 * size, size)

    def _sign(self, sign: str, size: float) -> Grey:
        shapes = {
            ",": [[(0.12, 0), (0.1, 0.18), (0, 0.34)]],
            ".": [[(0, 0), (0.05, 0.05)]],
            "-": [[(0, 0), (0.6, 0)]],
            "x": [[(0, 0), (0.6, 0.65)], [(0.6, 0), (0, 0.65)]],
        }
        return self._drawn(
            [self._rng.normal(stroke, 0.025) for stroke in shapes[sign]], size, self._thickness - (sign != ".")
        )

    def _drawn(self, strokes: pen.Strokes, size: float, thickness: int) -> Grey:
        return glyph_rows.cropped(pen.draw(self._rng, strokes, size, thickness))


def score_sheets(writers: Writers, count: int) -> Iterator[ScoreSheet]:
    return (_sheet(np.random.default_rng(seed), writers, KINDS[seed % len(KINDS)]) for seed in range(count))


def _sheet(rng: Random, writers: Writers, kind: str) -> ScoreSheet:
    is_drawn, pitch, subjects = kind == KINDS[2], between(rng, 46, 62), between(rng, 3, 6)
    page = np.full(_PAGE, 250, np.uint8)
    if is_drawn:
        page[:: pitch // 4], page[:, :: pitch // 4] = 215, 215
    edges = np.cumsum([0, 0.7, 4.2, *[1.15] * subjects, 1.6])
    xs, ys = 70 + edges / edges[-1] * (_PAGE[1] - 140), 220 + pitch * np.arange(between(rng, 14, 24))
    for rule in [
        *(np.c_[xs, np.full_like(xs, y)] for y in ys),
        *(np.c_[np.full(5, x), np.linspace(*ys[[0, -1]], 5)] for x in xs),
    ]:
        points = rule + rng.normal(0, 1.5 * is_drawn, rule.shape)
        cv2.polylines(page, [points.round().astype(np.int32)], False, 70, 1 + is_drawn, cv2.LINE_AA)

    hand, darkness = _Hand(rng, writers, pitch * rng.uniform(0.45, 0.65)), rng.uniform(0.55, 0.85)

    def put(ink: Grey, row: int, column: int, is_written: bool = True) -> None:
        """A hand strays, so that some of its writing crosses a wall."""
        slack, sway = xs[column + 1] - xs[column] - ink.shape[1], is_written * rng.normal(0, 1, 2)
        left = xs[column] + (
            12 + 6 * sway[0] if column == NAME else slack / 2 + 0.25 * abs(slack) * sway[0].clip(-2.2, 2.2)
        )
        top = ys[row] + (pitch - len(ink)) / 2 + 0.08 * pitch * sway[1]
        paperwork.write(page, ink, left, top, darkness if is_written else 0.85)

    paperwork.write(page, paperwork.lettered("BẢNG ĐIỂM HỌC KỲ I", _font(40)), 500, 110)
    for column, heading in enumerate(["STT", "Họ và tên", *_HEADINGS[:subjects], "Ký tên"]):
        put(paperwork.lettered(heading, _font(23)), 0, column, is_written=False)
    rows, point = [], pick(rng, ",,,.")
    for row, _ in enumerate(pairwise(ys[1:]), 1):
        name, written = hand.name(xs[2] - xs[1] - 10)
        put(hand.number(str(row)) if is_drawn else paperwork.lettered(str(row), _font(25)), row, 0, is_drawn)
        put(paperwork.lettered(name, _font(25)) if kind == KINDS[0] else written, row, NAME, kind != KINDS[0])
        marks = [_mark(rng, point) for _ in range(subjects)]
        for column, mark in enumerate(marks, FIRST_MARK):
            if mark:
                put(hand.number(mark), row, column)
        if is_signed := happens(rng, 0.5):
            put(hand.signature(0.8 * (xs[-1] - xs[-2])), row, len(xs) - 2)
        rows.append([str(row), name, *marks, "*" * is_signed])
    return ScoreSheet(paperwork.photographed(page, rng, pick(rng, [0, 0, 0, 1, 3])), kind, rows)


def _mark(rng: Random, point: str) -> str:
    whole = pick(rng, "0123445556667777888899")
    return weighted(
        rng,
        {whole: 40, f"{whole}{point}5": 25, f"{whole}{point}{between(rng, 0, 4)}": 8, f"{whole}{point}75": 5}
        | {"10": 8, "": 10, "x": 2, "-": 2},
    )


@cache
def _font(size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(LATIN, size)
