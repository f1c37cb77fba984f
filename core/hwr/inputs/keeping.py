"""Keeps a document open from page to page, since opening one, or finding a page in it, walks all its pages."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

_MOST_BYTES = 32_000_000  # of pages read, after which it is opened anew: PDFium holds all that it has parsed


class Keeper:
    """Holds one document at a time, for one thread at a time: PDFium is not thread-safe, even across documents."""

    def __init__(self, opener: Callable[[Path | bytes], Any]) -> None:
        self._opener, self._lock = opener, threading.RLock()
        self._document: Any = None
        self._key: object = None
        self._used = 0.0
        if hasattr(os, "register_at_fork"):  # a child must inherit neither a held lock nor a place in the file
            release = self._lock.release
            os.register_at_fork(before=self._before_fork, after_in_parent=release, after_in_child=release)

    @contextmanager
    def opened(self, content: Path | bytes, page: int = 1, pages: int = 1) -> Iterator[Any]:
        """The document, in order to read one of its pages. It is closed after the last."""
        if isinstance(content, bytes):
            size, key = len(content), (content, 0, 0)
        else:
            status = content.stat()
            size, key = status.st_size, (os.fsencode(content), status.st_ino, status.st_ctime_ns + status.st_mtime_ns)
        with self._lock:
            if key != self._key:
                self._close()
                self._document, self._key = self._opener(content), key
            self._used += size / pages
            try:
                yield self._document
            finally:
                if page == pages or self._used > _MOST_BYTES:
                    self._close()

    def _before_fork(self) -> None:
        self._lock.acquire()
        self._close()

    def _close(self) -> None:
        if self._key:
            self._document.close()
        self._document, self._key, self._used = None, None, 0.0
