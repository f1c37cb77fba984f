"""`hwr plugins`"""

from collections.abc import Iterator

from hwr.errors import HwrError
from hwr.hooks import plugins


def command() -> None:
    """List the installed plugins and what they offer, and name any that are broken."""
    for plugin in plugins.installed().values():
        package = plugin.entry.dist
        print(f"{plugin.name} ({package.name} {package.version})" if package else plugin.name)
        for hook, offers in plugin.offers.items():
            if offers:
                print(f"  {hook}: {', '.join(offers)}")
        for problem in _problems(plugin):
            print(f"  BROKEN: {problem}")


def _problems(plugin: plugins.Plugin) -> Iterator[str]:
    from hwr.offers import load_offer

    if plugin.problem:
        yield plugin.problem
    for hook, offers in plugin.offers.items():
        for name in offers:
            try:
                load_offer(plugin, hook, name)
            except HwrError as error:
                yield str(error)
