"""The table of formats, and what their writers are told."""

from collections.abc import Callable, Iterable, Sequence
from pkgutil import resolve_name
from typing import TYPE_CHECKING, BinaryIO

from msgspec import Struct

from hwr.errors import InputError, UsageError
from hwr.results import Column, Page

if TYPE_CHECKING:
    from hwr.documents import Scan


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


class Format(Struct, frozen=True):
    writer: str
    """`module:function`."""
    suffix: str
    media_type: str
    binary: bool = False
    """It is not for a terminal."""
    one_page: bool = False
    """A file holds a single page."""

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


_TEXT = "text/plain; charset=utf-8"
_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

FORMATS = {
    "text": Format("hwr.exports.plain:write_text", ".txt", _TEXT),
    "json": Format("hwr.exports.plain:write_json", ".jsonl", "application/x-ndjson"),
    "csv": Format("hwr.exports.delimited:write_csv", ".csv", "text/csv; charset=utf-8"),
    "xlsx": Format("hwr.exports.xlsx:write_xlsx", ".xlsx", _WORKBOOK, binary=True),
    "tsv": Format("hwr.exports.delimited:write_tsv", ".tsv", "text/tab-separated-values; charset=utf-8"),
    "hocr": Format("hwr.exports.hocr:write_hocr", ".hocr", "application/xhtml+xml"),
    "alto": Format("hwr.exports.alto:write_alto", ".alto.xml", "application/xml"),
    "page": Format("hwr.exports.pagexml:write_page", ".page.xml", "application/xml", one_page=True),
    "pdf": Format("hwr.exports.pdf:write_pdf", ".pdf", "application/pdf", binary=True),
    "overlay": Format("hwr.exports.overlay:write_overlay", ".overlay.png", "image/png", binary=True, one_page=True),
    "wylie": Format("hwr.exports.wylie:write_wylie", ".wylie.txt", _TEXT),
}
