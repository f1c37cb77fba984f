"""A font as a source of ink, which is uint8 with 0 for paper."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from fontTools.ttLib import TTFont, TTLibError
from PIL import Image, ImageDraw, ImageFont, features

from hwr.errors import InputError, MissingExtraError
from hwr.pictures.arrays import Grey

_PROBE_SIZE = 100
_VIRAMA = 9
"""The combining class of the marks that tie two consonants together."""
_SPACING_VOWELS = "\u0e33\u0eb3"
"""Thai and Lao AM count as letters, but put a ring over the letter before, under its tone mark."""


class Stamp(NamedTuple):
    """Ink, and where its top left corner goes."""

    ink: Grey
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
            raise InputError(f"{path}: not a TrueType or OpenType font that can be read ({cause})") from cause
        _, top, _, bottom = probe.getbbox(gauge)
        self._font = probe.font_variant(size=round(_PROBE_SIZE * height / max(bottom - top, _PROBE_SIZE / 10)))
        self.stamp = lru_cache(maxsize=4096)(self._stamp)

    def covers(self, text: str) -> bool:
        """Whether it has a glyph for every character. One that it lacks would be drawn as a box."""
        return self._characters.issuperset(text.replace(" ", ""))

    def line(self, text: str, rtl: bool = False) -> Grey:
        """`text`, in logical order, shaped as a whole: with the font's joins, ligatures and kerning."""
        _require_shaping()
        mask = self._font.getmask(text, "L", direction="rtl" if rtl else "ltr")
        return np.pad(np.frombuffer(bytes(mask), np.uint8).reshape(mask.size[::-1]), 1)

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
        raise MissingExtraError("Pillow needs the FriBiDi library to shape text: install libfribidi")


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
