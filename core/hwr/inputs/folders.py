"""The files that a folder or a wildcard stands for."""

import glob
import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from hwr.errors import InputError

IMAGE_SUFFIXES = frozenset(
    ".png .jpg .jpeg .jpe .jfif .tif .tiff .bmp .gif .webp .heic .heif .avif .jp2 .j2k .jpf .jpx".split()  # noqa: SIM905
) | {".pnm", ".pbm", ".pgm", ".ppm"}
SCAN_SUFFIXES = IMAGE_SUFFIXES | {".pdf"}

OUTPUT_MARK = ".hwr-output"
_NAMED_AT_MOST = 8


def find_inputs(paths: Iterable[str | os.PathLike[str]], suffixes: frozenset[str] = SCAN_SUFFIXES) -> Iterator[str]:
    """The paths as given, with each folder replaced by the images and PDFs below it, in natural order.

    Its other files are counted on standard error.
    """
    for path in paths:
        if not os.path.isdir(path):
            yield os.fspath(path)
            continue
        wanted = {entry: _is_input(entry, suffixes) for entry in entries_below(Path(path))}
        if others := [entry for entry in wanted if not wanted[entry]]:
            one_of_each = {entry.suffix.lower(): entry.name for entry in reversed(others)}
            names = ", ".join(sorted(one_of_each.values())[:_NAMED_AT_MOST])
            count = f"{len(others)} file{'s' * (len(others) > 1)}"
            print(f"hwr: {path}: left out {count} of another kind, such as {names}", file=sys.stderr)
        yield from (str(entry) for entry in wanted if wanted[entry])


def _is_input(entry: Path, suffixes: frozenset[str]) -> bool:
    """A folder that could not be listed counts, to be named as a failure in its turn. A pipe would never end."""
    is_special = os.path.exists(entry) and not os.path.isfile(entry)
    return os.path.isdir(entry) if is_special else entry.suffix.lower() in suffixes


def files_below(folder: Path, suffixes: frozenset[str]) -> list[Path]:
    """In natural order. Hidden files and folders are left out, and so are inner folders made for hwr's output."""
    entries = entries_below(folder) if os.path.isdir(folder) else []
    if locked := next(filter(os.path.isdir, entries), None):
        raise InputError(f"{locked}: this folder cannot be read")
    return [path for path in entries if path.suffix.lower() in suffixes]


def entries_below(folder: Path) -> list[Path]:
    """Its files, and those of its folders that cannot be listed. Links are followed, but not back up."""
    found: list[Path] = []
    refusals: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=refusals.append, followlinks=True):
        folders[:] = [name for name in folders if _is_entered(Path(parent, name), folder)]
        found += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted([*found, *(Path(error.filename) for error in refusals)], key=_natural)


def expand_wildcards(argument: str) -> list[str]:
    """What a Unix shell makes of `*.jpg`. Those of Windows pass it on as it is."""
    if os.path.exists(argument) or not re.search(r"[*?]", argument):
        return [argument]
    matches = glob.glob(argument.replace("[", "[[]"))  # noqa: PTH207 - it leaves out hidden files, as a shell does
    return sorted(matches, key=lambda match: _natural(Path(match))) or [argument]


def _is_entered(path: Path, top: Path) -> bool:
    if path.name.startswith(".") or os.path.exists(path / OUTPUT_MARK):
        return False
    way = (above.resolve() for above in path.parents if above.is_relative_to(top))
    return not (os.path.islink(path) and any(above.is_relative_to(path.resolve()) for above in way))  # noqa: PTH114


def _natural(path: Path) -> tuple[list[list[int | str]], Path]:
    """Sorts page2 before page10, whatever their case."""
    pieces = (re.split(r"([0-9]+)", part.casefold()) for part in (*path.parts[:-1], path.stem))
    return [[int(piece) if index % 2 else piece for index, piece in enumerate(part)] for part in pieces], path
