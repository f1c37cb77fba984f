"""What was read: a page of lines of words, in pixels of the upright source."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import starmap
from typing import Any, Literal, NamedTuple, TypeAlias

from msgspec import Struct, structs

Level: TypeAlias = Literal["auto", "page", "line", "glyph"]
"""What an image holds. Only a whole input can be `auto`: nobody has said, and the segment steps find out."""

FieldType: TypeAlias = Literal["text", "date", "amount", "id", "tick"]

Point: TypeAlias = tuple[int, int]
"""x and y. Whole numbers are the corners of pixels."""

DOUBTFUL = 0.8
"""A word less sure than this deserves a person's look."""


class Box(NamedTuple):
    """Pixels, with `right` and `bottom` just outside."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> int:
        return max(0, self.right - self.left)

    @property
    def height(self) -> int:
        return max(0, self.bottom - self.top)

    @property
    def area(self) -> int:
        return self.width * self.height

    @property
    def corners(self) -> tuple[Point, ...]:
        """Clockwise from the top left."""
        return (self.left, self.top), (self.right, self.top), (self.right, self.bottom), (self.left, self.bottom)

    def within(self, other: "Box") -> "Box":
        """The part of this box that is inside `other`. Its area is 0 where they do not meet."""
        left, top, right, bottom = other
        return Box(
            min(max(self.left, left), right),
            min(max(self.top, top), bottom),
            min(max(self.right, left), right),
            min(max(self.bottom, top), bottom),
        )


class Word(Struct, frozen=True, omit_defaults=True):
    text: str
    confidence: float
    """The probability that the whole word is right."""
    box: Box
    alternatives: tuple[str, ...] = ()
    """Other readings, likeliest first."""
    joined: bool = False
    """No space comes before it, as between Tibetan syllables."""


class Line(Struct, frozen=True, omit_defaults=True):
    text: str
    confidence: float
    """The mean of its words' confidences."""
    box: Box
    words: tuple[Word, ...]
    block: int = 0
    """The lines of one column, folio or margin title share a number."""
    polygon: tuple[Point, ...] = ()
    """Its outline. Empty where only its box is known."""
    baseline: tuple[Point, ...] = ()
    """In the direction of reading. Empty where only its box is known."""
    cell: tuple[int, int] | None = None
    """Its row and column in the table that has its `block`."""
    profile: str = ""
    """The one that read it, where several were given."""
    language: str = ""
    """Its BCP 47 tag, where the reader's own does not hold for every line."""
    rtl: bool = False
    """It runs from right to left. Its text and words are in logical order all the same."""

    @property
    def doubtful(self) -> bool:
        return any(word.confidence < DOUBTFUL for word in self.words)


class Cell(Struct, frozen=True, omit_defaults=True):
    """A place in a table. What is written there is in the page's lines."""

    row: int
    column: int
    box: Box
    row_span: int = 1
    column_span: int = 1


class Table(Struct, frozen=True, omit_defaults=True):
    block: int
    """That of its lines."""
    box: Box
    rows: int
    columns: int
    cells: tuple[Cell, ...]
    """Row by row, the empty ones too. They cover each place once."""


class Column(Struct, frozen=True, omit_defaults=True):
    """What a form asks for in one field, or in one column of a table."""

    name: str
    """In a table, `table.column`."""
    type: FieldType = "text"
    side: int = 1
    required: bool = False
    notation: str = ""
    """The order of a date's parts, such as `dmy`, or an amount's decimal mark."""
    length: int | None = None
    """How many characters an ID has."""
    latest_year: int | None = None
    """No date is later. It gives a two-digit year its century."""
    same_as: str = ""
    """The field on the front that this one, on the back, repeats. The two sides are joined by it."""
    pattern: str = ""
    """What all of its text must match, if anything."""

    @property
    def table(self) -> str:
        return self.name.rpartition(".")[0]


class Field(Struct, frozen=True, omit_defaults=True):
    """What one copy of a form says in one column."""

    name: str
    text: str
    """As it was written."""
    value: str
    """Normalised: `2024-02-01`, `1234.5`, `yes`. Empty where the text is not a possible value."""
    confidence: float
    box: Box
    problem: str = ""
    row: int = 0
    """Its row in a table, from 1."""

    @property
    def doubtful(self) -> bool:
        return bool(self.problem) or self.confidence < DOUBTFUL


