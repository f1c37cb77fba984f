"""Pages of PDF files as pictures."""

import io
import math
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image

from hwr.errors import InputError
from hwr.inputs.bilevel import check_fax, check_jbig2
from hwr.inputs.images import check_size
from hwr.inputs.keeping import Keeper

_POINTS_PER_INCH = 72
_DRAWN_DPI = 300  # for what is not a scanned picture
_DRAWN_SIDE = 3508  # pixels: A4 at that resolution, which is enough for what is drawn over a scan
_PIECE = 2**14  # bytes inflated at once


def _open(content: Path | bytes) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        raise InputError("the PDF is encrypted" if locked else "the PDF is damaged") from error
    document.init_forms()
    return document


_keeper = Keeper(_open)


def count_pages(content: Path | bytes) -> int:
    with _keeper.opened(content) as document:
        return len(document)


def render(content: Path | bytes, index: int, pages: int) -> Image.Image:
    """A page as it is displayed, at the resolution of its scan."""
    with _keeper.opened(content, index + 1, pages) as document, closing(document[index]) as page:
        drawn = list(_drawn_in(page, None, pdfium.PdfMatrix()))
        scale = _scale(page, drawn)
        check_size(*(math.ceil(side * scale) for side in page.get_size()))
        for item, _ in drawn:
            if isinstance(item, pdfium.PdfImage):
                _check_whole(item)
        with closing(page.render(scale, rev_byteorder=True)) as bitmap:
            picture: Image.Image = bitmap.to_pil().copy()
    picture.info["dpi"] = (scale * _POINTS_PER_INCH,) * 2
    return picture


def single_page(content: Path | bytes, index: int, pages: int) -> bytes:
    with _keeper.opened(content, index + 1, pages) as document, closing(pdfium.PdfDocument.new()) as single:
        single.import_pages(document, [index])
        single.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _drawn_in(
    page: pdfium.PdfPage, form: pdfium.PdfObject | None, to_page: pdfium.PdfMatrix
) -> Iterator[tuple[pdfium.PdfObject, pdfium.PdfMatrix]]:
    """All that shows, inside form XObjects too, each with the map from the space that it is in to the page's."""
    raw = pdfium.raw
    for item in page.get_objects(max_depth=1, form=form):
        if item.type == raw.FPDF_PAGEOBJ_FORM:
            yield from _drawn_in(page, item, item.get_matrix().multiply(to_page))
        elif raw.FPDFTextObj_GetTextRenderMode(item) != raw.FPDF_TEXTRENDERMODE_INVISIBLE:
            yield item, to_page


def _scale(page: pdfium.PdfPage, drawn: list[tuple[pdfium.PdfObject, pdfium.PdfMatrix]]) -> float:
    """Pixels to a point in the finest picture that covers much of the page, and enough for what else is on it."""
    scans = []
    for item, to_page in drawn:
        if isinstance(item, pdfium.PdfImage):
            (a, b, c, d, _, _), (width, height) = item.get_matrix().multiply(to_page).get(), item.get_px_size()
            if abs(a * d - b * c) > math.prod(page.get_size()) / 2:
                scans.append(max(width / math.hypot(a, b), height / math.hypot(c, d)))
    scale = max(scans, default=_DRAWN_DPI / _POINTS_PER_INCH)
    if len(drawn) > len(scans) or pdfium.raw.FPDFPage_GetAnnotCount(page):
        scale = max(scale, min(_DRAWN_DPI / _POINTS_PER_INCH, _DRAWN_SIDE / max(page.get_size())))
    return float(scale) * (1 - 1e-5)  # a hair less, so that rounding up cannot add a pixel and blur the scan


def _check_whole(image: pdfium.PdfImage) -> None:
    """PDFium draws what it can of a damaged picture, and says nothing."""
    filters = image.get_filters()
    check_size(*image.get_px_size())
    try:
        if filters[-1:] in (["DCTDecode"], ["JPXDecode"]):
            with Image.open(io.BytesIO(image.get_data(decode_simple=True)), formats=["JPEG", "JPEG2000"]) as stored:
                check_size(*stored.size)
                stored.draft("L", (1, 1))
                stored.load()
        elif filters[-1:] == ["CCITTFaxDecode"]:
            check_fax(bytes(image.get_data(decode_simple=True)), *image.get_px_size())
        elif filters[-1:] == ["JBIG2Decode"]:
            check_jbig2(bytes(image.get_data(decode_simple=True)))
        elif filters == ["FlateDecode"]:
            data, inflater = memoryview(image.get_data()), zlib.decompressobj()
            length = sum(len(inflater.decompress(data[at : at + _PIECE])) for at in range(0, len(data), _PIECE))
            _check_length(image, length if inflater.eof else -1)
        else:
            _check_length(image, pdfium.raw.FPDFImageObj_GetImageDataDecoded(image, None, 0))
    except (OSError, EOFError, ValueError, zlib.error) as cause:
        raise InputError(f"a picture on the page is damaged ({cause})") from cause


def _check_length(image: pdfium.PdfImage, length: int) -> None:
    """Of its plain pixels. PDFium rounds their depth up, and a predictor adds a byte to each row."""
    width, height = image.get_px_size()
    sizes = [height * math.ceil(width * bits / 8) for bits in range(1, (image.get_metadata().bits_per_pixel or 1) + 1)]
    if length < sizes[-1] and not any(0 <= length - size <= height + 2 for size in sizes):
        raise EOFError("its data ends early")
