"""Every change to a batch's pages goes through here, so that it can be undone."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct, structs

from hwr_review.lessons import Lessons
from hwr_review.records import Act, Change, Entry, Sheet
from hwr_review.store import Store


class Author(NamedTuple):
    """Who makes a change. Changes with the same `step` are undone together."""

    name: str = ""
    step: str = ""


class Outcome(Struct):
    pages: list[int] = []
    """Those that changed."""
    page: int = 0
    line: int = 0
    """With `page`, the first place that did."""
    count: int = 0
    """How many lines did."""
    skipped: int = 0
    """How many were left alone, because someone else had changed them."""


class Step:
    """The changes of one transaction."""

    def __init__(self, store: Store, act: Act | None) -> None:
        self._store, self._act = store, act
        self.outcome = Outcome()

    def put(self, sheet: Sheet, entries: Iterable[Entry] = (), after: Sheet | None = None) -> None:
        """Store entries of `sheet`, each as its next revision, and perhaps the sheet itself as it is to be."""
        if after:
            self._store.put_sheet(after)
            self._note(sheet, Change(sheet.number, 0, sheet.bare, after.bare))
        stored = {entry.number: entry for entry in (*sheet.entries, *sheet.gone)}
        for entry in entries:
            before = stored.get(entry.number) or structs.replace(entry, state="gone", revision=0)
            entry = structs.replace(entry, revision=before.revision + 1)
            self._store.put_entry(after or sheet, entry, unfiled="confirmed" in (before.state, entry.state))
            self._note(sheet, Change(sheet.number, entry.number, before, entry))

    def _note(self, sheet: Sheet, change: Change) -> None:
        outcome = self.outcome
        if self._act:
            self._store.note_change(self._act, change)
        if sheet.number not in outcome.pages[-1:]:
            outcome.pages.append(sheet.number)
        outcome.page = outcome.page or sheet.number
        outcome.count += bool(change.number)
        is_in_sight = isinstance(change.after, Entry) and change.after.state != "gone"
        if is_in_sight and not outcome.line and outcome.page == sheet.number:
            outcome.line = change.number


class History:
    def __init__(self, store: Store, lessons: Lessons) -> None:
        self._store, self._lessons = store, lessons

    @contextmanager
    def step(self, batch: str, author: Author | None) -> Iterator[Step]:
        """What is read inside stays true, and what is put is stored whole. With no author, it is not remembered."""
        act = author and Act(batch, author.name, author.step or secrets.token_hex(8))
        with self._store.transaction():
            yield (step := Step(self._store, act))
        for page in step.outcome.pages:
            self._lessons.follow(batch, page)

    def travel(self, batch: str, author: str, back: bool) -> Outcome:
        """Undo an author's last step, or redo the last that was undone."""
        with self.step(batch, None) as step:
            for number, changes in groupby(self._store.take_step(batch, author, back), lambda change: change.sheet):
                sheet = self._store.sheet(batch, number)
                now: dict[int, Entry | Sheet] = {entry.number: entry for entry in (*sheet.entries, *sheet.gone)}
                now[0] = sheet.bare
                entries, after, reshapes, skipped = [], None, False, step.outcome.skipped
                for change in changes:
                    reshapes |= not change.number
                    left, wanted = (change.after, change.before) if back else (change.before, change.after)
                    if _unnumbered(now[change.number]) != _unnumbered(left):
                        step.outcome.skipped += 1
                    elif isinstance(wanted, Entry):
                        entries.append(wanted)
                    else:
                        after = wanted
                # Half of a change to the rows would leave text in the wrong cells.
                if step.outcome.skipped == skipped or not reshapes:
                    step.put(sheet, entries, after)
        return step.outcome


def _unnumbered(record: Entry | Sheet) -> Entry | Sheet:
    return structs.replace(record, revision=0) if isinstance(record, Entry) else record
