"""Teaches a reader a new hand from a few lines. It must not forget the rest, though that data is not at hand."""

import copy

import torch
from torch import nn
from torch.nn import functional

from hwr_reader.training.loop import Task, best_device
from hwr_reader.training.net import Reader
from hwr_reader.training.optimizer import Adam
from hwr_reader.training.pool import Batch
from hwr_reader.training.task import augmented

_SLOWER = 0.04
"""The body learns at this share of the rate for a new net."""
_PULL, _FEW = 25.0, 4000
"""Weight decay towards the starting weights bounds how far they move, however long the run. More text loosens it."""
_REHEARSAL = 2.5
"""The weight of a frame's divergence from the starting net, beside a symbol's CTC loss."""
_FLIPS = ([2], [3], [2, 3])


def tuning(task: Task[Reader], start: Reader, characters: int, is_ink: bool) -> Task[Reader]:
    """`task`, for a net that was grown from `start` and has so many labelled `characters` to learn from.

    The user's rows, mirrored or upside down, stand in for the lost data: they are writing, but in no hand that is to be
    learnt, and there the net must go on answering as `start` does.
    """
    teacher = copy.deepcopy(start).eval().to(best_device())

    def loss(net: Reader, batch: Batch) -> torch.Tensor:
        pixels = batch[0][: max(1, len(batch[0]) // 2)]
        rows = augmented(pixels, is_ink).flip(_FLIPS[torch.randint(len(_FLIPS), ())])
        with torch.no_grad():
            taught = teacher(rows).float().log_softmax(2)
        scores = net(rows).float().log_softmax(2)[..., : taught.shape[2]]
        divergence = functional.kl_div(scores, taught, reduction="none", log_target=True).sum(2).mean()
        return task.loss(net, batch) + _REHEARSAL * divergence

    pull = _PULL * _FEW / max(characters, _FEW)
    return task._replace(loss=loss, optimizer=lambda net: _Tethered(net, start, pull))


class _Tethered:
    """Adam on a short leash. Muon moves every direction alike, and so disturbs more of what was known.

    Normalisation keeps its statistics, and old symbols their output weights, because a few lines lack most symbols.
    New symbols learn freely.
    """

    def __init__(self, net: Reader, start: Reader, pull: float) -> None:
        self._pull = pull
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
        self._slow.step(rate * _SLOWER)
        torch._foreach_lerp_(self._body, self._anchors, rate * _SLOWER * self._pull)
