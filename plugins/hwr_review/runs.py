"""Opens the JSON Lines that `hwr run` wrote as a batch: the first pages at once, and the rest in the background."""

import codecs
import hashlib
import itertools
import logging
import threading
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, structs

import hwr
from hwr_review.boxes import overlap, turn_of
from hwr_review.corrections import sheet_of
from hwr_review.records import Batch, Setup, Sheet
from hwr_review.store import Store
from hwr_review.workspace import Workspace

_PAGES_AT_ONCE = 50  # requests wait while these are stored

log = logging.getLogger(__name__)


class _WrittenPage(hwr.Page, frozen=True):
    page: Annotated[int, Meta(ge=1)]
    follows_failure: bool = False


def open_run(workspace: Workspace, path: Path) -> Batch:
    """A file is known by its content, so opening it again finds its corrections."""
    store = workspace.store
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise hwr.InputError(f"{path}: {error.strerror}") from error
    batch = store.batch_with(digest)
    if not (batch or workspace.readers.default):
        raise hwr.UsageError(f"{path} does not say how it was read: give the same --profile, --model or --form")
    run = _Run(path, batch.setup if batch else workspace.readers.setup(None))
    folder = run.find_sources(batch.folder if batch else None)
    name = path.name.encode(errors="replace").decode()
    with store.transaction():
        batch = store.batch_with(digest) or store.add_batch(name, run.setup, digest)
        store.put_batch(batch := structs.replace(batch, folder=folder))
    if not (batch.complete or run.take_next(store, batch.id).complete):
        threading.Thread(target=run.take_rest, args=(store, batch.id), daemon=True).start()
    return batch


class _Run(NamedTuple):
    path: Path
    setup: Setup

    def find_sources(self, before: str | None) -> str:
        """Where `hwr run` was run: the same folder as `before`, or this one, or one that the file is in."""
        pages, problems, _ = self._read(0)
        if not pages:
            raise hwr.InputError(problems[0] if problems else f"{self.path}: it holds no pages")
        for folder in filter(None, (before, Path.cwd(), *self.path.absolute().parents)):
            if any(Path(folder, page.source).is_file() for page in pages):
                return str(folder)
        if before:  # the corrections can still be exported
            return before
        raise hwr.InputError(f"{self.path}: cannot find {pages[0].source}; start hwr serve where hwr run was run")

    def take_next(self, store: Store, batch_id: str) -> Batch:
        before = store.batch(batch_id)
        pages, problems, offset = self._read(before.offset)
        sheets = [self._sheet(page) for page in pages]
        for problem in problems:
            log.warning("Left out: %s", problem)
        problem = before.problem or "".join(f"Pages were left out, first at {first}" for first in problems[:1])
        after = structs.replace(before, offset=offset, complete=offset >= self.path.stat().st_size, problem=problem)
        with store.transaction():
            if store.batch(batch_id) == before:  # else another server on this workspace took them
                store.append(batch_id, sheets)
                store.put_batch(after)
        return after

    def take_rest(self, store: Store, batch_id: str) -> None:
        try:
            while not self.take_next(store, batch_id).complete:
                pass
        except (hwr.HwrError, OSError) as error:
            log.error("Only part of %s is open, until it is given to hwr serve again: %s", self.path, error)

    def _read(self, offset: int) -> tuple[list[_WrittenPage], list[str], int]:
        """The next pages, what is wrong with the lines that are not pages, and where to go on."""
        pages, problems = [], []
        with self.path.open("rb") as file:
            if file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
                raise hwr.InputError(f"{self.path}: UTF-16, as PowerShell's > writes; use hwr run --output instead")
            file.seek(offset)
            for line in itertools.islice(file, _PAGES_AT_ONCE):
                try:
                    if content := line.removeprefix(codecs.BOM_UTF8).strip():
                        pages.append(self._checked(msgspec.json.decode(content, type=_WrittenPage)))
                except UnicodeError:
                    problems.append(f"{self.path}, byte {offset}: not UTF-8 text; save it as UTF-8")
                except (msgspec.DecodeError, RecursionError) as error:
                    problems.append(f"{self.path}, byte {offset}: not what `hwr run --format json` writes ({error})")
                except hwr.InputError as error:
                    problems.append(f"{self.path}: {error}")
                offset += len(line)
        return pages, problems, offset

    def _checked(self, page: _WrittenPage) -> _WrittenPage:
        names = {column.name for column in self.setup.columns}
        if bool(names) != bool(page.side) or not names.issuperset(field.name for field in page.fields):
            raise hwr.InputError(f"{page.source} was not read as {self.setup.reader}: give the --form it had, if any")
        return page

    def _sheet(self, written: _WrittenPage) -> Sheet:
        """The file says neither which way up a page lies nor which field a line is in, but its boxes do."""
        lines, fields = written.lines, written.fields
        if fields:
            blocks = [max(range(len(fields)), key=lambda i: overlap(line.box, fields[i].box)) for line in lines]
            lines = tuple(structs.replace(line, block=block) for line, block in zip(lines, blocks, strict=True))
        size = written.width, written.height
        page = hwr.Page(written.source, written.page, *size, lines, turn_of(lines), written.side, fields)
        return sheet_of(page, None, written.follows_failure)
