"""Describing normalised glyphs as vectors. Blank paper is the zero vector."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from msgspec import Meta

import hwr
from hwr import Floats, Region

DIRECTIONS = 8
AT_ONCE = 64
"""Glyphs whose direction planes fit in the processor's cache together."""


def stack_ink(batch: Sequence[Region]) -> Floats:
    """Normalised glyphs as one array of ink from 0 to 1, indexed by glyph, row and column."""
    side = len(batch[0].image)
    if any(region.image.shape != (side, side) for region in batch):
        raise hwr.ProfileError("glyph features need squares of one size: put `imaging.normalise` first in `extract`")
    return 1 - np.array([region.image for region in batch], np.float32) / 255


def direction_planes(ink: Floats) -> Floats:
    """The Sobel gradient of a stack of glyphs, split between the two nearest of eight compass directions.

    The result is indexed by glyph, direction, row and column.
    """
    padded = np.pad(ink, ((0, 0), (1, 1), (1, 1)))
    across = padded[:, :, 2:] - padded[:, :, :-2]
    down = padded[:, 2:] - padded[:, :-2]
    east = across[:, :-2] + 2 * across[:, 1:-1] + across[:, 2:]
    south = down[:, :, :-2] + 2 * down[:, :, 1:-1] + down[:, :, 2:]
    # The parallelogram rule: a vector is a part along its nearest axis plus a part along its nearest diagonal.
    halves = [np.maximum(part, 0) for part in (east, south, -east, -south)]
    sideways = np.abs(south), np.abs(east)
    planes = np.empty((len(ink), DIRECTIONS, *ink.shape[1:]), np.float32)
    for turn, half in enumerate(halves):
        planes[:, 2 * turn] = np.maximum(half - sideways[turn % 2], 0)
        planes[:, 2 * turn + 1] = 2**0.5 * np.minimum(half, halves[(turn + 1) % 4])
    return planes


class Pixels(hwr.Extractor):
    """The ink in each pixel of a normalised glyph, from 0 to 1, row by row."""

    def extract(self, batch: Sequence[Region]) -> Floats:
        return stack_ink(batch).reshape(len(batch), -1)


class Gradients(hwr.Extractor):
    """How much of a normalised glyph's outline faces each of 8 directions, around each point of a square `grid`.

    The sums are raised to `power`, which evens out their spread, and the vector is scaled to length 1.
    """

    grid: Annotated[int, Meta(ge=1, le=64)] = 8
    power: Annotated[float, Meta(gt=0, le=1)] = 0.5

    def extract(self, batch: Sequence[Region]) -> Floats:
        ink = stack_ink(batch)
        side = ink.shape[1]
        cell = side / self.grid
        offsets = (np.arange(side) + 0.5) - (np.arange(self.grid)[:, None] + 0.5) * cell
        sigma = 2**0.5 * cell / np.pi  # the blur that sampling once a cell can carry
        window = np.exp(-0.5 * (offsets / sigma) ** 2).astype(np.float32)
        window[window < 1e-6] = 0  # products of such tails are denormal, which is slow
        sums = [window @ direction_planes(ink[at : at + AT_ONCE]) @ window.T for at in range(0, len(ink), AT_ONCE)]
        return unit_length(np.concatenate(sums).reshape(len(ink), -1) ** self.power)


def unit_length(vectors: Floats) -> Floats:
    """Each row scaled to length 1, so that a bold pen and a fine one give the same vector. Zero stays zero."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
    return scaled
