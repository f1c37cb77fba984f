"""`labels.tsv`: a row for each image, as people and spreadsheets save it."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from hwr.datasets.sample import Sample
from hwr.errors import DatasetError
from hwr.text.files import read_text

_NEEDED = ("path", "text")
_SEPARATORS = "\t;,|"
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"((?:[^"\t]|"")*+)"(?![^\t\n])')


def read_table(path: Path) -> Iterator[Sample]:
    lines = read_text(path, DatasetError).split("\n")
    first, separator, columns = _header(path, lines)
    body = lines[first + 1 :]
    quoted = separator != "\t" or _is_quoted(lines[first], body)
    rows = csv.reader(
        (line + "\n" for line in body),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    try:
        for cells in rows:
            row = dict(zip(columns, map(str.strip, cells), strict=False))
            if not any(map(str.strip, cells)) or (row.get("path", "").lower(), row.get("text", "").lower()) == _NEEDED:
                continue
            where = f"{path}, line {first + 1 + rows.line_num}"
            if any(map(str.strip, cells[len(columns) :])):
                raise DatasetError(f"{where}: more cells than the header has; is there a {separator!r} in the text?")
            if not row.get("path") or "text" not in row:
                raise DatasetError(f"{where}: a row needs a path and a text, separated by {separator!r}")
            image = path.parent / row["path"].replace("\\", "/")
            yield Sample(image, row["text"].replace("\\n", "\n"), row.get("writer", "").casefold())
    except csv.Error as error:
        raise DatasetError(f"{path}, line {first + 1 + rows.line_num}: {error}") from error


def _header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """The header's place, its separator and its names. A title may stand above it."""
    for number, line in enumerate(lines):
        for separator in _SEPARATORS:
            names = [name.strip().strip('"').strip().lower() for name in line.split(separator)]
            if all(name in names for name in _NEEDED):
                if twice := [name for name in _NEEDED if names.count(name) > 1]:
                    raise DatasetError(f"{path}: the header has two columns named '{twice[0]}'")
                return number, separator, names
    raise DatasetError(f"{path}: no header row with the columns 'path' and 'text'")


def _is_quoted(header: str, body: list[str]) -> bool:
    """Quotation marks in a TSV are text, unless they all stand just where a spreadsheet would have put them."""
    pieces = _QUOTED_CELL.split("\n".join(body))
    outside, inside = pieces[::2], pieces[1::2]
    return '"' in header or ('"' not in "".join(outside) and all(re.search('[",;\n]', cell) for cell in inside))
