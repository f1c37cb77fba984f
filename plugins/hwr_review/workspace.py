"""The folder that the server keeps everything in, and what can be done to its batches."""

import logging
import threading
from pathlib import Path

from msgspec import structs
from PIL import Image

import hwr
from hwr_review import corrections
from hwr_review.pictures import Pictures
from hwr_review.readers import ReaderOption, Readers
from hwr_review.records import Entry, Setup, Sheet, State
from hwr_review.store import NotFoundError, Store
from hwr_review.uploads import Uploads

log = logging.getLogger(__name__)


class ConflictError(hwr.HwrError):
    """What was to be changed has been changed by someone else."""


class Workspace:
    def __init__(
        self, folder: Path, profile: str | None = None, model: Path | None = None, option: ReaderOption | None = None
    ) -> None:
        self.folder = folder.absolute()
        self.forms = self.folder / "forms"
        self.readers = Readers(self.forms, profile, model, option)
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.store = Store(self.folder / "review.sqlite")
        self.pictures = Pictures(self.folder, self.store)
        self.uploads = Uploads(self.folder, self.store, self.readers)
        self._filing = threading.Lock()
        for place in self.store.unfiled():  # left by a kill, or by a source that was missing
            self._file(*place)

    def add_entry(self, batch: str, number: int, box: hwr.Box) -> tuple[Sheet, Entry]:
        with self.store.transaction():
            sheet = self.store.sheet(batch, number)
            self.store.put_entry(sheet, entry := corrections.drawn(sheet, box))
        self._file(batch, number, entry.number)
        return self.entry(batch, number, entry.number)

    def entry(self, batch: str, sheet_number: int, number: int) -> tuple[Sheet, Entry]:
        sheet = self.store.sheet(batch, sheet_number)
        for entry in sheet.entries:
            if entry.number == number:
                return sheet, entry
        raise NotFoundError(f"there is no line {number}")

    def change(
        self, place: tuple[str, int, int], revision: int, text: str, box: hwr.Box, state: State
    ) -> tuple[Sheet, Entry]:
        """`revision` is the one that the change was made to. Repeating a change is harmless."""
        with self.store.transaction():
            sheet, old = self.entry(*place)
            if (new := corrections.changed(sheet, old, text, box, state)) == old:
                return sheet, old
            if revision != old.revision:
                raise ConflictError("the line has been changed elsewhere since you saw it")
            self.store.put_entry(sheet, structs.replace(new, revision=revision + 1))
            saved = self.entry(*place)
        self._file(*place)
        return saved

    def writing(self, setup: Setup, sheet: Sheet, entry: Entry) -> hwr.Region:
        return self.pictures.line(sheet, entry, self.readers.recognizer(_profile_of(setup, sheet, entry)))

    def read_again(self, setup: Setup, sheet: Sheet, entry: Entry) -> hwr.Line | None:
        region = self.writing(setup, sheet, entry)
        with self.readers.turns:
            [lines] = self.readers.recognizer(_profile_of(setup, sheet, entry)).read_regions([region])
        return lines[0] if lines else None

    def dataset(self, profile: str) -> Path:
        """The folder of confirmed lines that were read with a profile."""
        return self.folder / "datasets" / profile

    def _file(self, batch: str, sheet_number: int, number: int) -> None:
        """Make the dataset follow an entry. The correction is safe already, so a failure waits for the next start."""
        setup = self.store.batch(batch).setup
        with self._filing:
            sheet, entry = self.entry(batch, sheet_number, number)
            profile = _profile_of(setup, sheet, entry)
            image = self.dataset(profile) / f"{batch}-{sheet_number}-{number}.png"
            label = image.with_suffix(".gt.txt")
            is_known = corrections.is_writing(setup, sheet, entry) and hwr.UNREADABLE not in entry.text
            try:
                label.unlink(missing_ok=True)
                image.unlink(missing_ok=True)
                if entry.state == "confirmed" and is_known:
                    region = self.writing(setup, sheet, entry)
                    with hwr.atomic_write(label) as label_file, hwr.atomic_write(image) as image_file:
                        label_file.write(f"{entry.text}\n".encode())
                        Image.fromarray(region.image).save(image_file, "PNG")
            except (hwr.HwrError, OSError) as error:
                log.warning("A line is saved, but is not in the dataset yet: %s", error)
                return
            self.store.mark_filed(sheet, entry)


def _profile_of(setup: Setup, sheet: Sheet, entry: Entry) -> str:
    field = sheet.field_of(entry)
    return setup.field_profiles.get(field.name if field else "") or next(iter(setup.profiles), "")
