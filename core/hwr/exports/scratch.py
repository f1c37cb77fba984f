"""Room on disk for the formats that cannot be written front to back."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from hwr.errors import OutputError


@contextmanager
def assembled(out: BinaryIO) -> Iterator[Path]:
    """A file to write, in a temporary folder of its own. It is copied to `out` only if nothing failed."""
    with TemporaryDirectory(prefix="hwr-") as folder:
        whole = Path(folder, "whole")
        try:
            yield whole
        except OSError as cause:
            raise OutputError(f"cannot write in the temporary folder {whole.parents[1]}: {cause.strerror}") from cause
        if whole.exists():
            with whole.open("rb") as file:
                shutil.copyfileobj(file, out)
