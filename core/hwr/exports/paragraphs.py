"""From a block's lines to paragraphs, verse, lists and headings. Lengths are in the height of a line."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median
from typing import Literal, NamedTuple, Self, TypeAlias

from msgspec import Struct

from hwr.exports.geometry import frame_of, span_of
from hwr.pictures.frames import Frame
from hwr.results import Line, Page

Alignment: TypeAlias = Literal["start", "center", "end"]

ITEM = re.compile(r"(?:[-–—+*•]|\(?(?:\d{1,2}(?:\.\d{1,2})*|[^\W\d]|[IVX]{1,4})[.)/])(?= )|[-•](?=[^\W\d])")
"""What a list's item begins with."""

_LABEL = re.compile(r"[^\W\d]+: ")

_INDENT = 0.9
_OFF_CENTRE = 1.0
_WIDER_STEP = 1.45  # times the usual step from line to line, from which there is a gap between two
_LARGER = 1.3
_NEARLY_FULL = 0.75  # of the measure: a line that a small letter follows need reach no further
_LONGEST_VERSE = 11  # words
_TITLE = 0.7  # of the words in a line of verse
_STRAYS = 0.1  # of the words
_NEAR = 4  # lines on each side that show where the margins are, since a photo's margins drift
_LONGEST_HEADING = 3  # lines


class Placed(NamedTuple):
    """A line in the frame of its page, in which x grows in the direction of reading."""

    line: Line
    start: float
    end: float
    middle: float
    height: float
    first_word: float
    """Its length."""

    @classmethod
    def of(cls, page: Page, line: Line, frame: Frame) -> Self:
        spans, own = [span_of(word.box, frame) for word in line.words], frame_of(page, [line])
        start, end = min(span.start for span in spans), max(span.end for span in spans)
        height = median(span_of(word.box, own).height for word in line.words) or 1
        return cls(line, start, end, median(span.middle for span in spans), height, spans[0].end - spans[0].start)

    @property
    def initial(self) -> str:
        return next(filter(str.isalnum, self.line.text), "")


class Measure(NamedTuple):
    """The margins that lines are set between, and the usual height of those."""

    start: float
    end: float
    height: float

    @classmethod
    def of(cls, lines: Sequence[Placed]) -> Self:
        """A note or a stamp in the margin has too few words to count."""
        per_word = [each for each in lines for _ in each.line.words]
        starts, ends = sorted(each.start for each in per_word), sorted(each.end for each in per_word)
        strays = round(_STRAYS * len(per_word))
        return cls(starts[strays], ends[-1 - strays], median(each.height for each in per_word))

    def centres(self, line: Placed) -> bool:
        before, after = line.start - self.start, self.end - line.end
        return abs(before - after) < max(_OFF_CENTRE * line.height, 0.25 * min(before, after))

    def insets(self, line: Placed) -> bool:
        return line.start - self.start > _INDENT * line.height

    def alignment(self, row: Sequence[Placed]) -> Alignment:
        if all(map(self.centres, row)) and any(map(self.insets, row)):
            return "center"
        is_far_in = all(line.start - self.start > max(line.height, (self.end - self.start) / 3) for line in row)
        is_nearer_middle = all(2 * (self.end - line.end) > line.start - self.start for line in row)
        return "start" if not is_far_in else "center" if is_nearer_middle else "end"


class Paragraph(Struct):
    rows: list[list[Line]]
    """The lines of a row run on. Rows stay apart, as in verse."""
    align: Alignment = "start"
    indented: bool = False
    heading: int = 0
    """Its level, from 1."""

    @property
    def is_item(self) -> bool:
        return not self.heading and bool(ITEM.match(self.rows[0][0].text))


def paragraphs_of(lines: Sequence[Placed], measure: Measure) -> list[Paragraph]:
    """`measure` is that of the page or the column."""
    step = median([below.middle - above.middle for above, below in pairwise(lines)] or [0])
    is_close = [False, *(_is_close(above, below, step) for above, below in pairwise(lines))]
    verse = set(_verse(lines))
    rows: dict[int, list[Placed]] = {}  # by the number of their first line
    row: list[Placed] = []
    for number, line in enumerate(lines):
        near = Measure.of(lines[max(0, number - _NEAR) : number + _NEAR]) if len(lines) > _NEAR else measure
        if not (is_close[number] and number not in verse and _runs_on(row, line, near)):
            row = rows[number] = []
        row.append(line)

    paragraphs: list[Paragraph] = []
    for number, row in rows.items():
        is_verse = bool({number, number + 1} & verse)
        stands_over = not number and 1 in rows and (2 in verse or measure.alignment(row) == "center")
        paragraph = _paragraph(row, measure, may_head=not is_verse, stands_over=stands_over)
        are_lone_lines = len(row) == 1 and number - 1 in rows and _are_alike(paragraphs[-1], paragraph)
        if is_close[number] and not paragraph.is_item and (number in verse or are_lone_lines):
            paragraphs[-1].rows += paragraph.rows
            paragraphs[-1].indented = False
        else:
            paragraphs.append(paragraph)
    return paragraphs


