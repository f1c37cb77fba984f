"""The pages that an unfinished run has read, so that the same command can go on where it stopped."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Self

import msgspec

from hwr.documents import Scan
from hwr.errors import OutputError
from hwr.results import Page


class Journal:
    """A page is found again only if its file and the settings are as they were."""

    def __init__(self, path: Path, settings: str) -> None:
        self._path = path
        self._settings = (version("hwr"), settings)
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._storing():
            self._database = sqlite3.connect(path, isolation_level=None, timeout=0)
            self._database.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS pages (key BLOB PRIMARY KEY, page BLOB)"
            )

    def key(self, scan: Scan) -> bytes | None:
        """Taken before the page is read, so that a file which changes meanwhile is not mistaken for its new self."""
        if isinstance(scan.content, bytes) or not scan.content.exists():
            return None
        status = scan.content.stat()
        file = (scan.source, scan.content.absolute(), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        return hashlib.sha256(ascii((self._settings, file, scan.page)).encode()).digest()

    def recall(self, key: bytes) -> Page | None:
        with self._storing():
            row = self._database.execute("SELECT page FROM pages WHERE key = ?", [key]).fetchone()
        return msgspec.msgpack.decode(row[0], type=Page) if row else None

    def record(self, key: bytes, page: Page) -> None:
        with self._storing():
            self._database.execute("REPLACE INTO pages VALUES (?, ?)", [key, msgspec.msgpack.encode(page)])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        self._database.close()
        if error is None:
            self._path.unlink()

    @contextmanager
    def _storing(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
            cause = "another run is writing the same output" if busy else f"cannot keep the run's progress: {error}"
            raise OutputError(f"{self._path}: {cause}") from error
