"""Loads all that a plugin offers, to find out whether it works."""

from collections.abc import Iterator
from pkgutil import resolve_name

from hwr.errors import HwrError, PluginError
from hwr.hooks import plugins
from hwr.hooks.formats import Format
from hwr.hooks.readers import ReaderOption
from hwr.steps.chain import step_class


def problems_of(plugin: plugins.Plugin) -> Iterator[str]:
    if plugin.problem:
        yield plugin.problem
    for hook, offers in plugin.offers.items():
        for name in offers:
            try:
                _load(plugin, hook, name)
            except HwrError as error:
                yield str(error)


def _load(plugin: plugins.Plugin, hook: str, name: str) -> None:
    if hook in plugins.STAGES:
        step_class(hook, f"{plugin.name}.{name}")
    elif hook != "currencies":
        plugins.owner(hook, name)
    if hook in ("commands", "rules"):
        plugin.follow(hook, name)
    elif hook == "formats":
        _resolve(plugins.follow(hook, name, Format).writer)
    elif hook == "readers":
        _resolve(plugins.follow(hook, name, ReaderOption).opener)
    elif hook == "fonts" and not plugins.locate(plugin.offers[hook][name]).is_file():
        raise PluginError(f"the font '{name}' of the plugin '{plugin.name}' is missing")


def _resolve(reference: str) -> None:
    try:
        resolve_name(reference)
    except Exception as error:
        raise PluginError(f"cannot load '{reference}': {type(error).__name__}: {error}") from error
