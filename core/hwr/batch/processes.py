"""Workers that are processes on this machine."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from hwr.batch.workers import Pending, Result, Workers, read_scans
from hwr.errors import InputError
from hwr.hooks.readers import Reader
from hwr.inputs.scans import Scan

_TASKS_EACH = 4  # enough that no worker idles behind one slow page
_MOST_ON_WINDOWS = 61

_reader: Reader  # in a worker


class Processes(Workers):
    def __init__(self, reader: Reader, jobs: int) -> None:
        super().__init__(reader.portable())  # its files may be replaced before a worker starts
        jobs = min(jobs, _MOST_ON_WINDOWS) if sys.platform == "win32" else jobs
        self.lookahead = _TASKS_EACH * jobs
        self._jobs = jobs
        self._pool = self._new_pool(jobs)

    def submit(self, scans: Sequence[Scan]) -> Pending:
        try:
            future = self._pool.submit(_read, scans)
        except BrokenProcessPool:
            self._pool = self._new_pool(self._jobs)
            future = self._pool.submit(_read, scans)
        return lambda: self._collect(future, scans)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _new_pool(self, jobs: int) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(jobs, initializer=_start, initargs=(self.reader,))

    def _collect(self, future: Future[list[Result]], scans: Sequence[Scan]) -> list[Result]:
        try:
            return future.result()
        except BrokenProcessPool:  # a death fails every task under way, so each page gets a try by itself
            return [self._read_alone(scan) for scan in scans]

    def _read_alone(self, scan: Scan) -> Result:
        with self._new_pool(1) as pool:
            try:
                return pool.submit(_read, [scan]).result()[0]
            except BrokenProcessPool:
                return InputError(f"{scan.name}: the process that read it died, perhaps for lack of memory")


def _start(reader: Reader) -> None:
    global _reader
    _reader = reader
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _read(scans: Sequence[Scan]) -> list[Result]:
    return read_scans(_reader, scans)
