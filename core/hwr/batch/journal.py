"""The pages that an unfinished run has read, so that the same command can go on where it stopped."""

import hashlib
import os
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Self

import msgspec

from hwr.errors import OutputError
from hwr.inputs.scans import Scan
from hwr.outputs import remove_partials
from hwr.results import Page

_LONGEST_NAME = 200  # bytes of the output's name, which leave room for the endings that SQLite adds
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Journal:
    """A page is found again only if its file and the settings are as they were. Damage costs only a second reading."""

    def __init__(self, output: Path, is_folder: bool, settings: str) -> None:
        name = os.fsencode(output.name)
        stem = output.name if len(name) <= _LONGEST_NAME else hashlib.sha256(name).hexdigest()
        self._path = output / ".hwr-progress" if is_folder else output.with_name(f".{stem}.progress")
        self._settings = (version("hwr"), settings)
        self._path.parent.mkdir(parents=True, exist_ok=True)
        resumed = self._path.exists()
        with self._storing():
            self._open()
        if resumed:  # and locked, so the run that left it is over
            remove_partials(output)

    def key(self, scan: Scan) -> bytes | None:
        """Taken before the page is read, so that a file which changes meanwhile is not mistaken for its new self."""
        if isinstance(scan.content, bytes) or not os.path.exists(scan.content):
            return None
        status = scan.content.stat()
        file = (scan.source, scan.content.absolute(), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        return hashlib.sha256(ascii((self._settings, file, scan.page)).encode()).digest()

    def recall(self, key: bytes) -> Page | None:
        with self._storing(), suppress(zlib.error, msgspec.DecodeError, TypeError):
            if row := self._database.execute("SELECT page FROM pages WHERE key = ?", [key]).fetchone():
                return msgspec.msgpack.decode(zlib.decompress(row[0]), type=Page)
        return None

    def record(self, key: bytes, page: Page) -> None:
        checked = zlib.compress(msgspec.msgpack.encode(page), level=0)  # for its checksum
        with self._storing():
            self._database.execute("REPLACE INTO pages VALUES (?, ?)", [key, checked])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self._database.close()
        if error is None:
            self._path.unlink(missing_ok=True)

    def _open(self) -> None:
        self._path.touch(mode=0o600)  # it holds the text, and the output may be private
        self._database = sqlite3.connect(self._path, isolation_level=None, timeout=0)
        self._database.executescript(
            "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS pages (key BLOB PRIMARY KEY, page BLOB)"
        )

    @contextmanager
    def _storing(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            code = error.sqlite_errorcode & 0xFF
            if code not in _DAMAGED:
                busy = code == sqlite3.SQLITE_BUSY
                cause = "another run is writing the same output" if busy else f"cannot keep the progress: {error}"
                raise OutputError(f"{self._path}: {cause}") from error
            self._database.close()
            self._path.unlink()
            self._open()
