"""Lines of writing as strips of one height, which is what a reader's net takes."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, ClassVar

import cv2
import numpy as np
from msgspec import Meta

from hwr import Extractor, Floats, Grey, InputError, Kind, Region, Strip
from hwr_reader.slant import upright
from hwr_reader.writing import Writing

HEIGHT = 48
WIDEST = 200_000
"""Columns in a strip: some 8,000 letters, or two hundred times an ordinary line."""
INK = 102
"""Paler pixels are still shown to the net, but have no say in where the line lies."""

FRAMED_STRETCH = "framed_stretch"
"""A model has this array for the step if its reader has learnt to read a page's bands in fewer columns."""

Stretch = Annotated[float, Meta(ge=0.25, le=4)]


class Strips(Extractor):
    """Follows a line of dark writing on white, crops to it and scales it to 48 pixels. Use after `imaging.flatten`."""

    gives: ClassVar[Kind] = "strips"
    tunable = frozenset({"deslant"})

    stretch: Stretch = 1.0
    """How much wider than high the line is scaled, which gives narrow letters more frames."""
    ruled: bool = False
    """Long level strokes are a form's rules, not the head lines of letters."""
    deslant: bool = False
    """Stand up writing that leans, in a script whose stems are upright."""

    def extract(self, batch: Sequence[Region]) -> list[Strip]:
        strips = map(self._strip, batch)
        return list(map(upright, strips) if self.deslant else strips)

    def _strip(self, line: Region) -> Strip:
        if line.framed:
            [stretch] = self.state.get(FRAMED_STRETCH, [self.stretch])
            return scaled(~line.image, HEIGHT, float(stretch))
        return straighten(~line.image, HEIGHT, self.stretch, self.ruled)


class SceneStrips(Extractor):
    """Scales a photographed sign of either polarity to 48 pixels, and standardises its contrast."""

    gives: ClassVar[Kind] = "strips"

    stretch: Stretch = 1.0
    """How much wider than high the sign is scaled."""

    def extract(self, batch: Sequence[Region]) -> list[Strip]:
        return [standardise(region.image, HEIGHT, self.stretch) for region in batch]


def standardise(grey: Grey, height: int = HEIGHT, stretch: float = 1.0) -> Strip:
    """A photo as a strip from -1 to 1 about its mean."""
    width = _columns(grey.shape[1] * height / len(grey) * stretch)
    method = cv2.INTER_AREA if height < len(grey) else cv2.INTER_LINEAR
    image = cv2.resize(grey, (width, height), interpolation=method).astype(np.float32)
    mean, deviation = (float(moment[0, 0]) for moment in cv2.meanStdDev(image))
    return Strip(((image - mean) / (3 * deviation + 6)).clip(-1, 1), 0.0, grey.shape[1] / width)


def scaled(ink: Grey, height: int = HEIGHT, stretch: float = 1.0) -> Strip:
    """A band that is already level, and as high as its line, as a strip from 0 to 1."""
    width = _columns(ink.shape[1] * height / len(ink) * stretch)
    return Strip(cv2.resize(ink, (width, height)) * np.float32(1 / 255), 0.0, ink.shape[1] / width)


def straighten(ink: Grey, height: int = HEIGHT, stretch: float = 1.0, ruled: bool = False) -> Strip:
    """One line of `ink` (0 for paper, 255 for ink) as a level strip from 0 to 1."""
    mask = cv2.threshold(ink, INK, 1, cv2.THRESH_BINARY)[1]
    writing = Writing.of(mask)
    if writing and ruled and writing.has_rules():
        writing = writing.without_rules()
    if writing and writing.may_have_dust():
        writing = writing.without_dust()
    if not writing:
        return Strip(np.zeros((height, 0), np.float32), 0.0, 1.0)

    rows, columns = writing.mask.shape
    xs, centres, span = writing.centreline()
    fills_crop = rows == len(ink) and columns > 8 * rows
    if fills_crop and not ruled and cv2.mean(mask[:4])[0] + cv2.mean(mask[-4:])[0] > 0.2:
        span = min(span, 0.82 * rows)  # the crop takes in its neighbours: keep the middle

    pad = round(span / 10)  # room for the pale ends of strokes
    start, end = max(0, writing.left - pad), min(ink.shape[1], writing.left + columns + pad)
    top, bottom = max(0, writing.top - round(span)), writing.top + rows + round(span)
    width = _columns((end - start) * height / span * stretch)
    line = (xs + (writing.left - start), centres + (writing.top - top))
    image = _cut(ink[top:bottom, start:end], *line, span, (width, height))
    return Strip(np.multiply(image, np.float32(1 / 255)), float(start), (end - start) / width)


def _columns(width: float) -> int:
    if width > WIDEST:
        raise InputError(f"a line is over {WIDEST // HEIGHT} times as long as it is high: cut it into pieces")
    return max(1, round(width))


def _cut(ink: Grey, xs: Floats, centres: Floats, span: float, size: tuple[int, int]) -> Grey:
    """The band of height `span` through the points (`xs`, `centres`), scaled to `size`."""
    width, height = size
    enlarge = span < height
    if enlarge:  # columns move by whole pixels, so they move in the finer of the two images
        rows = round(len(ink) * height / span)
        xs, centres, span = xs * (width / ink.shape[1]), centres * (rows / len(ink)), height
        ink = cv2.resize(ink, (width, rows))
    band: Grey = np.zeros((round(span), ink.shape[1]), np.uint8)
    tops = np.rint(np.interp(np.arange(ink.shape[1]), xs, centres - span / 2))
    moves = np.flatnonzero(tops[1:] != tops[:-1]) + 1
    for left, right in pairwise([0, *moves.tolist(), len(tops)]):
        top = int(tops[left])
        piece = ink[max(top, 0) : max(top + len(band), 0), left:right]
        band[max(-top, 0) :][: len(piece), left:right] = piece
    if enlarge:
        return band
    # Area averaging is slow but for halving, and interpolation loses no stroke within a factor of two.
    while len(band) > 2 * height:
        band = cv2.resize(band, (max(width, band.shape[1] // 2), len(band) // 2))
    return cv2.resize(band, size)
