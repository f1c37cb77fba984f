"""From a page as it was read to a sheet of entries, a person's changes to those, and back to a page."""

import unicodedata
from statistics import fmean

from msgspec import structs

import hwr
from hwr.forms import filled
from hwr_review.boxes import overlap, turned
from hwr_review.records import Entry, Setup, Sheet, State
from hwr_review.wording import words_of

_OTHER_TICK = {"yes": ("no",), "no": ("yes",)}


def sheet_of(page: hwr.Page, upload: str | None, follows_failure: bool = False) -> Sheet:
    """Each line is an entry. So is each field without a line, so that a tick or an empty field can be corrected."""
    written = {line.block for line in page.lines}
    unwritten = [_as_line(field, block) for block, field in enumerate(page.fields) if block not in written]
    lines = sorted([*page.lines, *unwritten], key=lambda line: line.block) if page.fields else page.lines
    entries = []
    for number, line in enumerate(lines, 1):
        sureness = min((word.confidence for word in line.words), default=line.confidence)
        if hwr.UNREADABLE in line.text or (page.fields and page.fields[line.block].problem):
            sureness = 0.0
        entries.append(Entry(number, line.text, line.box, line.words, line.block, sureness, rank=float(number)))
    return Sheet(structs.replace(page, lines=()), upload, tuple(entries), follows_failure)


def _as_line(field: hwr.Field, block: int) -> hwr.Line:
    word = hwr.Word(field.text, field.confidence, field.box, _OTHER_TICK.get(field.text, ()))
    return hwr.Line(field.text, field.confidence, field.box, (word,) if field.text else (), block)


def drawn(sheet: Sheet, box: hwr.Box) -> Entry:
    """A new entry. On a form it belongs to the field that it lies on; else to the nearest line's block."""
    number = max((entry.number for entry in sheet.entries), default=0) + 1
    entry = Entry(number, "", sheet.on_page(box), revision=1, rank=float(number))
    if sheet.entries:
        block = min(sheet.entries, key=lambda other: _distance(box, other.box)).block
        entry = structs.replace(entry, block=block, rank=_rank_in(sheet, block, box))
    return _in_field(sheet, entry)


def _rank_in(sheet: Sheet, block: int, box: hwr.Box) -> float:
    """Just after the block's last line that is read before the box, or else just before its first."""
    own = turned(box, sheet.page.turn)

    def comes_before(other: hwr.Box) -> bool:
        same_row = abs(own.top + own.bottom - other.top - other.bottom) < max(own.height, other.height)
        return other.left <= own.left if same_row else other.top < own.top

    others = [entry for entry in sheet.entries if entry.block == block]
    earlier = [entry.rank for entry in others if comes_before(turned(entry.box, sheet.page.turn))]
    ranks = [0.0, *(entry.rank for entry in sheet.entries), sheet.entries[-1].rank + 2]
    following = ranks.index(earlier[-1]) + 1 if earlier else ranks.index(others[0].rank)
    return (ranks[following - 1] + ranks[following]) / 2


def changed(sheet: Sheet, entry: Entry, text: str, box: hwr.Box, state: State) -> Entry:
    """With the same revision. An entry whose box has moved is a doubt until someone confirms it."""
    printable = "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in text)
    entry = structs.replace(entry, text=" ".join(unicodedata.normalize("NFC", printable).split()), state=state)
    if box == entry.box:
        return entry
    moved = structs.replace(entry, box=sheet.on_page(box), sureness=0.0)
    return moved if entry.words else _in_field(sheet, moved)


def _in_field(sheet: Sheet, entry: Entry) -> Entry:
    if not sheet.page.fields:
        return entry
    best, block = max((overlap(entry.box, field.box), block) for block, field in enumerate(sheet.page.fields))
    return structs.replace(entry, block=block if best else len(sheet.page.fields))


def _distance(first: hwr.Box, second: hwr.Box) -> tuple[int, int]:
    """The gap between them, and then how far apart their edges are."""
    around = hwr.Box.around([first, second])
    gap = max(0, around.width - first.width - second.width) + max(0, around.height - first.height - second.height)
    return gap, sum(abs(a - b) for a, b in zip(first, second, strict=True))


def current_words(setup: Setup, sheet: Sheet, entry: Entry) -> list[hwr.Word]:
    words = words_of(entry, setup.word_ends, sheet.page.turn)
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
    return filled(_column(setup, field), text, confidence, field.box, field.row)


def corrected_page(setup: Setup, sheet: Sheet) -> hwr.Page:
    lines = []
    for entry in sheet.entries:
        if is_writing(setup, sheet, entry):
            words = tuple(current_words(setup, sheet, entry))
            lines.append(hwr.Line(entry.text, fmean(word.confidence for word in words), entry.box, words, entry.block))
    fields = tuple(corrected_field(setup, sheet, block) for block in range(len(sheet.page.fields)))
    return structs.replace(sheet.page, lines=tuple(lines), fields=fields)


def _column(setup: Setup, field: hwr.Field) -> hwr.Column:
    return next(column for column in setup.columns if column.name == field.name)
