"""`hwr plugins`"""

from hwr.hooks import plugins


def command() -> None:
    """List the installed plugins and what they offer, and name any that are broken."""
    from hwr.offers import problems_of

    for plugin in plugins.installed().values():
        package = plugin.entry.dist
        print(f"{plugin.name} ({package.name} {package.version})" if package else plugin.name)
        for hook, offers in plugin.offers.items():
            if offers:
                print(f"  {hook}: {', '.join(offers)}")
        for problem in problems_of(plugin):
            print(f"  BROKEN: {problem}")
