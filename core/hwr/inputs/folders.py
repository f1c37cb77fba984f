"""The files that a folder or a wildcard stands for."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from hwr.errors import InputError

IMAGE_SUFFIXES = frozenset(
    ".png .jpg .jpeg .jpe .jfif .tif .tiff .bmp .gif .webp .heic .heif .avif .jp2 .j2k .jpf .jpx".split()  # noqa: SIM905
) | {".pnm", ".pbm", ".pgm", ".ppm"}
SCAN_SUFFIXES = IMAGE_SUFFIXES | {".pdf"}

OUTPUT_MARK = ".hwr-output"


def find_inputs(paths: Iterable[str | os.PathLike[str]]) -> Iterator[str]:
    """The paths as given, with each folder replaced by the images and PDFs below it, in natural order."""
    for path in paths:
        if os.path.isdir(path):
            yield from map(str, filter(is_input, entries_below(Path(path))))
        else:
            yield os.fspath(path)


def is_input(entry: Path) -> bool:
    """A folder that could not be listed counts, so that it is named as a failure in its turn."""
    return entry.suffix.lower() in SCAN_SUFFIXES or os.path.isdir(entry)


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
