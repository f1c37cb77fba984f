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

_KEPT = 4  # decoded pages; a 12-megapixel photo takes 48 MB
_LONGEST_SIDE = 2400  # pixels sent to a browser
_END_MARGIN = 0.5  # of a line's height: a box may end inside the first or last letter
_WHOLE_LINE = 0.95  # of a box's width


class Pictures:
    def __init__(self, workspace: Path, store: Store) -> None:
        self._workspace, self._store = workspace, store
        self._decoding = threading.Lock()  # so that the crops of one page, asked for together, decode it once
        self._scans = lru_cache(_KEPT)(hwr.scans_of)
        self._decoded = lru_cache(_KEPT)(hwr.Scan.picture)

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

    def jpeg(self, sheet: Sheet, box: hwr.Box | None) -> bytes:
        picture = self.picture(sheet)
        part = picture.crop(_inside(picture, box or hwr.Box(0, 0, *picture.size)))
        part = part.convert("L") if part.mode == "1" else part
        part.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE), Image.Resampling.HAMMING)
        part.save(out := io.BytesIO(), "JPEG", quality=88)
        return out.getvalue()

    def line(self, sheet: Sheet, entry: Entry, recognizer: hwr.Recognizer) -> hwr.Region:
        """An entry's writing, upright. The box of a sloping line also holds parts of others, which are left out."""
        picture, box = self.picture(sheet), entry.box
        # A box that was drawn is meant as it is, and beside a form's field lies its printed label.
        margin = round(_END_MARGIN * min(box.width, box.height)) if entry.box_is_as_read and not sheet.page.side else 0
        x, y = (0, margin) if sheet.page.turn % 180 else (margin, 0)
        wider = _inside(picture, hwr.Box(box.left - x, box.top - y, box.right + x, box.bottom + y))
        shift = np.array([[1.0, 0, wider.left], [0, 1, wider.top], [0, 0, 1]])
        crop = hwr.Region(np.asarray(picture.crop(wider).convert("L")), to_source=shift).turned(sheet.page.turn)
        return (_main_line(crop, max(box.width, box.height), recognizer) or crop).replace(level="line")


def _inside(picture: Image.Image, box: hwr.Box) -> hwr.Box:
    if not (inside := box.within(hwr.Box(0, 0, *picture.size))).area:
        raise hwr.UsageError(f"the box {list(box)} covers nothing of the page")
    return inside


def _main_line(crop: hwr.Region, length: int, recognizer: hwr.Recognizer) -> hwr.Region | None:
    """The longest of several lines that the profile finds, if it has about the `length` expected."""
    if recognizer.profile.order != "reading":  # its segmenter gives rival guesses, not neighbours
        return None
    regions = [crop]
    for link in recognizer.chain.at("preprocess", "segment"):
        if link.stage == "preprocess":
            regions = [link.step.preprocess(region) for region in regions]
        elif link.step.gives == "line":
            regions = [line for region in regions for line in link.step.segment(region)]
    if len(regions) < 2:
        return None
    longest = max(regions, key=lambda region: max(region.box.width, region.box.height))
    is_whole = max(longest.box.width, longest.box.height) >= _WHOLE_LINE * length
    return longest if is_whole and longest.legible else None
