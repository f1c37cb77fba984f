"""Features of a character in a photo, where ink cannot always be told from its ground."""

from collections.abc import Sequence
from typing import Annotated

import cv2
import numpy as np
from msgspec import Meta

import hwr
from hwr_doorplate.rows import rescaled
from hwr_imaging.glyphs.features import Gradients, direction_planes, unit_length
from hwr_imaging.glyphs.normalising import Normalise

SIDE = 40
"""The paper's size of a character, in pixels."""
FAINTEST = 10
"""Grey levels that a picture must span, with its grain smoothed away, to show anything."""


class Edges(hwr.Extractor):
    """The edges of a character of either polarity, seen in two ways that fail on different pictures.

    One is of its ink, centred and set upright: 8 directions on a square `ink_grid`. The other is of the picture as it
    is, with no guess at what is ink: 4 orientations on a square `frame_grid`.
    """

    ink_grid: Annotated[int, Meta(ge=1, le=20)] = 6
    frame_grid: Annotated[int, Meta(ge=1, le=20)] = 8

    def extract(self, batch: Sequence[hwr.Region]) -> hwr.Floats:
        upright = Normalise(size=SIDE, margin=2, deslant=True, polarity="auto").extract(batch)
        of_ink = Gradients(grid=self.ink_grid).extract(upright)
        of_frame = unit_length(np.sqrt([self._orientations(region) for region in batch]))
        for row in np.flatnonzero(~of_ink.any(axis=1)).tolist():
            of_frame[row] *= _shows_anything(batch[row].image)
        return np.hstack([of_ink, of_frame])

    def _orientations(self, glyph: hwr.Region) -> hwr.Floats:
        # The rim of one pixel is dropped again, and with it the edge against the nothing outside.
        planes = direction_planes(np.pad(_squared(glyph), 1, "edge")[None])[0, :, 1:-1, 1:-1]
        unsigned = np.dstack(list(np.add(*np.split(planes, 2))))
        smooth = cv2.GaussianBlur(unsigned, (0, 0), 0.4 * SIDE / self.frame_grid)
        return cv2.resize(smooth, (self.frame_grid, self.frame_grid)).ravel()


def _squared(glyph: hwr.Region) -> hwr.Floats:
    """Its border is drawn out to fill the square, since a 0 differs from an O mostly in its proportions."""
    small = rescaled(glyph, SIDE / max(glyph.image.shape)).image.astype(np.float32)
    return np.pad(small, [((SIDE - side) // 2, (SIDE - side + 1) // 2) for side in small.shape], "edge")


def _shows_anything(image: hwr.Grey) -> bool:
    return bool(np.ptp(cv2.GaussianBlur(image, (0, 0), max(2, min(image.shape) / 20))) >= FAINTEST)
