"""A small net that finds short texts in photographs."""

import torch
from torch import nn

from hwr_reader.training.layers import Residual, convolution

PRIOR = -3.0
"""Added to the score's logit, because few cells hold text."""
UNIT, MOST = 16.0, 4.0
"""A distance is learnt as the logarithm, at most `MOST`, of its length in `UNIT` pixels."""


class Finder(nn.Module):
    """Takes grey from -1 to 1, with sides that are multiples of 16.

    For each 8-pixel cell it gives a score's logit, then the pixels from the cell's centre to the left, top, right and
    bottom of the text there.
    """

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            convolution(1, 16, stride=2),
            convolution(16, 32, stride=2),
            Residual(convolution(32, 32)),
            convolution(32, 64, stride=2),
            Residual(convolution(64, 64)),
        )
        self.coarse = Residual(
            convolution(64, 96, stride=2),
            *(Residual(convolution(96, 96)) for _ in range(3)),
            convolution(96, 64, kernel=1),
            nn.Upsample(scale_factor=2),
        )
        self.head = nn.Sequential(convolution(64, 64), nn.Conv2d(64, 5, 1))

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        logit, logarithms = self.head(self.coarse(self.fine(images))).float().split([1, 4], dim=1)
        return torch.cat([logit + PRIOR, UNIT * logarithms.clamp(max=MOST).exp()], dim=1)
