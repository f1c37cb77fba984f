"""Trains a net for a set time, keeps its best weights, and goes on after a kill."""

import copy
import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import msgspec
import safetensors.torch
import torch
from msgspec import Struct
from torch import nn

import hwr
from hwr_reader.training.optimizer import Muon, Optimizer
from hwr_reader.training.pool import Batch, Draw, batches

Net = TypeVar("Net", bound=nn.Module)

_WARMING, _WARMING_STEPS = 0.05, 200
"""The rate reaches its peak after this share of the time, or this many steps if that is sooner."""
_COOLING = 0.7
"""The last share of the time, over which the rate falls to nothing."""
_AVERAGED = 0.05
"""The weights that are scored and kept are a moving average over about this share of the steps so far."""
_LONGEST_UNSAVED = 60.0
"""Seconds of work that a kill may cost."""


class Plan(Struct, frozen=True, kw_only=True):
    seconds: float
    batch: int
    rate: float = 2.5e-3
    decay: float = 0.1
    checks: int = 10
    """How many times the net is scored."""
    workers: int = 0
    """Forked processes that draw examples. With none, the trainer draws each batch itself."""
    pool: int = 50_000
    """How many of the workers' latest examples are kept on the device."""
    seed: int = 0
    checkpoint: Path | None = None
    fingerprint: str = ""
    """Names the data and settings. A checkpoint with another is ignored."""


class Progress(Struct):
    seconds: float = 0.0
    steps: int = 0
    loss: float = math.inf
    """The mean since the check before."""
    error: float = math.inf
    least_error: float = math.inf
    checks: int = 0


class Task(NamedTuple, Generic[Net]):
    draw: Draw
    loss: Callable[[Net, Batch], torch.Tensor]
    """Runs under autocast."""
    error: Callable[[Net], float] = lambda net: 0.0
    """Of a net in evaluation mode. Of equals, the later net is kept."""
    optimizer: Callable[[Net], Optimizer] | None = None
    """Takes the net in training mode, on its device. The default is Muon."""


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def _precision(device: torch.device) -> torch.dtype:
    """bfloat16 where the hardware has it. Emulated, it is slower than float32."""
    if device.type == "cuda":
        is_native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        is_native = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if is_native else torch.float32


def train(
    net: Net, task: Task[Net], plan: Plan, report: Callable[[Progress, Net], None] = lambda progress, best: None
) -> tuple[Net, Progress]:
    """The best net, on the CPU. `report` is called whenever progress is saved, with the best net so far."""
    run = _Run(net, task, plan)
    progress = run.progress
    torch.manual_seed(plan.seed + progress.steps)
    torch.backends.cudnn.benchmark = torch.backends.cuda.matmul.allow_tf32 = True
    began, saved, losses = time.monotonic() - progress.seconds, progress.seconds, []
    with batches(task.draw, plan.batch, (plan.seed, progress.steps), run.device, plan.workers, plan.pool) as drawn:
        while progress.checks < plan.checks:
            losses.append(run.step(next(drawn)))
            progress.seconds = time.monotonic() - began
            due = min(plan.checks, int(progress.seconds / plan.seconds * plan.checks))
            if due > progress.checks:
                progress.checks, progress.loss, losses = due, torch.stack(losses).mean().item(), []
                run.check()
            elif progress.seconds - saved < _LONGEST_UNSAVED:
                continue
            saved = progress.seconds
            run.save()
            report(progress, run.best)
    return run.best.cpu(), progress


class _Run(Generic[Net]):
    def __init__(self, net: Net, task: Task[Net], plan: Plan) -> None:
        self.task, self.plan, self.device, self.progress = task, plan, best_device(), Progress()
        self.net = copy.deepcopy(net).to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.average: Net = copy.deepcopy(self.net).eval()
        self.best = copy.deepcopy(self.average)
        self._parameters = list(self.net.train().parameters())
        self._precision = _precision(self.device)
        self._optimizer = task.optimizer(self.net) if task.optimizer else Muon(self.net, plan.decay, self._precision)
        self._current, self._averaged = (
            [tensor for tensor in each.state_dict().values() if tensor.dim()] for each in (self.net, self.average)
        )
        if plan.checkpoint and plan.checkpoint.exists():
            self._resume(plan.checkpoint)

    def step(self, batch: Batch) -> torch.Tensor:
        self.progress.steps += 1
        steps, done = self.progress.steps, self.progress.seconds / self.plan.seconds
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self._precision == torch.bfloat16):
            loss = self.task.loss(self.net, batch)
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(self._parameters, 1.0, foreach=True)
        warmth = max(steps / _WARMING_STEPS, done / _WARMING)
        self._optimizer.step(self.plan.rate * max(0, min(warmth, 1, (1 - done) / _COOLING)))
        for parameter in self._parameters:
            parameter.grad = None
        torch._foreach_lerp_(self._averaged, self._current, min(1, 1 / (_AVERAGED * steps)))
        return loss.detach()

    def check(self) -> None:
        self.progress.error = self.task.error(self.average)
        if self.progress.error <= self.progress.least_error:
            self.progress.least_error = self.progress.error
            self.best.load_state_dict(self.average.state_dict())

    def save(self) -> None:
        if self.plan.checkpoint:
            tensors = {name: tensor.contiguous() for name, tensor in self._tensors().items()}
            metadata = {"fingerprint": self.plan.fingerprint, "progress": msgspec.msgpack.encode(self.progress).hex()}
            with hwr.atomic_write(self.plan.checkpoint) as file:
                file.write(safetensors.torch.save(tensors, metadata))

    def _resume(self, path: Path) -> None:
        try:
            with safetensors.safe_open(path, "pt") as file:
                metadata = file.metadata() or {}
                if metadata.get("fingerprint") == self.plan.fingerprint:
                    self.progress = msgspec.msgpack.decode(bytes.fromhex(metadata["progress"]), type=Progress)
                    for name, tensor in self._tensors().items():
                        tensor.detach().copy_(file.get_tensor(name))
        except (safetensors.SafetensorError, KeyError, ValueError, RuntimeError) as cause:
            raise hwr.ModelError(f"{path}: cannot resume from this checkpoint ({cause}); delete it") from cause

    def _tensors(self) -> dict[str, torch.Tensor]:
        nets = nn.ModuleDict({"net": self.net, "average": self.average, "best": self.best})
        return {**nets.state_dict(), **self._optimizer.state}
