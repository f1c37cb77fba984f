"""Model files: one safetensors file with every learnt array of a profile, and the profile itself."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from hwr.arrays import State
from hwr.chain import Chain, Link, family, needs_model
from hwr.errors import ModelError
from hwr.outputs import atomic_write
from hwr.profiles import Profile, Table
from hwr.steps import Step

FORMAT = 1


class _Version(msgspec.Struct):
    format: int


class _Header(_Version):
    profile: Table
    alphabet: str
    card: Table


class Model(msgspec.Struct, frozen=True, kw_only=True, eq=False):
    profile: Table
    """The resolved profile that it was trained with."""
    arrays: State
    """Keyed `plugin.step/name`."""
    alphabet: str = ""
    card: Table = {}
    """Its training data, their terms, and its scores."""
    origin: str = "the model"

    @classmethod
    def of(
        cls, profile: Profile, states: Mapping[str, State], alphabet: str | None = None, card: Table | None = None
    ) -> Self:
        """A model from what each step, by name, has learnt."""
        arrays = {f"{key}/{name}": array for key, state in states.items() for name, array in state.items()}
        table = Chain(profile).written_out().to_table()
        return cls(profile=table, arrays=arrays, alphabet=alphabet or profile.alphabet, card=card or {})

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        """Arrays are read from the file when first used."""
        arrays = _StoredArrays(Path(path).absolute())
        try:
            if (version := msgspec.json.decode(arrays.metadata, type=_Version).format) > FORMAT:
                raise ModelError(f"{path} has model format {version}, and this hwr reads up to {FORMAT}: upgrade hwr")
            header = msgspec.json.decode(arrays.metadata, type=_Header)
        except (msgspec.DecodeError, RecursionError) as error:
            raise ModelError(f"{path} is not an hwr model: its description is missing or damaged ({error})") from error
        return cls(profile=header.profile, arrays=arrays, alphabet=header.alphabet, card=header.card, origin=str(path))

    def save(self, path: str | os.PathLike[str]) -> None:
        from safetensors.numpy import save

        header = msgspec.json.encode(_Header(FORMAT, self.profile, self.alphabet, self.card), enc_hook=_plain)
        content = save({key: np.asarray(a, order="C") for key, a in self.arrays.items()}, {"hwr": header.decode()})
        with atomic_write(Path(path)) as file:
            file.write(content)

    def state(self, key: str) -> State:
        """One step's arrays."""
        return _Within(self.arrays, f"{key}/")

    def restore(self, chain: Chain, links: list[Link] | None = None) -> None:
        """Give a chain's steps, or some of them, their arrays. They must be set as they were in training."""
        links = chain.links if links is None else links
        trained, origin = Chain(self.own_profile()), chain.profile.origin
        shaping = chain.at("extract", "classify")
        if chain.links[-1] in links and (before := _keys(trained.at("extract", "classify"))) != _keys(shaping):
            raise ModelError(f"{self.origin} was trained with {before}, but {origin} has {_keys(shaping)}")
        tables = {link.key: link.table for link in trained.links}
        for link in links:
            for key, step in family(link.key, link.step):
                step.state = self.state(key)
            if link.key in tables and (link in shaping or needs_model(link.step)):
                self._check_unchanged(f"{origin}: {link.key}", link.step, link.table, tables[link.key])
            if needs_model(link.step) and not link.step.state:
                raise ModelError(f"{self.origin} holds nothing for {link.key}")

    def own_profile(self) -> Profile:
        table = {key: value for key, value in self.profile.items() if key not in ("model", "sample")}
        return Profile.from_table(table, self.origin)

    def in_memory(self) -> Self:
        """A copy that needs no file, even after pickling."""
        return msgspec.structs.replace(self, arrays=dict(self.arrays))

    def digest(self) -> str:
        import hashlib

        hashed = hashlib.sha256()
        for key in sorted(self.arrays):
            hashed.update(key.encode() + self.arrays[key].tobytes())
        return hashed.hexdigest()

    def _check_unchanged(self, where: str, step: Step, now: Table, then: Table) -> None:
        for option, value in now.items():
            old, inner = then.get(option), getattr(step, option, None)
            if isinstance(inner, Step) and isinstance(old, dict):
                self._check_unchanged(f"{where}.{option}", inner, value, old)
            elif value != old and option not in step.tunable:
                raise ModelError(f"{where}: {option} is {value!r}, but {self.origin} was trained with {old!r}")


def _keys(links: list[Link]) -> str:
    return ", ".join(link.key for link in links)


def _plain(number: Any) -> Any:
    """Scores on a card are often numpy's numbers."""
    return number.tolist()


class _StoredArrays(Mapping[str, NDArray[Any]]):
    _file: Any

    def __init__(self, path: Path) -> None:
        self._path = path
        if not path.is_file():
            raise ModelError(f"{path}: no such model file")
        try:
            self._file = safe_open(path, "np")
        except (OSError, SafetensorError) as error:
            raise ModelError(f"{path} is not an hwr model, or is damaged: {error}") from error
        self.metadata: str = (self._file.metadata() or {}).get("hwr", "")
        self._arrays: dict[str, NDArray[Any] | None] = dict.fromkeys(self._file.keys())

    def __getitem__(self, key: str) -> NDArray[Any]:
        if (array := self._arrays[key]) is None:
            try:
                array = self._arrays[key] = self._file.get_tensor(key)
            except (SafetensorError, AttributeError, TypeError, ValueError) as error:
                raise ModelError(f"{self._path}: cannot read the array {key}: {error}") from error
        return array

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def __reduce__(self) -> tuple[type[Self], tuple[Path]]:
        return type(self), (self._path,)


class _Within(Mapping[str, NDArray[Any]]):
    """The arrays under a prefix, none of them read until asked for."""

    def __init__(self, arrays: State, prefix: str) -> None:
        self._arrays = arrays
        self._keys = {key.removeprefix(prefix): key for key in arrays if key.startswith(prefix)}

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._arrays[self._keys[name]]

    def __contains__(self, name: object) -> bool:
        return name in self._keys

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)
