"""Finds numbers in photographs."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice, takewhile
from typing import Annotated, NamedTuple

import cv2
import numpy as np
from msgspec import Meta

import hwr
from hwr_doorplate.legends import legends
from hwr_reader.network import Network

CELL = 8
"""The net scores each square of this many pixels as the centre of a number."""
SIDE_MULTIPLE = 16
"""The net halves its input four times."""
SMALLEST_SIDE = 20
"""The net knows writing 13 to 60 pixels high, so a lower level of the pyramid could show it none."""
MOST_ENLARGEMENT = 2
SURROUND = np.array([-0.2, -0.15, 0.2, 0.15])
"""What the reader was trained to see around a number, as shares of its height."""
ROUND_OUT = np.array([0, 0, 1, 1])
LEAST_CONTRAST = 24
"""Shades between the darkest and the lightest pixel. Less is the grain of a bare surface."""
CLOSE_UP = 0.5
"""Where writing takes this share of the height, the photo may be a crop of the plate, and is also read whole."""
LOWEST_SCENE = 64
"""A picture with fewer rows, in which nothing is found, is also taken for such a crop."""
WHOLE_SCORE = 0.9
"""The whole picture's score, as a share of the best place's."""
PART_SCORE = 0.8
"""What is left of the score of a character in a stack. Alone it is read more surely, but it is not the number."""
AREA_POWER = 0.15
"""The number is a plate's largest writing, and of two readings of it the wider is less likely to lack a character."""
SUPPORT_POWER = 0.15
"""A box on which several levels agree is likelier than one that a single level sees."""
LEAST_BACKING = 1.4
"""A place's backing times its reading's confidence. Lamps, knobs and windows seldom get as much."""
LEAST_VOTER = -1.2
"""The logit from which a cell has a say in the box of a peak."""
SAME_BOX, SAME_CROP = 0.6, 0.95
"""Shares of their union that two boxes have in common: those of one number, and those that need only one reading."""
SAME_ROW = 0.25
"""How far the tops and the bottoms of two parts of one number may differ, as a share of its height."""
LONE_WIDTH, SAME_COLUMN, STACKED = 1.0, 0.4, (-0.2, 1.0)
"""In heights: the widest character, how far one under it may stand aside or differ, and the gaps between two."""


class Place(NamedTuple):
    score: float
    left: float
    top: float
    right: float
    bottom: float
    support: float
    """The votes of all the cells that see about this box."""

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def backing(self) -> float:
        """Many things look like one character, and few like several in a row."""
        return self.support * max(1, (self.right - self.left) / self.height)


class Finder(hwr.Segmenter):
    """Finds house numbers in a photo with a small detector. Larger writing ranks higher."""

    needs_state = True
    tunable = frozenset({"size", "candidates", "threshold"})

    size: Annotated[int, Meta(ge=64, le=4096)] = 640
    """The longer side, in pixels, at which the search starts. Writing under 12 pixels high at that size is missed."""
    candidates: Annotated[int, Meta(ge=1)] = 12
    """The most places that are read."""
    threshold: Annotated[float, Meta(ge=0, le=1)] = 0.45
    """The detector's score from which a place is read."""

    @cached_property
    def network(self) -> Network:
        return Network(self.state["graph"])

    def segment(self, region: hwr.Region) -> list[hwr.Region]:
        photo = region.image
        levels = list(self._pyramid(photo))
        if np.ptp(levels[0]) < LEAST_CONTRAST:
            return []
        cells = np.concatenate([self._detect(level, photo) for level in levels])
        ranked = _places(cells)
        best = next(ranked)
        likely = takewhile(lambda place: place.score >= self.threshold, chain([best], ranked))
        places = list(islice(likely, self.candidates))
        if places and (row := _whole_row(places)):
            places.append(row)
        framed = [(place, _framed(region, place)) for place in places]
        if len(column := _column(places)) > 1:
            framed = [(at._replace(score=at.score * PART_SCORE) if at in column else at, crop) for at, crop in framed]
            framed.append(_lined_up(region, column))
        if best.height >= CLOSE_UP * len(photo) or (len(photo) <= LOWEST_SCENE and not places):
            framed.append((best._replace(score=WHOLE_SCORE * best.score), region))

        sizes = [
            (place.height * crop.image.shape[1]) ** AREA_POWER * place.support**SUPPORT_POWER for place, crop in framed
        ]
        return [
            crop.replace(
                level="line",
                score=place.score**2 * size / max(sizes),
                least_confidence=0 if crop is region else LEAST_BACKING / place.backing,
            )
            for (place, crop), size in zip(framed, sizes, strict=True)
            if size and crop.image.size
        ]

    def beside(self, region: hwr.Region, best: hwr.Box) -> list[hwr.Region]:
        return legends(region, best)

    def _pyramid(self, photo: hwr.Grey) -> Iterator[hwr.Grey]:
        level = _scaled(photo, min(MOST_ENLARGEMENT, self.size / max(photo.shape)))
        yield level
        between = ~_scaled(level, 0.5**0.5)  # in the other polarity, the net makes other mistakes
        while min(between.shape) >= SMALLEST_SIDE:
            yield between
            level, between = between, _scaled(level, 0.5)

    def _detect(self, level: hwr.Grey, photo: hwr.Grey) -> hwr.Floats:
        """A row for each peak of the net's score and each likely cell: score, box in the photo, and 1 for a peak."""
        below, beside = (-side % SIDE_MULTIPLE for side in level.shape)
        padded = cv2.copyMakeBorder(level, 0, below, 0, beside, cv2.BORDER_REPLICATE)
        cells = self.network(padded[None, None].astype(np.float32) / 127.5 - 1)[0]
        logits, reaches = cells[0], cells[1:]
        is_peak = logits == cv2.dilate(logits, np.ones((3, 3), np.uint8))
        rows, columns = np.nonzero(is_peak | (logits > LEAST_VOTER))
        centres = (np.column_stack([columns, rows, columns, rows]) + 0.5) * CELL
        boxes = centres + reaches[:, rows, columns].T * (-1, -1, 1, 1)
        down, across = np.divide(photo.shape, level.shape)
        scores = np.exp(-np.logaddexp(0, -logits[rows, columns]))
        return np.column_stack([scores, boxes * (across, down, across, down), is_peak[rows, columns]])


