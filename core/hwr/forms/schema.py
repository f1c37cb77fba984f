"""A form's TOML file, key for key."""

from itertools import pairwise
from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct

VERSION = 1

Count: TypeAlias = Annotated[int, Meta(ge=1, le=200)]
Table: TypeAlias = dict[str, Any]

_NOT_FOR_TICKS = ("profile", "allow", "pattern", "lexicon", "cells", "splits", "lines")


class FormTable(Struct, frozen=True, kw_only=True):
    version: Annotated[int, Meta(ge=1)]
    blank: str
    back: str | None = None
    profile: str | None = None
    number_profile: str | None = None
    date_order: str | None = None
    latest_year: Annotated[int, Meta(ge=1000, le=9999)] | None = None
    decimal: Literal[",", "."] | None = None
    fields: Annotated[list[Table], Meta(min_length=1)]

    def __post_init__(self) -> None:
        if self.date_order not in (None, "dmy", "mdy", "ymd"):
            raise ValueError(f"date_order is 'dmy', 'mdy' or 'ymd', not '{self.date_order}'")


class Named(Struct, frozen=True, kw_only=True):
    name: str

    def __post_init__(self) -> None:
        if not self.name.strip() or "." in self.name:
            raise ValueError("a name cannot be empty, or hold the '.' that parts a table's name from its column's")


class Answer(Named, frozen=True, kw_only=True):
    """The options that a field shares with a table's column."""

    type: Literal["text", "date", "amount", "id", "tick"] = "text"
    profile: str | None = None
    allow: str | None = None
    pattern: str | None = None
    lexicon: str | None = None
    required: bool | None = None
    length: Count | None = None
    lines: Count | None = None
    cells: Count | list[int] | None = None
    splits: list[int] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.type == "tick" and (given := [key for key in _NOT_FOR_TICKS if getattr(self, key) is not None]):
            raise ValueError(f"a tick box is not read as text, so it has no `{given[0]}`")
        if self.length and self.type != "id":
            raise ValueError('`length` is for type = "id"')
        if self.cells and self.splits:
            raise ValueError("give `cells` or `splits`, not both")
        if (self.lines or 1) > 1 and (self.cells or self.splits or self.pattern or self.lexicon):
            raise ValueError("`cells`, `splits`, `pattern` and `lexicon` are for one line; make each line a field")


class FieldTable(Answer, frozen=True, kw_only=True):
    box: tuple[int, int, int, int]
    side: Literal[1, 2] = 1
    same_as: str | None = None


class ColumnTable(Answer, frozen=True, kw_only=True):
    left: int
    right: int


class GridTable(Named, frozen=True, kw_only=True):
    type: Literal["table"]
    box: tuple[int, int, int, int]
    side: Literal[1, 2] = 1
    rows: Count | list[int]
    columns: Annotated[list[Table], Meta(min_length=1)]


def spans(start: int, end: int, division: int | list[int]) -> list[tuple[int, int]]:
    """From `start` to `end` in so many equal parts, or cut at the listed places."""
    if isinstance(division, int):
        division = [start + round((end - start) * part / division) for part in range(1, division)]
    parts = list(pairwise([start, *division, end]))
    if any(first >= last for first, last in parts):
        raise ValueError(f"the places {division} must rise, and lie between {start} and {end}")
    return parts
