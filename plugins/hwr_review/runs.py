"""Opens the JSON Lines that `hwr run` wrote as a batch: the first pages at once, and the rest in the background."""

import codecs
import hashlib
import itertools
import logging
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
from msgspec import Meta, structs

import hwr
from hwr_review.boxes import overlap, turn_of
from hwr_review.corrections import sheet_of
from hwr_review.readers import AUTO
from hwr_review.records import Batch, Setup
from hwr_review.sources import find_scans
from hwr_review.store import NotFoundError, Store
from hwr_review.workspace import Workspace

_PAGES_AT_ONCE = 50  # requests wait while these are stored
_UNSTATED = -1

log = logging.getLogger(__name__)


class _WrittenPage(hwr.Page, frozen=True):
    page: Annotated[int, Meta(ge=1)]
    turn: int = _UNSTATED
    follows_failure: bool = False
    read_with: dict[str, list[str]] | None = None
    sha256: str = ""


def open_run(workspace: Workspace, path: Path) -> Batch:
    """A file is known by its content, so opening it again finds its corrections."""
    store = workspace.store
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise hwr.InputError(f"{path}: {error.strerror}") from error
    batch = store.batch_with(digest)
    run = _Run(path, setup := _setup_of(workspace, path, batch))
    written = run.first_pages()
    pages = list(map(_as_read, written))
    folder = find_scans(path, pages, {page.source: page.sha256 for page in written}, batch.folder if batch else "")
    name = path.name.encode(errors="replace").decode()
    with store.transaction():
        if not (batch := store.batch_with(digest)):
            earlier = _corrected_before(store, folder, pages)
            batch = store.change_batch(store.add_batch(name, setup, digest).id, earlier=earlier)
        batch = store.change_batch(batch.id, folder=folder, setup=setup)
    if not (batch.complete or run.take_next(store, batch.id).complete):
        threading.Thread(target=run.take_rest, args=(store, batch.id), daemon=True).start()
    return batch


def _setup_of(workspace: Workspace, path: Path, batch: Batch | None) -> Setup:
    """The file says how it was read. One that does not goes by the command line, until it has corrections."""
    readers, options = workspace.readers, _Run(path, None).first_pages()[0].read_with
    is_unnamed = readers.default == AUTO
    if batch and (options is not None or is_unnamed or workspace.store.has_corrections(batch.id)):
        return batch.setup
    if options is None and is_unnamed:
        raise hwr.UsageError(f"{path} does not say how it was read: give the same --profile, or whatever it had")
    if options is not None and not (name := readers.named_by(options)):
        stated = " ".join(f"--{option} {value}" for option, values in options.items() for value in values)
        raise hwr.UsageError(f"{path} was read with {stated}: give hwr serve the same")
    return readers.setup(None if options is None else name)


def _corrected_before(store: Store, folder: str, pages: Sequence[hwr.Page]) -> str:
    """The latest batch that has corrections, and begins with some of the same scans."""
    scans = {Path(folder, page.source).resolve() for page in pages}
    for batch in (batch for batch in store.batches() if batch.folder):
        sources = store.first_sources(batch.id, _PAGES_AT_ONCE)
        if any(Path(batch.folder, source).resolve() in scans for source in sources) and store.has_corrections(batch.id):
            return batch.id
    return ""


class _Run(NamedTuple):
    path: Path
    setup: Setup | None

    def first_pages(self) -> list[_WrittenPage]:
        pages, problems, _ = self._read(0)
        if not pages:
            raise hwr.InputError(problems[0] if problems else f"{self.path}: it holds no pages")
        return pages

    def take_next(self, store: Store, batch_id: str) -> Batch:
        before = store.batch(batch_id)
        pages, problems, offset = self._read(before.offset)
        sheets = [sheet_of(_as_read(page), None, page.follows_failure) for page in pages]
        for problem in problems:
            log.warning("Left out: %s", problem)
        problem = before.problem or "".join(f"Pages were left out, first at {first}" for first in problems[:1])
        with store.transaction():
            if store.batch(batch_id).offset == before.offset:  # else another server on this workspace took them
                store.append(batch_id, sheets)
                store.change_batch(
                    batch_id, offset=offset, complete=offset >= self.path.stat().st_size, problem=problem
                )
        return store.batch(batch_id)

    def take_rest(self, store: Store, batch_id: str) -> None:
        try:
            while not self.take_next(store, batch_id).complete:
                pass
        except NotFoundError:
            pass  # it has been deleted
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
        names = {column.name for column in self.setup.columns} if self.setup else set()
        if self.setup and (bool(names) != bool(page.side) or not names.issuperset(each.name for each in page.fields)):
            raise hwr.InputError(f"{page.source} was not read as {self.setup.reader}: give the options that it had")
        return page


def _as_read(written: _WrittenPage) -> hwr.Page:
    """An older file says neither which way up a page lies nor which field a line is in, but its boxes do."""
    lines, fields = written.lines, written.fields
    if fields:
        blocks = [max(range(len(fields)), key=lambda i: overlap(line.box, fields[i].box)) for line in lines]
        lines = tuple(structs.replace(line, block=block) for line, block in zip(lines, blocks, strict=True))
    page = hwr.Page(**{name: getattr(written, name) for name in hwr.Page.__struct_fields__})
    return structs.replace(page, lines=lines, turn=turn_of(lines) if page.turn == _UNSTATED else page.turn)
