"""Reads dropped files into batches, and keeps the files."""

import hashlib
import itertools
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

import hwr
from hwr_review.corrections import sheet_of
from hwr_review.readers import Readers
from hwr_review.records import Batch
from hwr_review.store import Store


class Uploads:
    def __init__(self, workspace: Path, store: Store, readers: Readers) -> None:
        self._workspace, self._store, self._readers = workspace, store, readers
        self._locks: dict[str, threading.Lock] = {}
        self._after_failure: set[str] = set()
        """The batches whose last page could not be read."""

    def add(self, batch: Batch, name: str, content: bytes) -> list[str]:
        """Read and store a file's pages one by one, and return why any failed. Pages already there are skipped."""
        reader = batch.setup.reader
        if self._readers.setup(reader).columns != batch.setup.columns:
            raise hwr.UsageError(f"the fields of {reader} have changed since this batch began: start a new batch")
        file = f"uploads/{hashlib.sha256(content).hexdigest()}"
        problems: list[str] = []
        with self._locks.setdefault(batch.id, threading.Lock()):  # so that two files' pages do not mix
            source = self._free_name(batch, name, file)
            done = {sheet.page.page for sheet in self._store.sheets_named(batch.id, source)}
            with self._noting_failure(batch, problems):
                for scan in hwr.scans_of(content, source):
                    if scan.page not in done:
                        with self._noting_failure(batch, problems):
                            self._add_page(batch, scan, self._workspace / file, content)
        return problems

    def _add_page(self, batch: Batch, scan: hwr.Scan, path: Path, content: bytes) -> None:
        with self._readers.turns:
            page = self._readers.reader(batch.setup.reader).read(scan)
        sheet = sheet_of(page, path.relative_to(self._workspace).as_posix(), batch.id in self._after_failure)
        with self._store.transaction():
            if not path.exists():
                with hwr.atomic_write(path) as out:
                    out.write(content)
            self._store.append(batch.id, [sheet])
        self._after_failure.discard(batch.id)

    @contextmanager
    def _noting_failure(self, batch: Batch, problems: list[str]) -> Iterator[None]:
        try:
            yield
        except hwr.InputError as error:
            self._after_failure.add(batch.id)
            problems.append(str(error))

    def _free_name(self, batch: Batch, name: str, file: str) -> str:
        """Different files of one name are told apart, since exports know a page by its source."""
        path = PureWindowsPath(PureWindowsPath(name).name or "upload")
        names = itertools.chain([path.name], (f"{path.stem} ({copy}){path.suffix}" for copy in itertools.count(2)))
        return next(name for name in names if all(s.upload == file for s in self._store.sheets_named(batch.id, name)))
