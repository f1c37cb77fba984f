"""What the store keeps: batches of sheets of entries."""

from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct, structs

import hwr
from hwr_review.boxes import sloping_outline

State: TypeAlias = Literal["open", "confirmed", "deleted", "gone"]
"""A deleted line is still shown. One that is gone was joined to another, or its making was undone."""

FileState: TypeAlias = Literal["waiting", "cut", "refused", "read", "dismissed"]

Seat: TypeAlias = tuple[int, tuple[int, int] | None]
"""A block, and a cell if that is a table."""


class Setup(Struct, frozen=True):
    """How a batch was read. It is kept with the batch, which can then be corrected whatever is installed later."""

    reader: str
    """The name that `Readers` knows it by."""
    language: str = "und"
    word_ends: str = ""
    columns: tuple[hwr.Column, ...] = ()
    field_profiles: dict[str, str] = {}
    """By the name of a form's column, or "" for a reader that has none."""
    choices: dict[str, str] = {}
    """Where it chooses a profile for each page or line, each of those with its language."""

    @property
    def profiles(self) -> list[str]:
        named = [*self.field_profiles.values(), *self.choices]
        return list(dict.fromkeys(named)) or ([] if self.columns else [self.reader])

    def profile_for(self, sheet: "Sheet", entry: "Entry | None") -> str:
        field = entry and sheet.field_of(entry)
        own = (entry and entry.profile) or sheet.page.profile or self.field_profiles.get(field.name if field else "")
        return own or next(iter(self.profiles), "")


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
    created: str = ""
    """In ISO 8601. Batches of format 1 have no date."""
    model: str = ""
    """One that was taught here, and now reads in place of the profile that it was taught from."""
    earlier: str = ""
    """A batch that has corrections to the same scans."""


class File(Struct, frozen=True):
    """One that was dropped on a batch. If it is refused, some of its pages may still have been read."""

    name: str
    state: FileState
    upload: str = ""
    problems: tuple[str, ...] = ()
    number: int = 0


class Entry(Struct, frozen=True):
    """A line, or a field or a table's cell in which no line was read."""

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
    polygon: tuple[hwr.Point, ...] = ()
    baseline: tuple[hwr.Point, ...] = ()
    """From the left of the upright line, whichever way that is read."""
    cell: tuple[int, int] | None = None
    profile: str = ""
    language: str = ""
    rtl: bool = False
    is_guessed: bool = False
    """It came with a new row, and nobody has put its box on its writing."""

    @property
    def seat(self) -> Seat:
        return self.block, self.cell

    def in_script_of(self, other: "Entry | hwr.Line") -> "Entry":
        return structs.replace(self, profile=other.profile, language=other.language, rtl=other.rtl)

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
    gone: tuple[Entry, ...] = ()
    slope: float = 0.0
    """How many degrees further clockwise than level its lines run in the source."""
    removed: bool = False
    front: int = 0
    """The number of the sheet that a person has said it is the back of."""

    @property
    def bare(self) -> "Sheet":
        return structs.replace(self, entries=(), gone=())

    @property
    def free_number(self) -> int:
        return max((entry.number for entry in (*self.entries, *self.gone)), default=0) + 1

    def rank_at(self, place: int, share: float = 0.5) -> float:
        """For an entry that is to come just before the one now at `place`."""
        ranks = [self.entries[0].rank - 2, *(entry.rank for entry in self.entries), self.entries[-1].rank + 2]
        return ranks[place] + share * (ranks[place + 1] - ranks[place])

    def outline_of(self, entry: Entry) -> hwr.Outline:
        is_only_a_box = entry.polygon in ((), entry.box.corners) and entry.box_is_as_read
        if (
            is_only_a_box
            and not entry.rtl
            and (outline := sloping_outline([word.box for word in entry.words], self.page))
        ):
            return outline
        baseline = self.page.baseline_of(hwr.Line("", 0, entry.box, (), baseline=entry.baseline))
        return hwr.Outline(entry.polygon or entry.box.corners, baseline, self.page.mirrored)

    def on_page(self, box: hwr.Box) -> hwr.Box:
        width, height = self.page.width, self.page.height
        if not (inside := box.within(hwr.Box(0, 0, width, height))).area:
            raise hwr.UsageError(f"the box {list(box)} covers nothing of the page's {width}×{height} pixels")
        return inside

    def field_of(self, entry: Entry) -> hwr.Field | None:
        return self.page.fields[entry.block] if entry.block < len(self.page.fields) else None


class Act(NamedTuple):
    """One step in an author's history of a batch."""

    batch: str
    author: str
    step: str


class Change(NamedTuple):
    sheet: int
    number: int
    """That of the entry, or 0 for the sheet itself."""
    before: Entry | Sheet
    after: Entry | Sheet
