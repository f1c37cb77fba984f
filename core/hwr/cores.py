"""The machine's cores, and sharing one page's work among them."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_MOST_THREADS = 4  # more would only wait for the part of the work that is in Python


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(function: Callable[[_Item], _Result], items: Sequence[_Item]) -> Iterator[_Result]:
    """As `map`, for a function that leaves Python while it works. The caller gets each result while others are made.

    No thread outlives the iteration, so a fork is safe after it. A worker process has one core, and starts none.
    """
    threads = min(len(items), usable_cores(), _MOST_THREADS)
    processes = sys.modules.get("multiprocessing")
    if threads < 2 or (processes and processes.parent_process()):
        yield from map(function, items)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        ahead = deque(pool.submit(function, item) for item in items[: 2 * threads])
        for item in items[2 * threads :]:
            ahead.append(pool.submit(function, item))
            yield ahead.popleft().result()
        yield from (future.result() for future in ahead)
