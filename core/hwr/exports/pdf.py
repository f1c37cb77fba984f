"""Searchable PDF: the source's own pages, with the text that was read laid invisibly over them."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BufferedWriter, BytesIO, FileIO
from itertools import chain, groupby
from pathlib import Path
from typing import Any, BinaryIO

from pikepdf import Dictionary, Job, Matrix, Name, Object, PasswordError, Pdf, PdfError, Rectangle, StreamDecodeLevel
from pikepdf import Page as PdfPage

from hwr.errors import InputError
from hwr.exports.markup import language_of
from hwr.exports.pdf_pictures import MIRROR, add_picture_page
from hwr.exports.pdf_text import TextLayers
from hwr.exports.scratch import assembled
from hwr.hooks.formats import Context
from hwr.inputs.images import reading
from hwr.inputs.scans import Scan
from hwr.results import Page

_LAYER = Name("/HwrText")
_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)
_PICTURES_PER_PART = 8  # a part's pictures are in memory until it is saved


def write_pdf(pages: Iterable[Page], out: BinaryIO, context: Context) -> None:
    """Each source PDF, and each few pictures, becomes a part on disk; qpdf then streams the parts into one."""

    def part_of(entry: tuple[int, tuple[Page, Scan]]) -> object:
        index, (_, scan) = entry
        return (scan.source, scan.content) if scan.is_pdf else index // _PICTURES_PER_PART

    parts: list[Path] = []
    failures: list[InputError] = []
    with assembled(out) as whole:
        for _, entries in groupby(enumerate((page, context.scan(page)) for page in pages), part_of):
            part = whole.with_name(f"{len(parts)}.pdf")
            try:
                _write_part((entry for _, entry in entries), part, context, failures)
            except InputError as failure:
                failures.append(failure)
            parts += [part] * part.exists()
        fatal = failures.pop() if failures and not parts else None
        for each in failures:
            context.left_out(each)
        if fatal:
            raise fatal
        if parts:
            _merge(parts, whole)


def _write_part(entries: Iterator[tuple[Page, Scan]], path: Path, context: Context, failures: list[InputError]) -> None:
    """A picture that fails is added to `failures`. A PDF fails as a whole."""
    _, source = first = next(entries)
    try:
        with _opened(source) if source.is_pdf else Pdf.new() as pdf:
            layers = TextLayers(pdf, context.language)
            targets = list(pdf.pages)
            for page, scan in chain([first], entries):
                try:
                    target = targets[scan.frame] if scan.is_pdf else add_picture_page(pdf, scan, page.mirrored)
                except InputError as failure:
                    failures.append(failure)
                    continue
                flip = MIRROR if page.mirrored and not scan.is_pdf else Matrix()
                _lay_under(pdf, target, layers.layer(page, flip @ _displayed_area(target)))
                if not scan.is_pdf:
                    target.Rotate = -page.turn % 360
            layers.finish()
            if Name.Lang not in pdf.Root:
                pdf.Root.Lang = language_of(first[0], context)
            if pdf.pages:
                _save(pdf, path)
    except (PdfError, PasswordError, IndexError) as cause:
        path.unlink(missing_ok=True)
        raise InputError(f"{source.source}: cannot be copied into a searchable PDF: {cause}") from cause


@contextmanager
def _opened(scan: Scan) -> Iterator[Pdf]:
    with reading(scan.source):
        # By its descriptor, since pikepdf cannot take a name that is not Unicode.
        content = scan.content
        file = BytesIO(content) if isinstance(content, bytes) else FileIO(os.open(content, _READ_BYTES))
    with file, Pdf.open(file) as pdf:
        if _is_signed(pdf):
            raise InputError(f"{scan.source}: it is signed, and adding text would void that; choose another format")
        yield pdf


def _is_signed(pdf: Pdf) -> bool:
    return Name.AcroForm in pdf.Root and any(
        isinstance(item, Dictionary) and isinstance(value := item.get(Name.V), Dictionary) and Name.ByteRange in value
        for item in pdf.objects
    )


def _save(pdf: Pdf, path: Path) -> None:
    """Streams are copied as they are, and a file that opens without a password keeps its restrictions."""
    level = None if pdf.is_encrypted else StreamDecodeLevel.none
    with BufferedWriter(raw := _PatientFile(path, "w")) as file:
        pdf.save(file, stream_decode_level=level, encryption=pdf.is_encrypted, fix_metadata_version=False)
    if raw.error:
        raise raw.error


class _PatientFile(FileIO):
    """Keeps a failure to write for later: raised inside qpdf, it can abort the process."""

    error: OSError | None = None

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            self.error = error
            return len(data)


def _displayed_area(target: PdfPage) -> Matrix:
    """Maps the unit square, upright on screen, onto the part of the page that a viewer shows."""
    media, crop = (Rectangle(box) for box in (target.mediabox, target.cropbox))
    shown = media & crop
    stretched = Matrix(shown.width, 0, 0, shown.height, shown.llx, shown.lly)
    turned = Matrix().translated(0.5, 0.5).rotated(int(target.obj.get(Name.Rotate, 0))).translated(-0.5, -0.5)
    return turned @ stretched


def _lay_under(pdf: Pdf, target: PdfPage, layer: Object) -> None:
    """It is drawn first, since the page's content may leave any state behind. A layer from an earlier run goes."""
    # Pages may share these dictionaries, so each gets its own.
    resources = Dictionary(dict(target.obj.get(Name.Resources, Dictionary()).items()))
    drawn = Dictionary(dict(resources.get(Name.XObject, Dictionary()).items()))
    if _LAYER not in drawn:
        target.contents_add(pdf.make_stream(b"%b Do\n" % _LAYER.unparse()), prepend=True)
    drawn[_LAYER] = layer
    resources.XObject = drawn
    target.Resources = resources


def _merge(parts: list[Path], path: Path) -> None:
    if len(parts) == 1:
        parts[0].rename(path)
        return
    options = ["--no-warn", "--remove-unreferenced-resources=no"]
    job = Job(["qpdf", *options, str(parts[0]), "--pages", *map(str, parts), "--", str(path)])
    with job.create_pdf() as pdf:  # a job that writes the file itself does not notice a full disk
        _save(pdf, path)
