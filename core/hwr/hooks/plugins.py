"""Finds the installed plugins and what they offer. One that is broken is recorded, and stops nothing else."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from importlib.resources import files
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple, TypeVar

import pluggy

from hwr.errors import PluginError, UsageError, unknown
from hwr.hooks import specs

T = TypeVar("T")

STAGES = ("preprocess", "segment", "extract", "classify")
HOOKS = (*STAGES, "profiles", "commands", "formats", "readers", "rules", "fonts", "currencies")


class Plugin(NamedTuple):
    entry: EntryPoint
    offers: Mapping[str, specs.Offers]
    """By hook. A broken plugin offers nothing."""
    problem: str | None = None

    @property
    def name(self) -> str:
        return self.entry.name

    @property
    def is_built_in(self) -> bool:
        return bool(self.entry.dist and self.entry.dist.name == "hwr")

    def require(self) -> None:
        if self.problem:
            raise PluginError(f"the plugin '{self.name}' is broken: {self.problem}")

    def follow(self, hook: str, name: str) -> Any:
        """Import the object behind an offer."""
        try:
            return resolve_name(self.offers[hook][name])
        except (Exception, SystemExit) as error:
            raise PluginError(f"the plugin '{self.name}' cannot load '{name}': {_describe(error)}") from error


@cache
def installed() -> Mapping[str, Plugin]:
    entries = sorted(entry_points(group="hwr"), key=lambda entry: entry.name)
    claims = Counter(entry.name for entry in entries)
    return {
        entry.name: _load(entry) if claims[entry.name] == 1 else _broken(entry, "two packages have a plugin so named")
        for entry in entries
    }


def offered(hook: str) -> list[str]:
    """The names that a hook offers across plugins: steps as `plugin.step`, the others bare."""
    prefix = "{}." if hook in STAGES else ""
    return sorted({prefix.format(p.name) + name for p in installed().values() for name in p.offers[hook]})


def owner(hook: str, name: str) -> Plugin | None:
    """The one plugin that offers something other than a step."""
    owners = [plugin for plugin in installed().values() if name in plugin.offers[hook]]
    if len(owners) > 1:
        raise PluginError(f"the plugins {' and '.join(p.name for p in owners)} each have '{name}' among their {hook}")
    return owners[0] if owners else None


def follow(hook: str, name: str, kind: type[T]) -> T:
    """The object that its one plugin offers under a name."""
    if not (plugin := owner(hook, name)):
        raise UsageError(unknown(hook.removesuffix("s"), name, offered(hook)))
    if not isinstance(offer := plugin.follow(hook, name), kind):
        raise PluginError(f"'{name}', among the {hook} of the plugin '{plugin.name}', is not an hwr.{kind.__name__}")
    return offer


def locate(reference: str) -> Path:
    """The file that `package:file` names."""
    package, _, name = reference.partition(":")
    try:
        return Path(str(files(package) / name))
    except Exception as error:
        raise PluginError(f"cannot find '{reference}': {_describe(error)}") from error


def _load(entry: EntryPoint) -> Plugin:
    try:
        module = entry.load()
        if (version := getattr(module, "HWR_API", None)) != specs.API_VERSION:
            return _broken(entry, f"it states HWR_API = {version}, and this hwr has API version {specs.API_VERSION}")
        # A manager each, so that one plugin's faulty hook cannot abort a call to another's.
        manager = pluggy.PluginManager("hwr")
        manager.add_hookspecs(specs)
        manager.register(module, entry.name)
        manager.check_pending()
        answers = {hook: getattr(manager.hook, hook)() for hook in HOOKS}
        return Plugin(entry, {hook: dict(*answer) for hook, answer in answers.items()})
    except (Exception, SystemExit) as error:
        return _broken(entry, _describe(error))


def _broken(entry: EntryPoint, problem: str) -> Plugin:
    return Plugin(entry, {hook: {} for hook in HOOKS}, problem)


def _describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"
