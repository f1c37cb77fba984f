"""The machine's cores, and sharing one page's work among them."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_MOST_THREADS = 4  # more would only wait for the part of the work that is in Python
_threads = ContextVar("threads", default=_MOST_THREADS)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def at_most(cores: int | None) -> Iterator[None]:
    """Holds `in_threads` to so many, as where each of the others has a worker of its own."""
    token = _threads.set(min(cores or _MOST_THREADS, _MOST_THREADS))
    try:
        yield
    finally:
        _threads.reset(token)


def in_threads(function: Callable[[_Item], _Result], items: Sequence[_Item]) -> Iterator[_Result]:
    """As `map`, for a function that leaves Python while it works. The caller gets each result while others are made.

    No thread outlives the iteration, so a fork is safe after it.
    """
    threads = min(len(items), usable_cores(), _threads.get())
    if threads < 2:
        yield from map(function, items)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        ahead = deque(pool.submit(function, item) for item in items[: 2 * threads])
        for item in items[2 * threads :]:
            ahead.append(pool.submit(function, item))
            yield ahead.popleft().result()
        yield from (future.result() for future in ahead)
