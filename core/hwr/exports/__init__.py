"""The built-in formats, as a plugin. A format's module, and its libraries, load on first use."""

import hwr
from hwr.formats import FORMATS, Context, Format

__all__ = ["FORMATS", "Context", "Format"]

HWR_API = 1

_WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

TEXT = Format("hwr.exports.plain:write_text", ".txt")
JSON = Format("hwr.exports.plain:write_json", ".jsonl", "application/x-ndjson", other_suffixes=(".json",))
CSV = Format("hwr.exports.delimited:write_csv", ".csv", "text/csv; charset=utf-8", spreadsheet=True)
XLSX = Format("hwr.exports.xlsx:write_xlsx", ".xlsx", _WORKBOOK, binary=True, spreadsheet=True)
TSV = Format("hwr.exports.delimited:write_tsv", ".tsv", "text/tab-separated-values; charset=utf-8")
HOCR = Format("hwr.exports.hocr:write_hocr", ".hocr", "application/xhtml+xml")
ALTO = Format("hwr.exports.alto:write_alto", ".alto.xml", "application/xml")
PAGE = Format("hwr.exports.pagexml:write_page", ".page.xml", "application/xml", one_page=True)
PDF = Format("hwr.exports.pdf:write_pdf", ".pdf", "application/pdf", binary=True)
OVERLAY = Format(
    "hwr.exports.overlay:write_overlay",
    ".overlay.png",
    "image/png",
    binary=True,
    one_page=True,
    other_suffixes=(".png",),
)


@hwr.hookimpl
def formats() -> hwr.Offers:
    names = ("text", "json", "csv", "xlsx", "tsv", "hocr", "alto", "page", "pdf", "overlay")
    return {name: f"hwr.exports:{name.upper()}" for name in names}
