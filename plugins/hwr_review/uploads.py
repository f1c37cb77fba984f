"""Reads dropped files into batches, keeps the files, and remembers those that were not read."""

import hashlib
import itertools
import threading
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path, PureWindowsPath

from msgspec import structs

import hwr
from hwr_review.corrections import sheet_of
from hwr_review.readers import Readers
from hwr_review.records import Batch, File
from hwr_review.store import Store


class Uploads:
    def __init__(self, workspace: Path, store: Store, readers: Readers) -> None:
        self._workspace, self._store, self._readers = workspace, store, readers
        self._locks: dict[str, threading.Lock] = {}
        self.in_hand: set[int] = set()
        """The files that are being read. In the store they are cut short, as they would be if the server died."""

    def expect(self, batch: Batch, files: Iterable[tuple[str, str]]) -> None:
        """Note files that are about to be sent, each a name with any cause to refuse it."""
        self._reader(batch)
        with self._store.transaction():
            awaited = Counter(file.name for file in self._store.files(batch.id, "waiting"))
            for name, refusal in files:
                if awaited[name] and not refusal:
                    awaited[name] -= 1
                else:
                    file = File(name, "refused", problems=(refusal,)) if refusal else File(name, "waiting")
                    self._store.put_file(batch.id, file)

    def add(self, batch: Batch, name: str, content: bytes, is_wanted: Callable[[], bool]) -> File:
        """Keep a file and read it. Pages that the batch has already are skipped."""
        reader = self._reader(batch)
        upload = f"uploads/{hashlib.sha256(content).hexdigest()}"
        with self._store.transaction():
            self._store.batch(batch.id)  # it may have been deleted while the file came
            if not (self._workspace / upload).exists():
                with hwr.atomic_write(self._workspace / upload) as out:
                    out.write(content)
            file = self._store.file_named(batch.id, name, upload)
            file = self._store.put_file(batch.id, structs.replace(file, state="cut", upload=upload, problems=()))
        return self._read(batch, reader, file, content, is_wanted)

    def go_on(self, batch: Batch, file: File, is_wanted: Callable[[], bool]) -> File:
        if file.state != "cut":
            raise hwr.UsageError(f"{file.name} was not cut short; to read it, drop it on the batch again")
        return self._read(batch, self._reader(batch), file, (self._workspace / file.upload).read_bytes(), is_wanted)

    def dismiss(self, batch: str, file: File) -> None:
        self._store.put_file(batch, structs.replace(file, state="dismissed", upload=""))
        self.remove_unused([file.upload])

    def remove_unused(self, uploads: Iterable[str]) -> None:
        with self._store.transaction():
            for upload in set(uploads) - {""} - self._store.uploads_of(None):
                (self._workspace / upload).unlink(missing_ok=True)

    def _reader(self, batch: Batch) -> hwr.Reader:
        reader = self._readers.reader(batch.setup.reader, batch.model)
        then, now = ([structs.replace(c, pattern="", same_as="") for c in it.columns] for it in (batch.setup, reader))
        if then != now:
            raise hwr.UsageError(
                f"the fields of {batch.setup.reader} have changed since this batch began: start another"
            )
        return reader

    def _read(
        self, batch: Batch, reader: hwr.Reader, file: File, content: bytes, is_wanted: Callable[[], bool]
    ) -> File:
        problems: list[str] = []
        upload = file.upload
        self.in_hand.add(file.number)
        try:
            with self._locks.setdefault(batch.id, threading.Lock()):  # so that two files' pages do not mix
                if self._read_pages(batch, reader, file, content, is_wanted, problems):
                    file = structs.replace(file, state="refused" if problems else "read")
        except hwr.InputError as error:
            problems.append(str(error))
            file = structs.replace(file, state="refused")
        except hwr.HwrError as error:
            problems.append(str(error))
            raise
        finally:
            self._store.put_file(batch.id, file := structs.replace(file, problems=tuple(problems)))
            self.in_hand.discard(file.number)
        if file.state == "refused":
            self.remove_unused([upload])
        return file

    def _read_pages(
        self,
        batch: Batch,
        reader: hwr.Reader,
        file: File,
        content: bytes,
        is_wanted: Callable[[], bool],
        problems: list[str],
    ) -> bool:
        """Returns whether it came to the end."""
        source = self._free_name(batch, file)
        done = {sheet.page.page for sheet in self._store.sheets_named(batch.id, source)}
        after_failure = not done and self._store.follows_unread(batch.id, file)
        for scan in hwr.scans_of(content, source):
            if scan.page in done:
                continue
            try:
                with self._readers.turns:
                    if not is_wanted():
                        return False
                    page = reader.read(scan)
            except hwr.InputError as error:
                problems.append(str(error))
                after_failure = True
                continue
            with self._store.transaction():
                self._store.append(self._store.batch(batch.id).id, [sheet_of(page, file.upload, after_failure)])
            after_failure = False
        return True

    def _free_name(self, batch: Batch, file: File) -> str:
        """Different files of one name are told apart, since exports know a page by its source."""
        path = PureWindowsPath(PureWindowsPath(file.name).name or "upload")
        names = itertools.chain([path.name], (f"{path.stem} ({copy}){path.suffix}" for copy in itertools.count(2)))
        named = self._store.sheets_named
        return next(name for name in names if all(sheet.upload == file.upload for sheet in named(batch.id, name)))
