"""Keeps the confirmed lines as datasets, a folder for each profile."""

import logging
import threading
from pathlib import Path

from PIL import Image

import hwr
from hwr_review.corrections import is_writing
from hwr_review.pictures import Pictures
from hwr_review.records import Setup
from hwr_review.store import Store

log = logging.getLogger(__name__)


class Lessons:
    def __init__(self, folder: Path, store: Store, pictures: Pictures) -> None:
        self.folder, self._store, self._pictures = folder, store, pictures
        self._lock = threading.Lock()

    def files_of(self, batch: str) -> list[Path]:
        return sorted(self.folder.glob(f"*/{batch}-*"))

    def remove(self, batch: str) -> None:
        with self._lock:
            for file in self.files_of(batch):
                file.unlink()

    def catch_up(self) -> None:
        """With what a kill, or a source that was missing, has left undone."""
        for batch, page in self._store.unfiled_sheets():
            self.follow(batch, page)

    def follow(self, batch: str, page: int) -> None:
        """Follow the changes to a page. They are safe already, so a failure waits for the next change or start."""
        with self._lock:
            if numbers := self._store.unfiled(batch, page):
                self._file(self._store.batch(batch).setup, batch, page, numbers)

    def _file(self, setup: Setup, batch: str, page: int, numbers: set[int]) -> None:
        sheet = self._store.sheet(batch, page)
        for entry in (entry for entry in (*sheet.entries, *sheet.gone) if entry.number in numbers):
            image = self.folder / setup.profile_for(sheet, entry) / f"{batch}-{page}-{entry.number}.png"
            label = image.with_suffix(".gt.txt")
            is_known = is_writing(setup, sheet, entry) and hwr.UNREADABLE not in entry.text and not entry.is_guessed
            try:
                for profile in setup.profiles:  # a line may have been moved to a field of another profile
                    for file in (label, image):
                        (self.folder / profile / file.name).unlink(missing_ok=True)
                if entry.state == "confirmed" and is_known and not sheet.removed:
                    region = self._pictures.line(sheet, entry)
                    with hwr.atomic_write(label) as label_file, hwr.atomic_write(image) as image_file:
                        label_file.write(f"{entry.text}\n".encode())
                        Image.fromarray(region.image).save(image_file, "PNG")
            except (hwr.HwrError, OSError) as error:
                log.warning("A line is saved, but is not in the dataset yet: %s", error)
            else:
                self._store.mark_filed(sheet, entry)
