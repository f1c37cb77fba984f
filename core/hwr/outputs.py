"""The one rule for what an output may replace, and writing so that a kill or a full disk leaves no half of a file."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from hwr.errors import OutputError, UsageError
from hwr.inputs.folders import SCAN_SUFFIXES

RESULTS = ".hwr-results"
"""In a folder, a digest of each file there that hwr wrote and may replace."""

_DESCRIPTOR = re.compile(r"/dev/std(?P<name>out|err)|/(?:dev|proc/self)/fd/(?P<number>\d+)")
_DATASET_OR_MODEL = re.compile(r".*\.gt\.txt|labels\.[ct]sv|.*(?<!\.alto)\.xml|.*\.hwr", re.IGNORECASE)
_LONGEST_STEM = 50  # characters, so that a name made from it stays within 255 bytes


class Protected:
    """Guards a command's `inputs`, which are files and folders, and what people have made. See docs/batches.md.

    Files are compared, not names, so a link or another spelling is caught.
    """

    def __init__(self, inputs: Iterable[object]) -> None:
        self._inputs = inputs
        self._results: dict[Path, set[bytes]] = {}

    def check(self, output: Path, named: bool = True) -> None:
        """Refuse an output that would destroy something. `named` is false for a name that the user did not choose."""
        self._check_input(output)
        if _holds_data(output) and self._is_guarded(output, named) and not self._is_result(output):
            raise UsageError(f"{output} is not a result as hwr wrote it, so it stays: move it or choose another output")

    def check_model(self, output: Path) -> None:
        """A model file replaces only a model file."""
        self._check_input(output)
        if _holds_data(output):
            with output.open("rb") as file:
                if b'"__metadata__":{"hwr":' not in file.read(64):
                    raise UsageError(f"{output} is not a model file, so it stays: choose another output")

    @contextmanager
    def write(self, output: Path, named: bool = True) -> Iterator[BinaryIO]:
        """Check an output and write it atomically, so that a later run may replace it."""
        self.check(output, named)
        with atomic_write(output) as file:
            yield file
            if not is_stream(output) and self._is_guarded(output, named):
                self.check(output, named)  # reading may have taken hours
                file.flush()
                self._record(output.resolve(), Path(file.name))

    def _check_input(self, output: Path) -> None:
        if os.path.isdir(output):
            raise OutputError(f"{output} is a folder, where a file is to be written")
        if os.path.isfile(output) and _identity(output) in self._identities:
            raise UsageError(f"{output} is an input, and would be overwritten: choose another output")

    def _is_guarded(self, output: Path, named: bool) -> bool:
        from hwr.inputs.scans import is_picture

        target = output.resolve()
        in_input = (_identity(folder) in self._identities for folder in target.parents if os.path.isdir(folder))
        is_label = bool(_DATASET_OR_MODEL.fullmatch(target.name)) or _may_be_transcript(target)
        return not named or any(in_input) or is_label or is_picture(target)

    def _is_result(self, output: Path) -> bool:
        target = output.resolve()
        return _digest(target.name, target) in self._results_in(target.parent)

    def _record(self, target: Path, content: Path) -> None:
        if (digest := _digest(target.name, content)) not in (known := self._results_in(target.parent)):
            known.add(digest)
            with (target.parent / RESULTS).open("ab") as file:
                file.write(digest + b"\n")

    def _results_in(self, folder: Path) -> set[bytes]:
        if folder not in self._results:
            listing = folder / RESULTS
            self._results[folder] = set(listing.read_bytes().split() if listing.exists() else ())
        return self._results[folder]

    @cached_property
    def _identities(self) -> set[tuple[int, int]]:
        return {_identity(path) for path in self._inputs if isinstance(path, str | Path) and os.path.exists(path)}


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A file that appears at `path` only once it is whole, with the mode of the one that it replaces."""
    try:
        if is_stream(path):
            with _open_stream(path) as stream:
                yield stream
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".{target.name[:_LONGEST_STEM]}.{os.urandom(4).hex()}.part")
        try:
            with partial.open("xb") as file:
                if target.exists():
                    partial.chmod(target.stat().st_mode)
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as cause:
        raise OutputError(f"{path}: cannot write: {cause.strerror}") from cause


def remove_partials(output: Path) -> None:
    """Clear up after a killed run that was writing to this file or folder."""
    tail = "." + "[0-9a-f]" * 8 + ".part"
    own = f".{glob.escape(output.name[:_LONGEST_STEM])}{tail}"
    for partial in output.rglob(f".*{tail}") if output.is_dir() else output.parent.glob(own):
        partial.unlink()


def is_stream(path: Path) -> bool:
    """A pipe, a device or an open descriptor, which must be written to and not replaced."""
    is_special = os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)
    return is_special or bool(_DESCRIPTOR.fullmatch(str(path)))


def _open_stream(path: Path) -> BinaryIO:
    if match := _DESCRIPTOR.fullmatch(str(path)):  # opened anew, a file that the shell appends to would be emptied
        return open(int(match["number"] or {"out": 1, "err": 2}[match["name"]]), "wb", closefd=False)
    return path.open("wb")


def _may_be_transcript(path: Path) -> bool:
    """`page.txt` or `page.png.txt`, beside `page.png`."""
    names = (path.stem + spelt for suffix in ("", *SCAN_SUFFIXES) for spelt in (suffix, suffix.upper()))
    pictures = (name for name in names if Path(name).suffix.lower() in SCAN_SUFFIXES)
    return path.suffix.lower() == ".txt" and any(os.path.isfile(path.with_name(name)) for name in pictures)


def _holds_data(path: Path) -> bool:
    return os.path.isfile(path) and not is_stream(path) and path.stat().st_size > 0


def _identity(path: str | Path) -> tuple[int, int]:
    status = Path(path).stat()
    return status.st_dev, status.st_ino


def _digest(name: str, content: Path) -> bytes:
    import hashlib

    with content.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.sha256(os.fsencode(name))).hexdigest().encode()
