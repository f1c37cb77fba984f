"""The one image loader: any supported file, mode or array to upright 8-bit grey."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps, JpegImagePlugin, PngImagePlugin, UnidentifiedImageError, WebPImagePlugin

from hwr.errors import HwrError, InputError
from hwr.pictures.arrays import Grey
from hwr.pictures.regions import Region

Source: TypeAlias = str | os.PathLike[str] | bytes | Image.Image | NDArray[Any]
"""A path, a file's bytes, a PIL image, or an array that is grey, RGB or either with alpha."""

MAX_PIXELS = 200_000_000

# Pillow imports all its plugins on coming to a format that it has not met, so the common ones are met and come first.
_COMMON = (PngImagePlugin.PngImageFile, JpegImagePlugin.JpegImageFile, WebPImagePlugin.WebPImageFile)
_FORMATS = (*(str(plugin.format) for plugin in _COMMON), "BMP", "PPM", "GIF", "TIFF")
_RARE = ("JPEG2000", "AVIF")
_OBLONG = 1.1, 4.5  # how much finer one way pixels may be than the other, as on a fax; beyond that it is a slip
_LIGHT_INK = 180  # ink on a transparent ground that is lighter than this was meant for a dark one
_OWN_CONTRAST = 48  # opaque pixels that differ by this much are paper and ink, not ink alone

# Pillow's own guard refuses less than our limit. `check_size` applies before anything is decoded.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)


def load_image(source: Source, detail: int | None = None, square: bool = False) -> Region:
    """The whole image. A large JPEG is decoded at a reduced size that keeps `detail` pixels on its shorter side.

    With `square`, oblong pixels are stretched. Either way the region maps back to the source's.
    """
    with reading(name_of(source)):
        if isinstance(source, np.ndarray):
            return _region_of_array(source)
        if isinstance(source, Image.Image):
            check_size(*source.size)
            region = region_of(ImageOps.exif_transpose(source))
            return _squared(region, upright_dpi(source)) if square else region
        with open_image(source if isinstance(source, bytes) else Path(source)) as image:
            return decode(image, detail, square)


def name_of(source: Source) -> str:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else "<image>"


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn whatever a decoder raises into an error that names the input."""
    try:
        yield
    except HwrError as error:
        raise InputError(f"{name}: {error}") from error
    except UnidentifiedImageError as error:
        raise InputError(
            f"{name}: not a PNG, JPEG, TIFF, BMP, WebP, PNM, JPEG 2000, AVIF or HEIC image, or a damaged one"
        ) from error
    except Image.DecompressionBombError as error:
        raise InputError(f"{name}: over the limit of {MAX_PIXELS // 10**6} megapixels") from error
    except MemoryError as error:
        raise InputError(f"{name}: not enough memory to decode it") from error
    except Exception as error:  # decoders raise all kinds on bad bytes
        cause = getattr(error, "strerror", None) or f"truncated or damaged ({error})"
        raise InputError(f"{name}: {cause}") from error


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(f"{width}×{height} pixels is over the limit of {MAX_PIXELS // 10**6} megapixels")
    if width * height == 0:
        raise InputError("the image has no pixels")


def open_image(content: Path | bytes) -> Image.Image:
    """Read an image's header."""
    file = io.BytesIO(content) if isinstance(content, bytes) else content
    for formats in (_FORMATS, _RARE):
        with suppress(UnidentifiedImageError):
            return Image.open(file, formats=formats)
    with suppress(ModuleNotFoundError):  # it has no wheel for some machines
        import pi_heif

        pi_heif.register_heif_opener()
        return Image.open(file, formats=["HEIF"])
    raise InputError("not an image that can be read, or a damaged one; HEIC needs the package pi-heif")


def decode(image: Image.Image, detail: int | None, square: bool) -> Region:
    """The current frame of an image that has just been opened."""
    size, dpi = image.size, upright_dpi(image)
    check_size(*size)
    image.draft(None, (detail, detail) if detail else None)
    reduced = image.size
    ImageOps.exif_transpose(image, in_place=True)
    region = region_of(image)
    if reduced != size:
        width, height = size if image.size == reduced else size[::-1]
        region = region.replace(to_source=np.diag([width / image.width, height / image.height, 1]))
    return _squared(region, dpi) if square else region


