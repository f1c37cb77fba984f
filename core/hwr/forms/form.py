"""A form as it is read: its blanks, and a slot for each thing that is written on it."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct, structs

from hwr.errors import InputError, ProfileError, unknown
from hwr.exports.rows import header_of
from hwr.forms.schema import VERSION, Answer, ColumnTable, FieldTable, FormTable, GridTable, Table, spans
from hwr.hooks.formats import Context
from hwr.inputs.images import load_image
from hwr.pictures.arrays import Grey
from hwr.results import Box, Column
from hwr.steps.options import convert_table
from hwr.text.files import read_text, read_toml
from hwr.text.tidying import tidy

_TYPES = ("text", "date", "amount", "id", "tick", "table")


class Rules(Struct, frozen=True):
    """How a column's writing is read."""

    profile: str | None = None
    allow: str | None = None
    pattern: str | None = None
    lexicon: tuple[str, ...] | None = None
    lines: int | None = None
    in_cells: bool = False


class Slot(Struct, frozen=True):
    """The place of one field, or of one cell of a table."""

    column: Column
    rules: Rules
    parts: tuple[Box, ...]
    """Its box in the blank's pixels, cut into its cells or at its splits."""
    row: int = 0

    @property
    def box(self) -> Box:
        return Box.around(self.parts)


class Form(Struct, frozen=True, eq=False):
    origin: str
    blanks: tuple[Grey, ...]
    slots: tuple[Slot, ...]
    files: tuple[Path, ...] = ()
    """Those that it was made from."""

    @property
    def columns(self) -> tuple[Column, ...]:
        return tuple(dict.fromkeys(slot.column for slot in self.slots))


def load_form(path: str | os.PathLike[str]) -> Form:
    """Read and check a form's TOML file, with the blanks and lexicons that it names."""
    path = Path(path)
    table = read_toml(path)
    if isinstance(version := table.get("version"), int) and version > VERSION:
        raise ProfileError(f"{path}: its format is version {version}, newer than this hwr reads; upgrade hwr")
    settings = convert_table(table, FormTable, f"{path}: ")
    pictures = [path.parent / name for name in (settings.blank, settings.back) if name]
    try:
        blanks = tuple(load_image(picture).image for picture in pictures)
    except InputError as cause:
        raise ProfileError(f"{path}: the blank: {cause}") from cause
    loader = _Loader(path.parent, settings, blanks)
    fields = [list(loader.slots(field, _where(f"{path}: fields", i, field))) for i, field in enumerate(settings.fields)]
    form = Form(str(path), blanks, tuple(slot for slots in fields for slot in slots), (path, *pictures, *loader.files))
    # Not `form.columns`, in which two fields that are alike in all but their boxes are one.
    asked = [slot.column for slot in form.slots if slot.row <= 1]
    [(name, uses)] = Counter(header_of(Context(columns=asked))).most_common(1)
    if uses > 1:
        raise ProfileError(f"{path}: the spreadsheet would have two columns named '{name}'; rename a field")
    if unused := set(range(1, len(blanks) + 1)) - {column.side for column in asked}:
        raise ProfileError(f"{path}: no field has `side = {unused.pop()}`; a form with one side to read has no `back`")
    _check_shared_field(asked, path)
    return form


def _check_shared_field(columns: list[Column], path: Path) -> None:
    on_front = {column.name: column for column in columns if column.side == 1 and not column.table}
    for count, column in enumerate(column for column in columns if column.same_as):
        where = f"{path}: fields.{column.name}.same_as"
        if count or column.side != 2:
            raise ProfileError(f"{where}: it is for one field only, and that has `side = 2`")
        if column.same_as not in on_front:
            raise ProfileError(f"{where}: {unknown('field on the front', column.same_as, on_front)}")
        if column.type == "tick" or column.type != on_front[column.same_as].type:
            raise ProfileError(f"{where}: the two fields must be of one type, and not ticks")


def _where(array: str, index: int, table: Table) -> str:
    return f"{array}.{table.get('name', index + 1)}"


