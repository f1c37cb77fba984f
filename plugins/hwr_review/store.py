"""The SQLite file of batches and corrections. A change is on disk before the call that makes it returns."""

import secrets
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import structs
from msgspec.json import decode, encode

import hwr
from hwr_review.records import Batch, Entry, Setup, Sheet

FORMAT = 1

_IS_DOUBT = "state = 'open' AND sureness < ?"
_SCHEMA = f"""
BEGIN;
CREATE TABLE IF NOT EXISTS batches (id TEXT PRIMARY KEY, digest TEXT UNIQUE, body TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS sheets (
    batch TEXT, number INTEGER, source TEXT, body TEXT NOT NULL, PRIMARY KEY (batch, number)
);
CREATE TABLE IF NOT EXISTS entries (
    batch TEXT, sheet INTEGER, number INTEGER, state TEXT, sureness REAL, body TEXT NOT NULL,
    unfiled INTEGER NOT NULL DEFAULT 0,  -- the dataset has yet to follow its last change
    PRIMARY KEY (batch, sheet, number)
);
CREATE INDEX IF NOT EXISTS queue ON entries (batch, state, sureness, sheet, number);
CREATE INDEX IF NOT EXISTS unfiled ON entries (batch, sheet) WHERE unfiled;
CREATE INDEX IF NOT EXISTS sources ON sheets (batch, source);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class NotFoundError(hwr.HwrError):
    """No such batch, page, line or form."""


class Counts(NamedTuple):
    pages: int
    doubts: int
    confirmed: int


class Place(NamedTuple):
    """An entry's place in the queue of doubts."""

    sureness: float
    sheet: int
    number: int


class Store:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.RLock()
        with self._locked():
            self._db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            [[version]] = self._rows("PRAGMA user_version")
            if version > FORMAT:
                raise hwr.InputError(f"{path} has format {version}, and this hwr reads up to {FORMAT}: upgrade hwr")
            self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;" + _SCHEMA * (not version))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """What is read inside stays true, even for another process, and what is written is written whole."""
        with self._locked(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def add_batch(self, name: str, setup: Setup, digest: str | None = None) -> Batch:
        """`digest` is that of the file whose pages it is to hold."""
        batch = Batch(secrets.token_hex(4), name, setup, complete=digest is None)
        self._rows("INSERT INTO batches VALUES (?, ?, ?)", batch.id, digest, encode(batch))
        return batch

    def put_batch(self, batch: Batch) -> None:
        self._rows("UPDATE batches SET body = ? WHERE id = ?", encode(batch), batch.id)

    def batches(self) -> list[Batch]:
        return [decode(body, type=Batch) for [body] in self._rows("SELECT body FROM batches ORDER BY rowid DESC")]

    def batch(self, batch: str) -> Batch:
        return decode(self._one("batch", "SELECT body FROM batches WHERE id = ?", batch), type=Batch)

    def batch_with(self, digest: str) -> Batch | None:
        rows = self._rows("SELECT body FROM batches WHERE digest = ?", digest)
        return decode(rows[0][0], type=Batch) if rows else None

    def counts(self, batch: str) -> Counts:
        entries = "SELECT count(*) FROM entries WHERE batch = ? AND "
        [[doubts]] = self._rows(entries + _IS_DOUBT, batch, hwr.DOUBTFUL)
        [[confirmed]] = self._rows(entries + "state = 'confirmed'", batch)
        return Counts(self.length(batch), doubts, confirmed)

    def length(self, batch: str) -> int:
        [[last]] = self._rows("SELECT max(number) FROM sheets WHERE batch = ?", batch)
        return last or 0

    def append(self, batch: str, sheets: Sequence[Sheet]) -> None:
        """Call it within a transaction."""
        for number, sheet in enumerate(sheets, self.length(batch) + 1):
            body = encode(structs.replace(sheet, entries=(), batch=batch, number=number))
            self._rows("INSERT INTO sheets VALUES (?, ?, ?, ?)", batch, number, sheet.page.source, body)
            self._put(batch, number, sheet.entries, unfiled=False)

    def sheets_named(self, batch: str, source: str) -> list[Sheet]:
        """Those from a source of this name, without their entries."""
        rows = self._rows("SELECT body FROM sheets WHERE batch = ? AND source = ?", batch, source)
        return [decode(body, type=Sheet) for [body] in rows]

    def sheet(self, batch: str, number: int) -> Sheet:
        sheet = self._one("page", "SELECT body FROM sheets WHERE batch = ? AND number = ?", batch, number)
        rows = self._rows("SELECT body FROM entries WHERE batch = ? AND sheet = ?", batch, number)
        entries = sorted((decode(body, type=Entry) for [body] in rows), key=lambda entry: entry.rank)
        return structs.replace(decode(sheet, type=Sheet), entries=tuple(entries))

    def put_entry(self, sheet: Sheet, entry: Entry) -> None:
        self._put(sheet.batch, sheet.number, [entry], unfiled=True)

    def doubts(self, batch: str, after: Place, count: int) -> list[Place]:
        """The open entries that deserve a look, least sure first."""
        query = f"""SELECT sureness, sheet, number FROM entries
            WHERE batch = ? AND {_IS_DOUBT} AND (sureness, sheet, number) > (?, ?, ?)
            ORDER BY sureness, sheet, number LIMIT ?"""
        return [Place(*row) for row in self._rows(query, batch, hwr.DOUBTFUL, *after, count)]

    def unfiled(self) -> list[tuple[str, int, int]]:
        """The batch, sheet and number of each entry that the dataset has yet to follow."""
        return self._rows("SELECT batch, sheet, number FROM entries WHERE unfiled")

    def mark_filed(self, sheet: Sheet, entry: Entry) -> None:
        """It has no effect if the entry has changed since."""
        query = "UPDATE entries SET unfiled = 0 WHERE batch = ? AND sheet = ? AND number = ? AND body = ?"
        self._rows(query, sheet.batch, sheet.number, entry.number, encode(entry))

    def _put(self, batch: str, sheet: int, entries: Sequence[Entry], unfiled: bool) -> None:
        rows = [(batch, sheet, entry.number, entry.state, entry.sureness, encode(entry), unfiled) for entry in entries]
        with self._locked():
            self._db.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def _one(self, what: str, query: str, *values: object) -> Any:
        if not (rows := self._rows(query, *values)):
            raise NotFoundError(f"there is no {what} {values[-1]}")
        return rows[0][0]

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
