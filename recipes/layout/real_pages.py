"""Real pages for the finder to learn from, with the truth that their makers or a reader can give."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np

import hwr
from hwr_imaging.chance import between, pick
from hwr_imaging.light import whiten_paper
from hwr_layout.centrelines import Centreline, Points
from hwr_layout.simulator.photos import Photo
from hwr_layout.simulator.truth import (
    HEIGHT,
    INSIDE,
    KIND,
    LEVEL,
    TABLES,
    UNKNOWN,
    UNTOLD,
    UPRIGHT,
    mark_line,
    mark_unknown,
)
from hwr_reader.strips import INK
from hwr_reader.writing import Writing
from recipes.common import aligning, pen, pools, vnondb
from recipes.common.aligning import HELD_OUT
from recipes.common.cells import cells
from recipes.layout.stock import HEADROOM

_HEIGHTS = (25, 34, 46)
"""A page is shown at sizes that make its usual line this high."""
_BY_HAND = {"Copiste-d-un-jour": 8, "peraire-ground-truth": 2}
"""Collections in ALTO, of which one page in so many is taken."""
_REGISTERS, _REGISTER = 500, (330, 420)
_SURE, _JUNK = 0.5, 0.25
_RULE_SHADE, _SHORTEST_RULE = 215, 28

Line = tuple[Points, float]
"""Its middle and its height."""


def real_pages(packed: Path, collections: Path, reader: hwr.Recognizer) -> list[Photo]:
    written = [page for name, one_in in _BY_HAND.items() for page in pools.alto_pages(collections / name, one_in)]
    typed, receipts = pools.alto_pages(collections / "tapuscorpus", 5), pools.receipts(collections, 14)
    photos = [photo for page in written for photo in _outlined(page, 0, 0)]
    photos += [photo for page in typed for photo in _outlined(page, *HEADROOM)]
    photos += [_untold(photo) for page in receipts for photo in _outlined(page, *HEADROOM)]
    for name, times in (("notebooks", 4), ("school", 2)):
        pages = aligning.transcribed_pages(packed / f"vietnamese/{name}-train.zip", reader)
        pages = [page for page in pages if page.name not in HELD_OUT]
        photos += times * [photo for page in pages for photo in _transcribed(page, has_print=name == "notebooks")]
    photos += [*_paragraphs(packed), *_registers(packed)]
    return photos + [_ruled(photo) for image in _official_pages(collections) for photo in _read(image, reader)]


def _ruled(photo: Photo) -> Photo:
    """On a clean, level page of print, a table's rules are the long straight strokes that join up in a grid."""
    ink = (whiten_paper(photo.image) < _RULE_SHADE).view(np.uint8)
    long, thick = np.ones((1, _SHORTEST_RULE), np.uint8), np.ones((5, 1), np.uint8)
    level = cv2.dilate(cv2.morphologyEx(ink, cv2.MORPH_OPEN, long), thick)
    upright = cv2.dilate(cv2.morphologyEx(ink, cv2.MORPH_OPEN, long.T), thick.T)
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(level | upright)
    for label, (left, top, width, height, _) in enumerate(boxes[1:], 1):
        window = np.s_[top : top + height, left : left + width]
        is_own = (labels[window] == label).view(np.uint8)
        bits = INSIDE | is_own * (level[window] * LEVEL | upright[window] * UPRIGHT)
        if min(width, height) > _SHORTEST_RULE:
            is_grid = cv2.connectedComponents(1 - is_own)[0] > 5 and width > 8 * _SHORTEST_RULE
            photo.truth[window][..., TABLES] = bits if is_grid else UNTOLD
    return photo


def _untold(photo: Photo) -> Photo:
    """It may have a table, which nobody has marked. Pages of handwriting and typescript have none."""
    photo.truth[..., TABLES] = UNTOLD
    return photo


def _framed(ink: hwr.Grey, corner: complex = 0) -> Iterator[Line]:
    """As a reader would frame it alone."""
    if writing := Writing.of((ink > INK).view(np.uint8)):
        xs, ys, height = writing.centreline()
        knots = np.linspace(0, writing.mask.shape[1], 12)
        yield corner + complex(writing.left, writing.top) + knots + 1j * np.interp(knots, xs, ys), height


def _paragraphs(packed: Path) -> Iterator[Photo]:
    """VNOnDB's, whose lines crowd and wander as they do on unruled paper."""
    rng = np.random.default_rng(0)
    for lines in vnondb.read_paragraphs(packed / "vietnamese/vnondb-train.npz")[::3]:
        scale = 70 / np.median([np.ptp(np.concatenate(line)[:, 1]) for line in lines])
        points, thickness = np.concatenate([stroke for line in lines for stroke in line]), between(rng, 1, 3)
        blank = np.zeros((np.ptp(points, axis=0)[::-1] * scale + 40).astype(int), np.uint8)
        inks = [pen.trace(blank.copy(), [(s - points.min(0)) * scale + 20 for s in line], thickness) for line in lines]
        yield from _photos(~np.max(inks, 0), [line for ink in inks for line in _framed(ink)], [], [pick(rng, _HEIGHTS)])


