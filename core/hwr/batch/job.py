"""One run over a batch: from inputs, through workers and the journal, to outputs."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from hwr.batch.inputs import Failure, Input, pages_of
from hwr.batch.outputs import Folder, Writer
from hwr.batch.reading import Item, read_in_order
from hwr.batch.workers import Reader, Workers
from hwr.errors import InputError, UsageError
from hwr.files import Protected
from hwr.progress import progress_bar
from hwr.results import Page
from hwr.steps import usable_cores

if TYPE_CHECKING:
    from hwr.batch.journal import Journal


class Tally:
    """Counts pages as they pass, and names those that failed."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.exit_code = 0

    def watch(self, items: Iterable[Item], progress: Callable[[Item], None]) -> Iterator[Item]:
        for item in items:
            if isinstance(item.result, Page):
                self.counts.update(read=1, doubtful=int(item.result.doubtful), recalled=int(item.recalled))
            elif item.result:
                self.fail(item.result)
            progress(item)
            yield item

    def fail(self, failure: Failure | InputError) -> None:
        print(f"hwr: {failure.message if isinstance(failure, Failure) else failure}", file=sys.stderr)
        self.counts["failed"] += 1
        self.exit_code = self.exit_code or failure.exit_code

    def __str__(self) -> str:
        read, failed, doubtful, recalled = (self.counts[name] for name in ("read", "failed", "doubtful", "recalled"))
        resumed = f" ({recalled} of them by an earlier run)" if recalled else ""
        return f"{read} page{'s' * (read != 1)} read{resumed}, {failed} failed, {doubtful} doubtful"


class Job(Struct, kw_only=True):
    reader: Reader
    inputs: Sequence[Input]
    pages: list[range] | None
    writer: Writer
    output: Path | None
    to_folder: bool
    protected: Protected
    jobs: int | None
    scheduler: str | None

    def run(self) -> Tally:
        pages = ((index, page) for index, item in enumerate(self.inputs) for page in pages_of(item.source, self.pages))
        first = list(islice(pages, 2))
        is_batch = len(first) > 1
        folder = self._check_outputs(is_batch)
        tally = Tally()
        with ExitStack() as stack:
            journal = stack.enter_context(self._journal()) if is_batch and self._is_to_disk() else None
            workers = stack.enter_context(closing(self._workers(is_batch)))
            show = stack.enter_context(progress_bar(is_batch and bool(self.output or not sys.stdout.isatty())))
            items = tally.watch(
                read_in_order(chain(first, pages), workers, journal), lambda item: show(str(tally), self._share(item))
            )
            if folder:
                folder.write(items, self.writer, self.protected.check, tally.fail)
            else:
                self.writer.write(items, self.output)
        if is_batch or self.output:
            print(tally, file=sys.stderr)
        return tally

    def _check_outputs(self, is_batch: bool) -> Folder | None:
        """Refuse now what would otherwise fail, or do harm, after hours of reading."""
        form = self.writer.format
        folder = Folder(self.output, self.inputs, form) if self.output and self.to_folder else None
        if form.one_page and is_batch and not folder:
            raise UsageError(f"a {form.suffix} file holds one page: give a folder as --output, as in out/")
        if form.binary and not self.output and sys.stdout.isatty():
            raise UsageError(f"{form.suffix} is not for a terminal: give --output")
        for path in folder.files if folder else filter(None, [self.output]):
            self.protected.check(path)
        return folder

    def _is_to_disk(self) -> bool:
        return bool(self.output and (self.to_folder or self.output.is_file() or not self.output.exists()))

    def _journal(self) -> "Journal":
        from hwr.batch.journal import Journal

        assert self.output
        path = (
            self.output / ".hwr-progress" if self.to_folder else self.output.with_name(f".{self.output.name}.progress")
        )
        return Journal(path, self.reader.fingerprint)

    def _workers(self, is_batch: bool) -> Workers:
        if self.scheduler:
            from hwr.batch.cluster import Cluster

            return Cluster(self.reader, self.scheduler)
        if is_batch and (jobs := self.jobs or usable_cores()) > 1:
            from hwr.batch.processes import Processes

            return Processes(self.reader, jobs)
        return Workers(self.reader)

    def _share(self, item: Item) -> float:
        within = item.scan.page / item.scan.pages if item.scan else 1
        return (item.input + within) / len(self.inputs)
