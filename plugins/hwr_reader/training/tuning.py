"""Teaches a reader a new hand from a few lines, without the data that it first learnt from and without forgetting it."""

import torch
from torch import nn

from hwr_reader.training.loop import Task
from hwr_reader.training.net import Reader
from hwr_reader.training.optimizer import Adam

SLOWER = 0.03
"""The body learns at this share of the rate for a new net."""
PULL = 100.0
"""Weight decay towards the starting weights. It bounds how far they move, however long the run."""


def tuning(task: Task[Reader], start: Reader) -> Task[Reader]:
    """`task`, for a net that was grown from `start`."""
    return task._replace(optimizer=lambda net: _Tethered(net, start))


class _Tethered:
    """Adam on a short leash. Muon moves every direction alike, and so disturbs more of what was known.

    Normalisation keeps its statistics, and old symbols their output weights, because a few lines lack most symbols.
    New symbols learn freely.
    """

    def __init__(self, net: Reader, start: Reader) -> None:
        for layer in net.modules():
            if isinstance(layer, nn.BatchNorm2d):
                layer.eval()
        self._body: list[torch.Tensor] = [*net.picture.parameters(), *net.sequence.parameters()]
        self._anchors = [parameter.detach().clone() for parameter in self._body]
        is_new_part = torch.tensor([[part not in start.part_names] for part in net.part_names], device=net.bias.device)
        is_new_class = torch.arange(len(net.bias), device=net.bias.device) > len(start.symbols)
        net.parts.register_hook(is_new_part.mul)  # type: ignore[no-untyped-call]
        net.bias.register_hook(is_new_class.mul)  # type: ignore[no-untyped-call]
        self._slow, self._quick = Adam(self._body, name="body"), Adam([net.parts, net.bias], name="head")
        self.state = self._slow.state | self._quick.state

    @torch.no_grad()
    def step(self, rate: float) -> None:
        self._quick.step(rate)
        self._slow.step(rate * SLOWER)
        torch._foreach_lerp_(self._body, self._anchors, rate * SLOWER * PULL)
