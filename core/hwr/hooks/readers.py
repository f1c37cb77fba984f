"""What turns a scan into a page. `hwr run`, `hwr serve`, batches and clusters know no more of it than this."""

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pkgutil import resolve_name
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from hwr.errors import PluginError, UsageError
from hwr.hooks import plugins
from hwr.results import Column, Level, Page

if TYPE_CHECKING:
    from hwr.inputs.scans import Scan


class Reader(ABC):
    """It is shared between threads, and pickled for worker processes."""

    language: str = "und"
    word_ends: str = ""
    files: Sequence[str | os.PathLike[str]] = ()
    """Those that it was made from. No output replaces them."""
    usual_format: str = "text"
    columns: tuple[Column, ...] = ()
    """Of the `fields` that its pages have."""
    profiles: Mapping[str, str | None] = MappingProxyType({})
    """The profile that reads each of those columns. None is the one that the user gave."""
    sheet_name: str = ""
    """Where a row may come from several inputs, the name of the one spreadsheet that an output folder gets."""

    @abstractmethod
    def read(self, scan: "Scan", /) -> Page:
        """Raise InputError for a page that cannot be read. The batch then goes on."""

    @property
    @abstractmethod
    def fingerprint(self) -> str:
        """Changes with anything that decides what is read, so that a resumed run reads again."""

    def constrained(
        self, *, level: Level = "auto", allow: str | None = None, pattern: str | None = None, lexicon: Any = None
    ) -> Self:
        """The same reader under the limits that `hwr run` takes."""
        raise UsageError("this reader decides how each thing is read, so it takes no as, allow, pattern or lexicon")

    def portable(self) -> Self:
        """One that pickles with all that it needs, for a machine that lacks its files."""
        return self


class ReaderOption(NamedTuple):
    """What the `readers` hook offers under a name: the option `--NAME VALUE`."""

    opener: str
    """`module:function`. It takes the value and the `Recognizer` of `--profile` or None, and gives a `Reader`."""
    metavar: str
    help: str
    example: str = ""
    """A value for `hwr check` to try."""


def reader_options() -> dict[str, ReaderOption]:
    """By name. Those that do not load are left to `hwr plugins` to name."""
    options = {}
    for name in plugins.offered("readers"):
        with suppress(PluginError):
            options[name] = plugins.follow("readers", name, ReaderOption)
    return options


def open_reader(name: str, value: str, recognizer: Reader | None = None) -> Reader:
    """The reader that `--NAME VALUE` asks for."""
    reader: Reader = resolve_name(plugins.follow("readers", name, ReaderOption).opener)(value, recognizer)
    return reader
