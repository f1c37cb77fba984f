"""Lines of writing as strips of one height, which is what a reader's net takes."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Annotated, ClassVar

import cv2
import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from hwr import Extractor, Floats, Grey, InputError, Kind, Region, Strip

HEIGHT = 48
WIDEST = 200_000
"""Columns in a strip: some 8,000 letters, or two hundred times an ordinary line."""
INK = 102
"""Paler pixels are still shown to the net, but have no say in where the line lies."""
STRAY_SHARES = (0.001, 0.998)
"""The line spans the ink between these shares, counted from its top, so that one long tail does not shrink it."""
HEADROOM = 1.12
LOWEST_SPAN = 6
"""Pixels. A lone dash is not blown up to the height of a letter."""

Stretch = Annotated[float, Meta(ge=0.25, le=4)]


class Strips(Extractor):
    """Follows a line of dark writing on white, crops to it and scales it to 48 pixels. Use after `imaging.flatten`."""

    gives: ClassVar[Kind] = "strips"

    stretch: Stretch = 1.0
    """How much wider than high the line is scaled, which gives narrow letters more frames."""
    ruled: bool = False
    """Long level strokes are a form's rules, not the head lines of letters."""

    def extract(self, batch: Sequence[Region]) -> list[Strip]:
        return [straighten(~region.image, HEIGHT, self.stretch, self.ruled) for region in batch]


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


def straighten(ink: Grey, height: int = HEIGHT, stretch: float = 1.0, ruled: bool = False) -> Strip:
    """One line of `ink` (0 for paper, 255 for ink) as a level strip from 0 to 1."""
    mask = (ink > INK).view(np.uint8)
    left, top, columns, rows = cv2.boundingRect(mask)
    if max(columns, rows) < 2:
        return Strip(np.zeros((height, 0), np.float32), 0.0, 1.0)
    mask = mask[top : top + rows, left : left + columns]
    edges, counts = _slices(mask)
    pad = rows // 10 + 1
    if ruled and _has_rules(edges, counts):
        mask, pad = _without_rules(mask), rows
        skipped, _, columns, _ = cv2.boundingRect(mask)
        left += skipped
        edges, counts = _slices(mask[:, skipped : skipped + columns])

    centres, span = _course(counts, edges[1])
    fills_crop = rows == len(ink) and columns > 8 * rows
    if not ruled and fills_crop and mask[:4].mean() + mask[-4:].mean() > 0.2:
        span = min(span, 0.82 * rows)  # the crop takes in its neighbours: keep the middle

    start, end = max(0, left - pad), min(ink.shape[1], left + columns + pad)
    width = _columns((end - start) * height / span * stretch)
    middles = (edges[:-1] + edges[1:]) / 2 + left - start
    image = _cut(ink[:, start:end], middles, centres + top, span, (width, height))
    return Strip(image * np.float32(1 / 255), float(start), (end - start) / width)


def _columns(width: float) -> int:
    if width > WIDEST:
        raise InputError(f"a line is over {WIDEST // HEIGHT} times as long as it is high: cut it into pieces")
    return max(1, round(width))


def _slices(mask: Grey) -> tuple[NDArray[np.intp], Floats]:
    """The edges of narrow upright slices of a mask, and the ink in each row of each."""
    rows, columns = mask.shape
    step = max(4, rows // 4)
    edges = np.arange(0, columns + step, step)
    edges[-1] = columns
    totals = cv2.integral(mask)[:, edges]
    totals = totals[1:] - totals[:-1]
    return edges, (totals[:, 1:] - totals[:, :-1]).astype(np.float32)


def _course(counts: Floats, step: int) -> tuple[Floats, float]:
    """The height of the line's middle in each slice, and how tall a band about it holds the line."""
    rows, slices = counts.shape
    ys = np.arange(rows, dtype=np.float32)
    moments = np.stack([counts.sum(0), ys @ counts])
    mass, moment = moments.sum(1)
    window = (3 * rows // step | 1, 1)
    for _ in range(2):
        moments = cv2.blur(moments, window, borderType=cv2.BORDER_CONSTANT)
    prior = 0.01 * step  # holds the line at its mean height across a long gap
    centres = (moments[1] + prior * moment / mass) / (moments[0] + prior)

    lowest = centres.max()
    lifts = (lowest - centres + 0.5).astype(np.intp)
    profile = np.bincount((np.arange(rows)[:, None] + lifts).ravel(), counts.ravel()).cumsum()
    top, bottom = profile.searchsorted([share * mass for share in STRAY_SHARES]).tolist()
    return centres + ((top + bottom + 1) / 2 - lowest), max(bottom - top + 1, LOWEST_SPAN) * HEADROOM


def _cut(ink: Grey, xs: Floats, centres: Floats, span: float, size: tuple[int, int]) -> Grey:
    """The band of height `span` through the points (`xs`, `centres`), scaled to `size`."""
    width, height = size
    enlarge = span < height
    if enlarge:  # columns move by whole pixels, so they move in the finer of the two images
        rows = round(len(ink) * height / span)
        xs, centres, span = xs * (width / ink.shape[1]), centres * (rows / len(ink)), height
        ink = cv2.resize(ink, (width, rows))
    band = np.zeros((round(span), ink.shape[1]), np.uint8)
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


def _has_rules(edges: NDArray[np.intp], counts: Floats) -> bool:
    """Whether level strokes, each longer than the line is high, run along half of it."""
    if edges[-1] < 4 * len(counts):
        return False
    thickened = cv2.boxFilter(counts, -1, (1, 3), normalize=False)
    crossed = (thickened >= 0.9 * edges[1]).view(np.uint8)
    return bool(_runs(crossed, 5, 1).any(0).mean() >= 0.5)


def _without_rules(mask: Grey) -> Grey:
    """The mask less a form's rules and the uprights of its frame, unless they are nearly all there is."""
    rows = len(mask)
    thickened = cv2.dilate(mask, np.ones((3, 3), np.uint8))
    rules = _runs(thickened, 3 * rows // 2, 1)
    if rules.any(0).mean() < 0.5:
        return mask
    frame = rules | _runs(thickened, 1, 3 * rows // 5)
    rest: Grey = mask & ~cv2.dilate(frame, np.ones((3, rows // 2 + 1), np.uint8))
    return rest if cv2.countNonZero(rest) > 0.2 * cv2.countNonZero(mask) else mask


def _runs(mask: Grey, width: int, height: int) -> Grey:
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((height | 1, width | 1), np.uint8))
