"""Drawing, moving, splitting, joining and ordering a sheet's entries. Each function gives those that it changes."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise

import cv2
import numpy as np
from msgspec import structs

import hwr
from hwr_review.boxes import as_points, extent_of, level_box, overlap
from hwr_review.corrections import current_words
from hwr_review.records import Entry, Seat, Setup, Sheet
from hwr_review.wording import spans_of

_SLIVER = 0.6  # of a line's thickness; a thinner one above or below it may be its accents


def drawn(sheet: Sheet, outline: hwr.Outline) -> Entry:
    """A new entry. It belongs to the field or cell that it lies on; else to the nearest line's block."""
    entry = _shaped(sheet, Entry(sheet.free_number, "", outline.box, rank=sheet.free_number), outline)
    axes = sheet.outline_of(entry).axes
    own = level_box(outline, axes)
    if boxes := {other.number: level_box(sheet.outline_of(other), axes) for other in sheet.entries}:
        nearest = min(sheet.entries, key=lambda other: _distance(own, boxes[other.number]))
        entry = seated(sheet, structs.replace(entry.in_script_of(nearest), block=nearest.block))
        beside = [place for place, other in enumerate(sheet.entries) if other.seat == entry.seat]
        beside = beside or [place for place, other in enumerate(sheet.entries) if other.block == nearest.block]
        earlier = [place for place in beside if _comes_before(boxes[sheet.entries[place].number], own, entry.rtl)]
        is_outside = nearest.cell and not entry.cell  # of a table, which it must not part
        place = beside[0] if not earlier else (beside if is_outside else earlier)[-1] + 1
        entry = structs.replace(entry, rank=sheet.rank_at(place))
    return entry


def seated(sheet: Sheet, entry: Entry) -> Entry:
    """In the field or cell that it covers most of."""
    page = sheet.page
    seats: list[tuple[hwr.Box, Seat]] = [(field.box, (block, None)) for block, field in enumerate(page.fields)]
    seats += [(cell.box, (table.block, (cell.row, cell.column))) for table in page.tables for cell in table.cells]
    best, (block, cell) = max(((overlap(entry.box, box), seat) for box, seat in seats), default=(0, entry.seat))
    if best:
        return structs.replace(entry, block=block, cell=cell)
    if page.fields or any(table.block == entry.block for table in page.tables):
        block = len(page.fields) or max(block for block, _ in (entry.seat, *(e.seat for e in sheet.entries))) + 1
        return structs.replace(entry, block=block, cell=None)
    return structs.replace(entry, cell=None)


def placed(sheet: Sheet, entry: Entry, box: hwr.Box, outline: hwr.Outline | None = None) -> Entry:
    """With `outline`, or else with its own stretched into `box`. If that moves it, it is a doubt until confirmed."""
    now = sheet.outline_of(entry)
    if outline is None or outline.box != box:
        outline = now if box == entry.box else _stretched(now, entry.box, sheet.on_page(box))
    if (outline.polygon, outline.baseline) == (now.polygon, now.baseline):
        return entry
    moved = structs.replace(_shaped(sheet, entry, outline), sureness=0.0, is_guessed=False)
    is_own = entry.box_is_as_read or entry.is_guessed or not sheet.page.fields
    return moved if is_own else seated(sheet, moved)


def split(setup: Setup, sheet: Sheet, entry: Entry, at: int) -> list[Entry]:
    """In two, after so many characters. The second part comes first."""
    texts = entry.text[:at].strip(), entry.text[at:].strip()
    if not all(texts):
        raise hwr.UsageError("To split a line, put the caret where its second part begins.")
    outline = sheet.outline_of(entry)
    axes = outline.axes
    polygon, baseline = (np.array(path) @ axes.T for path in (outline.polygon, outline.baseline))
    start, end = polygon[:, 0].min(), polygon[:, 0].max()
    extent = partial(extent_of, along=axes[0], thickness=outline.thickness)
    way = -1 if entry.rtl else 1
    places = [
        pair
        for word, first, last in spans_of(entry.text, current_words(setup, sheet, entry))
        for pair in zip((first, last), extent(word.box)[::way], strict=True)
    ]
    middle = at - (entry.text[at - 1] == " ") / 2 + (entry.text[at] == " ") / 2
    characters, xs = np.array(places).T
    x = float(np.clip(np.interp(middle, characters, xs), start + 1, end - 1))

    def part(whole: Entry, text: str, side: int) -> Entry:
        own_baseline = _stretch_of(baseline, *sorted([x, end if side > 0 else start]))
        own = hwr.Outline(as_points(_clipped(polygon, x, side) @ axes), as_points(own_baseline @ axes))
        words = tuple(word for word in entry.words if side * (np.mean(extent(word.box)) - x) > 0)
        return _worded(_shaped(sheet, whole, own), text, words, entry.box_is_as_read)

    rank = sheet.rank_at(sheet.entries.index(entry) + 1)
    second = structs.replace(entry, number=sheet.free_number, revision=0, rank=rank)
    return [part(second, texts[1], way), part(entry, texts[0], -way)]