class _Loader(Struct, frozen=True):
    folder: Path
    settings: FormTable
    blanks: tuple[Grey, ...]
    files: list[Path] = []

    def slots(self, table: Table, where: str) -> Iterator[Slot]:
        if (kind := table.get("type", "text")) not in _TYPES:
            raise ProfileError(f"{where}.type: {unknown('type', str(kind), _TYPES)}")
        try:
            if kind == "table":
                yield from self._grid(convert_table(table, GridTable, f"{where}."), where)
            else:
                field = convert_table(table, FieldTable, f"{where}.")
                yield self._slot(field, field.name, Box(*field.box), field.side)
        except (ValueError, InputError) as cause:
            raise ProfileError(f"{where}: {cause}") from cause

    def _grid(self, grid: GridTable, where: str) -> Iterator[Slot]:
        _, top, _, bottom = grid.box
        whole_columns = []
        for index, table in enumerate(grid.columns):
            column = convert_table(table, ColumnTable, _where(f"{where}.columns", index, table) + ".")
            box = Box(column.left, top, column.right, bottom)
            whole_columns.append(self._slot(column, f"{grid.name}.{column.name}", box, grid.side))
        for row, (row_top, row_bottom) in enumerate(spans(top, bottom, grid.rows), 1):
            for slot in whole_columns:
                parts = tuple(part._replace(top=row_top, bottom=row_bottom) for part in slot.parts)
                yield structs.replace(slot, parts=parts, row=row)

    def _slot(self, answer: Answer, name: str, box: Box, side: int) -> Slot:
        if side > len(self.blanks):
            raise ValueError("it is on side 2, but the form names no `back`")
        height, width = self.blanks[side - 1].shape
        if not box.area or box.within(Box(0, 0, width, height)) != box:
            raise ValueError(
                f"{list(box)} is not [left, top, right, bottom] inside the blank's {width}×{height} pixels"
            )
        division = answer.cells or answer.splits or 1
        parts = tuple(box._replace(left=left, right=right) for left, right in spans(box.left, box.right, division))
        return Slot(self._column(answer, name, side), self._rules(answer), parts)

    def _column(self, answer: Answer, name: str, side: int) -> Column:
        settings = self.settings
        if answer.type == "date" and not settings.date_order:
            raise ValueError('01/02/2024 can be two days, so the form needs date_order = "dmy", "mdy" or "ymd"')
        if answer.type == "amount" and not settings.decimal:
            raise ValueError('1.234 can be two amounts, so the form needs decimal = "," or "."')
        notation = {"date": settings.date_order, "amount": settings.decimal}.get(answer.type) or ""
        required = _is_number(answer) if answer.required is None else answer.required
        latest_year = settings.latest_year if answer.type == "date" else None
        same_as = answer.same_as if isinstance(answer, FieldTable) else None
        return Column(
            name, answer.type, side, required, notation, answer.length, latest_year, same_as or "", _pattern(answer)
        )

    def _rules(self, answer: Answer) -> Rules:
        profile = answer.profile or (_is_number(answer) and self.settings.number_profile) or self.settings.profile
        if profile and profile.lower().endswith(".toml"):
            profile = str(self._file(profile))
        lexicon = None
        if answer.lexicon:
            lexicon = tuple(tidy(read_text(self._file(answer.lexicon))).splitlines())
            if not lexicon:
                raise ValueError(f"the lexicon {answer.lexicon} is empty")
        return Rules(profile, answer.allow, answer.pattern, lexicon, answer.lines, in_cells=bool(answer.cells))

    def _file(self, name: str) -> Path:
        self.files.append(self.folder / name)
        return self.files[-1]


def _pattern(answer: Answer) -> str:
    if answer.pattern or answer.type != "id" or answer.lexicon:
        return answer.pattern or ""
    return f"[{re.escape(answer.allow)} ]*" if answer.allow else r"[\d ]*"


def _is_number(answer: Answer) -> bool:
    return answer.type in ("date", "amount", "id")
