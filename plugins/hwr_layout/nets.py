"""The layout's three nets, each loaded when it is first needed."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar

import cv2
import numpy as np
from safetensors import safe_open

from hwr import Floats, Grey

if TYPE_CHECKING:
    import torch

Pixels = TypeVar("Pixels", Floats, "torch.Tensor")
"""From 0 to 255. Training scales its batches with the functions that reading uses."""

FILE = Path(__file__).with_name("nets.safetensors")
UNIT = 32
"""The finder gives a line's height as the logarithm of its ratio to this many pixels."""
CELL = 4
"""The side in pixels of what the finder describes at once."""
_FINDER_CELL, _BAND_CELL = 32, 8
"""The sides of a net's input are multiples of these."""


@cache
def _network(name: Literal["finder", "cleaner", "orienter"]) -> Callable[[Floats], Floats]:
    from hwr_reader.network import Network  # spares a glyph profile the import, until a line is not plainly one

    with safe_open(FILE, "numpy") as file:
        return Network(file.get_tensor(f"{name}/graph"))


def maps_of(view: Grey) -> tuple[Floats, Floats]:
    """The logit of a line's core at half the view's size, and at a quarter the other channels of `training.finder`."""
    rows, columns = view.shape
    padded = cv2.copyMakeBorder(view, 0, -rows % _FINDER_CELL, 0, -columns % _FINDER_CELL, cv2.BORDER_REPLICATE)
    [cells] = _network("finder")(for_finder(padded.astype(np.float32))[None, None])
    return _unfolded(cells[..., :4])[: (rows + 1) // 2, : (columns + 1) // 2], cells[..., 4:]


def own_ink(band: Grey) -> Floats:
    """For each pixel of a wide band, the chance that its ink is the line's and no rule's, stamp's or neighbour's."""
    [cells] = _network("cleaner")(_padded(band))
    chances: Floats = 1 / (1 + np.exp(-_unfolded(cells)[:, : band.shape[1]].clip(-20, 20)))
    return chances


def flip_scores(band: Grey) -> Floats:
    """For each `Frame.flipped`, the sum of its logits along a wide band."""
    [[cells]] = _network("orienter")(_padded(band))
    scores: Floats = cells.sum(0) / _BAND_CELL
    return scores


def for_finder(view: Pixels) -> Pixels:
    return view * (1 / 64) - 2.5


def for_band_nets(ink: Pixels) -> Pixels:
    return 1 - ink * (1 / 255)


def _padded(band: Grey) -> Floats:
    return for_band_nets(np.pad(band, ((0, 0), (0, -band.shape[1] % _BAND_CELL))).astype(np.float32))[None, None]


def _unfolded(cells: Floats) -> Floats:
    """Four channels as 2×2 pixels."""
    rows, columns, _ = cells.shape
    return cells.reshape(rows, columns, 2, 2).swapaxes(1, 2).reshape(2 * rows, 2 * columns)
