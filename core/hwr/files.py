"""Reading users' text files, and writing files so that a kill or a full disk leaves no half of one."""

import os
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, BinaryIO

import tomli

from hwr.errors import HwrError, InputError, OutputError, ProfileError, UsageError


def read_text(path: Path, error: type[HwrError] = InputError) -> str:
    """A UTF-8 file's text, in NFC and with `\\n` for line ends."""
    try:
        return unicodedata.normalize("NFC", path.read_text(encoding="utf-8-sig"))
    except OSError as cause:
        raise error(f"{path}: {cause.strerror}") from cause
    except UnicodeDecodeError as cause:
        raise error(f"{path}: not UTF-8 text; save it as UTF-8") from cause


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomli.loads(read_text(path, ProfileError))
    except (tomli.TOMLDecodeError, RecursionError) as cause:
        raise ProfileError(f"{path}: not valid TOML: {cause}") from cause


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A file that appears at `path` only once it is whole."""
    try:
        if path.exists() and not path.is_file():
            with path.open("wb") as device:  # a pipe or /dev/null must be written to, not replaced
                yield device
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f".{target.name}.part")
        try:
            with partial.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as cause:
        raise OutputError(f"{path}: cannot write: {cause.strerror}") from cause


class Protected:
    """Inputs, which no output may replace. Files are compared, not names, so a link or another spelling is caught."""

    def __init__(self, inputs: Iterable[object]) -> None:
        self._inputs = inputs

    def check(self, output: Path) -> None:
        if output.is_file() and _identity(output) in self._identities:
            raise UsageError(f"{output} is an input, and would be overwritten: choose another output")

    @cached_property
    def _identities(self) -> set[tuple[int, int]]:
        paths = (Path(source) for source in self._inputs if isinstance(source, str | Path))
        return {_identity(path) for path in paths if path.is_file()}


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
