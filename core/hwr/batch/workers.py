"""Where pages are read: in this process, or in one process for each core."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from hwr.cores import at_most
from hwr.errors import HwrError, InputError, StepError
from hwr.hooks.readers import Reader
from hwr.inputs.scans import Scan
from hwr.results import Page

Result: TypeAlias = Page | HwrError
Pending: TypeAlias = Callable[[], list[Result]]
"""Waits for the results of some pages."""


class Workers:
    """Reads in this process, when the results are asked for. Subclasses read elsewhere, ahead of that."""

    lookahead = 0
    """How many tasks to keep under way."""

    def __init__(self, reader: Reader, cores: int | None = None) -> None:
        self.reader, self._cores = reader, cores

    def submit(self, scans: Sequence[Scan]) -> Pending:
        return lambda: read_scans(self.reader, scans, self._cores)

    def close(self) -> None:
        pass


def read_scans(reader: Reader, scans: Sequence[Scan], cores: int | None = 1) -> list[Result]:
    with at_most(cores):
        return [_read(reader, scan) for scan in scans]


def _read(reader: Reader, scan: Scan) -> Result:
    try:
        return reader.read(scan)
    except (InputError, StepError) as error:
        kind = InputError if isinstance(error, InputError) else StepError  # a plugin's subclass may not pickle
        return kind(str(error) if str(error).startswith(scan.source) else f"{scan.name}: {error}")
    except HwrError:
        raise  # a fault of the model or the settings, which every other page would meet too
    except Exception as error:  # one odd page must not end a batch of thousands
        return StepError(f"{scan.name}: reading failed with {type(error).__name__}: {error}")
