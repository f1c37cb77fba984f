"""One labelled image."""

import math
from functools import lru_cache
from pathlib import Path

from msgspec import Struct, structs

from hwr.datasets.outline import Outline
from hwr.errors import DatasetError
from hwr.inputs.images import Source, load_image, name_of
from hwr.pictures.regions import Region
from hwr.results import Box

_SAME_SHAPE = 0.01


class Sample(Struct, frozen=True, eq=False):
    image: Source
    text: str
    writer: str = ""
    box: Box | None = None
    """The part of the image that `text` transcribes, where that is not all of it."""
    outline: Outline | None = None
    """That part more exactly, where it is a line that may slope."""
    page_size: tuple[int, int] | None = None
    """The width and height that `outline` was measured on, since the image may be a copy of another size."""
    cut: Region | None = None
    """That part as a profile's own steps have cut it out of the page."""

    @property
    def name(self) -> str:
        return name_of(self.image) + (f" at {list(self.box)}" if self.box else "")

    def region(self) -> Region:
        if self.cut:
            return self.cut
        if self.box is None:
            return load_image(self.image)
        image = self.image
        page = _latest_page(image, image.stat().st_mtime_ns) if isinstance(image, Path) else load_image(image)
        outline = self._fitted(self.outline, page.bounds) if self.outline else Outline(self.box.corners)
        return Region(outline.cut(page).image.copy())

    def _fitted(self, outline: Outline, page: Box) -> Outline:
        width, height = self.page_size or (page.width, page.height)
        scale = page.width / width
        if math.isclose(scale, page.height / height, rel_tol=_SAME_SHAPE):
            paths = (outline.polygon, outline.baseline)
            polygon, baseline = (tuple((round(x * scale), round(y * scale)) for x, y in path) for path in paths)
            return structs.replace(outline, polygon=polygon, baseline=baseline)
        if (height, width) == (page.width, page.height):
            raise DatasetError(f"{name_of(self.image)}: its lines were drawn on it lying the other way; turn the image")
        return outline


@lru_cache(maxsize=1)
def _latest_page(path: Path, modified: int) -> Region:
    """A page's lines follow one another, so it is decoded once for all of them."""
    return load_image(path)
