"""What is asked of the database: batches, their sheets and entries, their files and their history."""

import secrets
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from msgspec import structs
from msgspec.json import decode, encode

import hwr
from hwr_review.database import Database
from hwr_review.records import Act, Batch, Change, Entry, File, FileState, Setup, Sheet
from hwr_review.searching import index_of

_IS_DOUBT = "state = 'open' AND sureness < ?"
_FILES = "SELECT name, state, upload, problems, number FROM files WHERE batch = ? AND "


class NotFoundError(hwr.HwrError):
    """No such batch, page, line or form."""


class ConflictError(hwr.HwrError):
    """What was to be changed has been changed by someone else, or is busy."""


class Counts(NamedTuple):
    pages: int
    removed: int
    doubts: int
    confirmed: int
    unfinished: int
    refused: int


class Place(NamedTuple):
    """An entry's place in the queue of doubts."""

    sureness: float
    sheet: int
    number: int


class Store(Database):
    # Batches

    def add_batch(self, name: str, setup: Setup, digest: str | None = None) -> Batch:
        """`digest` is that of the file whose pages it is to hold."""
        now = datetime.now(UTC).isoformat(timespec="seconds")
        batch = Batch(secrets.token_hex(4), name, setup, complete=digest is None, created=now)
        self._rows("INSERT INTO batches VALUES (?, ?, ?)", batch.id, digest, encode(batch))
        return batch

    def change_batch(self, batch: str, **changes: Any) -> Batch:
        with self._locked():
            changed = structs.replace(self.batch(batch), **changes)
            self._rows("UPDATE batches SET body = ? WHERE id = ?", encode(changed), batch)
        return changed

    def delete_batch(self, batch: str) -> None:
        self._rows("DELETE FROM batches WHERE id = ?", self.batch(batch).id)
        for table in ("sheets", "entries", "files", "changes"):
            self._rows(f"DELETE FROM {table} WHERE batch = ?", batch)

    def batches(self) -> list[Batch]:
        return [decode(body, type=Batch) for [body] in self._rows("SELECT body FROM batches ORDER BY rowid DESC")]

    def batch(self, batch: str) -> Batch:
        return decode(self._one("batch", "SELECT body FROM batches WHERE id = ?", batch), type=Batch)

    def batch_with(self, digest: str) -> Batch | None:
        rows = self._rows("SELECT body FROM batches WHERE digest = ?", digest)
        return decode(rows[0][0], type=Batch) if rows else None

    def counts(self, batch: str) -> Counts:
        def count(table: str, condition: str, *values: object) -> int:
            return int(
                self._rows(f"SELECT count(*) FROM {table} WHERE batch = ? AND {condition}", batch, *values)[0][0]
            )

        return Counts(
            self.length(batch),
            count("sheets", "removed"),
            count("entries", _IS_DOUBT, hwr.DOUBTFUL),
            count("entries", "state = 'confirmed'"),
            count("files", "state IN ('waiting', 'cut')"),
            count("files", "state = 'refused'"),
        )

    def has_corrections(self, batch: str) -> bool:
        query = "SELECT 1 FROM entries WHERE batch = ? AND json_extract(CAST(body AS TEXT), '$.revision') LIMIT 1"
        return bool(self._rows(query, batch))

    # Sheets and entries

    def length(self, batch: str) -> int:
        [[last]] = self._rows("SELECT max(number) FROM sheets WHERE batch = ?", batch)
        return last or 0

    def append(self, batch: str, sheets: Sequence[Sheet]) -> None:
        """Call it within a transaction."""
        for number, sheet in enumerate(sheets, self.length(batch) + 1):
            sheet = structs.replace(sheet, batch=batch, number=number)
            values = batch, number, sheet.page.source, encode(sheet.bare), sheet.upload
            self._rows("INSERT INTO sheets VALUES (?, ?, ?, ?, ?, 0, 0)", *values)
            for entry in sheet.entries:
                self.put_entry(sheet, entry, unfiled=False)

    def put_sheet(self, sheet: Sheet) -> None:
        """Not its entries, but they leave the queue and the dataset with it, and come back with it."""
        query = "UPDATE sheets SET body = ?, removed = ?, front = ? WHERE batch = ? AND number = ?"
        self._rows(query, encode(sheet.bare), sheet.removed, sheet.front, sheet.batch, sheet.number)
        for entry in self.sheet(sheet.batch, sheet.number).entries:
            self.put_entry(sheet, entry, unfiled=entry.state == "confirmed")

    def put_entry(self, sheet: Sheet, entry: Entry, unfiled: bool) -> None:
        query = """INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (batch, sheet, number) DO UPDATE
            SET state = ?4, sureness = ?5, body = ?6, unfiled = unfiled OR ?7, folded = ?8"""
        state = "removed" if sheet.removed else entry.state
        values = state, entry.sureness, encode(entry), unfiled, index_of(entry)
        self._rows(query, sheet.batch, sheet.number, entry.number, *values)

    def sheets_named(self, batch: str, source: str) -> list[Sheet]:
        """Those from a source of this name, without their entries."""
        rows = self._rows("SELECT body FROM sheets WHERE batch = ? AND source = ?", batch, source)
        return [decode(body, type=Sheet) for [body] in rows]

    def first_sources(self, batch: str, pages: int) -> list[str]:
        return [
            source for [source] in self._rows("SELECT source FROM sheets WHERE batch = ? AND number <= ?", batch, pages)
        ]

    def moved_backs(self, batch: str) -> list[Sheet]:
        """The sheets that a person has given a `front`, without their entries."""
        rows = self._rows("SELECT body FROM sheets WHERE batch = ? AND front", batch)
        return [decode(body, type=Sheet) for [body] in rows]

    def sheet(self, batch: str, number: int) -> Sheet:
        sheet = self._one("page", "SELECT body FROM sheets WHERE batch = ? AND number = ?", batch, number)
        rows = self._rows("SELECT body FROM entries WHERE batch = ? AND sheet = ?", batch, number)
        every = sorted((decode(body, type=Entry) for [body] in rows), key=lambda entry: entry.rank)
        entries, gone = (tuple(e for e in every if (e.state == "gone") == is_gone) for is_gone in (False, True))
        return structs.replace(decode(sheet, type=Sheet), entries=entries, gone=gone)

    def entry(self, batch: str, sheet_number: int, number: int) -> tuple[Sheet, Entry]:
        sheet = self.sheet(batch, sheet_number)
        for entry in (*sheet.entries, *sheet.gone):
            if entry.number == number:
                return sheet, entry
        raise NotFoundError(f"there is no line {number}")

    def doubts(self, batch: str, after: Place, count: int) -> list[Place]:
        """The open entries that deserve a look, least sure first."""
        query = f"""SELECT sureness, sheet, number FROM entries
            WHERE batch = ? AND {_IS_DOUBT} AND (sureness, sheet, number) > (?, ?, ?)
            ORDER BY sureness, sheet, number LIMIT ?"""
        return [Place(*row) for row in self._rows(query, batch, hwr.DOUBTFUL, *after, count)]

    def holding(self, batch: str, clue: str) -> Iterator[tuple[int, Entry]]:
        """The entries in whose index a clue is, each with its sheet's number."""
        query = """SELECT sheet, body FROM entries
            WHERE batch = ? AND +state IN ('open', 'confirmed') AND instr(folded, ?) ORDER BY sheet, number"""
        return ((sheet, decode(body, type=Entry)) for sheet, body in self._rows(query, batch, clue))

    def unfiled_sheets(self) -> list[tuple[str, int]]:
        """The batch and number of each sheet that the dataset has yet to follow."""
        return self._rows("SELECT DISTINCT batch, sheet FROM entries WHERE unfiled")

    def unfiled(self, batch: str, sheet: int) -> set[int]:
        query = "SELECT number FROM entries WHERE batch = ? AND sheet = ? AND unfiled"
        return {number for [number] in self._rows(query, batch, sheet)}

    def mark_filed(self, sheet: Sheet, entry: Entry) -> None:
        """It has no effect if the entry has changed since."""
        query = """UPDATE entries SET unfiled = 0 WHERE batch = ? AND sheet = ? AND number = ?
            AND json_extract(CAST(body AS TEXT), '$.revision') = ?"""
        self._rows(query, sheet.batch, sheet.number, entry.number, entry.revision)

    # Files

    def put_file(self, batch: str, file: File) -> File:
        values = file.name, file.state, file.upload, encode(file.problems)
        if file.number:
            query = "UPDATE files SET name = ?, state = ?, upload = ?, problems = ? WHERE batch = ? AND number = ?"
            self._rows(query, *values, batch, file.number)
            return file
        with self._locked():
            self._rows("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?)", batch, *values)
            [[number]] = self._rows("SELECT last_insert_rowid()")
        return structs.replace(file, number=number)

    def files(self, batch: str, *states: FileState) -> list[File]:
        return self._files(batch, f"state IN ({', '.join('?' * len(states))})", *states)

    def file(self, batch: str, number: int) -> File:
        if not (files := self._files(batch, "number = ?", number)):
            raise NotFoundError(f"there is no file {number}")
        return files[0]

    def file_named(self, batch: str, name: str, upload: str) -> File:
        """The record for a file that has come: the first that awaits its name. Those of earlier tries are dropped."""
        self._rows("DELETE FROM files WHERE batch = ? AND name = ? AND upload = ?", batch, name, upload)
        return next(iter(self._files(batch, "name = ? AND +state = 'waiting'", name)), File(name, "waiting"))

    def follows_unread(self, batch: str, file: File) -> bool:
        query = "SELECT state FROM files WHERE +batch = ? AND number < ? ORDER BY number DESC LIMIT 1"
        return any(state != "read" for [state] in self._rows(query, batch, file.number))

    def uploads_of(self, batch: str | None) -> set[str]:
        """Those that a batch, or with None any batch, has pages from or may go on reading."""
        query = """SELECT upload FROM sheets WHERE upload NOTNULL AND batch = coalesce(?1, batch)
            UNION SELECT upload FROM files WHERE state = 'cut' AND batch = coalesce(?1, batch)"""
        return {upload for [upload] in self._rows(query, batch)}

    def _files(self, batch: str, condition: str, *values: object) -> list[File]:
        rows = self._rows(f"{_FILES}{condition} ORDER BY number", batch, *values)
        return [File(name, state, upload, tuple(decode(problems)), n) for name, state, upload, problems, n in rows]

    # History

    def note_change(self, act: Act, change: Change) -> None:
        """What was undone can then no longer be redone."""
        self._rows("DELETE FROM changes WHERE batch = ? AND author = ? AND undone = 1", act.batch, act.author)
        query = """INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, 0)
            ON CONFLICT (batch, author, step, sheet, number) DO UPDATE SET after = ?7"""
        self._rows(query, *act, change.sheet, change.number, encode(change.before), encode(change.after))

    def take_step(self, batch: str, author: str, back: bool) -> list[Change]:
        """The changes of the step that is next to be undone, or redone. It counts as that from now on."""
        own = "batch = ?1 AND author = ?2"
        latest = f"SELECT step FROM changes WHERE {own} AND undone = ?3 ORDER BY rowid {'DESC' * back} LIMIT 1"
        step = f"{own} AND step = ({latest})"
        query = f"SELECT sheet, number, before, after FROM changes WHERE {step} ORDER BY sheet, rowid"
        rows = self._rows(query, batch, author, not back)
        self._rows(f"UPDATE changes SET undone = NOT ?3 WHERE {step}", batch, author, not back)
        return [
            Change(
                sheet, number, *(decode(body, type=Entry) if number else decode(body, type=Sheet) for body in bodies)
            )
            for sheet, number, *bodies in rows
        ]

    def _one(self, what: str, query: str, *values: object) -> Any:
        if not (rows := self._rows(query, *values)):
            raise NotFoundError(f"there is no {what} {values[-1]}")
        return rows[0][0]
