"""The few layers that nets are built from, which are the ones that `quantize` can export."""

import torch
from torch import nn


def convolution(
    inputs: int, outputs: int, kernel: int | tuple[int, int] = 3, stride: int | tuple[int, int] = 1
) -> nn.Sequential:
    """With batch normalisation and a ReLU. Only a square kernel is padded."""
    padding = (kernel - 1) // 2 if isinstance(kernel, int) else 0
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, padding, bias=False), nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)
    )


class Residual(nn.Sequential):
    """Adds what its layers give to what they took."""

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        total: torch.Tensor = input + super().forward(input)  # type: ignore[no-untyped-call]
        return total


class SharedDropout(nn.Dropout):
    """One mask serves the whole batch, because on a CPU drawing one for each row takes a tenth of a step."""

    def forward(self, input: torch.Tensor) -> torch.Tensor:
        return input * super().forward(torch.ones_like(input[:1])) if self.training and self.p else input
