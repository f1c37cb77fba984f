"""The three nets of page layout, and what each is taught. Only a recipe imports this, as it needs torch."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from torch.nn import functional

from hwr import Floats
from hwr_layout.nets import UNIT, for_band_nets, for_finder
from hwr_layout.simulator.truth import INSIDE, KIND, LEVEL, LIGHT, TABLES, UNKNOWN, UNTOLD, UPRIGHT
from hwr_reader.training.layers import Residual, convolution
from hwr_reader.training.pool import Batch
from hwr_reader.training.quantization import quantize

_OUTLINE = (
    "net (float[1, 1, height, width] image) => (float[1, rows, columns, channels] cells) { cells = Identity (head) }"
)


def _coarser(channels: int, inner: int, *deeper: nn.Module) -> nn.Sequential:
    """One level of a U-shaped net: what is seen at half the resolution is added in."""
    down = convolution(channels, inner, stride=2), convolution(inner, inner)
    up = nn.Conv2d(inner, channels, 1), nn.Upsample(scale_factor=2)
    return nn.Sequential(Residual(*down, *deeper, *up), convolution(channels, channels))


def finder() -> nn.Sequential:
    """For each cell of 4×4 pixels: four logits of a line's core, log(height / UNIT), twice its angle, and lightness.

    Then the logits of a table's level rule, of its upright rule, and of lying within one.
    """
    context = Residual(*convolution(64, 64)), Residual(*convolution(64, 64))
    levels = _coarser(32, 48, _coarser(48, 64, _coarser(64, 64, *context), Residual(*convolution(64, 64))))
    return nn.Sequential(convolution(1, 16, 4, 2), convolution(16, 32, 4, 2), levels, nn.Conv2d(32, 11, 1))


def finder_loss(net: nn.Module, batch: Batch) -> torch.Tensor:
    images, truths = batch
    cells = net(for_finder(images[:, None]).contiguous(memory_format=torch.channels_last)).float()
    logits = functional.pixel_shuffle(cells[:, :4], 2)[:, 0]
    logarithms, cosines, sines, lightness = functional.interpolate(cells[:, 4:8], scale_factor=2.0).unbind(1)
    heights, angles, _, _ = truths.float().unbind(3)
    core, is_known = (heights > 0).float(), (truths[..., KIND] != UNKNOWN).float()

    scores = logits.sigmoid() * is_known
    dice = 1 - 2 * (scores * core).sum() / (scores.sum() + core.sum() + 1)
    entropy = functional.binary_cross_entropy_with_logits(logits, core, is_known)
    doubled, is_light = angles * (math.pi / 90), (truths[..., KIND] == LIGHT).float()
    within = (
        (logarithms - (heights.clamp(min=1) / UNIT).log()).abs()
        + 0.3 * ((cosines - doubled.cos()).square() + (sines - doubled.sin()).square())
        + 0.3 * functional.binary_cross_entropy_with_logits(lightness, is_light, reduction="none")
    )
    return 3 * entropy + dice + (within * core).sum() / (core.sum() + 1) + _table_loss(cells[:, 8:], truths)


def _table_loss(logits: torch.Tensor, truths: torch.Tensor) -> torch.Tensor:
    """A cell's target is the share of it that is marked, so that a rule is placed more finely than cells are."""
    bits = torch.stack([truths[..., TABLES] & bit > 0 for bit in (LEVEL, UPRIGHT, INSIDE, UNTOLD)], 1)
    shares = functional.avg_pool2d(bits.float(), 2)
    wanted, untold = shares[:, :3], shares[:, 3:]
    entropies = functional.binary_cross_entropy_with_logits(logits, wanted, 1 - untold, reduction="none")
    level, upright, inside = entropies.mean((0, 2, 3)).unbind()
    chances, rules = (logits.sigmoid() * (1 - untold))[:, :2], wanted[:, :2]
    dice = (chances - rules).square().sum((0, 2, 3)) / ((chances.square() + rules.square()).sum((0, 2, 3)) + 300)
    return 2 * (level + upright) + 0.3 * (inside + dice.sum())


def cleaner() -> nn.Sequential:
    """For each 2×2 pixels of a band, the logits of their being the middle line's own ink."""
    context = Residual(*convolution(48, 48)), Residual(*convolution(48, 48))
    return nn.Sequential(
        convolution(1, 16, stride=2), _coarser(16, 32, _coarser(32, 48, *context)), nn.Conv2d(16, 4, 1)
    )


def cleaner_loss(net: nn.Module, batch: Batch) -> torch.Tensor:
    """Only ink counts, by its darkness: it is all the same whether paper is kept."""
    bands, own = (each[:, None] / 255 for each in batch)
    logits = functional.pixel_shuffle(net(for_band_nets(batch[0][:, None])), 2).float()
    # A stroke that is lost does more harm than one that is left, and a full stop as much as a letter.
    loneliness = (0.45 / (functional.avg_pool2d((own > 0.1).float(), 9, 1, 4) + 0.01)).square().clamp(1, 25)
    weights = bands + own * loneliness + 0.01
    kept = ((own + 0.02) / (bands + 0.1)).clamp(max=1).maximum((own > 0.3).float())
    return functional.binary_cross_entropy_with_logits(logits, kept, weights, reduction="sum") / weights.sum()


def orienter() -> nn.Sequential:
    """For each 8 columns of a band, the logits of its being as it should, upside down, mirrored, or both."""
    picture = convolution(1, 16, stride=2), convolution(16, 32, stride=2), Residual(*convolution(32, 32))
    coarser = convolution(32, 48, stride=2), Residual(*convolution(48, 48))
    return nn.Sequential(*picture, *coarser, convolution(48, 96, (6, 1)), nn.Conv2d(96, 4, 1))


def orienter_loss(net: nn.Module, batch: Batch) -> torch.Tensor:
    bands, flips = batch
    logits = net(for_band_nets(bands[:, None])).float()[:, :, 0]
    return functional.cross_entropy(functional.avg_pool1d(logits, 8), flips[:, None].expand(-1, logits.shape[2] // 8))


def exported(net: nn.Sequential, samples: Sequence[Floats]) -> NDArray[np.uint8]:
    """Its int8 graph. `samples`, a few dozen inputs, set the ranges of the integers."""
    return quantize(net.eval(), samples, _OUTLINE)
