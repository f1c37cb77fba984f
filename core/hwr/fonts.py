"""The fonts that plugins offer, so that text shows with none from the system. `fonts.NAME` is the one named `name`."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from hwr.hooks import plugins


def installed() -> dict[str, Path]:
    """By name, in the order in which to look for a character: hwr's own come first."""
    offers = [(not p.is_built_in, *offer) for p in plugins.installed().values() for offer in p.offers["fonts"].items()]
    return {name: plugins.locate(reference) for _, name, reference in sorted(offers)}


class Face(NamedTuple):
    path: Path
    family: str
    characters: frozenset[str]


@cache
def face_of(path: Path) -> Face:
    from fontTools.ttLib import TTFont

    with TTFont(path, lazy=True) as font:
        return Face(path, font["name"].getDebugName(1), frozenset(map(chr, font.getBestCmap())))


def __getattr__(name: str) -> Path:
    if name.isupper() and (path := installed().get(name.lower())):
        return path
    raise AttributeError(f"no plugin offers the font {name}")
