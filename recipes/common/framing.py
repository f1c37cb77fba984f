"""Lines as a reader gets them from the finder: in a band of their own height, with whatever else lies in it."""

from typing import NamedTuple

import cv2
import numpy as np

import hwr
from hwr_imaging.chance import Random, between, happens, spread
from hwr_layout.simulator.bands import cut_from_a_page
from hwr_layout.simulator.marks import clouds
from hwr_reader.slant import sheared, upright
from hwr_reader.strips import HEIGHT, scaled
from hwr_reader.training.rows import DrawLine, Example


class Framing(NamedTuple):
    stretch: float
    deslant: bool = False
    clutter: float = 1.0
    blur: float = 1.0
    lowest: float = 0.76
    """As `cut_from_a_page` takes them."""

    def as_read(self, band: hwr.Grey) -> hwr.Floats:
        strip = scaled(band, HEIGHT, self.stretch)
        return (upright(strip) if self.deslant else strip).image

    def on_a_page(self, draw: DrawLine, is_print: bool = False) -> DrawLine:
        """For clean lines."""

        def draw_line(rng: Random) -> Example:
            strip, text = draw(rng)
            if not strip.size:
                return strip, text
            if is_print:
                strip = np.pad(strip, ((between(rng, 0, len(strip) // 6), 0), (0, 0)))
            band, _ = cut_from_a_page(rng, strip, 1, is_print, self.clutter, self.blur, self.lowest)
            return self.as_read(band), text

        return draw_line

    def varied(self, draw: DrawLine) -> DrawLine:
        """For lines that were cut from real pages, and so have their clutter already."""

        def draw_line(rng: Random) -> Example:
            band, text = draw(rng)
            if happens(rng, 0.3):
                scale = spread(rng, 0.35, 0.8) ** self.blur
                coarse = cv2.resize(band, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
                band = cv2.resize(coarse, band.shape[::-1], interpolation=cv2.INTER_CUBIC)
            strip = hwr.Strip(self.as_read(band) ** spread(rng, 0.6, 1.7), 0, 1)
            image = sheared(strip, rng.normal(0, 0.15), rng.lognormal(0, 0.14), spread(rng, 0.93, 1.1)).image
            grain = clouds(rng, image.shape, (20, image.shape[1] / 3)) * spread(rng, 0.005, 0.06)
            return (image + grain).clip(0, 1), text

        return draw_line
