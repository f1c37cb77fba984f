"""The pictures of stored pages, and of their lines."""

import io
import threading
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image

import hwr
from hwr_review.records import Entry, Sheet
from hwr_review.store import Store

_KEPT = 4  # decoded pages; a 12-megapixel photo takes 60 MB
_DARKEST_PAPER = 96  # a darker ground is meant to be dark


class Pictures:
    def __init__(self, workspace: Path, store: Store) -> None:
        self._workspace, self._store = workspace, store
        self._decoding = threading.Lock()  # so that the crops of one page, asked for together, decode it once
        self._scans = lru_cache(_KEPT)(hwr.scans_of)
        self._decoded = lru_cache(_KEPT)(_decoded)

    def scan(self, sheet: Sheet) -> hwr.Scan:
        folder = self._workspace if sheet.upload else Path(self._store.batch(sheet.batch).folder)
        scans = self._scans(folder / (sheet.upload or sheet.page.source), sheet.page.source)
        if sheet.page.page > len(scans):
            raise hwr.InputError(f"{sheet.page.source} has changed since it was read: it lacks page {sheet.page.page}")
        return scans[sheet.page.page - 1]

    def part(self, sheet: Sheet, box: hwr.Box | None) -> Image.Image:
        picture, _ = self._both(sheet)
        return picture.crop(sheet.on_page(box)) if box else picture

    def grey(self, sheet: Sheet) -> hwr.Region:
        return self._both(sheet)[1]

    def line(self, sheet: Sheet, entry: Entry) -> hwr.Region:
        """An entry's writing, level and alone, as a dataset of PAGE or ALTO would give it."""
        sheet.on_page(entry.box)  # a form's field may lie outside the photo
        return sheet.outline_of(entry).cut(self.grey(sheet)).replace(level="line")

    def _both(self, sheet: Sheet) -> tuple[Image.Image, hwr.Region]:
        with self._decoding:
            picture, grey = self._decoded(self.scan(sheet))
        if picture.size != (sheet.page.width, sheet.page.height):
            raise hwr.InputError(f"{sheet.page.source} has changed since it was read: it has another size")
        return picture, grey


def _decoded(scan: hwr.Scan) -> tuple[Image.Image, hwr.Region]:
    picture = scan.picture()
    return picture, hwr.load_image(picture)


def brightened(line: hwr.Region) -> Image.Image:
    """For the eye: paper that was in shade is made white."""
    is_paper = np.median(line.image) >= _DARKEST_PAPER
    return Image.fromarray(~hwr.ink_of(line.image) if is_paper else line.image)


def as_jpeg(picture: Image.Image, largest: tuple[int, int]) -> bytes:
    picture = picture.convert("L") if picture.mode == "1" else picture.copy()
    picture.thumbnail(largest, Image.Resampling.HAMMING)
    picture.save(out := io.BytesIO(), "JPEG", quality=88)
    return out.getvalue()
