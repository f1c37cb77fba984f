"""Muon for the dense kernels and AdamW for the rest, which learns several times as fast as AdamW alone."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Protocol

import torch
from torch import nn

_MOMENTUM = 0.95
_QUINTIC = (3.4445, -4.775, 2.0315)
"""Five rounds of this odd polynomial take every singular value in (0, 1] near to 1."""
_ADAM_SIZE = 0.2
"""The root mean square of a typical AdamW update. Muon's is scaled to match, so that one rate serves both."""
_NARROW = 8
"""A kernel with no more inputs or outputs than this gains nothing from being orthogonalised."""


class Optimizer(Protocol):
    state: dict[str, torch.Tensor]
    """Every tensor that a resumed run needs. They are updated in place."""

    def step(self, rate: float) -> None: ...


class Adam:
    def __init__(self, parameters: Sequence[torch.Tensor], decay: float = 0.0, name: str = "adam") -> None:
        self._adam = torch.optim.AdamW(parameters, betas=(0.9, 0.98), weight_decay=decay, fused=True)
        self.state: dict[str, torch.Tensor] = {}
        for index, parameter in enumerate(parameters):
            moments = {"exp_avg": torch.zeros_like(parameter), "exp_avg_sq": torch.zeros_like(parameter)}
            self._adam.state[parameter] = {"step": torch.zeros((), device=parameter.device), **moments}
            self.state |= {f"{name}{index}/{key}": tensor for key, tensor in self._adam.state[parameter].items()}

    def step(self, rate: float) -> None:
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()


class Muon:
    def __init__(self, net: nn.Module, decay: float, precision: torch.dtype) -> None:
        self._decay, self._precision = decay, precision
        self._kernels: dict[str, list[torch.Tensor]] = defaultdict(list)  # those of one shape are stepped together
        others = []
        for parameter in net.parameters():
            if parameter.dim() == 4 and min(parameter.shape[:2]) > _NARROW:
                self._kernels[f"muon{list(parameter.shape)}"].append(parameter)
            else:
                others.append(parameter)
        self._adam = Adam(others, decay / 10)
        momenta = {name: torch.stack(group).detach().flatten(2).zero_() for name, group in self._kernels.items()}
        self.state = momenta | self._adam.state

    @torch.no_grad()
    def step(self, rate: float) -> None:
        self._adam.step(rate)
        for name, kernels in self._kernels.items():
            gradients = torch.stack([kernel.grad for kernel in kernels]).flatten(2)  # type: ignore[misc]
            ahead = gradients.lerp(self.state[name].lerp_(gradients, 1 - _MOMENTUM), _MOMENTUM)
            updates = _orthogonalised(ahead.to(self._precision)).float().reshape(-1, *kernels[0].shape)
            torch._foreach_mul_(kernels, 1 - rate * self._decay)
            torch._foreach_add_(kernels, list(updates), alpha=-rate * _ADAM_SIZE * max(ahead.shape[1:]) ** 0.5)


def _orthogonalised(matrices: torch.Tensor) -> torch.Tensor:
    """By Newton-Schulz iteration."""
    if matrices.shape[1] > matrices.shape[2]:
        return _orthogonalised(matrices.mT).mT
    linear, cubic, quintic = _QUINTIC
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(5):
        gram = matrices @ matrices.mT
        matrices = matrices.baddbmm(gram.baddbmm(gram, gram, beta=cubic, alpha=quintic), matrices, beta=linear)
    return matrices
