"""From a page as it was read to a sheet of entries, a person's changes to those, and back to a page."""

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from statistics import fmean

from msgspec import structs

import hwr
from hwr_review.boxes import outline_in, slope_of
from hwr_review.records import Entry, Setup, Sheet, State
from hwr_review.wording import spell, words_of

_OTHER_TICK = {"yes": ("no",), "no": ("yes",)}


def sheet_of(page: hwr.Page, upload: str | None, follows_failure: bool = False) -> Sheet:
    """Each line is an entry. So is each field or cell without a line, so that a tick or a blank can be corrected."""
    sheet = Sheet(structs.replace(page, lines=()), upload, (), follows_failure)
    written = {line.block for line in page.lines}
    unwritten = [_as_line(field, block) for block, field in enumerate(page.fields) if block not in written]
    lines = sorted([*page.lines, *unwritten], key=lambda line: line.block) if page.fields else page.lines
    slope = slope_of(page, (sheet.outline_of(_entry(page, line, 0)) for line in lines))
    entries = (_entry(page, line, number) for number, line in enumerate(_with_empty_cells(page, lines, slope), 1))
    return structs.replace(sheet, entries=tuple(entries), slope=slope)


def _entry(page: hwr.Page, line: hwr.Line, number: int) -> Entry:
    sureness = 0.0 if page.fields and page.fields[line.block].problem else _sureness(line)
    entry = Entry(number, line.text, line.box, line.words, line.block, sureness, rank=float(number), cell=line.cell)
    baseline = line.baseline and page.foot_of(line)
    return structs.replace(entry.in_script_of(line), polygon=line.polygon, baseline=baseline)


def _with_empty_cells(page: hwr.Page, lines: Sequence[hwr.Line], slope: float) -> Iterator[hwr.Line]:
    tables = {table.block: table for table in page.tables}
    blocks = set(tables)
    for line in lines:
        if not line.cell or line.block not in blocks:
            yield structs.replace(line, cell=None)
        elif table := tables.pop(line.block, None):
            for cell, own in page.cells_of(table):
                outline = outline_in(cell.box, slope, page)
                shape = {"polygon": outline.polygon, "baseline": outline.baseline[:: -1 if line.rtl else 1]}
                empty = structs.replace(line, text="", confidence=1, words=(), box=cell.box, **shape)
                yield from own or [structs.replace(empty, cell=(cell.row, cell.column))]


def _sureness(line: hwr.Line) -> float:
    return (
        0.0 if hwr.UNREADABLE in line.text else min((word.confidence for word in line.words), default=line.confidence)
    )


def _as_line(field: hwr.Field, block: int) -> hwr.Line:
    word = hwr.Word(field.text, field.confidence, field.box, _OTHER_TICK.get(field.text, ()))
    return hwr.Line(field.text, field.confidence, field.box, (word,) if field.text else (), block)


def tidied(text: str) -> str:
    printable = "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in text)
    return " ".join(unicodedata.normalize("NFC", printable).split())


def retyped(setup: Setup, sheet: Sheet, entry: Entry, text: str, state: State) -> Entry:
    """A date, amount, ID or tick that is not one stays a doubt: confirmed, it would leave its cell empty or wrong."""
    entry = structs.replace(entry, text=tidied(text), state=state)
    if not is_checked(setup, sheet, entry) or state not in ("open", "confirmed"):
        return entry
    entries = tuple(entry if other.number == entry.number else other for other in sheet.entries)
    field = corrected_field(setup, structs.replace(sheet, entries=entries), entry.block)
    is_invalid = field.text and field.problem and (not field.value or _column(setup, field).type == "id")
    return structs.replace(entry, state="open", sureness=0.0) if is_invalid else entry


def outlined(sheet: Sheet, entry: Entry) -> Entry:
    """With its polygon and baseline written out, so that they no longer follow its box or its page's turn."""
    outline = sheet.outline_of(entry)
    return structs.replace(entry, polygon=outline.polygon, baseline=outline.baseline)


def reread(sheet: Sheet, entry: Entry, line: hwr.Line) -> Entry:
    box = line.box.within(sheet.on_page(sheet.outline_of(entry).box))
    words = tuple(structs.replace(word, box=word.box.within(box)) for word in line.words)
    return structs.replace(outlined(sheet, entry), text=line.text, words=words, box=box, sureness=_sureness(line))


def is_as_read(entry: Entry) -> bool:
    """Whether its text is the model's, with nothing typed."""
    return spell(entry.words, entry.text)


def is_checked(setup: Setup, sheet: Sheet, entry: Entry) -> bool:
    field = sheet.field_of(entry)
    return field is not None and _column(setup, field).type != "text"


def current_words(setup: Setup, sheet: Sheet, entry: Entry) -> list[hwr.Word]:
    words = words_of(entry, setup.word_ends, sheet.page)
    if entry.state == "confirmed":
        words = [structs.replace(word, confidence=1.0) for word in words]
    return [structs.replace(word, confidence=0.0) if hwr.UNREADABLE in word.text else word for word in words]


def is_writing(setup: Setup, sheet: Sheet, entry: Entry) -> bool:
    """Whether its text is what is written in its box. That of a tick is not."""
    field = sheet.field_of(entry)
    is_tick = field is not None and _column(setup, field).type == "tick"
    return bool(entry.text) and entry.state != "deleted" and not is_tick


def corrected_field(setup: Setup, sheet: Sheet, block: int) -> hwr.Field:
    field = sheet.page.fields[block]
    entries = [entry for entry in sheet.entries if entry.block == block]
    kept = [entry for entry in entries if entry.state != "deleted"]
    text = " ".join(entry.text for entry in kept if entry.text)
    if text == field.text and all(entry.state == "open" for entry in entries):
        return field
    confidence = min((word.confidence for entry in kept for word in current_words(setup, sheet, entry)), default=1.0)
    column = _column(setup, field)
    field = hwr.filled(column, text, confidence, field.box, field.row)
    if text and not field.problem and not any(_fits(column.pattern, each) for each in (text, field.value)):
        return structs.replace(field, problem=f"'{text}' does not fit the pattern {column.pattern}")
    return field


def _fits(pattern: str, text: str) -> bool:
    constraint = _constraint(pattern)
    return constraint is None or constraint.matches(text)


@lru_cache
def _constraint(pattern: str) -> hwr.Constraint | None:
    return hwr.constrain(pattern=pattern or None)


def corrected_page(setup: Setup, sheet: Sheet) -> hwr.Page:
    lines = []
    for entry in sheet.entries:
        if is_writing(setup, sheet, entry):
            words = tuple(current_words(setup, sheet, entry))
            confidence = fmean(word.confidence for word in words)
            shape = entry.polygon, entry.baseline[:: -1 if entry.rtl else 1], entry.cell
            script = entry.profile, entry.language, entry.rtl
            lines.append(hwr.Line(entry.text, confidence, entry.box, words, entry.block, *shape, *script))
    fields = tuple(corrected_field(setup, sheet, block) for block in range(len(sheet.page.fields)))
    return structs.replace(sheet.page, lines=tuple(lines), fields=fields)


def _column(setup: Setup, field: hwr.Field) -> hwr.Column:
    return next(column for column in setup.columns if column.name == field.name)
