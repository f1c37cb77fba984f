"""A dataset folder that grows by a sheet at a time, and never loses what it holds."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import cv2

import hwr
from hwr_imaging.sheets.cutting import Cell

HEADER = "path\ttext\twriter"


class Collection:
    def __init__(self, folder: Path) -> None:
        self._folder, self._table = folder, folder / "labels.tsv"
        if self._table.exists():
            if hwr.read_text(self._table, hwr.DatasetError).partition("\n")[0] != HEADER:
                raise hwr.DatasetError(
                    f"{self._table} does not start with the tab-separated header path, text, writer, so rows cannot "
                    "be added to it: cut into a new folder, and give both to `hwr train`"
                )
        elif folder.exists() and any(not entry.name.startswith(".") for entry in folder.iterdir()):
            # A new table would hide a dataset of another form from `hwr train`.
            raise hwr.DatasetError(f"{folder} holds other files, and no labels.tsv: cut into a new folder")

    def add(self, cells: Sequence[Cell], writer: str) -> bool:
        """Files are named for the sheet's pixels, so False means that this very picture has been cut before."""
        sheet = hashlib.sha256(b"".join(cell.image.tobytes() for cell in cells)).hexdigest()[:12]
        if not self._table.exists():
            self._write_table(b"", [HEADER])
        table = self._table.read_bytes()
        if sheet.encode() in table:
            return False
        rows = []
        for cell in cells:
            name = f"{sheet}/{cell.number + 1:02}.png"
            if not (self._folder / name).exists():
                with hwr.atomic_write(self._folder / name) as file:
                    file.write(cv2.imencode(".png", cell.image)[1].tobytes())
            rows.append("\t".join([name, cell.label, " ".join(writer.split())]))
        self._write_table(table if table.endswith(b"\n") else table + b"\n", rows)
        return True

    def _write_table(self, old: bytes, rows: list[str]) -> None:
        with hwr.atomic_write(self._table) as file:
            file.write(old + "".join(f"{row}\n" for row in rows).encode(errors="replace"))
