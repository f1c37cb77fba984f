"""What a reader's recipe consists of, and the parts that the recipes for ink share."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple, TypeAlias

import hwr
from hwr_imaging.chance import Random, happens, pick
from hwr_imaging.light import flatten
from hwr_imaging.lines import Lines
from hwr_reader.strips import HEIGHT, straighten
from hwr_reader.training.net import Shape
from hwr_reader.training.rows import DrawLine, Example, Fold, Mix
from hwr_reader.training.task import Validation
from recipes.common import data
from recipes.common.scanning import photographed, strip_of
from recipes.common.splicing import Cutter, Piece, Splicer

DrawInk: TypeAlias = Callable[[Random], tuple[hwr.Grey, str]]
"""Gives ink of any size and slope, and its text."""

_SEGMENTED_ONE_IN = 3
_LEAST_READ_WHOLE, _LEAST_READ_SEGMENTED = 0.7, 0.85
"""A line of which less is read has the wrong label, or the segmenter has taken only a part of it."""


class Materials(NamedTuple):
    data: Path
    fonts: Path
    earlier: hwr.State
    """The reader that is being replaced. It only finds where real lines can be cut."""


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
    """Each line as its set cuts it, and some also as the page segmenter does."""

    def cut(index: int, line: data.Picture) -> list[tuple[list[Piece], str]]:
        whole = hwr.Region(flatten(line.image), "page")
        found = Lines().segment(whole) if index % _SEGMENTED_ONE_IN == 0 else []
        fullest = sorted(found, key=lambda region: int((~region.image).sum()))[-1:]
        versions = [(whole, _LEAST_READ_WHOLE), *((region, _LEAST_READ_SEGMENTED) for region in fullest)]
        strips = [(strip_of(~region.image, ruled), least_read) for region, least_read in versions]
        return [(cutter.cut(strip, line.text, least_read), line.writer) for strip, least_read in strips if strip.size]

    with ThreadPoolExecutor() as pool:
        found = [version for both in pool.map(cut, range(len(lines)), lines) for version in both if version[0]]
    return Splicer([pieces for pieces, _ in found], [writer for _, writer in found], widest, ending)


def validation(
    lines: Sequence[tuple[hwr.Grey, str]], stretch: float, fold: Fold | None = None, ruled: bool = False
) -> Validation:
    """Of pictures of lines, dark on light."""
    return Validation([(straighten(~flatten(grey), HEIGHT, stretch, ruled).image, text) for grey, text in lines], fold)


def held_out_lines(archive: Path) -> list[tuple[hwr.Grey, str]]:
    return [(picture.image, picture.text) for picture in data.pictures(archive, held_out=True)]


def held_out_glyphs(path: Path) -> list[tuple[hwr.Grey, str]]:
    return [(image, label) for label, images in data.glyphs(path, held_out=True).items() for image in images]
