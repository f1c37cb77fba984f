"""Finds numbers in photographs."""

from collections.abc import Iterator
from functools import cached_property

import cv2
import numpy as np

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


class Finder(hwr.Segmenter):
    """Finds house numbers in a photo with a small detector, at every size down to a fiftieth of the longer side.

    `size` is the longer side, in pixels, at which the search starts. It gives at most `candidates` regions: those that
    score `threshold` or more, or else the best one. Larger writing scores higher, as a plate's number is its largest.
    """

    needs_state = True
    tunable = frozenset({"size", "candidates", "threshold"})

    size: int = 640
    candidates: int = 12
    threshold: float = 0.25

    @cached_property
    def network(self) -> Network:
        return Network(self.state["graph"])

    def segment(self, region: hwr.Region) -> list[hwr.Region]:
        found = np.concatenate([self._detect(level, region.image) for level in self._pyramid(region.image)])
        found = found[np.argsort(-found[:, 0], kind="stable")[: self.candidates]]
        found = found[found[:, 0] >= min(self.threshold, found[0, 0])]
        scores, boxes = found[:, 0], found[:, 1:]
        heights = boxes[:, 3] - boxes[:, 1]
        ranks = scores**2 * np.sqrt(heights / heights.max())
        boxes = boxes + heights[:, None] * SURROUND + (0, 0, 1, 1)
        crops = (region.crop(box, level="line", score=rank) for box, rank in zip(boxes, ranks.tolist(), strict=True))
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
