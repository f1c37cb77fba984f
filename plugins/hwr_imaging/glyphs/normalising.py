"""Bringing glyphs to one size, place and tone."""

import math
from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal, TypeAlias

import cv2
import numpy as np
from msgspec import Meta

import hwr
from hwr import Floats, Region
from hwr_imaging.glyphs.ink import Polarity, ink_of, on_paper

Extent: TypeAlias = Literal["box", "moments", "frame"]
Aspect: TypeAlias = Literal["keep", "soften", "fill"]

SPREAD = 4.0
"""The standard deviations of ink that moment normalisation shows, as Liu and others (2004) do."""


class Normalise(hwr.Extractor):
    """Redraws each glyph black on white in a square of `size` pixels. Blank paper comes out pure white.

    `by` says what fills the square, inside `margin` pixels: the ink's `box`, its spread about its centre (`moments`),
    or the image's whole `frame`. `aspect` can `keep` the proportions, `fill` the square, or `soften` them part of the
    way. `deslant` shears the writer's slant away. `polarity = "auto"` also takes light characters on a dark ground.
    `binary` leaves no grey.
    """

    gives: ClassVar[hwr.Kind] = "regions"

    size: Annotated[int, Meta(ge=4, le=256)] = 32
    by: Extent = "moments"
    aspect: Aspect = "soften"
    margin: Annotated[int, Meta(ge=0)] = 0
    deslant: bool = False
    polarity: Polarity = "dark"
    binary: bool = False

    def __post_init__(self) -> None:
        if 2 * self.margin >= self.size:
            raise ValueError("`margin` must be less than half of `size`")

    def extract(self, batch: Sequence[Region]) -> list[Region]:
        normalised = []
        for region in batch:
            square, back = self.redraw(ink_of(region.image, self.polarity))
            normalised.append(region.moved(on_paper(square), back))
        return normalised

    def redraw(self, ink: Floats) -> tuple[Floats, Floats]:
        """The ink in the square, and the 2×3 map from the square's points to the old ones."""
        back = self._placement(ink)
        blur = 0.5 * np.sqrt(np.maximum(np.diag(back) ** 2 - 1, 0))
        if blur.max() > 0.3:  # or thin strokes would fall between the samples
            ink = cv2.GaussianBlur(ink, (0, 0), blur[0] + 0.01, sigmaY=blur[1] + 0.01, borderType=cv2.BORDER_CONSTANT)
        centred = back.copy()  # OpenCV counts from the centres of pixels, regions from their corners
        centred[:, 2] += 0.5 * back[:, :2].sum(axis=1) - 0.5
        square = cv2.warpAffine(ink, centred, (self.size, self.size), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        square = np.asarray(square / max(float(square.max()), 1e-3))
        return (square > 0.4).astype(np.float32) if self.binary else square, back

    def _placement(self, ink: Floats) -> Floats:
        height, width = ink.shape
        x, y, slant = width / 2, height / 2, 0.0
        across, down = float(width), float(height)
        moments = cv2.moments(ink)
        if (mass := moments["m00"]) and self.by != "frame":
            if self.deslant:
                slant = float(np.clip(moments["mu11"] / (moments["mu02"] + mass), -1, 1))
            if self.by == "moments":
                x, y = moments["m10"] / mass + 0.5, moments["m01"] / mass + 0.5
                upright = moments["mu20"] - 2 * slant * moments["mu11"] + slant**2 * moments["mu02"]
                across, down = (SPREAD * math.sqrt(max(m / mass, 0) + 1 / 12) for m in (upright, moments["mu02"]))
            else:
                rows, columns = np.nonzero(ink > 0.5 * ink.max())
                y, down = (rows[0] + rows[-1] + 1) / 2, rows[-1] - rows[0] + 1.0
                sheared = columns - slant * (rows + 0.5 - y)
                x, across = (sheared.min() + sheared.max() + 1) / 2, np.ptp(sheared) + 1

        longer, ratio = max(across, down), min(across, down) / max(across, down)
        shown = {"keep": ratio, "soften": math.sqrt(math.sin(math.pi / 2 * ratio)), "fill": 1.0}[self.aspect]
        inner = self.size - 2 * self.margin
        step_x, step_y = (side / (inner if side == longer else inner * shown) for side in (across, down))
        half = self.size / 2
        return np.array(
            [[step_x, slant * step_y, x - half * (step_x + slant * step_y)], [0, step_y, y - half * step_y]]
        )
