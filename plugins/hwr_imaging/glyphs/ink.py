"""Telling a glyph's ink from its paper, and the pieces that the ink falls into."""

from typing import Literal, NamedTuple, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from hwr import Box, Floats, Grey

Polarity: TypeAlias = Literal["dark", "auto"]

FAINTEST = 10
"""Grey levels. Less contrast than this is the paper's own shading."""
GRAIN = 2.5
"""Otsu's threshold splits pure noise into halves that differ by 1.4 steps between neighbours; ink must do better."""
CLEAR = 80
"""Grey levels. With this much contrast, large steps between neighbours are the edges of a small glyph, not grain."""
SPECK = 0.3
"""Of the pen's width squared. The lightest touch of the pen leaves 0.8, so a dot is never taken for a speck."""


def ink_of(image: Grey, polarity: Polarity = "dark") -> Floats:
    """How much ink each pixel holds, from 0 to 1, whatever the tones of pen and paper. All 0 where it is blank."""
    _, dark = cv2.threshold(image, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
    if not 0 < cv2.countNonZero(dark) < dark.size:
        return np.zeros(image.shape, np.float32)
    pen, paper = cv2.mean(image, dark)[0], cv2.mean(image, 1 - dark)[0]
    if paper - pen < CLEAR and paper - pen < FAINTEST + GRAIN * np.abs(np.diff(image.astype(np.int16).ravel())).mean():
        return np.zeros(image.shape, np.float32)
    if polarity == "auto" and _is_ground(dark):
        pen, paper = paper, pen
    return np.clip((image.astype(np.float32) - paper) / (pen - paper), 0, 1)


def _is_ground(mask: Grey) -> bool:
    """The ground holds the border. A tight crop's strokes reach the border too, but not its corners."""
    border = np.concatenate([mask[0], mask[-1], mask[:, 0], mask[:, -1]]).mean()
    corners = mask[[0, 0, -1, -1], [0, -1, 0, -1]].mean()
    return bool(border + 0.5 * corners > 0.75 + 0.5 * (mask.mean() - 0.5))


def on_paper(ink: Floats) -> Grey:
    """Ink as a black drawing on white."""
    return cv2.convertScaleAbs(ink, alpha=-255, beta=255)


class Components(NamedTuple):
    """The connected components of some ink, without its specks."""

    labels: NDArray[np.int32]
    """The number of the piece at each pixel."""
    boxes: dict[int, Box]
    areas: dict[int, int]
    pen: float
    """The mean width of a stroke, in pixels."""

    @classmethod
    def of(cls, ink: Floats, threshold: float = 0.35) -> "Components":
        """A low `threshold` keeps a stroke whole where the pen ran thin; a high one parts strokes that blur joined."""
        mask = (ink > threshold).astype(np.uint8)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=8)
        outline = sum(np.count_nonzero(np.diff(mask, axis=axis)) for axis in (0, 1))
        pen = max(1.0, 2.5 * cv2.countNonZero(mask) / max(outline, 1))
        least = min(SPECK * pen**2, stats[1:, cv2.CC_STAT_AREA].max(initial=0))
        kept = {number: row for number, row in enumerate(stats.tolist()) if number and row[-1] >= least}
        boxes = {number: Box(x, y, x + width, y + height) for number, (x, y, width, height, _) in kept.items()}
        return cls(labels.astype(np.int32, copy=False), boxes, {number: row[-1] for number, row in kept.items()}, pen)

    def box(self, numbers: list[int]) -> Box:
        return Box.around(self.boxes[number] for number in numbers)

    def cut(self, ink: Floats, numbers: list[int]) -> Floats:
        """The ink of some pieces alone, with its soft edge, in their box widened by one pixel on every side."""
        left, top, right, bottom = self.box(numbers)
        mask = np.pad(np.isin(self.labels[top:bottom, left:right], numbers).astype(np.uint8), 1)
        beyond = (int(top == 0), int(bottom == len(ink))), (int(left == 0), int(right == ink.shape[1]))
        around = np.pad(ink[max(0, top - 1) : bottom + 1, max(0, left - 1) : right + 1], beyond)
        alone: Floats = around * cv2.dilate(mask, np.ones((3, 3), np.uint8))
        return alone
