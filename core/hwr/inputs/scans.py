"""Inputs as pages: an image, each frame of a TIFF, each page of a PDF."""

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Literal, Self

from msgspec import Struct, structs
from PIL import Image, ImageOps

from hwr.errors import InputError
from hwr.inputs.folders import SCAN_SUFFIXES
from hwr.inputs.images import check_size, colour_of, decode, open_image, reading, region_of, upright_dpi
from hwr.inputs.keeping import Keeper
from hwr.pictures.regions import Region

_TIFF_SIGNATURES = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_SUBFILE_TYPE, _THUMBNAIL = 254, 1  # a TIFF tag, and its bit for a reduced copy of another frame
# Viewers allow stray bytes before a PDF's header. A picture's metadata may hold the same letters.
_PDF_HEADER = re.compile(rb"(?!\xff\xd8|\x89PNG|GIF8|RIFF|....(?:ftyp|jP  )).*%PDF-\d", re.DOTALL)
_tiffs = Keeper(open_image)


class Scan(Struct, frozen=True):
    """One page of an input, not yet decoded."""

    source: str
    page: int
    """From 1."""
    content: Path | bytes
    """The whole file."""
    container: Literal["image", "tiff", "pdf"] = "image"
    frame: int = 0
    """Where in `content` the page is."""
    pages: int = 1
    """How many the source has."""

    @property
    def is_pdf(self) -> bool:
        return self.container == "pdf"

    @property
    def name(self) -> str:
        """What messages call it."""
        return self.source if self.pages == 1 else f"{self.source}, page {self.page}"

    def region(self, detail: int | None = None, square: bool = False) -> Region:
        """Its pixels in grey, as `load_image` gives them."""
        with self._opened() as image:
            return region_of(image) if self.is_pdf else decode(image, detail, square)

    def picture(self) -> Image.Image:
        """Upright, at full size and in colour, with `info["dpi"]` where that is known."""
        with self._opened() as image:
            check_size(*image.size)
            dpi = upright_dpi(image)
            picture = colour_of(ImageOps.exif_transpose(image))
            if all(dpi):
                picture.info["dpi"] = dpi
            return picture

    def digest(self) -> str:
        """The SHA-256 of its whole file."""
        with reading(self.source):
            return _digest(self.content, 0 if isinstance(self.content, bytes) else self.content.stat().st_mtime_ns)

    def detached(self) -> Self:
        """This page alone and in memory, to send to a machine that does not have the file."""
        if self.container == "tiff":
            picture = self.picture()
            picture.save(buffer := io.BytesIO(), "TIFF", compression="tiff_lzw", dpi=picture.info.get("dpi", (1, 1)))
            return structs.replace(self, content=buffer.getvalue(), frame=0)
        with reading(self.name):
            if self.is_pdf:
                from hwr.inputs.pdfs import single_page

                return structs.replace(self, content=single_page(self.content, self.frame, self.pages), frame=0)
            return self if isinstance(self.content, bytes) else structs.replace(self, content=self.content.read_bytes())

    @contextmanager
    def _opened(self) -> Iterator[Image.Image]:
        with reading(self.name):
            if self.is_pdf:
                from hwr.inputs.pdfs import render

                yield render(self.content, self.frame, self.pages)
            elif self.frame:
                with _tiffs.opened(self.content, self.page, self.pages) as image:
                    image.seek(self.frame)
                    yield _checked(image)
            else:
                with open_image(self.content) as image:
                    yield _checked(image)


def _checked(image: Image.Image) -> Image.Image:
    if image.info.get("compression") == "group4":
        from hwr.inputs.bilevel import check_tiff

        check_tiff(image)
    return image


@lru_cache(1)  # for the pages of one document
def _digest(content: Path | bytes, changed: int) -> str:
    import hashlib

    with io.BytesIO(content) if isinstance(content, bytes) else content.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def scans_of(content: str | os.PathLike[str] | bytes, source: str | None = None) -> list[Scan]:
    """The pages of an image, a TIFF or a PDF. `source` is the name that results and errors carry."""
    file = content if isinstance(content, bytes | Path) else Path(content)
    source = source or ("<bytes>" if isinstance(content, bytes) else os.fspath(content))
    source = source.encode(errors="replace").decode()  # a file's name need not be valid Unicode, but results must
    with reading(source):
        if isinstance(file, Path) and not file.is_file():
            file = file.read_bytes()  # a pipe can be read only once; anything else fails with its cause
        with io.BytesIO(file) if isinstance(file, bytes) else file.open("rb", buffering=0) as stream:
            head = stream.read(1032)
        if not head:
            raise InputError("the file is empty")
        if head.startswith(_TIFF_SIGNATURES):
            frames = _tiff_frames(file)
            return [Scan(source, page, file, "tiff", frame, len(frames)) for page, frame in enumerate(frames, 1)]
        if _PDF_HEADER.match(head):
            from hwr.inputs.pdfs import count_pages

            count = count_pages(file)
            return [Scan(source, frame + 1, file, "pdf", frame, count) for frame in range(count)]
        return [Scan(source, 1, file)]


def is_picture(path: Path) -> bool:
    """A PDF or an image, by its name or else by its content."""
    if path.suffix.lower() in SCAN_SUFFIXES:
        return True
    try:
        with reading(""), path.open("rb") as file:
            head = file.read(1024)
            return bool(_PDF_HEADER.match(head)) or (b"\0" in head and bool(Image.open(file)))
    except InputError:
        return False


def _tiff_frames(content: Path | bytes) -> list[int]:
    from PIL import ImageSequence

    with open_image(content) as image:
        kinds = [frame.getexif().get(_SUBFILE_TYPE, 0) for frame in ImageSequence.Iterator(image)]
    return [frame for frame, kind in enumerate(kinds) if not kind & _THUMBNAIL] or [0]
