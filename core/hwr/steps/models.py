"""Model files: one safetensors file with every learnt array of a profile, and the profile itself."""

import os
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from hwr.errors import ModelError
from hwr.outputs import atomic_write
from hwr.pictures.arrays import State
from hwr.steps.chain import Chain, Link, family, needs_model
from hwr.steps.kinds import Step
from hwr.steps.profiles import Profile, Table

FORMAT = 1

_CHECKSUM_KEY = ',"crc32":'


class _Version(msgspec.Struct):
    format: int


class _Header(_Version):
    profile: Table
    alphabet: str
    card: Table
    crc32: int | None = None
    """Of the text before it and of the arrays. The first files had none."""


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
        """The whole file is read now, so what becomes of it later does not matter."""
        arrays = _StoredArrays(Path(path).absolute())
        try:
            if (version := msgspec.json.decode(arrays.metadata, type=_Version).format) > FORMAT:
                raise ModelError(f"{path} has model format {version}, and this hwr reads up to {FORMAT}: upgrade hwr")
            header = msgspec.json.decode(arrays.metadata, type=_Header)
        except (msgspec.DecodeError, RecursionError) as error:
            raise ModelError(f"{path} is not an hwr model: its description is missing or damaged ({error})") from error
        if header.crc32 not in (None, arrays.checksum):
            raise ModelError(f"{path} is damaged: its checksum does not match")
        return cls(profile=header.profile, arrays=arrays, alphabet=header.alphabet, card=header.card, origin=str(path))

    def save(self, path: str | os.PathLike[str]) -> None:
        from safetensors.numpy import save

        arrays = {key: np.asarray(a, a.dtype.newbyteorder("<"), order="C") for key, a in self.arrays.items()}
        header = msgspec.json.encode(_Header(FORMAT, self.profile, self.alphabet, self.card, None), enc_hook=_plain)
        described = header.decode().rpartition(_CHECKSUM_KEY)[0]
        content = save(arrays, {"hwr": f"{described}{_CHECKSUM_KEY}{_checksum(described, arrays)}}}"})
        with atomic_write(Path(path)) as file:
            file.write(content)

    def state(self, key: str) -> State:
        """One step's arrays."""
        return {name.removeprefix(f"{key}/"): a for name, a in self.arrays.items() if name.startswith(f"{key}/")}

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


def _checksum(description: str, arrays: State) -> int:
    checksum = zlib.crc32(description.encode())
    for key, array in sorted(arrays.items()):
        checksum = zlib.crc32(f"{key} {array.dtype.name} {list(array.shape)}".encode(), checksum)
        checksum = zlib.crc32(array.reshape(-1).view(np.uint8).data, checksum)
    return checksum


class _StoredArrays(dict[str, NDArray[Any]]):
    """They pickle as their file's path, and refuse to come back from a file that has changed."""

    def __init__(self, path: Path, checksum: int | None = None) -> None:
        self._path = path
        if not os.path.isfile(path):
            raise ModelError(f"{path}: no such model file")
        try:
            with safe_open(path, "np") as file:
                self.metadata: str = (file.metadata() or {}).get("hwr", "")
                self.update({key: file.get_tensor(key) for key in file.keys()})  # noqa: SIM118 - it is no mapping
        except (OSError, SafetensorError, AttributeError, TypeError, ValueError) as error:
            raise ModelError(f"{path} is not an hwr model, or is damaged: {error}") from error
        self.checksum = _checksum(self.metadata.rsplit(_CHECKSUM_KEY, 1)[0], self)
        if checksum not in (None, self.checksum):
            raise ModelError(f"{path} has changed since it was loaded")

    def __reduce__(self) -> tuple[type[Self], tuple[Path, int]]:
        return type(self), (self._path, self.checksum)
