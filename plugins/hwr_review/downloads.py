"""Exports and archives as HTTP answers."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PureWindowsPath
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, NamedTuple, cast
from urllib.parse import quote
from zipfile import ZipFile

from fastapi.responses import Response, StreamingResponse
from msgspec import structs

import hwr
from hwr import Context, Format
from hwr_review.records import Setup

_IN_MEMORY = 2**20  # bytes; a larger answer goes through a temporary file, in pieces of this size


class Exported(NamedTuple):
    page: hwr.Page
    scan: Callable[[], hwr.Scan]
    follows_failure: bool = False


def export(name: str, chosen: Format, setup: Setup, items: Iterable[Exported], count: int, tables: bool) -> Response:
    """One file, or a ZIP of `count` where the format holds one page to a file."""
    current: Exported

    def pages() -> Iterator[hwr.Page]:
        nonlocal current
        for current in items:
            yield current.page

    context = Context(
        language=setup.language,
        columns=setup.columns,
        scan=lambda page: current.scan(),
        follows_failure=lambda page: current.follows_failure,
    )

    if tables:
        missing: list[hwr.InputError] = []
        write = partial(chosen.of_tables().write, pages(), context=structs.replace(context, left_out=missing.append))
        answer = _download(f"{_stem(name)} tables{chosen.suffix}", chosen.media_type, write)
        answer.headers["Hwr-Left-Out"] = str(len(missing))
        return answer

    def write_each(out: BinaryIO) -> None:
        with ZipFile(out, "w") as archive:
            for number, page in enumerate(pages(), 1):
                with archive.open(f"{number:04}-{_stem(page.source)}{chosen.suffix}", "w") as member:
                    chosen.write([page], cast(BinaryIO, member), context)

    if chosen.one_page and count > 1:
        return _download(f"{_stem(name)}.zip", "application/zip", write_each)
    return _download(_stem(name) + chosen.suffix, chosen.media_type, lambda out: chosen.write(pages(), out, context))


def archive_of(name: str, folder: Path, files: Iterable[Path]) -> Response:
    def write(out: BinaryIO) -> None:
        with ZipFile(out, "w") as archive:
            for file in files:
                archive.write(file, file.relative_to(folder))

    return _download(f"{name}.zip", "application/zip", write)


def _stem(name: str) -> str:
    return PureWindowsPath(name).stem or "pages"


def _download(name: str, media_type: str, write: Callable[[BinaryIO], None]) -> Response:
    """Written in full before any is sent, so that a failure is an error and not a short file."""
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    out = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115 - the answer outlives this call, and closes it
    write(cast(BinaryIO, out))
    is_small = out.tell() <= _IN_MEMORY

    def pieces() -> Iterator[bytes]:
        with out:
            out.seek(0)
            yield from iter(lambda: out.read(_IN_MEMORY), b"")

    if is_small:
        return Response(b"".join(pieces()), headers=headers, media_type=media_type)
    return StreamingResponse(pieces(), headers=headers, media_type=media_type)
