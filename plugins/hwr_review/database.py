"""The SQLite file: its tables, their migration, and transactions. A change is on disk before its call returns."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec.json import decode

import hwr
from hwr_review.records import Entry
from hwr_review.searching import index_of

_MIGRATIONS = (
    """
    CREATE TABLE batches (id TEXT PRIMARY KEY, digest TEXT UNIQUE, body TEXT NOT NULL);
    CREATE TABLE sheets (batch TEXT, number INTEGER, source TEXT, body TEXT NOT NULL, PRIMARY KEY (batch, number));
    CREATE TABLE entries (
        batch TEXT, sheet INTEGER, number INTEGER, state TEXT, sureness REAL, body TEXT NOT NULL,
        unfiled INTEGER NOT NULL DEFAULT 0,  -- the dataset has yet to follow its last change
        PRIMARY KEY (batch, sheet, number)
    );
    CREATE INDEX queue ON entries (batch, state, sureness, sheet, number);
    CREATE INDEX unfiled ON entries (batch, sheet) WHERE unfiled;
    CREATE INDEX sources ON sheets (batch, source)
    """,
    """
    ALTER TABLE entries ADD COLUMN folded TEXT;
    UPDATE entries SET folded = index_of(body);
    ALTER TABLE sheets ADD COLUMN upload TEXT;
    UPDATE sheets SET upload = json_extract(CAST(body AS TEXT), '$.upload');
    ALTER TABLE sheets ADD COLUMN removed INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE sheets ADD COLUMN front INTEGER NOT NULL DEFAULT 0;
    CREATE INDEX removed ON sheets (batch) WHERE removed;
    CREATE TABLE files (number INTEGER PRIMARY KEY, batch TEXT, name TEXT, state TEXT, upload TEXT, problems TEXT);
    CREATE INDEX files_by_state ON files (batch, state);
    CREATE INDEX files_by_name ON files (batch, name);
    CREATE TABLE changes (
        batch TEXT, author TEXT, step TEXT, sheet INTEGER,
        number INTEGER,  -- of an entry, or 0 for the sheet itself
        before TEXT NOT NULL, after TEXT NOT NULL, undone INTEGER NOT NULL DEFAULT 0,
        UNIQUE (batch, author, step, sheet, number)
    );
    CREATE INDEX history ON changes (batch, author, undone)
    """,
)
"""The statements that lead from each format to the next."""

FORMAT = len(_MIGRATIONS)


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.RLock()
        with self._locked():
            self._db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            self._db.create_function("index_of", 1, lambda body: index_of(decode(body, type=Entry)))
            self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
        with self.transaction():
            [[version]] = self._rows("PRAGMA user_version")
            if version > FORMAT:
                raise hwr.InputError(f"{path} has format {version}, and this hwr reads up to {FORMAT}: upgrade hwr")
            for reached, statements in enumerate(_MIGRATIONS[version:], version + 1):
                for statement in [*statements.split(";"), f"PRAGMA user_version = {reached}"]:
                    self._rows(statement)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """What is read inside stays true, even for another process, and what is written is written whole."""
        with self._locked(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def empty_journal(self) -> None:
        """So that no copy of what was deleted stays there."""
        self._rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._locked():
            return self._db.execute(query, values).fetchall()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except sqlite3.Error as error:
                raise hwr.OutputError(f"{self._path}: {error}") from error
