"""Hypothesis strategies for images. They shrink towards few, short, black strokes on small white paper."""

from collections.abc import Callable

import cv2
import numpy as np
from hypothesis import strategies as st
from PIL import Image

from hwr.pictures.arrays import Grey

WHITE = 255
GRID = 6
"""A stroke's points lie on a grid with this many steps a side, which keeps shrinking short."""
FAINT_NOISE = 8
"""The most by which a pixel of blank paper departs from its tone, as on a clean scan."""

_points = st.tuples(st.integers(0, GRID), st.integers(0, GRID))
_scribbles = st.lists(st.lists(_points, min_size=2, max_size=4, unique=True), min_size=1, max_size=3)
_heights = st.integers(12, 48)
_seeds = st.integers(0, 99)


@st.composite
def _glyph_ink(draw: st.DrawFn, height: int) -> Grey:
    width = draw(st.integers(height // 3, height))
    ink = np.zeros((height, width), np.uint8)
    strokes = [np.array(points) * (width - 1, height - 1) // GRID for points in draw(_scribbles)]
    pen = draw(st.integers(1, 1 + height // 12))
    return cv2.polylines(ink, [stroke.astype(np.int32) for stroke in strokes], False, (WHITE,), pen, cv2.LINE_AA)


@st.composite
def _line_ink(draw: st.DrawFn, height: int) -> Grey:
    spaced = draw(st.lists(st.tuples(_glyph_ink(height), st.integers(0, height)), min_size=1, max_size=6))
    return np.hstack([np.pad(glyph, ((0, 0), (0, gap))) for glyph, gap in spaced])


@st.composite
def _page_ink(draw: st.DrawFn, height: int) -> Grey:
    spaced = draw(st.lists(st.tuples(_line_ink(height), st.integers(0, height)), min_size=1, max_size=3))
    width = max(line.shape[1] for line, _ in spaced)
    return np.vstack([np.pad(line, ((0, gap), (0, width - line.shape[1]))) for line, gap in spaced])


@st.composite
def _on_paper(draw: st.DrawFn, ink_of_height: Callable[[int], st.SearchStrategy[Grey]]) -> Grey:
    cover = np.pad(draw(_heights.flatmap(ink_of_height)), draw(st.integers(0, 40))) / WHITE
    paper, ink = WHITE - draw(st.integers(0, 70)), draw(st.integers(0, 90))
    image: Grey = np.rint(paper + (ink - paper) * cover).astype(np.uint8)
    return image


def glyphs() -> st.SearchStrategy[Grey]:
    """One scribbled character, dark on light, with any margin or none."""
    return _on_paper(_glyph_ink)


def lines() -> st.SearchStrategy[Grey]:
    """A row of glyphs, touching or apart."""
    return _on_paper(_line_ink)


def pages() -> st.SearchStrategy[Grey]:
    """Lines one under another, touching or apart."""
    return _on_paper(_page_ink)


@st.composite
def blanks(draw: st.DrawFn) -> Grey:
    """Paper from white to mid-grey, plain or faintly noisy, with nothing on it."""
    shape = draw(st.tuples(st.integers(1, 200), st.integers(1, 200)))
    tone, noise = WHITE - draw(st.integers(0, WHITE // 2)), draw(st.integers(0, FAINT_NOISE))
    grain = np.random.default_rng(draw(_seeds)).integers(-noise, noise + 1, shape)
    image: Grey = (tone + grain).clip(0, WHITE).astype(np.uint8)
    return image


@st.composite
def slivers(draw: st.DrawFn) -> Grey:
    """Random pixels, only one or two across or down."""
    shape = draw(st.permutations([draw(st.integers(1, 2)), draw(st.integers(1, 200))]))
    return np.random.default_rng(draw(_seeds)).integers(0, WHITE + 1, shape).astype(np.uint8)


def images() -> st.SearchStrategy[Grey]:
    """Any of the above."""
    return st.one_of(glyphs(), lines(), pages(), blanks(), slivers())


def _with_shuffled_palette(image: Grey) -> Image.Image:
    tones = np.random.default_rng(0).permutation(WHITE + 1).astype(np.uint8)
    picture = Image.fromarray(np.argsort(tones).astype(np.uint8)[image])
    picture.putpalette(np.repeat(tones, 3).tobytes())
    return picture


def in_modes(image: Grey) -> list[Image.Image]:
    """The same picture in colour, in colour with alpha, and with a palette in no order."""
    return [*(Image.fromarray(image).convert(mode) for mode in ("RGB", "RGBA")), _with_shuffled_palette(image)]


def modes(image: Grey) -> st.SearchStrategy[Image.Image]:
    """One of `in_modes(image)`, as in `pages().flatmap(modes)`."""
    return st.sampled_from(in_modes(image))
