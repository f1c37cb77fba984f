"""The layout's three nets, each loaded when it is first needed."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
from safetensors import safe_open

from hwr import Floats, Grey

FILE = Path(__file__).with_name("nets.safetensors")
UNIT = 32
"""The finder gives a line's height as the logarithm of its ratio to this many pixels."""
_FINDER_CELL, _BAND_CELL = 32, 8
"""The sides of a net's input are multiples of these."""


@cache
def _network(name: Literal["finder", "cleaner", "orienter"]) -> Callable[[Floats], Floats]:
    from hwr_reader.network import Network  # spares a glyph profile the import, until a line is not plainly one

    with safe_open(FILE, "numpy") as file:
        return Network(file.get_tensor(f"{name}/graph"))


def maps_of(view: Grey) -> tuple[Floats, Floats]:
    """The logit of a line's core at half the view's size, and at a quarter the four channels that describe it."""
    rows, columns = view.shape
    padded = cv2.copyMakeBorder(view, 0, -rows % _FINDER_CELL, 0, -columns % _FINDER_CELL, cv2.BORDER_REPLICATE)
    [cells] = _network("finder")(for_finder(padded)[None, None])
    return _unfolded(cells[..., :4])[: (rows + 1) // 2, : (columns + 1) // 2], cells[..., 4:]


def own_ink(band: Grey) -> Floats:
    """For each pixel of a wide band, the chance that its ink is the line's and no rule's, stamp's or neighbour's."""
    [cells] = _network("cleaner")(for_band_nets(band)[None, None])
    chances: Floats = 1 / (1 + np.exp(-_unfolded(cells)[:, : band.shape[1]].clip(-20, 20)))
    return chances


def flip_scores(band: Grey) -> Floats:
    """For each `Frame.flipped`, the sum of its logits along a wide band."""
    [[cells]] = _network("orienter")(for_band_nets(band)[None, None])
    scores: Floats = cells.sum(0) / _BAND_CELL
    return scores


def for_finder(view: Grey) -> Floats:
    return view * np.float32(1 / 64) - np.float32(2.5)


def for_band_nets(band: Grey) -> Floats:
    paper: Grey = np.pad(~band, ((0, 0), (0, -band.shape[1] % _BAND_CELL)), constant_values=255)
    return paper * np.float32(1 / 255)


def _unfolded(cells: Floats) -> Floats:
    """Four channels as 2×2 pixels."""
    rows, columns, _ = cells.shape
    return cells.reshape(rows, columns, 2, 2).swapaxes(1, 2).reshape(2 * rows, 2 * columns)
