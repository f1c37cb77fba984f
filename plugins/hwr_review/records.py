"""What the store keeps: batches of sheets of entries."""

from typing import Literal, TypeAlias

from msgspec import Struct

import hwr

State: TypeAlias = Literal["open", "confirmed", "deleted"]


class Setup(Struct, frozen=True):
    """How a batch was read. It is kept with the batch, which can then be corrected whatever is installed later."""

    reader: str
    """The name of a profile or form."""
    language: str = "und"
    word_ends: str = ""
    columns: tuple[hwr.Column, ...] = ()
    field_profiles: dict[str, str] = {}
    """By the name of a form's column, or "" for a reader that has none."""

    @property
    def profiles(self) -> list[str]:
        return list(dict.fromkeys(self.field_profiles.values())) or ([] if self.columns else [self.reader])


class Batch(Struct, frozen=True):
    id: str
    name: str
    setup: Setup
    complete: bool = True
    """False while its pages are still being taken from the file that `hwr run` wrote."""
    offset: int = 0
    """How many bytes of that file have been taken."""
    problem: str = ""
    folder: str = ""
    """Where that file's relative sources begin."""


class Entry(Struct, frozen=True):
    """A line, or a form's field in which no line was read."""

    number: int
    text: str
    box: hwr.Box
    words: tuple[hwr.Word, ...] = ()
    """As they were read. Corrections change only `text`."""
    block: int = 0
    sureness: float = 0.0
    """The confidence of its least sure word, which is its place in the queue."""
    state: State = "open"
    revision: int = 0
    """How often it has been changed."""
    rank: float = 0.0
    """Its place in reading order."""

    @property
    def box_is_as_read(self) -> bool:
        return bool(self.words) and self.box == hwr.Box.around(word.box for word in self.words)


class Sheet(Struct, frozen=True):
    """One page of a batch."""

    page: hwr.Page
    """As it was read, but with no lines: those are `entries`."""
    upload: str | None
    """The path of its file within the workspace, if it was dropped on the page."""
    entries: tuple[Entry, ...] = ()
    follows_failure: bool = False
    batch: str = ""
    number: int = 0

    def on_page(self, box: hwr.Box) -> hwr.Box:
        width, height = self.page.width, self.page.height
        if not (inside := box.within(hwr.Box(0, 0, width, height))).area:
            raise hwr.UsageError(f"the box {list(box)} covers nothing of the page's {width}×{height} pixels")
        return inside

    def field_of(self, entry: Entry) -> hwr.Field | None:
        return self.page.fields[entry.block] if entry.block < len(self.page.fields) else None
