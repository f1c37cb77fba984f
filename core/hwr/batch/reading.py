"""Feeds a batch's pages to its workers, and gives their results back in order."""

from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from hwr.batch.workers import Pending, Result, Workers
from hwr.errors import HwrError
from hwr.inputs.scans import Scan

if TYPE_CHECKING:
    from hwr.batch.journal import Journal

# Small images go to a worker together, since sending one costs as much as reading it.
_TASK_PAGES, _TASK_BYTES = 32, 128_000


class Item(NamedTuple):
    """A page, or the failure of a whole input."""

    input: int
    """Its input's place in the batch."""
    scan: Scan | None
    result: Result | None = None
    key: bytes | None = None
    """Under which the journal is to record it."""
    recalled: bool = False


def read_in_order(
    pages: Iterable[tuple[int, Scan | HwrError]], workers: Workers, journal: "Journal | None"
) -> Iterator[Item]:
    """Each page with its result. Only a few tasks are under way at a time, so memory does not grow with the batch."""
    items = (_looked_up(index, page, journal) for index, page in pages)
    under_way: deque[tuple[list[Item], Pending]] = deque()
    for task in _tasks(items) if workers.lookahead else ([item] for item in items):
        unread = [item.scan for item in task if item.scan and not item.result]
        under_way.append((task, workers.submit(unread) if unread else list))
        if len(under_way) > workers.lookahead:
            yield from _finished(*under_way.popleft(), journal)
    while under_way:
        yield from _finished(*under_way.popleft(), journal)


def _looked_up(index: int, page: Scan | HwrError, journal: "Journal | None") -> Item:
    if isinstance(page, HwrError):
        return Item(index, None, page)
    if journal and (key := journal.key(page)):
        recalled = journal.recall(key)
        return Item(index, page, recalled, key, recalled is not None)
    return Item(index, page)


def _tasks(items: Iterable[Item]) -> Iterator[list[Item]]:
    task, size = [], 0
    for item in items:
        task.append(item)
        size += _weight(item)
        if len(task) == _TASK_PAGES or size >= _TASK_BYTES:
            yield task
            task, size = [], 0
    if task:
        yield task


def _weight(item: Item) -> int:
    if item.result or not item.scan:
        return 0
    file = item.scan.content
    if item.scan.container == "image" and isinstance(file, Path) and file.exists():
        return file.stat().st_size
    return _TASK_BYTES


def _finished(task: list[Item], pending: Pending, journal: "Journal | None") -> Iterator[Item]:
    results = iter(pending())
    for item in task:
        if item.result:
            yield item
            continue
        result = next(results)
        if journal and item.key and not isinstance(result, HwrError):
            journal.record(item.key, result)
        yield item._replace(result=result)
