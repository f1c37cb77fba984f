"""Searchable PDF: the source's own pages, with the text that was read laid invisibly over them."""

import shutil
from collections.abc import Iterable
from io import BytesIO
from itertools import chain, groupby
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from pikepdf import Dictionary, Job, Matrix, Name, Object, PasswordError, Pdf, PdfError, Rectangle, StreamDecodeLevel
from pikepdf import Page as PdfPage

from hwr.documents import Scan
from hwr.errors import InputError
from hwr.exports.formats import Context
from hwr.exports.pdf_pictures import add_picture_page
from hwr.exports.pdf_text import TextLayers, turned_square
from hwr.results import Page

_LAYER = Name("/HwrText")
_PICTURES_PER_PART = 8  # a part's pictures are in memory until it is saved


def write_pdf(pages: Iterable[Page], out: BinaryIO, context: Context) -> None:
    """Each source PDF, and each few pictures, becomes a part on disk; qpdf then streams the parts into one."""

    def part_of(entry: tuple[int, tuple[Page, Scan]]) -> str | int:
        index, (_, scan) = entry
        return scan.source if scan.is_pdf else index // _PICTURES_PER_PART

    with TemporaryDirectory(prefix="hwr-") as scratch:
        parts: list[Path] = []
        for _, entries in groupby(enumerate((page, context.scan(page)) for page in pages), part_of):
            parts.append(Path(scratch, f"{len(parts)}.pdf"))
            _write_part((entry for _, entry in entries), parts[-1], context.language)
        if parts:
            with _merged(parts, Path(scratch, "whole.pdf")).open("rb") as whole:
                shutil.copyfileobj(whole, out)


def _write_part(entries: Iterable[tuple[Page, Scan]], path: Path, language: str) -> None:
    entries = iter(entries)
    _, source = first = next(entries)
    try:
        with _open(source) if source.is_pdf else Pdf.new() as pdf:
            layers = TextLayers(pdf)
            targets = list(pdf.pages)
            for page, scan in chain([first], entries):
                target = targets[scan.frame] if scan.is_pdf else add_picture_page(pdf, scan)
                _lay_over(pdf, target, layers.layer(page, _displayed_area(target)))
                if not scan.is_pdf:
                    target.Rotate = -page.turn % 360
            layers.finish()
            if Name.Lang not in pdf.Root:
                pdf.Root.Lang = language
            # Streams are copied as they are, and a file that opens without a password keeps its restrictions.
            pdf.save(
                path,
                stream_decode_level=None if pdf.is_encrypted else StreamDecodeLevel.none,
                encryption=pdf.is_encrypted,
                fix_metadata_version=False,
            )
    except (PdfError, PasswordError) as cause:
        raise InputError(f"{source.source}: cannot be copied into a searchable PDF: {cause}") from cause


def _open(scan: Scan) -> Pdf:
    return Pdf.open(BytesIO(scan.content) if isinstance(scan.content, bytes) else scan.content)


def _displayed_area(target: PdfPage) -> Matrix:
    """Maps the unit square, upright on screen, onto the part of the page that a viewer shows."""
    media, crop = (Rectangle(box) for box in (target.mediabox, target.cropbox))
    shown = media & crop
    stretched = Matrix(shown.width, 0, 0, shown.height, shown.llx, shown.lly)
    return turned_square(int(target.obj.get(Name.Rotate, 0))) @ stretched


def _lay_over(pdf: Pdf, target: PdfPage, layer: Object) -> None:
    """A layer from an earlier run is replaced, so that the text is not doubled."""
    # Pages may share these dictionaries, so each gets its own.
    resources = Dictionary(dict(target.obj.get(Name.Resources, Dictionary()).items()))
    drawn = Dictionary(dict(resources.get(Name.XObject, Dictionary()).items()))
    if _LAYER not in drawn:
        target.contents_add(pdf.make_stream(b"q\n"), prepend=True)
        target.contents_add(pdf.make_stream(b"\nQ %b Do\n" % _LAYER.unparse()))
    drawn[_LAYER] = layer
    resources.XObject = drawn
    target.Resources = resources


def _merged(parts: list[Path], path: Path) -> Path:
    if len(parts) == 1:
        return parts[0]
    options = ["--no-warn", "--decode-level=none", "--remove-unreferenced-resources=no"]
    Job(["qpdf", *options, str(parts[0]), "--pages", *map(str, parts), "--", str(path)]).run()
    return path
