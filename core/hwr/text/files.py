"""Reading users' text files."""

import unicodedata
from pathlib import Path
from typing import Any

import tomli

from hwr.errors import HwrError, InputError, ProfileError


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
