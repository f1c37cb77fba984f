"""Clocks and gauges that the speed benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

HWR = Path(sys.executable).with_name("hwr")


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The quickest of some tries, as the one least disturbed by the rest of the machine."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)


def run(*command: object) -> None:
    subprocess.run(list(map(str, command)), check=True, capture_output=True)


def peak_megabytes(*command: object) -> float:
    """The command's peak resident memory. A bare interpreter starts it, since a child inherits its parent's."""
    gauge = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    done = subprocess.run([sys.executable, "-S", "-c", gauge, *map(str, command)], check=True, capture_output=True)
    return int(done.stdout) / 1000


@contextmanager
def one_core() -> Iterator[None]:
    """For this process and those that it starts."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
