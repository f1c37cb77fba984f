"""Sets lines of text in a font, a little unevenly, to train on. Ink is uint8, with 0 for paper."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from fontTools.ttLib import TTFont, TTLibError
from PIL import Image, ImageDraw, ImageFont, features

import hwr

_PROBE_SIZE = 100
_BORDER = 4
_VIRAMA = 9
"""The combining class of the marks that tie two consonants together."""
_SPACING_VOWELS = "\u0e33\u0eb3"
"""Thai and Lao AM count as letters, but put a ring over the letter before, under its tone mark."""


class Stamp(NamedTuple):
    """Ink, and where its top left corner goes."""

    ink: hwr.Grey
    x: int
    y: int


class Typeface:
    """A font, at the size that makes the character `gauge` `height` pixels high."""

    def __init__(self, path: Path, gauge: str = "H", height: int = 34) -> None:
        self.path = path
        try:
            probe = ImageFont.truetype(path, _PROBE_SIZE)
            with TTFont(path, fontNumber=0, lazy=True) as font:
                self._characters = frozenset(map(chr, font.getBestCmap() or ()))
        except (OSError, TTLibError, KeyError) as cause:
            raise hwr.InputError(f"{path}: not a TrueType or OpenType font that can be read ({cause})") from cause
        _, top, _, bottom = probe.getbbox(gauge)
        self._font = probe.font_variant(size=round(_PROBE_SIZE * height / max(bottom - top, _PROBE_SIZE / 10)))
        self.stamp = lru_cache(maxsize=4096)(self._stamp)

    def covers(self, text: str) -> bool:
        """Whether it has a glyph for every character. One that it lacks would be drawn as a box."""
        return self._characters.issuperset(text.replace(" ", ""))

    def line(self, text: str, rtl: bool = False) -> hwr.Grey:
        """`text`, in logical order, shaped as a whole: with the font's joins, ligatures and kerning."""
        _require_shaping()
        mask = self._font.getmask(text, "L", direction="rtl" if rtl else "ltr")
        return np.pad(np.frombuffer(bytes(mask), np.uint8).reshape(mask.size[::-1]), _BORDER)

    def _stamp(self, cluster: str) -> tuple[Stamp, float]:
        """Placed from the pen on the baseline, and how far the pen then moves."""
        if len(cluster) > 1:
            _require_shaping()
        left, top, right, bottom = map(int, self._font.getbbox(cluster, anchor="ls"))
        image = Image.new("L", (max(1, right - left), max(1, bottom - top)))
        if not cluster.isspace():
            ImageDraw.Draw(image).text((-left, -top), cluster, 255, self._font, anchor="ls")
        return Stamp(np.asarray(image), left, top), self._font.getlength(cluster)


def _require_shaping() -> None:
    if not features.check("raqm"):
        raise hwr.MissingExtraError("Pillow needs the FriBiDi library to shape text: install libfribidi")


def loosened(rng: np.random.Generator, line: hwr.Grey, wobble: float, spacing: float) -> hwr.Grey:
    """A whole line with its gaps about `spacing` pixels wider, and what is between them astray by about `wobble`.

    It is only parted where there is no ink from top to bottom, so no join breaks.
    """
    edges = np.flatnonzero(np.diff(line.any(0), prepend=False, append=False)).reshape(-1, 2)
    if not len(edges):
        return line
    gaps = edges[:, 0] - np.append(edges[0, 0], edges[:-1, 1])
    widened = np.maximum(gaps * rng.uniform(0.85, 1.5) + spacing + rng.normal(0, wobble / 2, len(gaps)), 0)
    lefts = edges[:, 0] + (widened - gaps).cumsum()
    pieces = zip(edges.tolist(), lefts.tolist(), rng.normal(0, wobble, len(gaps)).tolist(), strict=True)
    return paste([(line[:, start:end], round(x), round(y)) for (start, end), x, y in pieces])


def typeset(
    rng: np.random.Generator, face: Typeface, text: str, wobble: float = 0.0, spacing: float = 0.0, gap: float = 6.0
) -> hwr.Grey:
    """Left-to-right `text`. Letters stray by about `wobble` pixels, and stand `spacing` pixels further apart.

    Words stand about `gap` pixels further apart than the font has them.
    """
    stamps, pen = [], 0.0
    clusters = clusters_of(text) or [" "]
    for cluster, (across, down) in zip(clusters, rng.normal(0, wobble, (len(clusters), 2)).tolist(), strict=True):
        (ink, left, top), advance = face.stamp(cluster)
        stamps.append(Stamp(ink, round(pen + left + across / 2), round(top + down)))
        pen += advance + spacing
        if cluster == " ":
            pen += gap + rng.uniform(-6, 6) + 2 * max(spacing, 0)
    return paste(stamps)


def paste(stamps: Sequence[tuple[hwr.Grey, int, int]]) -> hwr.Grey:
    """All the stamps on one sheet, with a narrow border."""
    left, top = min(x for _, x, _ in stamps) - _BORDER, min(y for _, _, y in stamps) - _BORDER
    right, bottom = max(x + ink.shape[1] for ink, x, _ in stamps), max(y + len(ink) for ink, _, y in stamps)
    sheet = np.zeros((bottom - top + _BORDER, right - left + _BORDER), np.uint8)
    for ink, x, y in stamps:
        spot = sheet[y - top : y - top + len(ink), x - left : x - left + ink.shape[1]]
        np.maximum(spot, ink, out=spot)
    return sheet


def clusters_of(text: Iterable[str]) -> list[str]:
    """The pieces that a font must shape as one."""
    clusters: list[str] = []
    for character in text:
        is_attached = unicodedata.category(character).startswith("M") or character in _SPACING_VOWELS
        if clusters and (is_attached or (character.isalpha() and unicodedata.combining(clusters[-1][-1]) == _VIRAMA)):
            clusters[-1] += character
        else:
            clusters.append(character)
    return clusters
