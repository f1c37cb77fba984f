"""Pages of PDF files as pictures."""

import io
import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pypdfium2 as pdfium
from PIL import Image

from hwr.errors import InputError
from hwr.inputs.images import check_size

PDFIUM = threading.RLock()
"""Held around every use of PDFium, which is not thread-safe."""

_POINTS_PER_INCH = 72
_DRAWN_DPI = 300  # for a page that is not one scanned picture


@contextmanager
def open_pdf(content: Path | bytes) -> Iterator[pdfium.PdfDocument]:
    """Open it for one page's work only: PDFium keeps all that it has parsed until a document is closed."""
    with PDFIUM:
        try:
            document = pdfium.PdfDocument(content)
        except pdfium.PdfiumError as error:
            locked = error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
            raise InputError("the PDF is encrypted" if locked else "the PDF is damaged") from error
        with closing(document):
            yield document


def count_pages(content: Path | bytes) -> int:
    with open_pdf(content) as document:
        return len(document)


def render(content: Path | bytes, index: int, grey: bool) -> Image.Image:
    """A page as it is displayed, at the resolution of its scan."""
    with open_pdf(content) as document:
        document.init_forms()
        page = document[index]
        scale = _scale(page)
        check_size(*(math.ceil(side * scale) for side in page.get_size()))
        with closing(page.render(scale, grayscale=grey)) as bitmap:
            picture: Image.Image = bitmap.to_pil().copy()
    picture.info["dpi"] = (scale * _POINTS_PER_INCH,) * 2
    return picture


def single_page(content: Path | bytes, index: int) -> bytes:
    with open_pdf(content) as document, closing(pdfium.PdfDocument.new()) as single:
        single.import_pages(document, [index])
        single.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _scale(page: pdfium.PdfPage) -> float:
    """Pixels to a point in the finest picture that covers much of the page."""
    scales = []
    for image in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE], max_depth=1):
        left, bottom, right, top = image.get_bounds()
        if (area := (right - left) * (top - bottom)) > math.prod(page.get_size()) / 2:
            scales.append(math.sqrt(math.prod(image.get_px_size()) / area))
    # A hair less, so that rounding up cannot add a pixel and blur the scan by resampling it.
    return max(scales, default=_DRAWN_DPI / _POINTS_PER_INCH) * (1 - 1e-5)
