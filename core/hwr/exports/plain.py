"""Plain text and JSON Lines."""

import json
from collections.abc import Iterable
from contextlib import suppress
from typing import BinaryIO

from hwr.errors import InputError
from hwr.hooks.formats import Context
from hwr.results import Page


def write_lines(lines: Iterable[str], out: BinaryIO) -> None:
    """Write and flush, so that whoever reads a pipe need not wait for the next page."""
    # A file name that is not UTF-8 holds lone surrogates, which this spells as JSON does.
    out.write("".join(f"{line}\n" for line in lines).encode(errors="backslashreplace"))
    out.flush()


def write_text(pages: Iterable[Page], out: BinaryIO, context: Context) -> None:
    for page in pages:
        write_lines([page.text] if page.lines else [], out)


def write_json(pages: Iterable[Page], out: BinaryIO, context: Context) -> None:
    for page in pages:
        record = page.to_dict()
        if page.side and context.follows_failure(page):
            record["follows_failure"] = True  # whoever joins a form's sides must know of the gap
        if context.read_with is not None:
            record["read_with"] = context.read_with
            with suppress(InputError):  # the file has gone since it was read
                record["sha256"] = context.scan(page).digest()
        write_lines([json.dumps(record, ensure_ascii=False)], out)
