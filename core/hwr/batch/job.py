"""One run over a batch: from inputs, through workers and the journal, to outputs."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import chain, islice, repeat
from pathlib import Path

from msgspec import Struct

from hwr.batch.inputs import Input, pages_of
from hwr.batch.outputs import Folder, Writer
from hwr.batch.reading import Item, read_in_order
from hwr.batch.tally import Tally
from hwr.batch.workers import Workers
from hwr.cores import usable_cores
from hwr.errors import HwrError, UsageError
from hwr.hooks.readers import Reader
from hwr.inputs.scans import Scan
from hwr.outputs import is_stream
from hwr.progress import progress_bar


class Job(Struct, kw_only=True):
    reader: Reader
    inputs: Sequence[Input]
    pages: list[range] | None
    writer: Writer
    output: Path | None
    to_folder: bool
    named: bool
    """The user named the output file, and not just its folder."""
    jobs: int | None
    scheduler: str | None

    def run(self) -> Tally:
        folder = Folder(self.output, self.inputs, self.writer) if self.output and self.to_folder else None
        pages = self._pages(folder)
        first = list(islice(pages, 2))
        is_batch = len(first) > 1
        if not folder:
            self._check_file(is_batch)
        tally = Tally()
        with ExitStack() as stack:
            journal = None
            if is_batch and self.output and not is_stream(self.output):
                from hwr.batch.journal import Journal

                journal = stack.enter_context(Journal(self.output, self.to_folder, self.reader.fingerprint))
            workers = stack.enter_context(closing(self._workers(is_batch)))
            show = stack.enter_context(progress_bar(is_batch and bool(self.output or not sys.stdout.isatty())))
            items = tally.watch(
                read_in_order(chain(first, pages), workers, journal), lambda item: show(str(tally), self._share(item))
            )
            if folder:
                folder.write(items, tally.fail)
            else:
                self.writer.write(items, self.output, tally.fail, self.named)
        for line in tally.summary() if is_batch or self.output else tally.advice():
            print(line, file=sys.stderr)
        return tally

    def _pages(self, folder: Folder | None) -> Iterator[tuple[int, Scan | HwrError]]:
        for index, item in enumerate(self.inputs):
            pages = pages_of(item.source, self.pages)
            yield from zip(repeat(index), folder.admit(index, pages) if folder else pages)

    def _check_file(self, is_batch: bool) -> None:
        """Refuse now what would otherwise fail, or do harm, after hours of reading."""
        chosen = self.writer.format
        if chosen.one_page and is_batch:
            raise UsageError(f"a {chosen.suffix} file holds one page: give a folder as --output, as in out/")
        if self.output:
            self.writer.protected.check(self.output, self.named)
        elif chosen.binary and sys.stdout.isatty():
            raise UsageError(f"{chosen.suffix} is not for a terminal: give --output")

    def _workers(self, is_batch: bool) -> Workers:
        if self.scheduler:
            from hwr.batch.cluster import Cluster

            return Cluster(self.reader, self.scheduler)
        if is_batch and (jobs := self.jobs or usable_cores()) > 1:
            from hwr.batch.processes import Processes

            return Processes(self.reader, jobs)
        return Workers(self.reader, self.jobs)

    def _share(self, item: Item) -> float:
        within = item.scan.page / item.scan.pages if item.scan else 1
        return (item.input + within) / len(self.inputs)
