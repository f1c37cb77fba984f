"""Joins the pages of a batch into copies of a form, and says where a front and a back may not belong together."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath

from msgspec import Struct, structs

from hwr.exports.formats import Context
from hwr.results import Field, Page

FRONT, BACK = 1, 2

_OUT_OF_ORDER = "the sides may be of different forms: pages near them are missing or out of order"


class Copy(Struct, frozen=True):
    """One person's form."""

    front: Page | None = None
    back: Page | None = None
    problem: str = ""

    @property
    def pages(self) -> list[Page]:
        return [page for page in (self.front, self.back) if page]

    @property
    def fields(self) -> list[Field]:
        return [field for page in self.pages for field in page.fields]


def is_two_sided(context: Context) -> bool:
    return any(column.side == BACK for column in context.columns)


def copies_of(pages: Iterable[Page], context: Context) -> Iterator[Copy]:
    if not is_two_sided(context):
        return (Copy(front=page) for page in pages if page.side == FRONT)
    return _with_doubts(_paired(pages, context))


def _paired(pages: Iterable[Page], context: Context) -> Iterator[tuple[Copy, bool]]:
    """Each copy, and whether an unread page came just before it."""
    front, front_after_gap, previous = None, False, None
    for page in pages:
        after_gap = context.follows_failure(page) or _skips_pages(previous, page)
        previous = page
        if front and page.side == BACK and not after_gap and _may_be_one_sheet(front, page):
            yield Copy(front, page), front_after_gap
            front = None
            continue
        if front:
            yield Copy(front=front, problem="the back is missing"), front_after_gap
            front = None
        if page.side == BACK:
            yield Copy(back=page, problem="the front is missing"), after_gap
        else:
            front, front_after_gap = page, after_gap
    if front:
        yield Copy(front=front, problem="the back is missing"), front_after_gap


def _skips_pages(previous: Page | None, page: Page) -> bool:
    expected = previous.page + 1 if previous and previous.source == page.source else 1
    return page.page > expected


def _may_be_one_sheet(front: Page, back: Page) -> bool:
    """They are consecutive pages of a document, or single pictures in one folder."""
    if front.source == back.source:
        return back.page == front.page + 1
    return front.page == back.page == 1 and PurePath(front.source).parent == PurePath(back.source).parent


def _with_doubts(paired: Iterable[tuple[Copy, bool]]) -> Iterator[Copy]:
    """Mark the pairs that the order of the pages does not vouch for.

    Sheets that were scanned back first give a lone back, then pairs that each span two sheets, then a lone front.
    So every pair after a lone back is in doubt, unless an unread page accounts for the missing front.
    """
    held: Copy | None = None
    out_of_step = False
    for copy, after_gap in paired:
        is_pair = len(copy.pages) == 2
        if held:
            # All the fronts and then all the backs: the last front meets the first back.
            strays = not copy.front and not after_gap and len(held.pages) == 2
            yield structs.replace(held, problem=_OUT_OF_ORDER) if strays else held
        if not is_pair:
            out_of_step = not copy.front and (out_of_step or not after_gap)
        elif _opens_document(copy.pages):
            out_of_step = False
        elif out_of_step or _breaks_duplex_order(copy.pages):
            copy = structs.replace(copy, problem=_OUT_OF_ORDER)
        held = copy
    if held:
        yield held


def _opens_document(pair: Sequence[Page]) -> bool:
    return [page.page for page in pair] == [1, 2]


def _breaks_duplex_order(pair: Sequence[Page]) -> bool:
    """A scanner that sees both sides puts a sheet on an odd page and the next."""
    return pair[0].page % 2 == 0
