"""A page as an editable document has it: paragraphs, blocks side by side, and tables."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median, mode
from typing import NamedTuple, TypeAlias

from hwr.exports.geometry import frame_of, span_of
from hwr.exports.markup import Block, blocks_of
from hwr.exports.paragraphs import Measure, Paragraph, Placed, as_lines, paragraphs_of
from hwr.exports.tables import sheet_of
from hwr.results import Cell, Line, Page, Word

_NARROWEST_SIDE = 0.25  # of the page
_SHORT_BLOCK = 7  # lines; two longer blocks are columns of running text, and the one follows the other


class Grid(NamedTuple):
    cells: list[tuple[Cell, list[Paragraph]]]
    widths: list[float]
    """Each column's share of the whole."""
    rtl: bool
    header: int = 0
    """How many rows name the columns."""
    is_table: bool = True
    """Else it only keeps blocks side by side, as in a letterhead."""


Part: TypeAlias = Paragraph | Grid


class Document:
    """Of one page."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self.rtl = 2 * sum(line.rtl for line in page.lines) > len(page.lines)
        self._frame = frame_of(page, page.lines).flipped(2 * self.rtl)
        self._joins: Counter[str] = Counter()
        for before, word in (pair for line in page.lines for pair in pairwise(line.words)):
            self._joins[before.text[-1:]] += 1 if word.joined else -1

    def parts(self) -> Iterator[Part]:
        blocks = list(blocks_of(self._page))
        if not blocks:
            return
        texts = [[] if block.table else self._placed(block.lines) for block in blocks]
        measure = self._measure(blocks, texts)
        waiting: list[Placed] = []
        while blocks:
            block, lines = blocks.pop(0), texts.pop(0)
            if block.table:
                yield from _running_text(waiting, measure)
                yield self._table(block)
                waiting = []
            elif texts and _are_beside(lines, texts[0]):
                blocks.pop(0)
                over, sides, under = _trimmed(lines, texts.pop(0), measure)
                yield from _running_text([*waiting, *over], measure)
                yield self._beside(sides, measure)
                waiting = under
            elif waiting and not _goes_on(waiting, lines):
                yield from _running_text(waiting, measure)
                waiting = lines
            else:
                waiting += lines
        yield from _running_text(waiting, measure)

    def words(self, row: Sequence[Line]) -> Iterator[tuple[str, Word, Line]]:
        """Each with the space before it. There is none after a hyphen, or a sign that this page's words run on from."""
        before = ""
        for line in row:
            for number, word in enumerate(line.words):
                runs_on = self._joins[before[-1:]] > 0 or (before.endswith("-") and before[-2:-1].isalnum())
                yield "" if not before or (word.joined if number else runs_on) else " ", word, line
                before = word.text

    def _placed(self, lines: Sequence[Line]) -> list[Placed]:
        return [Placed.of(self._page, line, self._frame) for line in lines]

    def _measure(self, blocks: Sequence[Block], texts: Sequence[list[Placed]]) -> Measure:
        """The page's. A table's edges show its margins as well as any line does."""
        own = [Measure.of(lines)] if (lines := [line for text in texts for line in text]) else []
        spans = (span_of(block.box, self._frame) for block in blocks if block.table)
        starts, ends, heights = zip(*own, *(Measure(span.start, span.end, 1) for span in spans), strict=True)
        return Measure(min(starts), max(ends), heights[0])

    def _beside(self, sides: Sequence[list[Placed]], measure: Measure) -> Grid:
        """The lines of a letterhead or a signature stay lines. Each side is centred if most of its lines are."""
        cells, (one, other) = [], list(map(Measure.of, sides))
        for column, (lines, own) in enumerate(zip(sides, (one, other), strict=True)):
            paragraphs = as_lines([each.line for each in lines], lambda line: not line.text[0].islower())
            if 2 * sum(map(own.centres, lines)) > len(lines) and not any(each.is_item for each in paragraphs):
                paragraphs = [Paragraph(each.rows, "center") for each in paragraphs]
            cells.append((Cell(0, column, lines[0].line.box), paragraphs))
        share = ((one.end + other.start) / 2 - measure.start) / max(1, measure.end - measure.start)
        share = min(max(share, _NARROWEST_SIDE), 1 - _NARROWEST_SIDE)
        return Grid(cells, [share, 1 - share], self.rtl, is_table=False)

    def _table(self, block: Block) -> Grid:
        assert block.table
        cells = [(cell, self._in_cell(cell, inside.lines)) for cell, inside in block.cells]
        widths: list[list[float]] = [[] for _ in range(block.table.columns)]
        for cell in block.table.cells:
            span = span_of(cell.box, self._frame)
            for column in widths[cell.column : cell.column + cell.column_span]:
                column.append(max(1, span.end - span.start) / cell.column_span)
        usual, sheet = list(map(median, widths)), sheet_of(self._page, block.table)
        columns: defaultdict[tuple[int, int], list[Paragraph]] = defaultdict(list)
        for cell, paragraphs in cells:
            columns[cell.column, cell.column_span if cell.row >= sheet.header else 0] += paragraphs
        for paragraphs in filter(None, columns.values()):  # a hand does not keep to one alignment, but means to
            align = mode(each.align for each in paragraphs)
            for paragraph in paragraphs:
                paragraph.align = align
        return Grid(cells, [width / sum(usual) for width in usual], sheet.rtl, sheet.header)

    def _in_cell(self, cell: Cell, lines: Sequence[Line]) -> list[Paragraph]:
        paragraphs = as_lines(lines, lambda line: False)
        walls = span_of(cell.box, self._frame)
        measure = Measure(walls.start, walls.end, 1)
        for paragraph in paragraphs:
            paragraph.align = measure.alignment(self._placed(paragraph.rows[0]))
        return paragraphs


def _are_beside(first: Sequence[Placed], second: Sequence[Placed]) -> bool:
    if not second or min(len(first), len(second)) > _SHORT_BLOCK:
        return False
    is_level = second[0].middle < first[-1].middle + first[-1].height and first[0].middle < second[-1].middle
    return is_level and median(line.end for line in first) < median(line.start for line in second)


def _trimmed(
    first: list[Placed], second: list[Placed], measure: Measure
) -> tuple[list[Placed], list[list[Placed]], list[Placed]]:
    """The end of a paragraph over two blocks, the blocks, and a title under them. All three may be read as theirs."""
    over, under = [], []
    while len(first) > 1 and first[0].initial.islower() and first[0].middle < second[0].middle - first[0].height:
        over.append(first.pop(0))
    for own, other in ((second, first), (first, second)):
        while len(own) > 1 and own[-1].middle > other[-1].middle and measure.centres(own[-1]):
            under.append(own.pop())
    return over, [first, second], under[::-1]


def _goes_on(above: Sequence[Placed], below: Sequence[Placed]) -> bool:
    """Whether a block lies under another, and is not the next column."""
    return below[0].middle > above[-1].middle and below[0].start < above[-1].end


def _running_text(lines: Sequence[Placed], page: Measure) -> list[Paragraph]:
    own = Measure.of(lines) if len(lines) > _SHORT_BLOCK else page
    return paragraphs_of(lines, own if 2 * (own.end - own.start) < page.end - page.start else page)
