"""The readers that requests may name. A name is only ever looked up here, never used as a path."""

import os
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path, PureWindowsPath

import hwr
from hwr_review.records import Setup

ReaderOption = tuple[str, str]
"""Such as ("form", "order.toml"), which requests call `form:order`."""

AUTO = "auto"
"""The name of the reader that chooses a profile for each page. `a+b` is that of one that chooses for each line."""


class Readers:
    """Each is loaded once, when it is first needed; those named on the command line at once."""

    def __init__(
        self,
        kept: Callable[[], Iterable[ReaderOption]],
        models_folder: Path,
        profiles: Sequence[str],
        model: Path | None,
        option: ReaderOption | None,
    ) -> None:
        self.turns = threading.Semaphore(hwr.usable_cores())
        """Held while a page is read: more at once than there are cores would only take more memory."""
        self._kept, self.models_folder, self._model = kept, models_folder, model
        self._given = {_name_of(option): option} if option else {}
        self._profiles = {name: name for name in hwr.profile_names()}
        self._recognizers: dict[str, hwr.Recognizer] = {}
        self._opened: dict[tuple[str, str], tuple[float, hwr.Reader]] = {}
        self.default_profile: str | None = None
        self._lock = threading.RLock()
        names = [self._register(str(given)) for given in profiles or filter(None, [model])]
        if len(names) > 1 and (model or option):
            raise hwr.UsageError(f"--{option[0] if option else 'model'} takes one --profile")
        if len(names) == 1:
            [self.default_profile] = names
            self._recognizers[names[0]] = hwr.load(profiles[0], model) if profiles else hwr.load(model=model or "")
        self.default = next(iter(self._given), "+".join(names) or AUTO)
        if self.default != AUTO:
            self.reader(self.default)

    @property
    def profiles(self) -> list[str]:
        return list(self._profiles | self._taught)

    @property
    def models(self) -> dict[str, str]:
        """Those taught here, each with the profile that it was taught from."""
        return {name: profile for name in self._taught if (profile := self.taught_from(name))}

    @property
    def public(self) -> list[str]:
        """The names of all that is not kept in the workspace."""
        return [AUTO, *self._profiles, *self._given]

    @property
    def _taught(self) -> dict[str, str]:
        paths = sorted(self.models_folder.glob("*.hwr"))
        return {path.stem: str(path) for path in paths if path.stem not in self._profiles}

    @property
    def others(self) -> dict[str, ReaderOption]:
        """Those of the `readers` hook: any that the workspace keeps, and the one given on the command line."""
        return {_name_of(option): option for option in self._kept()} | self._given

    def recognizer(self, name: str) -> hwr.Recognizer:
        if name not in self._profiles and name not in self._taught:
            raise hwr.ProfileError(f"unknown profile '{name}'; this server has {self._all_names()}")
        with self._lock:
            if name not in self._recognizers:
                profile = self._profiles.get(name)
                self._recognizers[name] = hwr.load(profile) if profile else hwr.load(model=self._taught[name])
            return self._recognizers[name]

    def taught_from(self, model: str) -> str:
        with suppress(KeyError, hwr.ModelError):  # a damaged one is named when it is used
            return _taught_from(self._taught[model]) or model
        return ""

    def reader(self, name: str, model: str = "") -> hwr.Reader:
        """With a `model` in place of the profile that it was taught from."""
        reader, profile = self._reader(name), self.taught_from(model)
        if profile == name:
            return self.recognizer(model)
        if isinstance(reader, hwr.Panel) and profile in reader.recognizers:
            return type(reader)(reader.recognizers | {profile: self.recognizer(model)})
        if (
            profile
            and name in self.others
            and (profile == self.default_profile or None not in reader.profiles.values())
        ):
            return self._reader(name, model)
        return reader

    def setup(self, name: str | None) -> Setup:
        reader = self._reader(name := name or self.default)
        choices = reader.recognizers if isinstance(reader, hwr.Panel) else {}
        named = reader.profiles or ({"": None} if name in self.others else {})
        given = {column: profile or self.default_profile for column, profile in named.items()}
        profiles = {column: self._register(profile) for column, profile in given.items() if profile}
        languages = {profile: recognizer.language for profile, recognizer in choices.items()}
        return Setup(name, reader.language, reader.word_ends, reader.columns, profiles, languages)

    def named_by(self, options: Mapping[str, Sequence[str]]) -> str | None:
        """The reader that these options of `hwr run` ask for, if this server has it. No file of theirs is opened."""
        profiles, models = ([self._short(each) for each in options.get(key, ())] for key in ("profile", "model"))
        others = [_name_of((key, value)) for key in options.keys() - {"profile", "model"} for value in options[key]]
        if models and self._short(str(self._model)) not in models:
            return models[0] if models[0] in self._taught and not others else None
        profiles = profiles or models
        if (others or models) and profiles and profiles != [self.default_profile]:
            return None
        if others:
            return others[0] if others[0] in self.others else None
        return "+".join(profiles) or AUTO if self._profiles.keys() >= set(profiles) else None

    def _reader(self, name: str, profile: str = "") -> hwr.Reader:
        """`profile` is what a reader of the `readers` hook is given in place of the server's."""
        option, parts = self.others.get(name), name.split("+")
        if name in self.profiles or not (option or name == AUTO):
            is_mixed = len(parts) > 1 and name not in self.profiles
            return hwr.Mixer({each: self.recognizer(each) for each in parts}) if is_mixed else self.recognizer(name)
        with self._lock:
            saved = Path(option[1]).stat().st_mtime_ns if option and os.path.isfile(option[1]) else 0
            if (key := (name, profile)) not in self._opened or self._opened[key][0] != saved:
                given = profile or self.default_profile
                reader = hwr.open_reader(*option, self.recognizer(given) if given else None) if option else hwr.load()
                self._opened[key] = saved, reader
            return self._opened[key][1]

    def origin(self, name: str) -> str:
        """What `hwr train --from` calls a profile's model."""
        if self._model and name == self.default_profile:
            return str(self._model)
        return self._profiles.get(name) or self._taught.get(name, name)

    def _register(self, profile: str) -> str:
        """A profile from the command line or another reader, which may be a path, goes by its stem."""
        self._profiles.setdefault(name := self._short(profile), profile)
        return name

    def _short(self, profile: str) -> str:
        return profile.lower() if profile.lower() in self._profiles else PureWindowsPath(profile).stem

    def _all_names(self) -> str:
        return ", ".join([AUTO, *self.profiles, *self.others])


@cache  # a taught model is never replaced
def _taught_from(path: str) -> str:
    return str(hwr.Model.open(path).card.get("taught_from", ""))


def _name_of(option: ReaderOption) -> str:
    return f"{option[0]}:{PureWindowsPath(option[1]).stem}"
