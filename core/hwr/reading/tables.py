"""A table's column tells what its cells hold. Where most are numbers, dates, codes or names, so are the rest read."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby, takewhile
from statistics import median
from typing import TypeAlias

from hwr.constraints import Constraint, constrain
from hwr.reading.outcomes import Spelt
from hwr.results import DOUBTFUL
from hwr.text.readings import UNREADABLE, Symbol

Respell: TypeAlias = Callable[[Spelt, Constraint | None], Spelt]
_Seat: TypeAlias = tuple[int, int]

_FEWEST, _MOST = 2, 0.55
"""So many cells of a column, and this share of them, must be figures of a shape that recurs in the table."""
_TICKS = frozenset("xXvV×+-–/")
_OTHER_MARK = str.maketrans(".,", ",.")
_DECIMAL = r"\d+[.,]\d\d?"
"""Its mark cannot part thousands, so either means the same."""
_FOR_A_SLIP, _FOR_A_CHANGE = 0.02, 0.3
"""How sure a reading in the column's shapes must be to mend one letter or a lost mark, and to change more."""
_OVERRULING = 0.75 * DOUBTFUL
_OUTSIZE, _SMALL = 2, 100
"""So many times its column's upper quartile, a number may have lost its mark, or, among small ones, be misread."""
_NAME = r"\p{Lu}[\p{Ll}\p{M}]*( \p{Lu}[\p{Ll}\p{M}]*)*"
_FOR_A_NAME = 0.15
"""A reading as a name must have this share of the sureness of the free one."""
_SEVERAL, _USUAL = 3, 0.65
"""So many cells, and this share of a column, show that it counts the rows, or holds names or signatures."""
_SCRAWLED, _LEGIBLE = 0.45, 0.75
"""A column whose usual cell is less sure than the first holds signatures, but for any that is surer than the second."""


def by_columns(spelt: Sequence[Spelt], respell: Respell) -> list[Spelt]:
    """Lines that lie in no table stay as they are."""
    settled = []
    for table, run in groupby(spelt, lambda each: each.line.table):
        lines = list(run)
        counts = Counter(each.line.cell for each in lines)
        narrow = {(cell.row, cell.column) for cell in (table.cells if table else ()) if cell.column_span == 1}
        alone = {seat: each for each in lines if (seat := each.line.cell) and seat in narrow and counts[seat] == 1}
        changes = dict(_changes(alone, respell))
        settled += [_reported(changes.get(each.line.cell or (-1, -1), each)) for each in lines]
    return settled


def _changes(cells: Mapping[_Seat, Spelt], respell: Respell) -> Iterator[tuple[_Seat, Spelt]]:
    columns: defaultdict[int, dict[_Seat, str]] = defaultdict(dict)
    for seat, each in cells.items():
        columns[seat[1]][seat] = _text(each)
    known = _recurring([text for column in columns.values() for text in column.values()])
    figures = {number: shapes for number, column in columns.items() if (shapes := _shapes_of(column, known))}
    body = _first_row_of_figures({seat: _text(each) for seat, each in cells.items() if seat[1] in figures})

    for number, column in columns.items():
        texts = {seat: text for seat, text in column.items() if seat[0] >= body}
        if number in figures:
            due = dict(_miscounts(texts))
            for seat, pattern in (dict(_misfits(texts, figures[number])) | due).items():
                read = _surer(cells[seat], respell(cells[seat], constrain(pattern=pattern)))
                is_outsize = read is cells[seat] and seat not in due and _shape(texts[seat]) in figures[number]
                yield seat, _doubted(read) if is_outsize else read
        elif len(texts) >= _SEVERAL and median(_legibility(cells[seat]) for seat in texts) < _SCRAWLED:
            yield from ((seat, _unreadable(cells[seat])) for seat in texts if _legibility(cells[seat]) < _LEGIBLE)
        elif (name := constrain(pattern=_NAME)) and _are_names(texts):
            misfits = (seat for seat, text in texts.items() if not name.matches(text))
            yield from ((seat, _as_name(cells[seat], respell(cells[seat], name))) for seat in misfits)


def _recurring(texts: Sequence[str]) -> set[str]:
    """The shapes of a table's figures. A rare slip for a common one, as 8.5 or 8,5. for 8,5, is left out."""
    counts = Counter(_shape(text) for text in texts if _is_figure(text))
    twins = {shape: max(counts[shape.translate(_OTHER_MARK)], counts[shape.rstrip(".,")]) for shape in counts}
    return {shape for shape, count in counts.items() if count > max(1, twins[shape] / 4)}


def _shapes_of(column: Mapping[_Seat, str], known: set[str]) -> set[str]:
    """Empty unless it is a column of figures. Its heading and its ticks have no say."""
    shapes = [_shape(text) for text in column.values() if text and text not in _TICKS]
    twins = (shape if shape in known else shape.translate(_OTHER_MARK) for shape in shapes)
    usual = [shape for shape in twins if shape in known]
    return set(usual) if len(usual) >= max(_FEWEST, _MOST * (len(shapes) - 1)) else set()


