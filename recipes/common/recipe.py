"""What a reader's recipe consists of, and the parts that the recipes for ink share."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypeAlias

import hwr
from hwr_imaging.chance import Random, happens, pick
from hwr_imaging.light import whiten_paper
from hwr_reader.strips import HEIGHT, straighten
from hwr_reader.training.net import Shape
from hwr_reader.training.rows import DrawLine, Example, Fold, Mix
from hwr_reader.training.splicing import Cutter, Splicer
from hwr_reader.training.task import Validation
from recipes.common import data
from recipes.common.scanning import photographed, strip_of

DrawInk: TypeAlias = Callable[[Random], tuple[hwr.Grey, str]]
"""Gives ink of any size and slope, and its text."""

_LEAST_READ = 0.7
"""A line of which less is read has the wrong label."""


class Materials(NamedTuple):
    data: Path
    fonts: Path
    pools: Path
    reader: hwr.Recognizer
    """The one that is being replaced. It finds which text is a real line's, and where the line can be cut."""

    @property
    def earlier(self) -> hwr.State:
        return self.reader.chain.links[-1].step.state


class Recipe(NamedTuple):
    mix: Mix
    validations: Mapping[str, Validation]
    shape: Shape
    batch: int
    dropout: float = 0.1


def scanned(draw: DrawInk, camera: float = 0.15, patterned: float = 0.0, lowest: int = 32) -> DrawLine:
    """Straightens what `draw` gives, after photographing the share `camera` of it."""

    def draw_line(rng: Random) -> Example:
        ink, text = draw(rng)
        return strip_of(photographed(rng, ink, patterned, lowest) if happens(rng, camera) else ink), text

    return draw_line


def one_of(*draws: DrawLine) -> DrawLine:
    return lambda rng: pick(rng, draws)(rng)


def real_lines(
    lines: Sequence[data.Picture], cutter: Cutter, widest: int, ending: str = "", ruled: bool = False
) -> Splicer:
    strips = ((strip_of(~whiten_paper(line.image), ruled), line) for line in lines)
    cut = [(cutter.cut(strip, line.text, _LEAST_READ), line.writer) for strip, line in strips if strip.size]
    return Splicer([pieces for pieces, _ in cut if pieces], [hand for pieces, hand in cut if pieces], widest, ending)


def validation(
    lines: Sequence[tuple[hwr.Grey, str]], stretch: float, fold: Fold | None = None, ruled: bool = False
) -> Validation:
    """Of pictures of lines, dark on light."""
    return Validation(
        [(straighten(~whiten_paper(grey), HEIGHT, stretch, ruled).image, text) for grey, text in lines], fold
    )


def held_out_lines(archive: Path) -> list[tuple[hwr.Grey, str]]:
    return [(picture.image, picture.text) for picture in data.pictures(archive, held_out=True)]


def held_out_glyphs(path: Path) -> list[tuple[hwr.Grey, str]]:
    return [(image, label) for label, images in data.glyphs(path, held_out=True).items() for image in images]
