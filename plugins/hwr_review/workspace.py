"""The folder that the server keeps everything in, and the parts that work on it."""

import secrets
from collections.abc import Sequence
from pathlib import Path

import hwr
from hwr_review.editing import Editor
from hwr_review.history import Author, History
from hwr_review.jobs import Jobs
from hwr_review.lessons import Lessons
from hwr_review.pictures import Pictures
from hwr_review.readers import ReaderOption, Readers
from hwr_review.store import Store
from hwr_review.uploads import Uploads

_FOLDERS = ("uploads", "datasets", "forms", "models")
_FILES = ("review.sqlite", "token", "open.html")
_DATABASE_FILES = ("review.sqlite-wal", "review.sqlite-shm")


class Workspace:
    def __init__(
        self, folder: Path, profiles: Sequence[str] = (), model: Path | None = None, option: ReaderOption | None = None
    ) -> None:
        self.folder = folder.absolute()
        self.forms = self.folder / "forms"
        self.readers = Readers(self._drawn_forms, self.folder / "models", profiles, model, option)
        _make_private(self.folder)
        self.store = Store(self.folder / "review.sqlite")
        self.pictures = Pictures(self.folder, self.store)
        self.uploads = Uploads(self.folder, self.store, self.readers)
        self.lessons = Lessons(self.folder / "datasets", self.store, self.pictures)
        self.history = History(self.store, self.lessons)
        self.jobs = Jobs()
        self.lessons.catch_up()

    def _drawn_forms(self) -> list[ReaderOption]:
        """What the page's designer has saved, as the option that reads with each."""
        return [("form", str(path)) for path in sorted(self.forms.glob("*.toml"))]

    def editor(self, author: Author) -> Editor:
        return Editor(self.store, self.history, self.pictures, self.readers, author)

    def token(self) -> str:
        """The same from one start to the next, so that an open tab can go on saving."""
        path = self.folder / "token"
        if not (token := hwr.read_text(path).strip()):
            with hwr.atomic_write(path) as out:
                out.write((token := secrets.token_urlsafe()).encode())
        return token

    def delete_batch(self, batch: str) -> None:
        """With its confirmed lines, and the uploads that no other batch has. Scans that `hwr run` read stay."""
        self.jobs.stop(batch)
        with self.store.transaction():
            own = self.store.uploads_of(batch)
            self.store.delete_batch(batch)
        self.lessons.remove(batch)
        self.uploads.remove_unused(own)
        self.store.empty_journal()


def _make_private(folder: Path) -> None:
    """A folder that holds other things too, such as a home folder, keeps its mode. What hwr keeps there does not."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        own = {*_FOLDERS, *_FILES, *_DATABASE_FILES}
        if own.issuperset(entry.name for entry in folder.iterdir()):
            folder.chmod(0o700)
        for name in _FOLDERS:
            (folder / name).mkdir(mode=0o700, exist_ok=True)
        for name in _FILES:
            if not (folder / name).exists():
                (folder / name).touch(mode=0o600)
        for entry in folder.iterdir():
            if entry.name in own:
                entry.chmod(0o700 if entry.is_dir() else 0o600)
    except OSError as error:
        raise hwr.OutputError(f"{folder}: cannot keep a private workspace there: {error.strerror}") from error
