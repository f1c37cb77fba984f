"""The pictures of stored pages, and of their lines."""

import io
import threading
from functools import lru_cache
from pathlib import Path

from PIL import Image

import hwr
from hwr_review import cutting
from hwr_review.records import Entry, Sheet
from hwr_review.store import Store

_KEPT = 4  # decoded pages; a 12-megapixel photo takes 48 MB
_LONGEST_SIDE = 2400  # pixels sent to a browser


class Pictures:
    def __init__(self, workspace: Path, store: Store) -> None:
        self._workspace, self._store = workspace, store
        self._decoding = threading.Lock()  # so that the crops of one page, asked for together, decode it once
        self._scans = lru_cache(_KEPT)(hwr.scans_of)
        self._decoded = lru_cache(_KEPT)(hwr.Scan.picture)
        self._cuts = lru_cache(_KEPT)(self._cut_page)

    def scan(self, sheet: Sheet) -> hwr.Scan:
        folder = self._workspace if sheet.upload else Path(self._store.batch(sheet.batch).folder)
        scans = self._scans(folder / (sheet.upload or sheet.page.source), sheet.page.source)
        if sheet.page.page > len(scans):
            raise hwr.InputError(f"{sheet.page.source} has changed since it was read: it lacks page {sheet.page.page}")
        return scans[sheet.page.page - 1]

    def picture(self, sheet: Sheet) -> Image.Image:
        with self._decoding:
            picture = self._decoded(self.scan(sheet))
        if picture.size != (sheet.page.width, sheet.page.height):
            raise hwr.InputError(f"{sheet.page.source} has changed since it was read: it has another size")
        return picture

    def part(self, sheet: Sheet, box: hwr.Box | None) -> Image.Image:
        picture = self.picture(sheet)
        return picture.crop(sheet.on_page(box)) if box else picture

    def line(self, sheet: Sheet, entry: Entry, recognizer: hwr.Recognizer) -> hwr.Region:
        """An entry's writing, upright and alone."""
        picture, turn = self.picture(sheet), sheet.page.turn
        region = None
        # A form is not cut into lines, and a profile that orders by score cuts out rival guesses.
        if not sheet.page.side and recognizer.profile.order == "reading":
            with self._decoding:
                cuts = self._cuts(self.scan(sheet), turn, recognizer)
            region = cutting.matching(cuts, sheet, entry)
        return (region or cutting.by_boxes(picture, turn, entry)).replace(level="line")

    def _cut_page(self, scan: hwr.Scan, turn: int, recognizer: hwr.Recognizer) -> list[cutting.Cut]:
        return cutting.cut_page(self._decoded(scan), turn, recognizer)


def as_jpeg(picture: Image.Image) -> bytes:
    picture = picture.convert("L") if picture.mode == "1" else picture.copy()
    picture.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE), Image.Resampling.HAMMING)
    picture.save(out := io.BytesIO(), "JPEG", quality=88)
    return out.getvalue()
