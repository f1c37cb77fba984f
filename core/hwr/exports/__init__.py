"""The built-in formats, as a plugin. A format's module, and its libraries, load on first use."""

import hwr
from hwr.hooks.formats import FORMATS, Context, Format

__all__ = ["FORMATS", "Context", "Format"]

HWR_API = 1

_OFFICE = "application/vnd.openxmlformats-officedocument"

TEXT = Format("hwr.exports.plain:write_text", ".txt", title="Plain text")
DOCX = Format("hwr.exports.word:write_docx", ".docx", f"{_OFFICE}.wordprocessingml.document", binary=True, title="Word")
MARKDOWN = Format("hwr.exports.markdown:write_markdown", ".md", "text/markdown; charset=utf-8", title="Markdown")
JSON = Format(
    "hwr.exports.plain:write_json", ".jsonl", "application/x-ndjson", other_suffixes=(".json",), title="JSON Lines"
)
CSV = Format(
    "hwr.exports.delimited:write_csv",
    ".csv",
    "text/csv; charset=utf-8",
    spreadsheet=True,
    title="CSV",
    table_writer="hwr.exports.delimited:write_tables",
)
XLSX = Format(
    "hwr.exports.xlsx:write_xlsx",
    ".xlsx",
    f"{_OFFICE}.spreadsheetml.sheet",
    binary=True,
    spreadsheet=True,
    title="Excel",
    table_writer="hwr.exports.xlsx:write_tables",
)
TSV = Format(
    "hwr.exports.delimited:write_tsv", ".tsv", "text/tab-separated-values; charset=utf-8", title="Tesseract TSV"
)
HOCR = Format("hwr.exports.hocr:write_hocr", ".hocr", "application/xhtml+xml", title="hOCR")
ALTO = Format("hwr.exports.alto:write_alto", ".alto.xml", "application/xml", title="ALTO")
PAGE = Format("hwr.exports.pagexml:write_page", ".page.xml", "application/xml", one_page=True, title="PAGE")
PDF = Format("hwr.exports.pdf:write_pdf", ".pdf", "application/pdf", binary=True, title="Searchable PDF")
OVERLAY = Format(
    "hwr.exports.overlay:write_overlay",
    ".overlay.png",
    "image/png",
    binary=True,
    one_page=True,
    other_suffixes=(".png",),
    title="Pictures with boxes",
)


@hwr.hookimpl
def formats() -> hwr.Offers:
    names = ("text", "docx", "markdown", "json", "csv", "xlsx", "tsv", "hocr", "alto", "page", "pdf", "overlay")
    return {name: f"hwr.exports:{name.upper()}" for name in names}
