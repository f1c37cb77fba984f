"""A picture as a PDF page, with no loss of quality."""

import re
import zlib
from io import BytesIO

from pikepdf import Dictionary, Matrix, Name, Object, Pdf
from pikepdf import Page as PdfPage
from PIL import ExifTags, Image, ImageChops

from hwr.inputs.images import open_image, reading
from hwr.inputs.scans import Scan

_USUAL_DPI = 300
_POINTS_PER_INCH = 72
_SMALLEST_SIDE, _LARGEST_SIDE = 3, 14_400  # the format's limits, in points
_PHOTO_FORMATS = {"JPEG", "MPO", "HEIF", "AVIF"}
_PHOTO_QUALITY = 92

_JPEG_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")
_JPEG_END = b"\xff\xd9"
_JPEG_METADATA = {*range(0xE1, 0xEE), 0xEF, 0xFE}  # comments, and all applications' but the two that state its colours

MIRROR = Matrix(-1, 0, 0, 1, 1, 0)
"""Flips the unit square left to right."""

# For each EXIF orientation, how the stored picture lies on the unit square.
_ORIENTATIONS = {
    2: MIRROR,
    3: Matrix(-1, 0, 0, -1, 1, 1),
    4: Matrix(1, 0, 0, -1, 0, 1),
    5: Matrix(0, -1, -1, 0, 1, 1),
    6: Matrix(0, -1, 1, 0, 0, 1),
    7: Matrix(0, 1, 1, 0, 0, 0),
    8: Matrix(0, 1, -1, 0, 1, 0),
}


def add_picture_page(pdf: Pdf, scan: Scan, mirrored: bool) -> PdfPage:
    picture = scan.picture()
    with reading(scan.name), open_image(scan.content) as stored:
        if stored.format in {"JPEG", "MPO"} and stored.mode in {"L", "RGB"}:
            placement = _ORIENTATIONS.get(stored.getexif().get(ExifTags.Base.Orientation, 1), Matrix())
            jpeg = scan.content if isinstance(scan.content, bytes) else scan.content.read_bytes()
            image = _image(pdf, stored, _without_metadata(jpeg), Name.DCTDecode)
        else:
            placement = Matrix()
            image = _photo(pdf, picture) if stored.format in _PHOTO_FORMATS else _lossless(pdf, picture)
    placement @= MIRROR if mirrored else Matrix()
    size = _size_in_points(picture)
    page = pdf.add_blank_page(page_size=size)
    page.Resources = Dictionary(XObject=Dictionary(Picture=image))
    page.Contents = pdf.make_stream(b"q %b cm /Picture Do Q" % (placement @ Matrix().scaled(*size)).encode())
    return page


def _without_metadata(jpeg: bytes) -> bytes:
    """The same pixels, less what says where and by whom they were taken, and any picture or video after them."""
    kept, place = [], 0
    while (marker := _JPEG_MARKER.search(jpeg, place)) and marker[0] != _JPEG_END:
        end = marker.end() + int.from_bytes(jpeg[marker.end() : marker.end() + 2])
        kept.append(jpeg[place : marker.start() if marker[0][1] in _JPEG_METADATA else end])
        place = end
    return b"".join([*kept, jpeg[place : marker.end() if marker else None]])


def _size_in_points(picture: Image.Image) -> tuple[float, float]:
    across, down = (float(dpi) if dpi > 1 else _USUAL_DPI for dpi in picture.info.get("dpi", (0, 0)))
    size = picture.width * _POINTS_PER_INCH / across, picture.height * _POINTS_PER_INCH / down
    shrink = max(1.0, max(size) / _LARGEST_SIDE)
    width, height = (min(max(side / shrink, _SMALLEST_SIDE), _LARGEST_SIDE) for side in size)
    return width, height


def _photo(pdf: Pdf, picture: Image.Image) -> Object:
    """A photo in a codec that PDF lacks would be ten times its size without JPEG."""
    picture.save(jpeg := BytesIO(), "JPEG", quality=_PHOTO_QUALITY)
    return _image(pdf, picture, _without_metadata(jpeg.getvalue()), Name.DCTDecode)


def _lossless(pdf: Pdf, picture: Image.Image) -> Object:
    """In the fewest bits a pixel that hold it exactly."""
    if picture.mode == "RGB" and not ImageChops.difference(picture, picture.convert("L").convert("RGB")).getbbox():
        picture = picture.convert("L")
    if picture.mode == "L" and not any(picture.histogram()[1:-1]):
        picture = picture.convert("1")
    return _image(pdf, picture, zlib.compress(picture.tobytes(), level=3), Name.FlateDecode)


def _image(pdf: Pdf, picture: Image.Image, data: bytes, codec: Name) -> Object:
    return pdf.make_stream(
        data,
        Type=Name.XObject,
        Subtype=Name.Image,
        Width=picture.width,
        Height=picture.height,
        ColorSpace=Name.DeviceRGB if picture.mode == "RGB" else Name.DeviceGray,
        BitsPerComponent=1 if picture.mode == "1" else 8,
        Filter=codec,
    )
