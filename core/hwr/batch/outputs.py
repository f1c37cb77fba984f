"""Where a batch's results go: standard output, one file, or a file for each input."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import chain, count, groupby
from pathlib import Path

from msgspec import structs

from hwr.batch.inputs import Input
from hwr.batch.reading import Item
from hwr.errors import HwrError, InputError, UsageError
from hwr.hooks.formats import Context, Format
from hwr.inputs.scans import Scan
from hwr.outputs import Protected
from hwr.results import Page

_LONGEST_NAME = 255  # bytes

Fail = Callable[[HwrError], None]
"""Is told of an input that cannot be exported."""


class Writer:
    """Writes items' pages in a format, and tells the format what it needs to know about each."""

    def __init__(self, chosen: Format, context: Context, protected: Protected) -> None:
        self.format, self.protected = chosen, protected
        self._context = structs.replace(context, scan=self._scan_of, follows_failure=self._follows_failure)
        self._current: Scan
        self._after_failure: set[tuple[str, int]] = set()

    def write(self, items: Iterable[Item], path: Path | None, fail: Fail, named: bool = True) -> None:
        """To `path`, or to standard output. Where no page could be read, an earlier file is left as it is."""
        pages = self._pages(items)
        if (first := next(pages, None)) is None:
            return
        with self.protected.write(path, named) if path else nullcontext(sys.stdout.buffer) as out:
            self.format.write(chain([first], pages), out, structs.replace(self._context, left_out=fail))
            out.flush()

    def _pages(self, items: Iterable[Item]) -> Iterator[Page]:
        failed = False
        for item in items:
            if item.scan and isinstance(item.result, Page):
                self._current = item.scan
                if failed:
                    self._after_failure.add((item.result.source, item.result.page))
                yield item.result
            failed = not isinstance(item.result, Page)

    def _scan_of(self, page: Page) -> Scan:
        return self._current

    def _follows_failure(self, page: Page) -> bool:
        return (page.source, page.page) in self._after_failure


class Folder:
    """Gives each input a file of its own, at the same place below the output folder as it has below its input's."""

    def __init__(self, path: Path, inputs: Sequence[Input], writer: Writer) -> None:
        self._path, self._inputs, self._writer = path, inputs, writer
        self._taken: set[str] = set()
        self._numbers: dict[str, Iterator[int]] = {}
        self._files = {(index, 0): self._claim(item.name) for index, item in enumerate(inputs)}

    def admit(self, index: int, pages: Iterable[Scan | HwrError]) -> Iterator[Scan | HwrError]:
        """An input's pages, with a failure in place of those whose file may not be written, so that none is read."""
        for file, group in groupby(pages, lambda page: self._file(index, page)):
            try:
                self._writer.protected.check(file, named=False)
            except HwrError as error:
                yield error
            else:
                yield from group

    def write(self, items: Iterable[Item], fail: Fail) -> None:
        for file, group in groupby(items, lambda item: self._file(item.input, item.scan)):
            try:
                self._writer.write(group, file, fail, named=False)
            except (InputError, UsageError) as error:
                fail(error)

    def _file(self, index: int, scan: Scan | HwrError | None) -> Path:
        """The input's or, where each page of a document needs one, the page's."""
        page = scan.page if self._writer.format.one_page and isinstance(scan, Scan) and scan.pages > 1 else 0
        if (index, page) not in self._files:
            self._files[index, page] = self._claim(self._inputs[index].name, f"-{page:04}")
        return self._files[index, page]

    def _claim(self, name: Path, page: str = "") -> Path:
        """`a.txt`, or else `a.png.txt`, or else `a-2.txt`. Some file systems ignore case, so this does."""
        numbers = self._numbers.setdefault(str(name.with_suffix("")), count(2))
        marks = chain(["", name.suffix], (f"-{number}" for number in numbers))
        files = (name.with_name(_fitted(name.stem, f"{mark}{page}{self._writer.format.suffix}")) for mark in marks)
        file = next(file for file in files if str(file).casefold() not in self._taken)
        self._taken.add(str(file).casefold())
        return self._path / file


def _fitted(stem: str, ending: str) -> str:
    while stem and len(os.fsencode(stem + ending)) > _LONGEST_NAME:
        stem = stem[:-1]
    return stem + ending
