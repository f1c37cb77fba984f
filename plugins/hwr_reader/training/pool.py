"""Keeps recent examples on the device, so that a GPU never waits for the CPUs that draw them."""

import queue
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any, TypeAlias

import cv2
import numpy as np
import torch
from numpy.typing import ArrayLike
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

Draw: TypeAlias = Callable[[np.random.Generator], Sequence[ArrayLike]]
"""Makes one example: a few arrays, each of a fixed shape and type."""

Batch: TypeAlias = Sequence[torch.Tensor]

_WAITING = 64
"""Batches that workers may draw ahead."""


class _Drawn(IterableDataset[Batch]):
    def __init__(self, draw: Draw, size: int, seed: Sequence[int]) -> None:
        self._draw, self._size, self._seed = draw, size, seed

    def __iter__(self) -> Iterator[Batch]:
        worker = get_worker_info()
        rng = np.random.default_rng([*self._seed, worker.id if worker else 0])
        while True:
            examples = [self._draw(rng) for _ in range(self._size)]
            yield [torch.from_numpy(np.stack(field)) for field in zip(*examples, strict=True)]


@contextmanager
def batches(
    draw: Draw, size: int, seed: Sequence[int], device: torch.device, workers: int, capacity: int
) -> Iterator[Iterator[Batch]]:
    """Endless batches on `device`.

    With no workers each is drawn afresh. Otherwise forked processes keep a ring of `capacity` examples up to date,
    and each batch is a random sample of it.
    """
    drawn = _Drawn(draw, size, seed)
    if not workers:
        yield ([field.to(device) for field in batch] for batch in drawn)
        return

    threads = cv2.getNumThreads()
    cv2.setNumThreads(0)  # OpenCV's threads do not survive a fork
    loader = iter(
        DataLoader(drawn, None, num_workers=workers, pin_memory=device.type == "cuda", multiprocessing_context="fork")
    )
    cv2.setNumThreads(threads)
    arrivals: queue.SimpleQueue[Any] = queue.SimpleQueue()
    finished = threading.Event()

    def receive() -> None:
        try:
            while not finished.wait(0.01 * (arrivals.qsize() > _WAITING)):
                arrivals.put(next(loader))
        except Exception as error:  # raised again in the thread that trains
            arrivals.put(error)

    receiver = threading.Thread(target=receive, daemon=True)
    receiver.start()
    try:
        yield _sampled(arrivals, size, max(1, capacity // size), device)
    finally:
        finished.set()
        receiver.join()


def _sampled(arrivals: queue.SimpleQueue[Any], size: int, slots: int, device: torch.device) -> Iterator[Batch]:
    ring: list[torch.Tensor] = []
    received = 0
    for step in count():
        # Wait for new examples only while the few in hand could be learnt by heart.
        is_scarce = received < slots and received**2 <= step
        for _ in range(max(arrivals.qsize(), is_scarce)):
            if isinstance(batch := arrivals.get(), Exception):
                raise batch
            ring = ring or [field.new_empty((slots * size, *field.shape[1:]), device=device) for field in batch]
            start = received % slots * size
            for store, field in zip(ring, batch, strict=True):
                store[start : start + size].copy_(field, non_blocking=True)
            received += 1
        chosen = torch.randint(min(received, slots) * size, (size,), device=device)
        yield [store[chosen] for store in ring]