def _registers(packed: Path) -> Iterator[Photo]:
    """Cells of parish registers, in columns. Each is a crop, so what is table in them is left untold."""
    rng, every = np.random.default_rng(0), list(cells(packed))
    for _ in range(_REGISTERS):
        image, truth, left = np.zeros(_REGISTER, np.uint8), np.zeros((*_REGISTER, 4), np.uint8), 0
        while left < image.shape[1]:
            top, width = 0, pick(rng, every).image.shape[1]
            while top < len(image):
                cell = pick(rng, every).whole(rng)
                scale = width / cell.image.shape[1]
                tile = cv2.resize(cell.image, (width, round(len(cell.image) * scale)))
                place = image[top : top + len(tile), left : left + width]
                place[:] = tile[: len(place), : place.shape[1]]
                mark_line(truth, cell.centreline.points * scale + complex(left, top), cell.centreline.height * scale)
                top += len(tile)
            left += width
        yield _untold(Photo(image, truth))


def _outlined(page: pools.Page, above: float, below: float) -> Iterator[Photo]:
    lines = [each for line in page.lines for each in _framed(line.ink(page.image), complex(*line.outline.min(0)))]
    lines = [(path + 0.5j * height * (below - above), height * (1 + above + below)) for path, height in lines]
    for photo in _photos(page.image, lines, [], _HEIGHTS[:1]):
        rows = np.flatnonzero(photo.truth[..., HEIGHT].any(1))
        photo.truth[: rows[0], :, KIND] = UNKNOWN  # a form's printed heading has no outline
        yield photo


def _transcribed(page: aligning.Page, has_print: bool) -> Iterator[Photo]:
    """What fits no line of the transcript is no writing, unless a line was missed or the stationery has print."""
    others = [line for line in page.lines if not line.text and (page.missed or has_print) and line.confidence > _JUNK]
    lines = [(line.centreline.path, line.centreline.height) for line in page.lines if line.text]
    return _photos(page.image, lines if page.missed < 3 else [], [line.centreline for line in others], _HEIGHTS)


def _official_pages(collections: Path) -> Iterator[hwr.Grey]:
    """A decision's second page has its seal and signature, as a rule, and its fourth a table."""
    for number, document in enumerate(pools.decisions(collections)):
        pages = {min(1, len(document) - 1), *[3] * (number % 2 == 1 and len(document) > 3)}
        yield from (pools.rendered(document[page], 150) for page in sorted(pages))


def _read(image: hwr.Grey, reader: hwr.Recognizer) -> Iterator[Photo]:
    """What the reader is sure of is a line, and what is long and makes no sense to it is none."""
    found = [line for row in aligning.rows_of(image, reader) for line in row]
    lines = [(line.centreline.path, line.centreline.height) for line in found if line.confidence > _SURE]
    doubted = (line for line in found if line.confidence <= _SURE)
    unknown = [line.centreline for line in doubted if line.confidence > _JUNK or len(line.reading) < 3]
    return _photos(image, lines if len(lines) > 0.7 * len(found) else [], unknown, _HEIGHTS[:1])


def _photos(image: hwr.Grey, lines: list[Line], unknown: list[Centreline], heights: Iterable[int]) -> Iterator[Photo]:
    """Level, as the finder is shown a page for a close look."""
    turn = np.exp(-1j * np.angle(sum(path[-1] - path[0] for path, _ in lines)))
    for wanted in heights if lines else ():
        scale = wanted / float(np.median([height for _, height in lines]))
        small = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        corners = np.array([0, small.shape[1], 1j * len(small), complex(*small.shape[::-1])]) * turn
        shift = -complex(corners.real.min(), corners.imag.min())
        axes, size = (
            np.array([turn, 1j * turn, shift]),
            (math.ceil(np.ptp(corners.real)), math.ceil(np.ptp(corners.imag))),
        )
        level = cv2.warpAffine(small, np.array([axes.real, axes.imag]), size, borderValue=cv2.mean(small))
        truth = np.zeros((*level.shape, 4), np.uint8)
        for line in unknown:
            ends = np.array([line.start - line.height, line.end + line.height])
            outline = np.append(ends - 0.5j * line.height, ends[::-1] + 0.5j * line.height)
            mark_unknown(truth, line.frame.in_picture(outline) * scale * turn + shift)
        for path, height in lines:
            mark_line(truth, path * scale * turn + shift, height * scale)
        truth[..., TABLES] = UNTOLD * (truth[..., KIND] == UNKNOWN)
        yield Photo(level, truth)
