"""Reading users' text files, and writing files so that a kill or a full disk leaves no half of one."""

import os
import tomli
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from hwr.errors import HwrError, InputError, OutputError, ProfileError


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
    partial = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as cause:
        raise OutputError(f"{path}: cannot write: {cause.strerror}") from cause