def upright_dpi(image: Image.Image) -> tuple[float, float]:
    """Across and down, once its EXIF rotation is applied. 0 where it states none."""
    across, down = (float(dpi) if dpi > 1 else 0 for dpi in image.info.get("dpi", (0, 0)))
    is_sideways = across != down and image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
    return (down, across) if is_sideways else (across, down)


def _squared(region: Region, dpi: tuple[float, float]) -> Region:
    if not _OBLONG[0] * min(dpi) < max(dpi) < _OBLONG[1] * min(dpi):
        return region
    width, height = (round(side * max(dpi) / own) for side, own in zip(region.image.shape[::-1], dpi, strict=True))
    check_size(width, height)
    return region.resized(np.asarray(Image.fromarray(region.image).resize((width, height), Image.Resampling.BILINEAR)))


def region_of(image: Image.Image) -> Region:
    is_coloured = image.mode in ("RGB", "RGBA", "CMYK", "P") and not _is_see_through(image)
    colours = image.convert("RGB") if is_coloured and "R" not in image.mode else image
    return Region(grey_of(image), red=np.asarray(colours.getchannel("R")) if is_coloured else None)


def grey_of(image: Image.Image) -> Grey:
    if image.mode.startswith(("I", "F")):
        return _eight_bit(np.asarray(image))
    if image.mode == "LAB":
        return np.asarray(image.getchannel("L"))
    if image.has_transparency_data:
        return _on_paper(image.convert("RGBA" if image.mode == "RGBa" else "LA"))
    return np.asarray(image if image.mode == "L" else image.convert("L"))


def colour_of(image: Image.Image) -> Image.Image:
    """The image as a person should see it: RGB, 8-bit grey or 1-bit."""
    if image.mode.startswith(("I", "F", "LAB")) or _is_see_through(image):
        return Image.fromarray(grey_of(image))
    return image if image.mode in ("RGB", "L", "1") else image.convert("RGB")


def _is_see_through(image: Image.Image) -> bool:
    return image.has_transparency_data and image.convert("LA").getchannel("A").getextrema()[0] != 255


def _on_paper(image: Image.Image) -> Grey:
    """Fill what is transparent with a shade against which the rest shows."""
    grey, alpha = image.convert("L"), image.getchannel("A")
    opacity = np.array(alpha.histogram())
    counts = np.array(grey.histogram(alpha.point(lambda value: 255 * (2 * value > np.flatnonzero(opacity)[-1]))))
    darkest, median, lightest = np.searchsorted(counts.cumsum(), counts.sum() * np.array([0.001, 0.5, 0.999]))
    if counts.sum() > opacity.sum() / 2 and lightest - darkest > _OWN_CONTRAST:
        shade = int(median)
    else:
        shade = 0 if median > _LIGHT_INK else 255
    paper = Image.new("L", image.size, shade)
    paper.paste(grey, mask=alpha)
    return np.asarray(paper)


def _region_of_array(array: NDArray[Any]) -> Region:
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    if array.dtype.kind not in "biuf" or not (array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (2, 3, 4))):
        raise InputError(f"an image is height × width numbers with up to 4 channels, not {array.dtype} {array.shape}")
    check_size(array.shape[1], array.shape[0])
    pixels = _eight_bit(array)
    return Region(np.ascontiguousarray(pixels)) if pixels.ndim == 2 else region_of(Image.fromarray(pixels))


def _eight_bit(values: NDArray[Any]) -> NDArray[np.uint8]:
    """Deep pixels seldom state their range (12 bits in 16, floats to 1 or to 255), so the brightest sets it."""
    if values.dtype == np.uint8:
        return values
    shades = np.nan_to_num(values.astype(np.float32), copy=False, posinf=0, neginf=0)
    shades -= min(shades.min(), 0)
    brightest = float(shades.max())
    shades *= 255 / (max(brightest, 1) if brightest < 4 else max(brightest, 255))
    return np.rint(shades, out=shades).astype(np.uint8)
