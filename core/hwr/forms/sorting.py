"""Shares a page's writing out among its boxes, stroke by stroke, so that what spills over a box stays with it."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from hwr.arrays import Grey
from hwr.forms.erasing import FAINTEST_INK
from hwr.regions import Region
from hwr.results import Box

Ints: TypeAlias = NDArray[Any]

_NOBODY = -1
_SPECK = 5  # pixels
_FIRM_INK = 48  # a stroke is this dark somewhere; the other side of the sheet shows through more faintly
_SMALLEST_ANSWER = 20  # pixels clear of the print; a box with only lesser marks is empty
_ANCHORED = 0.15  # of a stroke's pixels lie in a box, if it was meant for it
_SHARED = 0.2  # with this share of its pixels nearer another box, an outsize stroke is two that touch
_OUTSIZE = 1.1
_MARGIN = 12

# Shares of a box's height, or of a tall line's where the box holds several.
_TALL_LINE = 90
_ACCENT_SIZE = (0.5, 0.3)
_ACCENT_REACH = (0.1, 0.35)
_WORD_GAP = 0.9


class _Strokes(NamedTuple):
    """The connected pieces of ink."""

    boxes: Ints
    owners: Ints
    anchored: NDArray[np.bool_]
    """It is enough of an answer, and enough inside its box, to show that the box was written in."""


class Sorter:
    def __init__(self, boxes: Sequence[Box], clear: NDArray[np.bool_]) -> None:
        """`clear` is true where the blank has no print."""
        self._clear = clear
        self._sizes = np.array([(box.width, box.height) for box in boxes])
        self._line_heights = self._sizes[:, 1].clip(max=_TALL_LINE)
        painted = np.full(clear.shape, _NOBODY, np.int32)
        for index, (left, top, right, bottom) in sorted(enumerate(boxes), key=lambda entry: -entry[1].area):
            painted[top:bottom, left:right] = index
        self._inside = painted != _NOBODY
        outside = (~self._inside).view(np.uint8)
        _, nearest = cv2.distanceTransformWithLabels(outside, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL)
        self._nearest = painted[self._inside][nearest - 1]

    def sort(self, writing: Grey) -> list[Region | None]:
        """For each box, its own writing alone on white, placed in the page's pixels; None where it is empty."""
        regions: list[Region | None] = [None] * len(self._sizes)
        places, labels = self._pieces(writing)
        if not len(places):
            return regions
        points = np.stack(np.divmod(places, writing.shape[1])[::-1], axis=1)
        labels, strokes = self._strokes(places, points, labels)
        self._give_accents_to_their_letters(strokes)
        for index in np.unique(strokes.owners[strokes.anchored]):
            own = self._connected(strokes, index)[labels]
            regions[index] = _alone(points[own], writing.flat[places[own]])
        return regions

    def _pieces(self, writing: Grey) -> tuple[Ints, Ints]:
        """The flat index of each pixel of real ink, and which piece it is in."""
        inked = writing >= FAINTEST_INK
        places = np.flatnonzero(inked)
        labels = cv2.connectedComponents(inked.view(np.uint8))[1].ravel()[places]
        firm_and_clear = (writing.ravel()[places] >= _FIRM_INK) & self._clear.ravel()[places]
        real = (np.bincount(labels) >= _SPECK) & (np.bincount(labels, firm_and_clear) > 0)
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
        large = np.bincount(labels, self._clear.ravel()[places]) >= _SMALLEST_ANSWER
        return labels, _Strokes(_bounds(points, labels), pairs % len(self._sizes), inside & large)

    def _give_accents_to_their_letters(self, strokes: _Strokes) -> None:
        """An accent on a tall letter may well lie in the box above."""
        heights = self._line_heights[strokes.owners]
        small = (strokes.boxes[:, 2:] - strokes.boxes[:, :2] < np.outer(heights, _ACCENT_SIZE)).all(axis=1)
        letters = np.flatnonzero(~small)
        for accent in np.flatnonzero(small) if len(letters) else ():
            gaps = _gaps(strokes.boxes[letters], strokes.boxes[accent]) / (heights[accent] * np.array(_ACCENT_REACH))
            distances = gaps.max(axis=1)
            own = strokes.owners[letters] == strokes.owners[accent]
            # Between two rows, it stays where it lies unless the other row's letter is clearly nearer.
            nearest = np.where(own, distances, 2 * distances + 0.1).argmin()
            if distances[nearest] <= 1 and not own[nearest]:
                strokes.owners[accent], strokes.anchored[accent] = strokes.owners[letters[nearest]], False

    def _connected(self, strokes: _Strokes, index: int) -> NDArray[np.bool_]:
        """The strokes in a box, and those that carry on its line: not a note in the margin, or distant dust."""
        own, height = strokes.owners == index, self._line_heights[index]
        taken = own & strokes.anchored
        own &= _gaps(strokes.boxes, _hull(strokes.boxes[taken]))[:, 1] <= _ACCENT_REACH[1] * height
        while True:
            near = own & (_gaps(strokes.boxes, _hull(strokes.boxes[taken]))[:, 0] <= _WORD_GAP * height)
            if near.sum() == taken.sum():
                return near  # type: ignore[no-any-return]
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
    return np.maximum(boxes[:, :2] - box[2:], box[:2] - boxes[:, 2:]).clip(0)


def _alone(points: Ints, ink: Grey) -> Region:
    left, top = corner = points.min(axis=0) - _MARGIN
    width, height = points.max(axis=0) + 1 + _MARGIN - corner
    image = np.full((height, width), 255, np.uint8)
    image[points[:, 1] - top, points[:, 0] - left] = ~ink
    return Region(image, to_source=np.array([[1.0, 0, left], [0, 1, top], [0, 0, 1]]))
