"""The lines of a page, or the one line, word or letter that an image holds."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from hwr import Box, Grey, InputError, Region, Segmenter
from hwr_imaging.layout.blocks import blocks_of
from hwr_imaging.layout.glance import is_one_line
from hwr_imaging.layout.pieces import Ink
from hwr_imaging.layout.ridges import courses_of
from hwr_imaging.layout.rules import Divider, without_rules
from hwr_imaging.layout.sharing import NOBODY, owners_of
from hwr_imaging.layout.skew import levelled, skew_of
from hwr_imaging.rasters import grown, halved

PAPER = 170
"""Darker pixels are ink."""
MARGIN = 8
LARGEST_SIZE = 64
"""Pixels. A page with taller letters is halved, and still has more detail than a reader takes."""
SMALLEST_SIZE = 5
"""Pixels. Lower letters cannot be read."""
HAIRLINE = 30
"""A straight piece that is this many times as long as it is thick is no `1`."""
MOST_PIECES = 60_000
"""Five times as many as a page of close print has."""
MOST_INK = 6_000_000


class Lines(Segmenter):
    """Finds the lines of a flattened page in reading order, without its rules, frames and dust."""

    def segment(self, region: Region) -> list[Region]:
        mask = _mask(region.image)
        left, top, width, height = cv2.boundingRect(mask)
        if not width:
            return []
        if region.level == "auto" and is_one_line(mask, (left, top, width, height)):
            return [region.replace(level="line")]
        del mask
        page = region.crop((left - MARGIN, top - MARGIN, left + width + MARGIN, top + height + MARGIN), level="line")
        page, ink, dividers = _prepared(page)
        size = ink.size()
        if not size:
            return []
        ink = ink.where(~ink.pieces.leaders(size)[ink.piece])
        blocks = [
            (dividers and _title_of(block, size)) or list(_lines_of(block)) for block in blocks_of(ink, size, dividers)
        ]
        lines = [(number, line) for number, block in enumerate(filter(None, blocks)) for line in block]
        whole = [line for _, line in lines if not _is_cut_off(line, page, region)]
        if len(whole) == 1 < len(lines) and region.level == "auto":
            return [region.replace(level="line")]
        inked = _mask(page.image)
        return [_cut_out(page, inked, line).replace(block=region.block + number) for number, line in lines]


class _Line(NamedTuple):
    ink: Ink
    size: float
    box: Box
    turn: int = 0


def _mask(image: Grey) -> Grey:
    return cv2.threshold(image, PAPER, 1, cv2.THRESH_BINARY_INV)[1]


def _prepared(page: Region) -> tuple[Region, Ink, list[Divider]]:
    """The page no larger than it need be, level and without rules; its ink; and the uprights of its frames."""
    while cv2.countNonZero(_mask(page.image)) > MOST_INK:
        page = page.resized(halved(page.image))
    ink = Ink.of(_mask(page.image))
    if len(ink.pieces.area) > MOST_PIECES and ink.size() < SMALLEST_SIZE:
        raise InputError(f"the image has over {MOST_PIECES:,} specks, and no writing stands out from them")
    size, measured = ink.size(), page
    if not size:
        return page, ink, []
    angle = skew_of(ink, min(size, LARGEST_SIZE))
    if np.count_nonzero(np.abs(ink.pieces.height / size - 1) < 0.5) >= 3:  # else it may be the size of a grid
        for _ in range(int(np.log2(max(1, 2 * size / LARGEST_SIZE)))):
            page = page.resized(halved(page.image))
    if angle:
        page = levelled(page, angle)
    dividers: list[Divider] = []
    if unruled := without_rules(~page.image, _mask(page.image)):
        page, dividers = page.replace(image=~unruled[0]), unruled[1]
    return page, ink if page is measured else Ink.of(_mask(page.image)), dividers


def _lines_of(block: Ink, rounds: int = 2) -> Iterator[_Line]:
    """From the top. Ink that no line takes, such as a small page number, is looked at again at its own size."""
    size = block.size()
    if size < 3:
        return
    courses = courses_of(block, size)
    if not len(courses.rows):
        return
    owners = owners_of(block, courses)
    order = owners.argsort(kind="stable")
    edges = owners[order].searchsorted(np.arange(len(courses.rows) + 1))
    parts = [block.where(part) for part in np.split(order, edges)[1:-1] if len(part)]
    lines = [_Line(part, courses.size, _box(part)) for part in parts if _is_writing(part, courses.size)]
    if rounds > 1 and edges[0]:
        for extra in _lines_of(block.where(owners == NOBODY), rounds - 1):
            if extra.size >= max(SMALLEST_SIZE + 2, 0.2 * size) or len(extra.ink.present()) >= 10:
                lines.insert(sum(line.ink.y.mean() < extra.ink.y.mean() for line in lines), extra)
    yield from lines


def _box(ink: Ink) -> Box:
    return Box(int(ink.x.min()), int(ink.y.min()), int(ink.x.max()) + 1, int(ink.y.max()) + 1)


def _is_writing(line: Ink, size: float) -> bool:
    """Not a scatter of specks, a blot or a hairline."""
    pieces, present = line.pieces, line.present()
    strokes = present[pieces.is_stroke[present]]
    breadth, length = np.sort([pieces.width[strokes], pieces.height[strokes]], axis=0).astype(float)
    strokes = strokes[(breadth > 0.1 * length) | (length**2 < HAIRLINE * pieces.area[strokes])]
    if size < 2 * SMALLEST_SIZE:  # specks are this large too, but do not crowd into a row
        return len(strokes) >= 2 and pieces.width[present].sum() >= max(0.35 * np.ptp(line.x), 1.5 * size)
    return bool(len(strokes) and pieces.height[strokes].max() >= 0.4 * size)


def _title_of(block: Ink, size: float) -> list[_Line]:
    """The block as one line, if it is a narrow panel whose letters hang from an upright head line."""
    box = _box(block)
    if not (size < box.width < 3.5 * size and box.height > 0.8 * box.width):
        return []
    mask = np.zeros((box.height, box.width), np.uint8)
    mask[block.y - box.top, block.x - box.left] = 1
    down = grown(mask, 3, 1).sum(0) / np.count_nonzero(mask.any(1))
    across = grown(mask, 1, 3).sum(1) / np.count_nonzero(mask.any(0))
    if down.max() < 0.55 or (box.height < 2 * box.width and across.max() > down.max()):
        return []
    return [_Line(block, size, box, 90 if box.left + down.argmax() > block.x.mean() else 270)]


def _is_cut_off(line: _Line, page: Region, source: Region) -> bool:
    """Whether the top or bottom edge of the source runs through the line, as when a neighbour was cropped."""
    to_source = np.linalg.solve(source.to_source, page.to_source)
    rows = to_source[1, 0] * line.ink.x + to_source[1, 1] * line.ink.y + to_source[1, 2]
    scale = np.hypot(*to_source[1, :2])
    at_edge = np.count_nonzero(np.minimum(rows, len(source.image) - scale - rows) < scale)
    return bool(at_edge > 0.5 * len(rows) / line.size)


def _cut_out(page: Region, inked: Grey, line: _Line) -> Region:
    """The line on white: others' ink is erased, and pale ink is kept only near its own."""
    pad = round(line.size / 5) + 1
    left, top, right, bottom = box = Box(*np.add(line.box, [-pad, -pad, pad, pad]).tolist()).within(page.bounds)
    own = np.zeros((box.height, box.width), np.uint8)
    own[line.ink.y - top, line.ink.x - left] = 1
    others = grown(inked[top:bottom, left:right] & ~own, 5, 5) & ~grown(own, 3, 3)
    kept = grown(own, 2 * pad, 2 * pad) & ~others & ~(inked[top:bottom, left:right] & ~own)
    crop = page.crop(box)
    ink = cv2.bitwise_and(~crop.image, 255, mask=kept)
    darkest = np.quantile(ink[line.ink.y - top, line.ink.x - left][::4], 0.8)
    image = ~cv2.convertScaleAbs(ink, alpha=max(1, 240 / darkest))  # a paler pen than the rest of the page's
    return crop.replace(image=image, legible=line.size >= SMALLEST_SIZE).turned(line.turn)
