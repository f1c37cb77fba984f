"""One labelled image."""

from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from hwr.images import Source, load_image, name_of
from hwr.regions import Region
from hwr.results import Box


class Sample(Struct, frozen=True, eq=False):
    image: Source
    text: str
    writer: str = ""
    box: Box | None = None
    """The part of the image that `text` transcribes, where that is not all of it."""

    @property
    def name(self) -> str:
        return name_of(self.image) + (f" at {list(self.box)}" if self.box else "")

    def region(self) -> Region:
        if self.box is None:
            return load_image(self.image)
        image = self.image
        page = _latest_page(image, image.stat().st_mtime_ns) if isinstance(image, Path) else load_image(image)
        return Region(page.crop(self.box).image.copy())


@lru_cache(maxsize=1)
def _latest_page(path: Path, modified: int) -> Region:
    """A page's lines follow one another, so it is decoded once for all of them."""
    return load_image(path)
