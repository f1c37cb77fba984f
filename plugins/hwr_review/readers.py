"""The profiles and forms that requests may name. A name is only ever looked up here, never used as a path."""

import os
import threading
from contextlib import suppress
from pathlib import Path

import hwr
from hwr_review.records import Setup

ReaderOption = tuple[str, str]
"""Such as ("form", "order.toml"), which requests call `form:order`."""


class Readers:
    """Each is loaded once, when it is first needed; those named on the command line at once."""

    def __init__(
        self,
        forms_folder: Path,
        models_folder: Path,
        profile: str | None,
        model: Path | None,
        option: ReaderOption | None,
    ) -> None:
        self.turns = threading.Semaphore(hwr.usable_cores())
        """Held while a page is read: more at once than there are cores would only take more memory."""
        self.default: str | None = None
        self._forms_folder, self.models_folder, self._model = forms_folder, models_folder, model
        self._given = {_name_of(option): option} if option else {}
        self._profiles = {name: name for name in hwr.profile_names()}
        self._recognizers: dict[str, hwr.Recognizer] = {}
        self._opened: dict[str, tuple[float, hwr.Reader]] = {}
        self.default_profile: str | None = None
        self._lock = threading.RLock()
        if given := profile or model:
            self.default = self.default_profile = self._register(str(given))
            self._recognizers[self.default] = hwr.load(profile, model) if profile else hwr.load(model=given)
        if option:
            [self.default] = self._given
            self.reader(self.default)

    @property
    def profiles(self) -> list[str]:
        return list(self._profiles | self._taught)

    @property
    def models(self) -> dict[str, str]:
        """Those taught here, each with the profile that it was taught from."""
        cards = {}
        for name, path in self._taught.items():
            with suppress(hwr.ModelError):  # it is named when it is used
                cards[name] = hwr.Model.open(path).card
        return {name: str(card.get("taught_from", "")) for name, card in cards.items()}

    @property
    def public(self) -> list[str]:
        """The names of all that is not kept in the workspace."""
        return [*self._profiles, *self._given]

    @property
    def _taught(self) -> dict[str, str]:
        paths = sorted(self.models_folder.glob("*.hwr"))
        return {path.stem: str(path) for path in paths if path.stem not in self._profiles}

    @property
    def forms(self) -> dict[str, ReaderOption]:
        """The readers that are not profiles: the forms drawn here, and the one given on the command line."""
        drawn = [("form", str(path)) for path in sorted(self._forms_folder.glob("*.toml"))]
        return {_name_of(option): option for option in drawn} | self._given

    def recognizer(self, name: str) -> hwr.Recognizer:
        if name not in self._profiles and name not in self._taught:
            raise hwr.ProfileError(f"unknown profile '{name}'; this server has {self._all_names()}")
        with self._lock:
            if name not in self._recognizers:
                profile = self._profiles.get(name)
                self._recognizers[name] = hwr.load(profile) if profile else hwr.load(model=self._taught[name])
            return self._recognizers[name]

    def reader(self, name: str) -> hwr.Reader:
        if name in self._profiles or not (option := self.forms.get(name)):
            return self.recognizer(name)
        with self._lock:
            saved = Path(option[1]).stat().st_mtime_ns if os.path.isfile(option[1]) else 0
            if name not in self._opened or self._opened[name][0] != saved:
                default = self.recognizer(self.default_profile) if self.default_profile else None
                self._opened[name] = saved, hwr.open_reader(*option, default)
            return self._opened[name][1]

    def setup(self, name: str | None) -> Setup:
        if not (name := name or self.default):
            raise hwr.UsageError(f"name a profile: one of {self._all_names()}")
        reader = self.reader(name)
        named = reader.profiles or ({} if name in self._profiles or name in self._taught else {"": None})
        given = {column: profile or self.default_profile for column, profile in named.items()}
        profiles = {column: self._register(profile) for column, profile in given.items() if profile}
        return Setup(name, reader.language, reader.word_ends, reader.columns, profiles)

    def origin(self, name: str) -> str:
        """What `hwr train --from` calls a profile's model."""
        if self._model and name == self.default_profile:
            return str(self._model)
        return self._profiles.get(name) or self._taught.get(name, name)

    def _register(self, profile: str) -> str:
        """A profile from the command line or a form's file, which may be a path, goes by its stem."""
        name = profile.lower() if profile.lower() in self._profiles else Path(profile).stem
        self._profiles.setdefault(name, profile)
        return name

    def _all_names(self) -> str:
        return ", ".join([*self.profiles, *self.forms])


def _name_of(option: ReaderOption) -> str:
    return f"{option[0]}:{Path(option[1]).stem}"
