"""A convolutional CTC line reader whose symbols are sums of their Unicode parts."""

import math
import unicodedata
from collections.abc import Sequence

import numpy as np
import torch
from msgspec import Struct
from torch import nn

import hwr
from hwr_reader.network import FRAME_WIDTH, MARGIN
from hwr_reader.strips import HEIGHT
from hwr_reader.training.layers import Residual, SharedDropout, convolution

_TAPS = 9
_BLANKS = 5
"""Blank frames for each other frame. A new net that is told this finds the letters several times sooner."""
_QUIET = 0.02
"""The gain at which a new residual branch starts: enough for a gradient, too little to disturb what was learnt."""


class Shape(Struct, frozen=True):
    """The size of a reader."""

    channels: tuple[int, int, int] = (32, 64, 96)
    """Of the three stages that see the strip as a picture, 24, 12 and 6 rows high."""
    width: int = 192
    """Channels of the blocks that see it as a sequence of frames."""
    dilations: tuple[int, ...] = (1, 1, 2, 1)
    """One for each of those blocks. A block looks 4 frames, times its dilation, to each side."""
    depths: tuple[int, int] = (1, 1)
    """Residual layers in the second and third stages."""


def with_margins(strip: hwr.Floats, multiple: int = FRAME_WIDTH) -> hwr.Floats:
    return np.pad(strip, ((0, 0), (MARGIN, MARGIN + -(strip.shape[1] + 2 * MARGIN) % multiple)))


def _stage(inputs: int, outputs: int, stride: tuple[int, int], depth: int) -> nn.Sequential:
    residuals = (Residual(*convolution(outputs, outputs)) for _ in range(depth))
    return nn.Sequential(convolution(inputs, outputs, stride=stride), *residuals)


def _block(width: int, dilation: int, dropout: float) -> Residual:
    reach = _TAPS // 2 * dilation
    return Residual(
        nn.Conv2d(width, width, (1, _TAPS), padding=(0, reach), dilation=(1, dilation), groups=width, bias=False),
        nn.BatchNorm2d(width),
        nn.Conv2d(width, 2 * width, 1),
        nn.ReLU(inplace=True),
        nn.Conv2d(2 * width, width, 1),
        SharedDropout(dropout),
    )


class Reader(nn.Module):
    """Strips (N, 1, 48, W) to logits (N, W/4, 1 + len(symbols)). Class 0 is CTC's blank.

    The output weights of ệ are those of e, plus the circumflex's, plus the dot's, so that rare letters and stacks
    learn from common ones.
    """

    made_of: torch.Tensor

    def __init__(self, symbols: Sequence[str], shape: Shape, dropout: float = 0.1) -> None:
        super().__init__()
        self.symbols, self.shape = list(symbols), shape
        first, second, third = shape.channels
        self.picture = nn.Sequential(
            convolution(1, first, stride=2),
            _stage(first, second, (2, 2), shape.depths[0]),
            _stage(second, third, (2, 1), shape.depths[1]),
            convolution(third, shape.width, kernel=(HEIGHT // 8, 1)),
        )
        self.sequence = nn.Sequential(*(_block(shape.width, dilation, dropout) for dilation in shape.dilations))
        self.norm = nn.BatchNorm2d(shape.width)

        spellings = [[""], *(list(unicodedata.normalize("NFD", symbol)) for symbol in symbols)]
        self.part_names = sorted({part for spelling in spellings for part in spelling})
        counts = [[spelling.count(part) for part in self.part_names] for spelling in spellings]
        self.register_buffer("made_of", torch.tensor(counts, dtype=torch.float32), persistent=False)
        self.parts = nn.Parameter(torch.randn(len(self.part_names), shape.width) * 0.02)
        self.bias = nn.Parameter(torch.tensor([math.log(_BLANKS * len(spellings))] + [0.0] * len(symbols)))

    def forward(self, strips: torch.Tensor) -> torch.Tensor:
        frames = self.norm(self.sequence(self.picture(strips))).squeeze(2).transpose(1, 2)
        return nn.functional.linear(frames, self.made_of @ self.parts, self.bias)

    @torch.no_grad()
    def as_layers(self) -> nn.Sequential:
        """The same function, giving (N, classes, 1, W/4), with the last normalisation and the parts folded away."""
        assert self.norm.running_mean is not None and self.norm.running_var is not None
        gain = self.norm.weight / (self.norm.running_var + self.norm.eps).sqrt()
        weights = self.made_of @ self.parts
        head = nn.Conv2d(self.shape.width, len(weights), 1)
        head.weight = nn.Parameter((weights * gain)[:, :, None, None])
        head.bias = nn.Parameter(self.bias + weights @ (self.norm.bias - gain * self.norm.running_mean))
        return nn.Sequential(self.picture, self.sequence, head)

    @torch.no_grad()
    def grown(self, symbols: Sequence[str], shape: Shape | None = None, dropout: float = 0.1) -> "Reader":
        """A reader that starts by reading as this one does, with other symbols, more layers or more channels."""
        new = Reader(symbols, shape or self.shape, dropout)
        for branch in new.modules():
            if isinstance(branch, Residual):
                for parameter in branch[-2].parameters():
                    parameter.mul_(_QUIET)

        learnt = self.state_dict()
        for name, tensor in new.state_dict().items():
            if name in learnt and name not in ("parts", "bias") and tensor.dim():
                _inherit(tensor, learnt[name])

        for row, part in enumerate(new.part_names):
            if part in self.part_names:
                new.parts[row] = 0
                _inherit(new.parts[row], self.parts[self.part_names.index(part)])
        biases = dict(zip(["", *self.symbols], self.bias.tolist(), strict=True))
        rarest = min(biases.values())
        new.bias.copy_(torch.tensor([biases.get(symbol, rarest) for symbol in ["", *symbols]]))
        return new


def _inherit(new: torch.Tensor, old: torch.Tensor) -> None:
    """Copy into the first channels. The old outputs pay no heed to any new inputs."""
    new[: len(old)] = 0
    new[tuple(map(slice, old.shape))] = old
