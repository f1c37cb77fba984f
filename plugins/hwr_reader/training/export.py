"""Trained nets as the arrays of the steps that run them."""

import copy
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

import hwr
from hwr_reader.strips import HEIGHT
from hwr_reader.training import finder
from hwr_reader.training.net import Reader, with_margins
from hwr_reader.training.quantization import quantize
from hwr_reader.training.weights import pack_reader, weights_of

_ROWS_AT_ONCE = 24

_READER = f"""
reader (float[lines, 1, {HEIGHT}, columns] strips) => (float[lines, frames, classes] logits) {{
    rows = Constant <value_ints = [1]> ()
    logits = Squeeze (head, rows)
}}
"""

_FINDER = f"""
finder (float[images, 1, height, width] image) => (float[images, 5, rows, columns] cells) {{
    sizes = Constant <value_ints = [1, 4]> ()
    prior = Constant <value_float = {finder.PRIOR}> ()
    unit = Constant <value_float = {finder.UNIT}> ()
    most = Constant <value_float = {finder.MOST}> ()
    planes = Transpose <perm = [0, 3, 1, 2]> (head)
    logit, logarithms = Split <axis = 1> (planes, sizes)
    score = Add (logit, prior)
    bounded = Min (logarithms, most)
    units = Exp (bounded)
    distances = Mul (units, unit)
    cells = Concat <axis = 1> (score, distances)
}}
"""


def export_reader(net: Reader, strips: Sequence[hwr.Floats]) -> dict[str, NDArray[Any]]:
    """`strips`, a few dozen of all the kinds that the net will read, set the ranges of its integers."""
    net = copy.deepcopy(net).cpu().eval()
    return {"graph": quantize(net.as_layers(), [with_margins(strip) for strip in strips], _READER), **pack_reader(net)}


@torch.no_grad()
def settled(net: Reader, rows: Sequence[hwr.Floats]) -> Reader:
    """A copy whose normalisations expect these rows. Training leaves them expecting far more wear than real ink has."""
    net = copy.deepcopy(net).cpu().eval()
    for layer in net.modules():
        if isinstance(layer, nn.BatchNorm2d):
            layer.train().reset_running_stats()
            layer.momentum = None
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        net(torch.from_numpy(np.stack(rows[start : start + _ROWS_AT_ONCE]))[:, None])
    return net.eval()


def export_finder(net: finder.Finder, images: Sequence[hwr.Floats]) -> dict[str, NDArray[Any]]:
    """`images`, a few dozen as the net takes them, set the ranges of its integers."""
    net = copy.deepcopy(net).cpu().eval()
    return {"graph": quantize(nn.Sequential(net.fine, net.coarse, net.head), images, _FINDER), **weights_of(net)}