def _places(cells: hwr.Floats) -> Iterator[Place]:
    """The peaks, best first, each with the mean of the boxes from all levels that are nearly its own."""
    peaks, found = cells[cells[:, 5] > 0], np.empty((0, 4))
    for peak in peaks[np.argsort(-peaks[:, 0], kind="stable")]:
        votes = (cells[:, 0] ** 3 + 1e-12) * (_overlaps(peak[1:5], cells[:, 1:5]) >= SAME_BOX)
        box = votes @ cells[:, 1:5] / votes.sum()
        if not (_overlaps(box, found) >= SAME_CROP).any():
            found = np.vstack([found, box])
            yield Place._make([float(peak[0]), *box.tolist(), float(votes.sum())])


def _overlaps(box: hwr.Floats, others: hwr.Floats) -> hwr.Floats:
    """As shares of their unions."""
    shared = (np.minimum(box[2:], others[:, 2:]) - np.maximum(box[:2], others[:, :2])).clip(0).prod(1)
    shares: hwr.Floats = shared / ((box[2:] - box[:2]).prod() + (others[:, 2:] - others[:, :2]).prod(1) - shared)
    return shares


def _whole_row(places: list[Place]) -> Place | None:
    """The detector sees a long number in overlapping parts. This joins the best to its others, if it has any."""
    best = places[0]
    slack = SAME_ROW * best.height
    parts = [
        place
        for place in places
        if max(abs(place.top - best.top), abs(place.bottom - best.bottom)) <= slack
        and place.left < best.right
        and place.right > best.left
    ]
    left, right = min(part.left for part in parts), max(part.right for part in parts)
    is_new = right - left > best.right - best.left + 2 * slack
    return best._replace(left=left, right=right) if is_new else None


def _framed(photo: hwr.Region, place: Place) -> hwr.Region:
    return photo.crop(np.add(place[1:5], place.height * SURROUND + ROUND_OUT))


def _column(places: list[Place]) -> list[Place]:
    """The likeliest run of lone characters that stand one under another, from the top."""
    lone = [place for place in places if place.right - place.left < LONE_WIDTH * place.height]

    def from_here(upper: Place) -> list[Place]:
        for lower in lone:
            aside = abs(lower.left + lower.right - upper.left - upper.right) / 2 / upper.height
            gap, size = (lower.top - upper.bottom) / upper.height, lower.height / upper.height
            if aside < SAME_COLUMN and STACKED[0] < gap < STACKED[1] and max(size, 1 / size) < 1 + SAME_COLUMN:
                return [upper, *from_here(lower)]
        return [upper]

    return max(map(from_here, lone), key=lambda run: sum(place.score for place in run), default=[])


def _lined_up(photo: hwr.Region, column: list[Place]) -> tuple[Place, hwr.Region]:
    """Its characters side by side, as the reader takes them."""
    tiles = [_framed(photo, place).image for place in column]
    rows = max(map(len, tiles))
    strip = np.hstack([cv2.resize(tile, (max(1, tile.shape[1] * rows // len(tile)), rows)) for tile in tiles])
    left, right = min(place.left for place in column), max(place.right for place in column)
    top, bottom = column[0].top, column[-1].bottom
    back = [[(right - left) / strip.shape[1], 0, left], [0, (bottom - top) / rows, top]]
    score, support = max(place.score for place in column), sum(place.support for place in column)
    return column[0]._replace(score=score, support=support), photo.moved(strip, back)


def _scaled(image: hwr.Grey, scale: float) -> hwr.Grey:
    height, width = (max(1, round(side * scale)) for side in image.shape)
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
