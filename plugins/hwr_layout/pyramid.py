"""A picture that can be sampled at any scale without aliasing."""

import math

import cv2
import numpy as np

from hwr import Floats, Grey
from hwr_imaging.rasters import halved
from hwr_layout.centrelines import Frame, Points

_COLUMNS_AT_ONCE = 4096
"""OpenCV cannot remap a picture with a side of 32,767 pixels or more."""


class Pyramid:
    """Coordinates are those of pixel corners in the full picture."""

    def __init__(self, image: Grey) -> None:
        self.height, self.width = image.shape
        self._levels = [image]

    def view(self, frame: Frame, scale: float) -> tuple[Grey, complex]:
        """All of the picture, level in `frame`, and the point of that frame at the view's top left corner."""
        corners = frame.own(np.array([0, self.width, 1j * self.height, self.width + 1j * self.height]))
        origin = complex(corners.real.min(), corners.imag.min())
        image = self._level(1.1 / scale)
        size = max(1, round(self.width * scale)), max(1, round(self.height * scale))
        image = cv2.resize(image, size, interpolation=cv2.INTER_CUBIC if scale > 1 else cv2.INTER_LINEAR)
        if frame == Frame():
            return image, origin
        start = (origin.real * frame.across + origin.imag * frame.down) * scale + (sum(frame) - 1 - 1j) / 2
        back = np.array([frame.across, frame.down, start])
        size = math.ceil(np.ptp(corners.real) * scale), math.ceil(np.ptp(corners.imag) * scale)
        flags, paper = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.mean(image)
        return cv2.warpAffine(image, np.array([back.real, back.imag]), size, flags=flags, borderValue=paper), origin

    def band(self, middles: Points, down: complex, rows: int) -> Grey:
        """A column for each of the `middles`, with `down` from one row to the next."""
        image = self._level(abs(down) * 1.35)
        across, along = image.shape[1] / self.width, len(image) / self.height
        offsets = (np.arange(rows, dtype=np.float32)[:, None] - (rows - 1) / 2) * np.complex64(down)
        pieces = []
        for part in np.split(middles.astype(np.complex64), range(_COLUMNS_AT_ONCE, len(middles), _COLUMNS_AT_ONCE)):
            xs, ys = (part.real + offsets.real) * across - 0.5, (part.imag + offsets.imag) * along - 0.5
            columns, lines = _span(xs, image.shape[1]), _span(ys, len(image))
            method = cv2.INTER_CUBIC if abs(down) < 0.7 else cv2.INTER_LINEAR
            maps = xs - columns.start, ys - lines.start
            pieces.append(cv2.remap(image[lines, columns], *maps, method, borderMode=cv2.BORDER_REPLICATE))
        return np.hstack(pieces)

    def _level(self, step: float) -> Grey:
        """The smallest copy whose pixels are no larger than `step`."""
        wanted = max(0, min(int(math.log2(step)), int(math.log2(min(self.width, self.height)))))
        while len(self._levels) <= wanted:
            self._levels.append(halved(self._levels[-1]))
        return self._levels[wanted]


def _span(places: Floats, length: int) -> slice:
    start = min(max(int(places[[0, -1]].min()) - 2, 0), length - 1)
    return slice(start, max(int(places[[0, -1]].max()) + 4, start + 1))
