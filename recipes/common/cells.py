"""Numbers in the cells of parish registers. The set says what each is, and here they are located."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from hwr import Box, Grey
from hwr_imaging.chance import Random, between, happens, pick, spread
from hwr_layout.bands import band_of, ink_in
from hwr_layout.centrelines import Centreline
from hwr_layout.pyramid import Pyramid
from recipes.common import data
from recipes.common.unreadable import crossed

_ROOMINESS = 1.2
"""The finder's height of a line, in heights of its digits."""


class Cell(NamedTuple):
    image: Grey
    box: Box
    """Of its digits."""
    text: str
    book: str

    @property
    def centreline(self) -> Centreline:
        middle = 0.5j * (self.box.top + self.box.bottom)
        return Centreline(middle + np.array([self.box.left, self.box.right]), _ROOMINESS * self.box.height)

    def band(self, line: Centreline | None = None) -> Grey:
        return band_of(Pyramid(self.image), line or self.centreline).ink

    def found(self, rng: Random) -> tuple[Grey, str]:
        """Its band as the finder might cut it, and its text."""
        cell = self.whole(rng)
        points, height = cell.centreline.points, cell.centreline.height
        points = points + height * (rng.normal(0, 0.12, 2) + 1j * (rng.normal(0, 0.06) + rng.normal(0, 0.02, 2)))
        return cell.band(Centreline(np.sort(points), height * spread(rng, 0.82, 1.5))), cell.text

    def whole(self, rng: Random) -> "Cell":
        """As tall as it was before the set cut a strip out of it, with its walls drawn on and perhaps its rules."""
        above, below = between(rng, 4, 60), between(rng, 4, 130)
        paper = np.median(self.image, 0) + rng.standard_normal((above + len(self.image) + below, 1)) * 0.7
        grain = cv2.blur(rng.standard_normal(paper.shape), (2, 2))
        paper += grain * 2 * np.median(np.abs(self.image - paper[0]))
        for y in (between(rng, 0, above), len(paper) - between(rng, 1, below)):
            if happens(rng, 0.6):
                paper[y : y + between(rng, 1, 3), between(rng, -40, 25) * happens(rng, 0.3) :] *= rng.uniform(0.3, 0.85)
        rows = np.arange(len(self.image))
        own = (np.minimum(rows, rows[::-1]) / 3).clip(0, 1)[:, None]
        paper[above:-below] += own * (self.image - paper[above:-below])
        left, top, right, bottom = self.box
        if happens(rng, 0.2):  # clerks marked those who had died
            size, middle = self.box.height * rng.uniform(0.3, 0.6), above + (top + bottom) / 2
            aside = [(left - size, middle), (right + size, middle), (right + size, middle + size)]
            place = rng.normal(pick(rng, [*aside, ((left + right) / 2, middle + 4 * size)]), size / 5)
            paper *= 1 - crossed(rng, np.zeros(paper.shape, np.uint8), place, size, 1) * rng.uniform(0.15, 0.7) / 255
        return self._replace(
            image=paper.clip(0, 255).astype(np.uint8), box=Box(left, top + above, right, bottom + above)
        )


def cells(packed: Path, held_out: bool = False) -> Iterator[Cell]:
    """Whole books are held out. A cell whose digits cannot be told from its other ink is passed over."""
    for picture in data.pictures(packed / "digits/cells-train.zip", held_out=None):
        if is_held_out(picture.writer) == held_out and (box := _digits_in(picture.image, len(picture.text))):
            yield Cell(picture.image, box, picture.text, picture.writer)


def is_held_out(book: str) -> bool:
    return zlib.crc32(book.encode()) % 9 == 0


def _digits_in(strip: Grey, count: int) -> Box | None:
    ink = ink_in(strip, 30).astype(np.float32)
    ink -= 1.3 * cv2.dilate(np.quantile(ink, 0.3, axis=0, keepdims=True), np.ones((1, 3), np.uint8))  # the walls
    ink = cv2.GaussianBlur(ink.clip(0), (0, 0), 0.7)
    mask = (ink > 0.27 * ink[:, 6:-6].max()).view(np.uint8)
    rows, columns = mask.shape
    parts = [
        Box(left, top, left + width, top + height)
        for left, top, width, height, area in cv2.connectedComponentsWithStats(mask)[2][1:].tolist()
        if area > 9 and height > max(5, width / 3.5) and 2 < left < columns - width - 2
        if top < 0.62 * rows and top + height > 0.38 * rows and not (width < 5 and height > 0.6 * rows)
    ]
    if not parts:
        return None
    box = Box.around(parts)
    is_likely = 0.3 * (count - 0.6) < box.width / box.height < 0.75 * count + 0.45 and 8 < box.height < 0.85 * rows
    return box if is_likely else None
