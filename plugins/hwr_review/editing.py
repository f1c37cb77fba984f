"""What a person can do to a batch's lines and pages."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from msgspec import structs

import hwr
from hwr_review import corrections, grids, reshaping
from hwr_review.boxes import overlap
from hwr_review.history import Author, History, Outcome
from hwr_review.pictures import Pictures
from hwr_review.readers import Readers
from hwr_review.records import Entry, Setup, Sheet, State
from hwr_review.store import ConflictError, Store

_CHANGED_ELSEWHERE = "the line has been changed elsewhere since you saw it"
_SAME_LINE = 0.5  # overlap of two boxes


class LineAt(NamedTuple):
    batch: str
    page: int
    line: int


class Passage(NamedTuple):
    """Some characters of one revision of a line."""

    page: int
    line: int
    revision: int
    start: int
    end: int


class Editor(NamedTuple):
    store: Store
    history: History
    pictures: Pictures
    readers: Readers
    author: Author

    def add_line(self, batch: str, page: int, outline: hwr.Outline, read: bool) -> LineAt:
        sheet = self.store.sheet(batch, page)
        found = None
        with suppress(hwr.ProfileError, hwr.ModelError, hwr.InputError):  # its text can still be typed
            [found] = self.read(sheet, [reshaping.drawn(sheet, outline)]) if read else [None]
        with self.history.step(batch, self.author) as step:
            sheet = self.store.sheet(batch, page)
            entry = reshaping.drawn(sheet, outline)
            step.put(sheet, [structs.replace(entry, text=found.text, words=found.words) if found else entry])
        return LineAt(batch, page, entry.number)

    def change_line(
        self, at: LineAt, revision: int, text: str, state: State, box: hwr.Box, outline: hwr.Outline | None
    ) -> tuple[Sheet, Entry]:
        """`revision` is the one that the change was made to. Repeating a change is harmless."""
        with self.history.step(at.batch, self.author) as step:
            setup, (sheet, old) = self.store.batch(at.batch).setup, self.store.entry(*at)
            if (
                new := corrections.retyped(setup, sheet, reshaping.placed(sheet, old, box, outline), text, state)
            ) != old:
                if revision != old.revision:
                    raise ConflictError(_CHANGED_ELSEWHERE)
                step.put(sheet, [new])
            return self.store.entry(*at)

    def reshape(self, at: LineAt, revision: int, change: Callable[[Setup, Sheet, Entry], list[Entry]]) -> Outcome:
        with self.history.step(at.batch, self.author) as step:
            sheet, entry = self.store.entry(*at)
            if revision != entry.revision or entry.state == "gone":
                raise ConflictError(f"{_CHANGED_ELSEWHERE}: reload the page")
            step.put(sheet, change(self.store.batch(at.batch).setup, sheet, entry))
        return step.outcome

    def change_row(self, at: LineAt, change: grids.RowChange, table: str) -> Outcome:
        """That of a line or, with none, the first of a `table` that has no rows."""
        with self.history.step(at.batch, self.author) as step:
            setup, sheet = self.store.batch(at.batch).setup, self.store.sheet(at.batch, at.page)
            if not at.line:
                after, entries = grids.with_first_row(setup, sheet, table)
            elif (entry := self.store.entry(*at)[1]).state == "gone":
                raise ConflictError(f"{_CHANGED_ELSEWHERE}: reload the page")
            else:
                after, entries = grids.with_row_changed(setup, sheet, entry, change)
            step.put(sheet, entries, after)
        return step.outcome

    def replace(self, batch: str, passages: Iterable[Passage], text: str) -> Outcome:
        by_line = defaultdict(list)
        for passage in sorted(set(passages)):
            by_line[passage.page, passage.line].append(passage)
        with self.history.step(batch, self.author) as step:
            setup = self.store.batch(batch).setup
            for place, own in by_line.items():
                sheet, entry = self.store.entry(batch, *place)
                if any(passage.revision != entry.revision for passage in own):
                    step.outcome.skipped += 1
                    continue
                typed = entry.text
                for passage in reversed(own):
                    typed = typed[: passage.start] + text + typed[passage.end :]
                if (new := corrections.retyped(setup, sheet, entry, typed, entry.state)) != entry:
                    step.put(sheet, [new])
        return step.outcome

    def remove_page(self, batch: str, page: int, removed: bool) -> Outcome:
        with self.history.step(batch, self.author) as step:
            sheet = self.store.sheet(batch, page)
            step.put(sheet, after=structs.replace(sheet, removed=removed))
        return step.outcome

    def turn_page(self, batch: str, page: int, degrees: int) -> Outcome:
        """Read it afresh, turned further anticlockwise. Only its confirmed lines stay."""
        sheet = self.store.sheet(batch, page)
        if sheet.page.fields:
            raise hwr.UsageError("this page is stood upright by its print, so it cannot be turned")
        turn, region = (sheet.page.turn + degrees) % 360, self.pictures.grey(sheet)
        if sheet.page.mirrored:
            region = region.moved(np.fliplr(region.image), [[-1, 0, region.bounds.width], [0, 1, 0]])
        stored = self.store.batch(batch)
        reader = self.readers.reader(stored.setup.reader, stored.model)
        with self.readers.turns:
            read = (reader if isinstance(reader, hwr.ImageReader) else self._recognizer(sheet, None)).read(
                region.turned(turn).replace(upright=True)
            )
        fresh = corrections.sheet_of(
            structs.replace(sheet.page, turn=turn, lines=read.lines, tables=read.tables, profile=read.profile),
            sheet.upload,
        )
        with self.history.step(batch, self.author) as step:
            sheet = self.store.sheet(batch, page)
            kept = [corrections.outlined(sheet, entry) for entry in sheet.entries if entry.state == "confirmed"]
            kept = [reshaping.seated(fresh, entry) for entry in kept]
            gone = [structs.replace(entry, state="gone") for entry in sheet.entries if entry.state != "confirmed"]
            unseen = (entry for entry in fresh.entries if all(overlap(entry.box, k.box) < _SAME_LINE for k in kept))
            new = [structs.replace(entry, number=number) for number, entry in enumerate(unseen, sheet.free_number)]
            step.put(sheet, [*new, *kept, *gone], structs.replace(sheet, page=fresh.page, slope=fresh.slope))
        return step.outcome

    def give_back(self, batch: str, back: int, front: int) -> Outcome:
        """Say that two pages are the sides of one form."""
        with self.history.step(batch, self.author) as step:
            sheet = self.store.sheet(batch, back)
            if (self.store.sheet(batch, front).page.side, sheet.page.side) != (1, 2):
                raise hwr.UsageError("only a form's back can be moved, and only to a front")
            for other in self.store.moved_backs(batch):
                if other.front == front and other.number != back:
                    step.put(other, after=structs.replace(other, front=0))
            step.put(sheet, after=structs.replace(sheet, front=front))
        return step.outcome

    def reread_page(self, batch: str, page: int, profile: str) -> int:
        """Read again a profile's lines that nobody has confirmed or typed in. Returns how many have another text."""
        stored, sheet = self.store.batch(batch), self.store.sheet(batch, page)
        untouched = [
            entry
            for entry in (() if sheet.removed else sheet.entries)
            if entry.state == "open" and corrections.is_as_read(entry) and entry.text not in ("", hwr.UNREADABLE)
            if stored.setup.profile_for(sheet, entry) == profile
        ]
        if untouched and (sheet.page.fields or sheet.page.tables):  # the whole says how each part is to be read
            with self.readers.turns:
                fresh = self.readers.reader(stored.setup.reader, stored.model).read(self.pictures.scan(sheet))
            found = [_same_line(entry, fresh.lines) for entry in untouched]
        else:
            found = self.read(sheet, untouched)
        with self.history.step(batch, self.author) as step:
            sheet = self.store.sheet(batch, page)
            pairs = [(old, line) for old, line in zip(untouched, found, strict=True) if line and old in sheet.entries]
            step.put(sheet, [corrections.reread(sheet, old, line) for old, line in pairs])
        return sum(old.text != line.text for old, line in pairs)

    def read(self, sheet: Sheet, entries: Sequence[Entry]) -> list[hwr.Line | None]:
        """What the model reads in some entries of one profile."""
        if not entries:
            return []
        regions = [self.pictures.line(sheet, entry) for entry in entries]
        with self.readers.turns:
            found = self._recognizer(sheet, entries[0]).read_regions(regions)
        return [lines[0] if lines else None for lines in found]

    def _recognizer(self, sheet: Sheet, entry: Entry | None) -> hwr.Recognizer:
        batch = self.store.batch(sheet.batch)
        profile = batch.setup.profile_for(sheet, entry)
        return self.readers.recognizer(batch.model if self.readers.taught_from(batch.model) == profile else profile)


def _same_line(entry: Entry, lines: Sequence[hwr.Line]) -> hwr.Line | None:
    return next((line for line in lines if overlap(line.box, entry.box) >= _SAME_LINE), None)
