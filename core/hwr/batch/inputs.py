"""The files of a batch, and which of their pages are wanted."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hwr.errors import HwrError, InputError, UsageError
from hwr.inputs.folders import OUTPUT_MARK, entries_below, find_inputs
from hwr.inputs.scans import Scan, scans_of

STANDARD_INPUT = "-"


class Input(NamedTuple):
    source: str
    """Its path as the user gave it, or below the folder that they gave."""
    name: Path
    """Its path within that folder, which its output mirrors."""


def list_inputs(paths: Sequence[str]) -> list[Input]:
    inputs = []
    for path in paths:
        if path == STANDARD_INPUT or not os.path.isdir(path):
            inputs.append(Input(path, Path("stdin" if path == STANDARD_INPUT else Path(path).name)))
            continue
        found = [Input(each, Path(each).relative_to(path)) for each in find_inputs([path]) if Path(each) != Path(path)]
        inputs += found or [Input(path, Path("_"))]  # an empty folder stays, to be named as a failure in its turn
    return inputs


def set_apart(output: Path, paths: Sequence[str]) -> None:
    """Mark a new output folder that lies inside an input folder, so that no later run takes its files for inputs."""
    if not output.exists() and any(Path(path).resolve() in output.resolve().parents for path in paths):
        output.mkdir(parents=True)
        (output / OUTPUT_MARK).touch()


def parse_pages(selection: str) -> list[range]:
    """Page numbers and ranges, as in `1-3,7,10-`."""
    ranges = []
    for part in re.split("[,;]", selection):
        match = re.fullmatch(r"\s*([0-9]{0,9})\s*(?:([-–])\s*([0-9]{0,9}))?\s*", part)
        if match and (match[1] or match[3]):
            first = int(match[1] or 1)
            last = int(match[3] or sys.maxsize - 1) if match[2] else first
            if 1 <= first <= last:
                ranges.append(range(first, last + 1))
                continue
        raise UsageError(f"--pages takes numbers from 1 and ranges, as in 1-3,7,10-; not '{part}'")
    return ranges


def pages_of(source: str, wanted: list[range] | None) -> Iterator[Scan | HwrError]:
    try:
        if source != STANDARD_INPUT and os.path.isdir(source):
            locked = entries_below(Path(source)) == [Path(source)]
            raise InputError(
                f"{source}: {'this folder cannot be read' if locked else 'no images or PDFs in this folder'}"
            )
        scans = scans_of(sys.stdin.buffer.read() if source == STANDARD_INPUT else source, source)
        chosen = [scan for scan in scans if wanted is None or any(scan.page in pages for pages in wanted)]
        if not chosen:
            raise InputError(f"{source}: --pages selects none of its {len(scans)} pages")
    except HwrError as error:
        yield error
    else:
        yield from chosen