def joined(setup: Setup, sheet: Sheet, entry: Entry) -> list[Entry]:
    """With the line that follows it."""
    later = sheet.entries[sheet.entries.index(entry) + 1 :]
    following = next((other for other in later if other.state != "deleted"), None)
    if following is None or _are_parted(sheet, entry, following):
        raise hwr.UsageError(f"No line follows this one in its {_whole_of(sheet, entry)}.")
    outlines = sorted(map(sheet.outline_of, (entry, following)), key=lambda each: -level_box(each, each.axes).width)
    axes = outlines[0].axes
    long, short = (level_box(outline, axes) for outline in outlines)
    whole = hwr.Box.around([long, short])
    is_stacked = long.width + short.width - whole.width > short.width / 2
    is_sliver = min(long.height, short.height) < _SLIVER * max(long.height, short.height)
    if not _same_row(long, short) and not (is_sliver and whole.height < 2 * max(long.height, short.height)):
        raise hwr.UsageError("The next line is on another row. Only the parts of one row can be joined.")
    baseline = np.concatenate([outline.baseline for outline in outlines[: 1 if is_stacked else 2]]) @ axes.T
    hull = cv2.convexHull(np.concatenate([outline.polygon for outline in outlines]).astype(np.int32))[:, 0]
    outline = hwr.Outline(as_points(hull), as_points(_stretch_of(baseline, whole.left, whole.right) @ axes))
    gap = "" if entry.text.endswith(tuple(setup.word_ends)) else " "
    one = _shaped(sheet, structs.replace(entry, sureness=min(entry.sureness, following.sureness)), outline)
    text, words = (entry.text + gap + following.text).strip(), entry.words + following.words
    is_as_read = entry.box_is_as_read and following.box_is_as_read
    return [_worded(one, text, words, is_as_read), structs.replace(following, state="gone")]


def reordered(sheet: Sheet, entry: Entry, by: int) -> list[Entry]:
    """One place earlier or later. It joins the block of the line that it passes."""
    place = sheet.entries.index(entry) + by
    passed = sheet.entries[place] if 0 <= place < len(sheet.entries) else None
    if passed and passed.cell and not entry.cell:  # it passes the whole table
        places = [place for place, other in enumerate(sheet.entries) if other.block == passed.block]
        return [structs.replace(entry, rank=sheet.rank_at(places[-1] + 1 if by > 0 else places[0]))]
    if passed is None or _are_parted(sheet, entry, passed):
        raise hwr.UsageError(
            f"This line is the {'first' if by < 0 else 'last'} of its {_whole_of(sheet, entry)} already."
        )
    return [structs.replace(entry, block=passed.block, rank=sheet.rank_at(place + (by > 0)))]


def _are_parted(sheet: Sheet, one: Entry, other: Entry) -> bool:
    return one.seat != other.seat and bool(sheet.page.fields or one.cell or other.cell)


def _whole_of(sheet: Sheet, entry: Entry) -> str:
    return "field" if sheet.page.fields else "cell" if entry.cell else "text"


def _shaped(sheet: Sheet, entry: Entry, outline: hwr.Outline) -> Entry:
    return structs.replace(entry, box=sheet.on_page(outline.box), polygon=outline.polygon, baseline=outline.baseline)


def _worded(entry: Entry, text: str, words: Sequence[hwr.Word], is_as_read: bool) -> Entry:
    box = hwr.Box.around(word.box for word in words) if words and is_as_read else entry.box
    return structs.replace(entry, text=text, words=tuple(words), box=box, state="open")


def _same_row(first: hwr.Box, second: hwr.Box) -> bool:
    return abs(first.top + first.bottom - second.top - second.bottom) < max(first.height, second.height)


def _comes_before(first: hwr.Box, second: hwr.Box, rtl: bool) -> bool:
    return (first.left <= second.left) != rtl if _same_row(first, second) else first.top < second.top


def _distance(first: hwr.Box, second: hwr.Box) -> tuple[int, int]:
    """The gap between them, and then how far apart their edges are."""
    around = hwr.Box.around([first, second])
    gap = max(0, around.width - first.width - second.width) + max(0, around.height - first.height - second.height)
    return gap, sum(abs(a - b) for a, b in zip(first, second, strict=True))


def _stretched(outline: hwr.Outline, old: hwr.Box, new: hwr.Box) -> hwr.Outline:
    scale = np.divide((new.width, new.height), (max(1, old.width), max(1, old.height)))
    paths = (outline.polygon, outline.baseline)
    polygon, baseline = (as_points(np.subtract(path, old[:2]) * scale + new[:2]) for path in paths)
    return hwr.Outline(polygon, baseline)


def _clipped(polygon: hwr.Floats, x: float, side: int) -> hwr.Floats:
    """The part of a polygon that is to the right of `x`, or with a `side` of -1 to its left."""
    kept = []
    for here, there in pairwise([*polygon, polygon[0]]):
        if side * (here[0] - x) >= 0:
            kept.append(here)
        if (here[0] - x) * (there[0] - x) < 0:
            kept.append(here + (there - here) * (x - here[0]) / (there[0] - here[0]))
    return np.array(kept)


def _stretch_of(baseline: hwr.Floats, start: float, end: float) -> hwr.Floats:
    xs, ys = baseline[baseline[:, 0].argsort()].T
    places = [start, *xs[(start < xs) & (xs < end)], end]
    return np.column_stack([places, np.interp(places, xs, ys)])
