"""The profiles and forms that requests may name. A name is only ever looked up here, never used as a path."""

import threading
from pathlib import Path

import hwr
from hwr.forms import FormReader, load_form
from hwr_review.records import Setup

FORM_PREFIX = "form:"


class Readers:
    """Each is loaded once, when it is first needed; those named on the command line at once."""

    def __init__(self, forms_folder: Path, profile: str | None, model: Path | None, form: Path | None) -> None:
        self.turns = threading.Semaphore(hwr.usable_cores())
        """Held while a page is read: more at once than there are cores would only take more memory."""
        self.default: str | None = None
        self._forms_folder, self._model = forms_folder, model
        self._given_form = {FORM_PREFIX + form.stem: form} if form else {}
        self._profiles = {name: name for name in hwr.profile_names()}
        self._recognizers: dict[str, hwr.Recognizer] = {}
        self._form_readers: dict[str, tuple[int, FormReader]] = {}
        self._default_profile: str | None = None
        self._lock = threading.RLock()
        if given := profile or model:
            self.default = self._default_profile = self._register(str(given))
            self._recognizers[self.default] = hwr.load(profile, model)
        if form:
            [self.default] = self._given_form
            self.reader(self.default)

    @property
    def profiles(self) -> list[str]:
        return list(self._profiles)

    @property
    def forms(self) -> dict[str, Path]:
        drawn = {FORM_PREFIX + path.stem: path for path in sorted(self._forms_folder.glob("*.toml"))}
        return drawn | self._given_form

    def recognizer(self, name: str) -> hwr.Recognizer:
        if name not in self._profiles:
            raise hwr.ProfileError(f"unknown profile '{name}'; this server has {self._all_names()}")
        with self._lock:
            if name not in self._recognizers:
                self._recognizers[name] = hwr.load(self._profiles[name])
            return self._recognizers[name]

    def reader(self, name: str) -> hwr.Recognizer | FormReader:
        if not (path := name.startswith(FORM_PREFIX) and self.forms.get(name)):
            return self.recognizer(name)
        with self._lock:
            saved = path.stat().st_mtime_ns
            if name not in self._form_readers or self._form_readers[name][0] != saved:
                default = self._default_profile and self.recognizer(self._default_profile)
                self._form_readers[name] = saved, FormReader(load_form(path), default)
            return self._form_readers[name][1]

    def setup(self, name: str | None) -> Setup:
        if not (name := name or self.default):
            raise hwr.UsageError(f"name a profile: one of {self._all_names()}")
        reader = self.reader(name)
        if isinstance(reader, hwr.Recognizer):
            return Setup(name, reader.profile.language, reader.profile.word_ends)
        given = {slot.column.name: slot.rules.profile or self._default_profile for slot in reader.form.slots}
        profiles = {column: self._register(profile) for column, profile in given.items() if profile}
        return Setup(name, reader.language, columns=reader.form.columns, field_profiles=profiles)

    def origin(self, name: str) -> str:
        """What `hwr train --from` calls a profile's model."""
        return str(self._model) if self._model and name == self._default_profile else self._profiles.get(name, name)

    def _register(self, profile: str) -> str:
        """A profile from the command line or a form's file, which may be a path, goes by its stem."""
        name = profile.lower() if profile.lower() in self._profiles else Path(profile).stem
        self._profiles.setdefault(name, profile)
        return name

    def _all_names(self) -> str:
        return ", ".join([*self._profiles, *self.forms])
