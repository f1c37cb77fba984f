"""Plain text and JSON Lines."""

import json
from collections.abc import Iterable
from typing import BinaryIO

from hwr.formats import Context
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
        # Whoever joins a form's sides from this file must know of the gap, which leaves no other trace.
        gap = {"follows_failure": True} if page.side and context.follows_failure(page) else {}
        write_lines([json.dumps(page.to_dict() | gap, ensure_ascii=False)], out)
