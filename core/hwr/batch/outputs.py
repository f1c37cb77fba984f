"""Where a batch's results go: standard output, one file, or a file for each input."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import chain, count, groupby
from pathlib import Path

from hwr.batch.inputs import Input
from hwr.batch.reading import Item
from hwr.documents import Scan
from hwr.errors import InputError, UsageError
from hwr.exports import Context, Format
from hwr.files import atomic_write
from hwr.results import Column, Page


class Writer:
    """Writes items' pages in a format, and tells the format what it needs to know about each."""

    def __init__(self, form: Format, language: str, columns: tuple[Column, ...]) -> None:
        self.format = form
        self._context = Context(
            language=language, columns=columns, scan=self._scan_of, follows_failure=self._follows_failure
        )
        self._current: Scan
        self._after_failure: set[tuple[str, int]] = set()

    def write(self, items: Iterable[Item], path: Path | None) -> None:
        """To `path`, or to standard output. Where no page could be read, an earlier file is left as it is."""
        pages = self._pages(items)
        if (first := next(pages, None)) is None:
            return
        with atomic_write(path) if path else nullcontext(sys.stdout.buffer) as out:
            self.format.write(chain([first], pages), out, self._context)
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

    def __init__(self, path: Path, inputs: Sequence[Input], form: Format) -> None:
        self._path, self._inputs, self._format = path, inputs, form
        self._taken: set[str] = set()
        self._numbers: dict[Path, Iterator[int]] = {}
        self.files = [self._claim(item.name) for item in inputs]

    def write(
        self, items: Iterable[Item], writer: Writer, check: Callable[[Path], None], fail: Callable[[InputError], None]
    ) -> None:
        """`check` may refuse a file that was not foreseen. An input that cannot be exported goes to `fail`."""
        for (index, page), group in groupby(items, self._part):
            path = self.files[index]
            if page:
                check(path := self._claim(self._inputs[index].name, f"-{page:04}"))
            try:
                writer.write(group, path)
            except InputError as error:
                fail(error)

    def _part(self, item: Item) -> tuple[int, int]:
        """An input and, where each page of a document needs a file, the page."""
        return item.input, item.scan.page if self._format.one_page and item.scan and item.scan.pages > 1 else 0

    def _claim(self, name: Path, tail: str = "") -> Path:
        """`a.txt`, or else `a.png.txt`, or else `a-2.txt`. Some file systems ignore case, so this does."""
        stem = name.with_suffix("")
        numbered = (f"{stem}-{number}" for number in self._numbers.setdefault(stem, count(2)))
        files = (f"{candidate}{tail}{self._format.suffix}" for candidate in chain([stem, name], numbered))
        file = next(file for file in files if file.casefold() not in self._taken)
        self._taken.add(file.casefold())
        return self._path / file


def choose_format(formats: dict[str, Format], asked: str | None, output: Path | None, default: str) -> Format:
    """The format asked for, or else the one that the output's name implies."""
    if asked:
        return formats[asked]
    name = output.name.lower() if output and not output.is_dir() else ""
    endings = {form.suffix: form for form in formats.values()} | {
        ".json": formats["json"],
        ".png": formats["overlay"],
    }
    if ending := max((ending for ending in endings if name.endswith(ending)), key=len, default=None):
        return endings[ending]
    if name.endswith((".xml", ".html", ".xls", ".doc", ".docx", ".jpg", ".jpeg")):
        raise UsageError(f"give --format for {output}: one of {', '.join(formats)}")
    return formats[default]
