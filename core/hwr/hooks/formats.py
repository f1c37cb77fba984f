"""The formats that plugins offer, and what their writers are told."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pkgutil import resolve_name
from typing import TYPE_CHECKING, BinaryIO

from msgspec import Struct, structs

from hwr.errors import InputError, PluginError, UsageError
from hwr.hooks import plugins
from hwr.results import Column, Page

if TYPE_CHECKING:
    from hwr.inputs.scans import Scan


def _no_scan(page: Page) -> "Scan":
    raise UsageError(f"this format shows the picture of {page.source}, so its Context needs `scan`")


def _raise(error: InputError) -> None:
    raise error


class Context(Struct, frozen=True, kw_only=True):
    """What a writer may need besides the pages."""

    language: str = "und"
    """A BCP 47 tag."""
    columns: Sequence[Column] = ()
    """The form's, where the pages were read as one."""
    scan: Callable[[Page], "Scan"] = _no_scan
    """Finds what a page was read from."""
    follows_failure: Callable[[Page], bool] = lambda page: False
    """Whether the input just before a page could not be read. A form's sides are never joined across such a gap."""
    left_out: Callable[[InputError], None] = _raise
    """Is told of a source that cannot go into this format. If it returns, the others are still written."""
    read_with: Mapping[str, Sequence[str]] | None = None
    """The options that chose the reader, such as `{"profile": ["tibetan"]}`. JSON records them, with each `scan`."""


class Format(Struct, frozen=True):
    writer: str
    """`module:function`. It takes the pages, or the one page, a binary file and a `Context`."""
    suffix: str
    media_type: str = "text/plain; charset=utf-8"
    binary: bool = False
    """It is not for a terminal."""
    one_page: bool = False
    """A file holds a single page."""
    spreadsheet: bool = False
    """It has a row for each record, which may come from several inputs."""
    other_suffixes: tuple[str, ...] = ()
    """Those of an output's name that also ask for it."""
    title: str = ""
    """What people call it, where that is not its name."""
    languages: tuple[str, ...] = ()
    """Their BCP 47 tags, where it is of use for some only."""
    table_writer: str = ""
    """Takes the place of `writer` under `--tables`."""

    def of_tables(self) -> "Format":
        """The same format, holding only the pages' tables."""
        if not self.table_writer:
            able = " or ".join(name for name, each in FORMATS.items() if each.table_writer)
            raise UsageError(f"tables alone are written as {able}; without that option, {self.suffix} has all the text")
        return structs.replace(self, writer=self.table_writer)

    def write(self, pages: Iterable[Page], out: BinaryIO, context: Context) -> None:
        """Write pages as they come. `out` may be a pipe, and is left open."""
        write = resolve_name(self.writer)
        if not self.one_page:
            write(pages, out, context)
            return
        for count, page in enumerate(pages):
            if count:
                raise UsageError("a file of this format holds one page; write several to a folder")
            write(page, out, context)


class _Formats(Mapping[str, Format]):
    """One that does not load is not listed, and says why when it is asked for."""

    def __getitem__(self, name: str) -> Format:
        if not plugins.owner("formats", name):
            raise KeyError(name)
        return plugins.follow("formats", name, Format)

    def __iter__(self) -> Iterator[str]:
        for plugin in plugins.installed().values():
            for name in plugin.offers["formats"]:
                with suppress(PluginError):
                    plugins.follow("formats", name, Format)
                    yield name

    def __len__(self) -> int:
        return sum(1 for _ in self)


FORMATS: Mapping[str, Format] = _Formats()


def choose_format(asked: str | None, output_name: str, usual: str) -> Format:
    """The format asked for, or else the one whose suffix the name has, or else the usual one."""
    if asked:
        return plugins.follow("formats", asked.lower(), Format)
    name = output_name.lower()
    fitting = [
        (len(suffix), bool((plugin := plugins.owner("formats", key)) and plugin.is_built_in), key)
        for key, each in (FORMATS.items() if name else ())
        for suffix in (each.suffix, *each.other_suffixes)
        if name.endswith(suffix)
    ]
    if not fitting and name.endswith((".xml", ".html", ".xls", ".doc", ".jpg", ".jpeg")):
        raise UsageError(f"give --format for {output_name}: one of {', '.join(FORMATS)}")
    return plugins.follow("formats", max(fitting)[-1] if fitting else usual, Format)
