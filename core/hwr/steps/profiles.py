"""Profiles: TOML files that say which steps read a script."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeAlias

from msgspec import Meta, Struct, json, to_builtins

from hwr.errors import ProfileError, UsageError, unknown
from hwr.hooks import plugins
from hwr.steps.options import convert_table, convert_value
from hwr.text.files import read_toml

Table: TypeAlias = dict[str, Any]

_PACKAGED = re.compile(r"[A-Za-z_][\w.]+:")  # two letters or more, so that a Windows drive is not a package


class KnownSample(Struct, frozen=True, forbid_unknown_fields=True):
    """An image that the profile must read right, for `hwr check`."""

    image: str
    text: str


class Profile(Struct, frozen=True, kw_only=True):
    """A profile's keys, after `extends`. docs/profiles.md explains each. The paths in it are absolute."""

    description: str = ""
    default: bool = False
    language: str = "und"
    direction: Literal["ltr", "rtl"] = "ltr"
    material: Literal["paper", "scene"] = "paper"
    alphabet: str = ""
    model: str | None = None
    sample: KnownSample | None = None
    preprocess: tuple[Table, ...] = ()
    segment: tuple[Table, ...] = ()
    extract: tuple[Table, ...] = ()
    classify: Table
    pattern: str | None = None
    same: tuple[tuple[str, str], ...] = ()
    order: Literal["reading", "score"] = "reading"
    min_confidence: Annotated[float, Meta(ge=0, le=1)] = 0.0
    word_ends: str = ""
    turns: tuple[Literal[90, 180, 270], ...] = ()
    detail: Annotated[int, Meta(ge=16)] | None = None
    origin: str = ""
    """The file that messages name."""

    @classmethod
    def from_table(cls, table: Mapping[str, Any], origin: str) -> Self:
        if "origin" in table:
            raise ProfileError(f"{origin}: origin: unknown option 'origin'")
        return convert_table({**table, "origin": origin}, cls, f"{origin}: ")

    def to_table(self) -> Table:
        """What a model file keeps of it: nothing that refers to another file, or to how it is installed."""
        table: Table = to_builtins(self)
        return {key: value for key, value in table.items() if key not in ("default", "model", "sample", "origin")}

    def changed(self, settings: Mapping[str, Any]) -> Self:
        """With other values at dotted keys, such as `min_confidence`, `classify.trees` or `extract.0.size`."""
        table: Table = json.decode(json.encode(self))  # a deep copy, with lists in place of tuples
        for key, value in settings.items():
            *parents, last = (int(part) if part.isdecimal() else part for part in key.split("."))
            try:
                inner: Any = table
                for parent in parents:
                    inner = inner[parent]
                inner[last] = value
            except (LookupError, TypeError) as error:
                raise UsageError(f"{self.origin} has nothing at '{key}' to set") from error
        return self.from_table(table, table.pop("origin"))


def profile_names() -> list[str]:
    return plugins.offered("profiles")


def load_profile(profile: str | os.PathLike[str]) -> Profile:
    """An installed profile by its name, or a `.toml` file."""
    path = _find(os.fspath(profile), Path())
    return Profile.from_table(_read(path, ()), str(path))


def _find(name: str, folder: Path) -> Path:
    if name.lower().endswith(".toml"):
        return folder / name
    for spelling in (name, name.lower()):
        if plugin := plugins.owner("profiles", spelling):
            return plugins.locate(plugin.offers["profiles"][spelling])
    if namesake := plugins.installed().get(name):
        namesake.require()
    broken = ", ".join(plugin.name for plugin in plugins.installed().values() if plugin.problem)
    hint = f" It may belong to a broken plugin ({broken}): see `hwr plugins`." if broken else ""
    raise ProfileError(unknown("profile", name, profile_names()) + hint)


def _read(path: Path, extending: tuple[Path, ...]) -> Table:
    if path.resolve() in extending:
        raise ProfileError(f"{path}: extends: the profile extends itself")
    table = read_toml(path)
    for holder, key in ((table, "model"), (table.get("sample"), "image")):
        if isinstance(holder, dict) and isinstance(name := holder.get(key), str):
            holder[key] = str(plugins.locate(name) if _PACKAGED.match(name) else path.parent.absolute() / name)
    if "extends" not in table:
        return table
    name = convert_value(table.pop("extends"), str, f"{path}: extends")
    try:
        parent = _find(name, path.parent)
    except ProfileError as error:
        raise ProfileError(f"{path}: extends: {error}") from error
    return _merge(_read(parent, (*extending, path.resolve())) | {"default": False}, table)


def _merge(base: Table, changes: Table) -> Table:
    if "use" in base and changes.get("use", base["use"]) != base["use"]:
        return changes  # another step has other options
    merged = base | changes
    for key in base.keys() & changes.keys():
        if isinstance(base[key], dict) and isinstance(changes[key], dict):
            merged[key] = _merge(base[key], changes[key])
    return merged