class Page(Struct, frozen=True, omit_defaults=True):
    source: str
    page: int
    """Its place in the source, from 1."""
    width: int
    height: int
    lines: tuple[Line, ...]
    turn: int = 0
    """Degrees anticlockwise by which the source had to be turned for its writing to stand upright."""
    side: int = 0
    """Which side of a form it is, from 1; 0 where it was not read as a form."""
    fields: tuple[Field, ...] = ()
    """The lines of `fields[i]` are those whose `block` is `i`."""
    mirrored: bool = False
    """The source had to be flipped left to right, before it was turned, for its writing to stand upright."""
    pair: int = 0
    """Where a person has said that a front and the back after it are one form, both have this number."""
    tables: tuple[Table, ...] = ()
    profile: str = ""
    """The one that was chosen for it, where none was given."""

    @property
    def text(self) -> str:
        """A table's row is one line of it, with tabs between the cells."""
        return "".join(
            _between(before, line) + line.text for before, line in zip((None, *self.lines), self.lines, strict=False)
        )

    def cells_of(self, table: Table) -> list[tuple[Cell, list[Line]]]:
        """Each cell with the lines in it."""
        written: defaultdict[tuple[int, int] | None, list[Line]] = defaultdict(list)
        for line in self.lines:
            if line.block == table.block:
                written[line.cell].append(line)
        return [(cell, written[cell.row, cell.column]) for cell in table.cells]

    @property
    def doubtful(self) -> bool:
        return any(self.doubts)

    @property
    def doubts(self) -> list[bool]:
        """Whether each word is in doubt, and one more for each field that is so though its words are not."""
        shown = {line.block for line in self.lines if line.doubtful}
        words = [word.confidence < DOUBTFUL for line in self.lines for word in line.words]
        return words + [True for block, field in enumerate(self.fields) if field.doubtful and block not in shown]

    def baseline_of(self, line: Line) -> tuple[Point, ...]:
        """In the direction of reading."""
        return self.foot_of(line)[:: -1 if line.rtl else 1]

    def foot_of(self, line: Line) -> tuple[Point, ...]:
        """Its baseline, or else the edge of its box that the writing stands on, from the left of the upright line."""
        left, top, right, bottom = line.box
        corners = (Box(right, top, left, bottom) if self.mirrored else line.box).corners
        own = line.baseline[:: -1 if line.rtl else 1]
        return own or (corners[(self.turn // 90 + 3) % 4], corners[(self.turn // 90 + 2) % 4])

    def to_dict(self) -> dict[str, Any]:
        """The object that `hwr run --format json` prints."""

        def entry(item: Line | Word | Field) -> dict[str, Any]:
            return {"text": item.text, "confidence": round(item.confidence, 4), "box": list(item.box)}

        def line_entry(line: Line) -> dict[str, Any]:
            return (
                entry(line)
                | _stated(profile=line.profile, language=line.language, rtl=line.rtl, cell=list(line.cell or ()))
                | {
                    "block": line.block,
                    "polygon": list(map(list, line.polygon or line.box.corners)),
                    "baseline": list(map(list, self.baseline_of(line))),
                    "words": list(map(entry, line.words)),
                }
            )

        def cell_entry(cell: Cell, lines: list[Line]) -> dict[str, Any]:
            least = min((word.confidence for line in lines for word in line.words), default=1.0)
            text = " ".join(line.text for line in lines)
            return structs.asdict(cell) | {"text": text, "confidence": round(least, 4), "box": list(cell.box)}

        def table_entry(table: Table) -> dict[str, Any]:
            cells = list(starmap(cell_entry, self.cells_of(table)))
            return structs.asdict(table) | {"box": list(table.box), "cells": cells}

        lines = list(map(line_entry, self.lines))
        size = {"width": self.width, "height": self.height, "turn": self.turn, "mirrored": self.mirrored}
        page = {"source": self.source, "page": self.page, **_stated(profile=self.profile), **size}
        page |= {"text": self.text, "lines": lines, "tables": list(map(table_entry, self.tables))}
        if not self.side:
            return page
        fields = [structs.asdict(field) | entry(field) for field in self.fields]
        return page | {"side": self.side, "fields": fields}


def _between(before: Line | None, line: Line) -> str:
    if before is None:
        return ""
    if before.block != line.block or not (before.cell and line.cell) or before.cell[0] != line.cell[0]:
        return "\n"
    return "\t" * (line.cell[1] - before.cell[1]) or " "


def _stated(**values: object) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}
