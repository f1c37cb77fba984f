"""Shares a page's writing out among its boxes, stroke by stroke, so that what spills over a box stays with it."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from hwr.forms.erasing import FAINTEST_INK, Writing
from hwr.pictures.arrays import Grey
from hwr.pictures.regions import Region
from hwr.results import Box

Ints: TypeAlias = NDArray[Any]

_NOBODY = -1
_SPECK = 5  # pixels
_FIRM_INK = 48  # a stroke is this dark somewhere; the other side of the sheet shows through more faintly
_SHORTEST_ANSWER = 14  # about 2 mm; a box with only lesser marks is empty
_SMALLEST_POINT = 20  # pixels; but a cell may hold just a decimal point
_CELL = 1.5  # times as wide as it is tall, at most
_CLEAR = 0.15  # a piece with less of it on bare paper is a remnant of the print
_ANCHORED = 0.15  # of a stroke's pixels lie in a box, if it was meant for it
_SHARED = 0.2  # with this share of its pixels nearer another box, an outsize stroke is two that touch
_OUTSIZE = 1.1
_STRANGER, _TIE = 4, 0.1  # how much nearer another box's letter must be to take an accent
_MARGIN = 12

# Shares of a box's height, or of a tall line's where the box holds several.
_TALL_LINE = 90
_ACCENT_SIZE = (0.35, 0.2)
_ACCENT_REACH = (0.1, 0.35)
_WORD_GAP = 0.9
_SAME_LINE = 0.3  # between the middles of neighbouring strokes
_WELL_INSIDE = 0.25  # from a stroke's middle to its box's top and bottom


class _Strokes(NamedTuple):
    """The connected pieces of ink."""

    boxes: Ints
    owners: Ints
    anchored: NDArray[np.bool_]
    """It is enough of an answer, and enough inside its box, to show that the box was written in."""

    def give(self, stroke: int, owner: int) -> None:
        self.anchored[stroke] &= self.owners[stroke] == owner
        self.owners[stroke] = owner


class Sorter:
    def __init__(self, boxes: Sequence[Box], shape: tuple[int, ...]) -> None:
        self._boxes = np.array(boxes)
        self._sizes = np.array([(box.width, box.height) for box in boxes])
        self._line_heights = self._sizes[:, 1].clip(max=_TALL_LINE)
        painted = np.full(shape, _NOBODY, np.int32)
        for index, (left, top, right, bottom) in sorted(enumerate(boxes), key=lambda entry: -entry[1].area):
            painted[top:bottom, left:right] = index
        self._inside = painted != _NOBODY
        outside = (~self._inside).view(np.uint8)
        _, nearest = cv2.distanceTransformWithLabels(outside, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL)
        self._nearest = painted[self._inside][nearest - 1]

    def sort(self, writing: Writing) -> list[Region | None]:
        """For each box, its own writing alone on white, placed in the page's pixels; None where it is empty."""
        regions: list[Region | None] = [None] * len(self._sizes)
        places, labels = self._pieces(writing)
        if not len(places):
            return regions
        points = np.stack(np.divmod(places, writing.ink.shape[1])[::-1], axis=1)
        labels, strokes = self._strokes(places, points, labels)
        sizes = strokes.boxes[:, 2:] - strokes.boxes[:, :2]
        small = (sizes < np.outer(self._line_heights[strokes.owners], _ACCENT_SIZE)).all(axis=1)
        self._follow_lines(strokes, np.flatnonzero(~small))
        self._give_accents_to_letters(strokes, np.flatnonzero(small), np.flatnonzero(~small))
        for index in np.unique(strokes.owners[strokes.anchored]):
            own = self._connected(strokes, index)[labels]
            regions[index] = _alone(points[own], writing.ink.flat[places[own]])
        return regions

    def _pieces(self, writing: Writing) -> tuple[Ints, Ints]:
        """The flat index of each pixel of real ink, and which piece it is in."""
        inked = writing.ink >= FAINTEST_INK
        places = np.flatnonzero(inked)
        labels: Ints = cv2.connectedComponents(inked.view(np.uint8))[1].ravel()[places]
        areas = np.bincount(labels)
        firm = np.bincount(labels, writing.ink.ravel()[places] >= _FIRM_INK) > 0
        real = (areas >= _SPECK) & firm & (np.bincount(labels, writing.clear.ravel()[places]) >= _CLEAR * areas)
        return places[real[labels]], np.unique(labels[real[labels]], return_inverse=True)[1]

    def _strokes(self, places: Ints, points: Ints, labels: Ints) -> tuple[Ints, _Strokes]:
        """A piece goes whole to the box that most of it is nearest, unless it is too large for that box."""
        nearest = self._nearest.ravel()[places]
        pairs, votes = np.unique(labels * len(self._sizes) + nearest, return_counts=True)
        pieces, candidates = np.divmod(pairs[np.argsort(votes, kind="stable")], len(self._sizes))
        favourite = np.empty(labels.max() + 1, int)
        favourite[pieces] = candidates  # the last write has the most votes
        bounds = _bounds(points, labels)
        outsize = (bounds[:, 2:] - bounds[:, :2] > _OUTSIZE * self._sizes[favourite]).any(axis=1)
        shared = _share(nearest != favourite[labels], labels) >= _SHARED
        owner = np.where((outsize & shared)[labels], nearest, favourite[labels])
        pairs, labels = np.unique(labels * len(self._sizes) + owner, return_inverse=True)
        inside = _share(self._inside.ravel()[places], labels) >= _ANCHORED
        bounds, owners = _bounds(points, labels), pairs % len(self._sizes)
        widths, heights = self._sizes[owners].T
        is_long = (bounds[:, 2:] - bounds[:, :2]).max(axis=1) >= _SHORTEST_ANSWER
        fills_a_cell = (widths < _CELL * heights) & (np.bincount(labels) >= _SMALLEST_POINT)
        return labels, _Strokes(bounds, owners, inside & (is_long | fills_a_cell))

    def _follow_lines(self, strokes: _Strokes, letters: Ints) -> None:
        """A sloping line may end in the row above or below. A stroke near an edge joins the line that leads to it."""
        centres, middles = (strokes.boxes[:, :2] + strokes.boxes[:, 2:]).T / 2
        _, tops, _, bottoms = self._boxes[strokes.owners].T
        heights = self._line_heights[strokes.owners]
        well_inside = np.minimum(middles - tops, bottoms - middles) >= _WELL_INSIDE * heights
        loose, leaders = letters[~well_inside[letters]], letters[well_inside[letters]].tolist()
        distances, owners = np.full(len(loose), np.inf), strokes.owners[loose]
        while len(loose):
            for leader in leaders:
                owner = strokes.owners[leader]
                across = _gaps(strokes.boxes[loose], strokes.boxes[leader])[:, 0] / _WORD_GAP
                distance = np.hypot(across, (middles[loose] - middles[leader]) / _SAME_LINE) / heights[leader]
                # Walls between columns are respected: the next column's first digit is no part of this line.
                same_column = (self._boxes[owner, 0] < centres[loose]) & (centres[loose] < self._boxes[owner, 2])
                nearer = same_column & (distance < distances)
                distances[nearer], owners[nearer] = distance[nearer], owner
            if distances[nearest := distances.argmin()] > 1:
                return
            strokes.give(loose[nearest], owners[nearest])
            leaders = [loose[nearest]]
            loose, distances, owners = (np.delete(values, nearest) for values in (loose, distances, owners))

    def _give_accents_to_letters(self, strokes: _Strokes, accents: Ints, letters: Ints) -> None:
        """An accent on a tall letter may well lie in the box above."""
        heights = self._line_heights[strokes.owners]
        for accent in accents if len(letters) else ():
            gaps = _gaps(strokes.boxes[letters], strokes.boxes[accent]) / (heights[accent] * np.array(_ACCENT_REACH))
            distances = gaps.max(axis=1)
            own = strokes.owners[letters] == strokes.owners[accent]
            # Between two rows, it stays where it lies unless the other row's letter is clearly nearer.
            nearest = np.where(own, distances, _STRANGER * distances + _TIE).argmin()
            if distances[nearest] <= 1:
                strokes.give(accent, strokes.owners[letters[nearest]])

    def _connected(self, strokes: _Strokes, index: int) -> NDArray[np.bool_]:
        """The strokes in a box, and those that carry on its line: not a note in the margin, or distant dust."""
        own, height = strokes.owners == index, self._line_heights[index]
        taken: NDArray[np.bool_] = own & strokes.anchored
        own &= _gaps(strokes.boxes, _hull(strokes.boxes[taken]))[:, 1] <= _ACCENT_REACH[1] * height
        while True:
            near = own & (_gaps(strokes.boxes, _hull(strokes.boxes[taken]))[:, 0] <= _WORD_GAP * height)
            if near.sum() == taken.sum():
                return taken
            taken = near


def _share(flags: NDArray[np.bool_], labels: Ints) -> NDArray[Any]:
    return np.bincount(labels, flags) / np.bincount(labels)


def _bounds(points: Ints, labels: Ints) -> Ints:
    order = np.argsort(labels, kind="stable")
    starts = np.searchsorted(labels[order], np.arange(labels.max() + 1))
    return np.hstack([np.minimum.reduceat(points[order], starts), np.maximum.reduceat(points[order], starts) + 1])


def _hull(boxes: Ints) -> Ints:
    return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])


def _gaps(boxes: Ints, box: Ints) -> Ints:
    """The space across and down between each of the boxes and another."""
    gaps: Ints = np.maximum(boxes[:, :2] - box[2:], box[:2] - boxes[:, 2:])
    return gaps.clip(0)


def _alone(points: Ints, ink: Grey) -> Region:
    left, top = corner = points.min(axis=0) - _MARGIN
    width, height = points.max(axis=0) + 1 + _MARGIN - corner
    image = np.full((height, width), 255, np.uint8)
    image[points[:, 1] - top, points[:, 0] - left] = ~ink
    return Region(image, to_source=np.array([[1.0, 0, left], [0, 1, top], [0, 0, 1]]))