def _first_row_of_figures(texts: Mapping[_Seat, str]) -> int:
    """Those above are headings, in which `1C` or `O` means what it says."""
    rows = [list(run) for _, run in groupby(texts, lambda seat: seat[0])]
    headings = takewhile(
        lambda row: 2 * sum(not re.search(r"[^\W\d]", texts[seat]) for seat in row) < len(row), rows[:2]
    )
    return max((row[0][0] + 1 for row in headings), default=0)


def _misfits(texts: Mapping[_Seat, str], shapes: set[str]) -> Iterator[tuple[_Seat, str]]:
    """Each with the pattern that it should be read by."""
    sizes = {seat: float(whole[0]) for seat, text in texts.items() if (whole := re.match(r"\d+", text))}
    limit = _OUTSIZE * sorted(sizes.values())[3 * len(sizes) // 4] + 10 if sizes else math.inf
    decimals = shapes & {"0,0", "0.0"}
    for seat, text in texts.items():
        if re.match(r"\D+ ", text):  # a currency that stands apart would be made a digit
            continue
        if _shape(text) not in shapes:
            yield seat, _pattern(shapes)
        elif decimals and sizes.get(seat, 0) > limit:
            if limit < _SMALL:
                wholes = "|".join(map(str, range(int(limit))))
                yield seat, f"({wholes})({_pattern({shape[1:] for shape in decimals})})?"
            elif text.isdecimal():
                yield seat, _pattern(decimals)


def _miscounts(texts: Mapping[_Seat, str]) -> Iterator[tuple[_Seat, str]]:
    """In a column that counts the rows, each cell that is out of step, with the number that is due there."""
    starts = Counter(int(text) - seat[0] for seat, text in texts.items() if re.fullmatch(r"[1-9][0-9]{0,3}", text))
    for start, count in starts.most_common(1):
        if count >= max(_SEVERAL, _USUAL * len(texts)):
            due = {seat: str(start + seat[0]) for seat in texts if start + seat[0] > 0}
            yield from ((seat, number) for seat, number in due.items() if texts[seat].lstrip("0") != number)


def _are_names(texts: Mapping[_Seat, str]) -> bool:
    initials = [word[0] for text in texts.values() for word in text.split()]
    return len(texts) >= _SEVERAL and sum(map(str.isupper, initials)) >= _USUAL * len(initials)


def _as_name(free: Spelt, held: Spelt) -> Spelt:
    if _sureness(free) >= DOUBTFUL or UNREADABLE in _text(free) + _text(held) or not _text(held):
        return free
    return held if _sureness(held) >= _FOR_A_NAME * _sureness(free) else free


def _surer(free: Spelt, held: Spelt) -> Spelt:
    """The reading that was `held` to the column's shapes, unless they had to be forced on the ink."""
    text = _text(free)
    slips = [old for old, new in zip(text, _text(held), strict=False) if old != new]
    is_slip = len(text) == len(_text(held)) and len(slips) == 1 and text not in _TICKS
    is_slip = is_slip and (slips[0].isalpha() or _sureness(free) < DOUBTFUL)
    least = _FOR_A_SLIP if is_slip or text == re.sub(r"[.,]", "", _text(held)) else _FOR_A_CHANGE
    if _text(held) in (text.rstrip(".,"), re.fullmatch(_DECIMAL, text) and text.translate(_OTHER_MARK)):
        least = 0.0
    if not _text(held) or UNREADABLE in _text(held) or _sureness(held) < least:
        return free
    return held if _sureness(free) < DOUBTFUL else _doubted(held)


def _doubted(spelt: Spelt) -> Spelt:
    first, *others = spelt.symbols
    return spelt._replace(symbols=[first._replace(confidence=first.confidence * _OVERRULING), *others])


def _reported(spelt: Spelt) -> Spelt:
    """A cell that is surely written in must not pass for an empty one."""
    return _unreadable(spelt) if spelt.line.cell and not (_text(spelt) or spelt.line.least_confidence) else spelt


def _unreadable(scrawl: Spelt) -> Spelt:
    line = scrawl.line.replace(legible=False, least_confidence=0.0)
    return scrawl._replace(line=line, symbols=[Symbol(UNREADABLE, 0.0)], glyphs=())


def _is_figure(text: str) -> bool:
    return 2 * sum(map(str.isdecimal, text)) >= max(1, sum(map(str.isalpha, text)))


def _shape(text: str) -> str:
    """With a 0 for each run of digits."""
    return re.sub(r"\d+", "0", text)


def _pattern(shapes: set[str]) -> str:
    return "|".join(re.escape(shape).replace("0", r"\d+") for shape in sorted(shapes))


def _text(spelt: Spelt) -> str:
    return "".join(symbol.text for symbol in spelt.symbols).strip()


def _sureness(spelt: Spelt) -> float:
    return math.prod(symbol.confidence for symbol in spelt.symbols if symbol.text != " ")


def _legibility(spelt: Spelt) -> float:
    """The sureness of a word of three letters in it."""
    return float(_sureness(spelt) ** (3 / max(3, len(_text(spelt))))) * (UNREADABLE not in _text(spelt))
