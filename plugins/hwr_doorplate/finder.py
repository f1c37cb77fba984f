"""Finds numbers in photographs."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated

import cv2
import numpy as np
from msgspec import Meta

import hwr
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
LEAST_CONTRAST = 24
"""Shades between the darkest and the lightest pixel. Less is the grain of a bare surface."""
CLOSE_UP = 0.5
"""Where writing takes this share of the height, the photo may be a crop of the plate, and is also read whole."""
WIDTH_POWER = 0.25
"""Of two readings of one place, the wider is the less likely to have lost a character."""


class Finder(hwr.Segmenter):
    """Finds house numbers in a photo. Larger writing ranks higher, as the number is a plate's largest."""

    needs_state = True
    tunable = frozenset({"size", "candidates", "threshold"})

    size: Annotated[int, Meta(ge=64, le=4096)] = 640
    """The longer side, in pixels, at which the search starts. Writing under 12 pixels high at that size is missed."""
    candidates: Annotated[int, Meta(ge=1)] = 12
    """The most places that are read."""
    threshold: Annotated[float, Meta(ge=0, le=1)] = 0.25
    """The detector's score from which a place is read."""

    @cached_property
    def network(self) -> Network:
        return Network(self.state["graph"])

    def segment(self, region: hwr.Region) -> list[hwr.Region]:
        photo = region.image
        levels = list(self._pyramid(photo))
        if np.ptp(levels[0]) < LEAST_CONTRAST:
            return []
        found = np.concatenate([self._detect(level, photo) for level in levels])
        found = found[np.argsort(-found[:, 0], kind="stable")[: self.candidates]]
        found = found[found[:, 0] >= self.threshold]
        if not len(found):  # the detector can miss writing that has no wall around it
            return [region.replace(level="line", score=self.threshold**2)]
        scores, boxes = found[:, 0], found[:, 1:]
        heights = boxes[:, 3] - boxes[:, 1]
        boxes = np.clip(boxes + heights[:, None] * SURROUND + (0, 0, 1, 1), 0, photo.shape[::-1] * 2)
        if heights[0] >= CLOSE_UP * len(photo):
            scores, heights = np.append(scores, scores[0]), np.append(heights, heights[0])
            boxes = np.vstack([boxes, region.bounds])
        sizes = np.sqrt(heights) * np.maximum(boxes[:, 2] - boxes[:, 0], 1) ** WIDTH_POWER
        ranks = (scores**2 * sizes / sizes.max()).tolist()
        crops = (region.crop(box, level="line", score=rank) for box, rank in zip(boxes, ranks, strict=True))
        return [crop for crop in crops if crop.image.size]

    def _pyramid(self, photo: hwr.Grey) -> Iterator[hwr.Grey]:
        level = _scaled(photo, min(MOST_ENLARGEMENT, self.size / max(photo.shape)))
        yield level
        while min(level.shape) >= 2 * SMALLEST_SIDE:
            level = _scaled(level, 0.5)
            yield level

    def _detect(self, level: hwr.Grey, photo: hwr.Grey) -> hwr.Floats:
        """A row for each peak of the net's score: the score, then its box in the photo's pixels."""
        below, beside = (-side % SIDE_MULTIPLE for side in level.shape)
        padded = cv2.copyMakeBorder(level, 0, below, 0, beside, cv2.BORDER_REPLICATE)
        cells = self.network(padded[None, None].astype(np.float32) / 127.5 - 1)[0]
        logits, reaches = cells[0], cells[1:]
        rows, columns = np.nonzero(logits == cv2.dilate(logits, np.ones((3, 3), np.uint8)))
        centres = (np.column_stack([columns, rows, columns, rows]) + 0.5) * CELL
        boxes = centres + reaches[:, rows, columns].T * (-1, -1, 1, 1)
        down, across = np.divide(photo.shape, level.shape)
        scores = np.exp(-np.logaddexp(0, -logits[rows, columns]))
        return np.column_stack([scores, boxes * (across, down, across, down)])


def _scaled(image: hwr.Grey, scale: float) -> hwr.Grey:
    height, width = (max(1, round(side * scale)) for side in image.shape)
    return cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
