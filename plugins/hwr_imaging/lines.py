"""The lines of a page, or the one line, word or letter that an image holds."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from hwr import Box, Grey, InputError, Region, Segmenter
from hwr_imaging.layout.bands import bands_of
from hwr_imaging.layout.blocks import blocks_of
from hwr_imaging.layout.glance import is_one_line
from hwr_imaging.layout.pieces import Ink, stroke_width
from hwr_imaging.layout.ridges import courses_of
from hwr_imaging.layout.rules import Divider, without_rules
from hwr_imaging.layout.sharing import NOBODY, owners_of
from hwr_imaging.layout.skew import levelled, skew_of
from hwr_imaging.rasters import grown, halved

PAPER = 170
"""Darker pixels are ink."""
TRACE = 90
HAZE = 12
MARGIN = 8
LARGEST_SIZE, THICKEST_STROKE = 64, 6
"""Pixels. A page with taller and thicker letters is halved, and still has more detail than a reader takes."""
SMALLEST_SIZE = 6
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
            (dividers and _title_of(block, size))
            or [line for band in bands_of(block, size) for line in _lines_of(band)]
            for block in blocks_of(ink, size, dividers)
        ]
        lines = [(number, line) for number, block in enumerate(filter(None, blocks)) for line in block]
        lines = [(number, line) for number, line in lines if not _is_trace(line, page.image)]
        if (
            region.level == "auto"
            and len(lines) > 1
            and _is_one_among_neighbours([line for _, line in lines], page, region)
        ):
            return [region.replace(level="line")]
        inked = _mask(page.image)
        cuts = [(number, _cut_out(page, inked, line)) for number, line in lines]
        return [cut.replace(block=region.block + number) for number, cut in cuts]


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
    stroke = stroke_width(_mask(page.image))
    angle = skew_of(ink, min(size, 12 * stroke))  # words that rules join are one tall piece
    while size >= LARGEST_SIZE and stroke >= THICKEST_STROKE:
        page, size, stroke = page.resized(halved(page.image)), size / 2, stroke / 2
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
    taken = owners != NOBODY
    parts = block.where(taken).split(owners[taken])
    lines = [_Line(part, courses.size, _box(part)) for part in parts if _is_writing(part, courses.size)]
    if rounds > 1 and not taken.all():
        for extra in _lines_of(block.where(~taken), rounds - 1):
            if extra.size >= 0.5 * size or np.count_nonzero(block.pieces.is_stroke[extra.ink.present()]) >= 2:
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
    if size < 1.7 * SMALLEST_SIZE:  # specks are this large too, but do not crowd into a row
        strokes = strokes[pieces.area[strokes] < 0.9 * pieces.width[strokes] * pieces.height[strokes]]  # not dashes
        return len(strokes) >= 2 and pieces.width[present].sum() >= max(0.35 * np.ptp(line.x), 1.5 * size)
    return bool(len(strokes) and pieces.height[strokes].max() >= 0.4 * size)


def _title_of(block: Ink, size: float) -> list[_Line]:
    """The block as one line, if it is a narrow panel whose letters hang from an upright head line."""
    pieces = block.pieces
    letters = block.where((pieces.is_stroke & (pieces.width > 0.4 * size))[block.piece])
    if not len(letters.x):
        return []
    box = _box(letters)
    if not (size < box.width < 3.5 * size and box.height > 0.8 * box.width):
        return []
    block = block.where(((pieces.x > box.left) & (pieces.x < box.right))[block.piece])
    box = _box(block)
    mask = np.zeros((box.height, box.width), np.uint8)
    mask[block.y - box.top, block.x - box.left] = 1
    down = grown(mask, 3, 1).sum(0) / np.count_nonzero(mask.any(1))
    across = grown(mask, 1, 3).sum(1) / np.count_nonzero(mask.any(0))
    if down.max() < 0.55 or (box.height < 2 * box.width and across.max() > down.max()):
        return []
    return [_Line(block, size, box, 90 if box.left + down.argmax() > block.x.mean() else 270)]


def _is_trace(line: _Line, image: Grey) -> bool:
    """Whether it is pale and has hardly a shape, like what is left of a rule or of the sheet's edge."""
    if np.quantile(image[line.ink.y[::4], line.ink.x[::4]], 0.1) < TRACE:
        return False
    pieces, present = line.ink.pieces, line.ink.present()
    return np.count_nonzero(np.minimum(pieces.width, pieces.height)[present] > 0.4 * line.size) < 3


def _is_one_among_neighbours(lines: list[_Line], page: Region, source: Region) -> bool:
    """Whether the source is a line that was cut from a page together with parts of those above and below."""
    main = max(lines, key=lambda line: len(line.ink.x))
    to_source = np.linalg.solve(source.to_source, page.to_source)[1]
    scale = np.hypot(*to_source[:2])

    def is_cut_off(line: _Line) -> bool:
        rows = to_source[0] * line.ink.x + to_source[1] * line.ink.y + to_source[2]
        from_edge = np.minimum(rows, len(source.image) - scale - rows) / scale
        is_sliver = min(line.box.width, line.box.height) < 0.7 * main.box.height and from_edge.min() < 0.2 * line.size
        return bool(is_sliver or np.count_nonzero(from_edge < 1) > 0.5 * len(rows) / line.size)

    return len(source.image) < 3.5 * scale * main.box.height and all(line is main or is_cut_off(line) for line in lines)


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
    gain = 255 / (darkest - HAZE)  # the pen may be paler than the rest of the page's
    image = cv2.addWeighted(ink, -gain, ink, 0, 255 + gain * HAZE)
    return crop.replace(image=image, legible=line.size >= SMALLEST_SIZE).turned(line.turn)