def as_lines(lines: Sequence[Line], is_new: Callable[[Line], bool]) -> list[Paragraph]:
    """Where there is too little room to tell by the margins: a paragraph for each item, and each line that `is_new`."""
    paragraphs: list[Paragraph] = []
    for line in lines:
        if (paragraph := Paragraph([[line]])).is_item or is_new(line) or not paragraphs:
            paragraphs.append(paragraph)
        else:
            paragraphs[-1].rows[0].append(line)
    return paragraphs


def _is_close(above: Placed, below: Placed, step: float) -> bool:
    return below.middle - above.middle < _WIDER_STEP * min(max(step, above.height), 2 * above.height)


def _runs_on(row: Sequence[Placed], below: Placed, measure: Measure) -> bool:
    """Whether the line above ended only for lack of room."""
    above = row[-1]
    is_other_size = max(above.height, below.height) > _LARGER * min(above.height, below.height)
    if ITEM.match(below.line.text) or _LABEL.match(below.line.text) or above.line.language != below.line.language:
        return False
    is_centred = measure.insets(above) and measure.centres(above)
    if below.initial.islower():
        is_nearly_full = above.end - measure.start > _NEARLY_FULL * (measure.end - measure.start)
        return is_nearly_full or is_centred or above.end + below.first_word > measure.end
    hangs = len(row) == 1 and ITEM.match(above.line.text) and not _ends_sentence(above)
    if is_other_size or (below.start - above.start > _INDENT * above.height and not hangs):
        return False
    if above.line.text.isupper() != below.line.text.isupper() and len(below.line.words) > 2:
        return False
    if _ends_sentence(above):
        return above.end + above.height / 2 > measure.end and not measure.insets(below)
    return above.end + below.first_word + above.height > measure.end


def _ends_sentence(line: Placed) -> bool:
    return line.line.text.endswith((".", ":", "!", "?"))


def _verse(lines: Sequence[Placed]) -> Iterator[int]:
    """The lines that go on with a verse: short ones that all begin with capitals or, with no case, keep a metre."""

    def is_verse(number: int) -> bool:
        line = lines[number]
        if len(line.line.words) > _LONGEST_VERSE or ITEM.match(line.line.text):
            return False
        if line.initial.upper() != line.initial.lower():
            return line.initial.isupper() and not line.line.text.isupper()
        neighbours = [*lines[max(0, number - 1) : number], *lines[number + 1 : number + 2]]
        return any(len(other.line.words) == len(line.line.words) for other in neighbours)

    for kept, numbers in groupby(range(len(lines)), is_verse):
        if kept and len(run := list(numbers)) > 3:
            first, *others = (lines[number] for number in run[:3])
            has_title = all(len(first.line.words) < _TITLE * len(other.line.words) for other in others)
            yield from run[1 + has_title :]


def _paragraph(row: Sequence[Placed], measure: Measure, may_head: bool, stands_over: bool) -> Paragraph:
    align = measure.alignment(row)
    paragraph = Paragraph([[each.line for each in row]], align, align == "start" and measure.insets(row[0]))
    text = " ".join(each.line.text for each in row)
    is_large = median(each.height for each in row) > _LARGER * measure.height
    is_title = is_large or text.isupper() or (stands_over and not _ends_sentence(row[0]))
    if may_head and is_title and len(row) <= _LONGEST_HEADING and sum(map(str.isalpha, text)) > 3:
        paragraph.heading, paragraph.indented = {"center": 1, "start": 2, "end": 0}[align], False
    return paragraph


def _are_alike(above: Paragraph, below: Paragraph) -> bool:
    """Whether two lines that stand alone are of one group, as those of an address are."""
    is_same = (above.align, above.heading, above.indented) == (below.align, below.heading, below.indented)
    return is_same and not above.is_item and not below.indented
