"""Joins the pages of a batch into copies of a form, and says where a front and a back may not belong together."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath

from msgspec import Struct, structs

from hwr.hooks.formats import Context
from hwr.results import Column, Field, Page

FRONT, BACK = 1, 2

_OUT_OF_ORDER = "the sides may be of different forms: pages near them are missing or out of order"
_NO_BACK, _NO_FRONT = "the back is missing", "the front is missing"
_COUNTED_NAME = re.compile(r"\D*(\d{1,6})\D*")  # IMG_0042, but not a date and a time


class Copy(Struct, frozen=True):
    """One person's form."""

    front: Page | None = None
    back: Page | None = None
    problem: str = ""

    @property
    def pages(self) -> list[Page]:
        return [page for page in (self.front, self.back) if page]

    @property
    def is_pair(self) -> bool:
        return bool(self.front and self.back)

    @property
    def is_vouched_for(self) -> bool:
        return self.is_pair and bool(self.pages[0].pair)

    @property
    def fields(self) -> list[Field]:
        return [field for page in self.pages for field in page.fields]


def is_two_sided(context: Context) -> bool:
    return any(column.side == BACK for column in context.columns)


def copies_of(pages: Iterable[Page], context: Context) -> Iterator[Copy]:
    if not is_two_sided(context):
        return (Copy(front=page) for page in pages if page.side == FRONT)
    if shared := next((column for column in context.columns if column.same_as), None):
        return _SharedField(shared).join(list(pages), context)
    return _with_doubts(_paired(pages, context))


def _paired(pages: Iterable[Page], context: Context) -> Iterator[tuple[Copy, bool]]:
    """Each copy, and whether an unread page came just before it."""
    front, front_after_gap, previous = None, False, None
    for page in pages:
        after_gap = context.follows_failure(page) or _skips_pages(previous, page)
        previous = page
        if front and page.side == BACK and _may_be_one_sheet(front, page, after_gap):
            yield Copy(front, page), front_after_gap
            front = None
            continue
        if front:
            yield Copy(front=front, problem=_NO_BACK), front_after_gap
            front = None
        if page.side == BACK:
            yield Copy(back=page, problem=_NO_FRONT), after_gap
        else:
            front, front_after_gap = page, after_gap
    if front:
        yield Copy(front=front, problem=_NO_BACK), front_after_gap


def _skips_pages(previous: Page | None, page: Page) -> bool:
    expected = previous.page + 1 if previous and previous.source == page.source else 1
    return page.page > expected


def _may_be_one_sheet(front: Page, back: Page, parted_by_gap: bool) -> bool:
    """A person says so, or they are consecutive pages of a document, or single pictures in one folder."""
    if front.pair or back.pair or parted_by_gap:
        return front.pair == back.pair != 0
    if front.source == back.source:
        return back.page == front.page + 1
    return front.page == back.page == 1 and PurePath(front.source).parent == PurePath(back.source).parent


def _with_doubts(paired: Iterable[tuple[Copy, bool]]) -> Iterator[Copy]:
    """Mark the pairs that the order of the pages does not vouch for.

    A lone side may be the true partner of a side in the pair before it or after it. And sheets that were scanned back
    first give a lone back, then pairs that each span two sheets, so every pair after a lone back is in doubt.
    An unread page accounts for one missing side.
    """
    held: Copy | None = None
    out_of_step = False
    for copy, after_gap in paired:
        if held:
            yield _doubted(held) if _strays(copy, held, after_gap) else held
        if not copy.is_pair:
            out_of_step = not copy.front and (out_of_step or not after_gap)
        elif copy.is_vouched_for or _opens_document(copy.pages):
            out_of_step = False
        elif out_of_step or _breaks_sequence(*copy.pages) or (held and held.front and _strays(held, copy, after_gap)):
            copy = _doubted(copy)
        held = copy
    if held:
        yield held


def _strays(lone: Copy, pair: Copy, parted_by_gap: bool) -> bool:
    """Whether a side beside a pair lacks its partner for no known reason."""
    sources = {page.source for page in pair.pages}
    is_other_document = len(sources) == 1 and lone.pages[0].source not in sources
    return pair.is_pair and not (pair.is_vouched_for or lone.is_pair or parted_by_gap or is_other_document)


def _doubted(pair: Copy) -> Copy:
    return structs.replace(pair, problem=_OUT_OF_ORDER)


def _opens_document(pair: Sequence[Page]) -> bool:
    return [page.page for page in pair] == [1, 2]


def _breaks_sequence(front: Page, back: Page) -> bool:
    """A scanner that sees both sides puts a sheet on an odd page and the next. A camera counts its pictures."""
    if front.source == back.source:
        return front.page % 2 == 0
    first, second = (_COUNTED_NAME.fullmatch(PurePath(page.source).stem) for page in (front, back))
    return bool(first and second and abs(int(second[1]) - int(first[1])) > 1)


class _SharedField(Struct, frozen=True):
    """Joins sides by what is written on both, wherever in the batch they are."""

    column: Column
    """The back's, which names the front's."""

    def join(self, pages: Sequence[Page], context: Context) -> Iterator[Copy]:
        neighbours = [copy.pages for copy, _ in _paired(pages, context) if copy.is_pair]
        pairs: dict[int, list[Page]] = {}  # by the identity of each side, as one scan may be given twice

        def pair(front: Page, back: Page) -> None:
            if id(front) not in pairs and id(back) not in pairs:
                pairs[id(front)] = pairs[id(back)] = [front, back]

        for front, back in neighbours:
            if front.pair or self._key(front) == self._key(back):
                pair(front, back)
        backs: dict[str, deque[Page]] = defaultdict(deque)
        for page in pages:
            if page.side == BACK and self._key(page) and id(page) not in pairs:
                backs[self._key(page)].append(page)
        for page in pages:
            if page.side == FRONT and id(page) not in pairs and backs[self._key(page)]:
                pair(page, backs[self._key(page)].popleft())
        for front, back in neighbours:
            if not self._is_sure(front) or not self._is_sure(back):
                pair(front, back)

        uses = Counter((page.side, self._key(page)) for page in pages)
        adjacent = {(id(front), id(back)) for front, back in neighbours}
        for page in pages:
            if id(page) not in pairs:
                yield Copy(back=page, problem=_NO_FRONT) if page.side == BACK else Copy(page, problem=_NO_BACK)
            elif page.side == FRONT:
                front, back = pairs[id(page)]
                yield Copy(front, back, self._problem(front, back, uses, (id(front), id(back)) in adjacent))

    def _problem(self, front: Page, back: Page, uses: Counter[tuple[int, str]], adjacent: bool) -> str:
        key, name = self._key(front), self.column.same_as
        if front.pair:
            return ""
        if not key or key != self._key(back):
            return f"the sides may be of different forms: {name} is not the same on both"
        if uses[FRONT, key] > 1 or uses[BACK, key] > 1:
            return f"the sides may be of different forms: another page has this {name} too"
        if not adjacent and not (self._is_sure(front) and self._is_sure(back)):
            return f"the sides may be of different forms: they lie apart, and {name} is doubtful"
        return ""

    def _field(self, page: Page) -> Field | None:
        name = self.column.name if page.side == BACK else self.column.same_as
        return next((field for field in page.fields if field.name == name), None)

    def _key(self, page: Page) -> str:
        field = self._field(page)
        return field.value.casefold() if field and not field.problem else ""

    def _is_sure(self, page: Page) -> bool:
        field = self._field(page)
        return bool(field and field.value and not field.doubtful)
