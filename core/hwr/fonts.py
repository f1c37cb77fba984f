"""The fonts that plugins offer, so that text shows with none from the system. `fonts.NAME` is the one named `name`."""

from pathlib import Path

from hwr import plugins


def installed() -> dict[str, Path]:
    """By name, in the order in which to look for a character: hwr's own come first."""
    offers = [(not p.is_built_in, *offer) for p in plugins.installed().values() for offer in p.offers["fonts"].items()]
    return {name: plugins.locate(reference) for _, name, reference in sorted(offers)}


def __getattr__(name: str) -> Path:
    if name.isupper() and (path := installed().get(name.lower())):
        return path
    raise AttributeError(f"no plugin offers the font {name}")
