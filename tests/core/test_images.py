import io
import struct
import sys
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import hwr
from tests.core.toy.toy_script import write

PAGE = write("ab c\ncệa")
BLACK = np.where(PAGE < 255, 0, 255).astype(np.uint8)


def encoded(image, kind, **options):
    image.save(buffer := io.BytesIO(), kind, **options)
    return buffer.getvalue()


def loaded(source, **options):
    return hwr.load_image(source, **options).image


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "BMP", "PPM", "GIF", "WEBP", "JPEG2000"])
@pytest.mark.parametrize("mode", ["L", "RGB"])
def test_lossless_formats_keep_every_pixel(kind, mode):
    assert (loaded(encoded(Image.fromarray(PAGE).convert(mode), kind, lossless=True)) == PAGE).all()


def test_heic(request):
    image = loaded(request.path.with_name("squares.heic"))
    assert np.abs(image.astype(int) - PAGE).mean() < 3


def test_without_the_heic_package_the_message_names_it(request, monkeypatch):
    monkeypatch.setitem(sys.modules, "pi_heif", None)
    with pytest.raises(hwr.InputError, match="pi-heif"):
        loaded(request.path.with_name("squares.heic"))


@pytest.mark.parametrize(("dpi", "shape"), [((204, 98), (104, 66)), ((98, 196), (50, 132)), ((300, 2), (50, 66))])
def test_a_fax_is_read_with_square_pixels_and_keeps_its_own_boxes(dpi, shape):
    file = encoded(Image.fromarray(PAGE), "TIFF", dpi=dpi, save_all=True, append_images=[Image.fromarray(PAGE)])
    scans = hwr.scans_of(file)
    for region in (scan.region(square=True) for scan in (*scans, scans[1].detached())):
        assert (region.image.shape, region.box) == (shape, (0, 0, 66, 50))


def test_a_recognizer_sees_a_fax_stretched(toy):
    file = encoded(Image.fromarray(PAGE), "TIFF", dpi=(200, 100))
    for source in (file, Image.open(io.BytesIO(file))):
        seen = {}
        page = hwr.load(toy).read(source, seen.setdefault)
        assert (seen["toy.hazard"][0].image.shape, page.height) == ((100, 66), 50)


@pytest.mark.parametrize(
    "mode", ["1", "L", "LA", "P", "PA", "RGB", "RGBA", "RGBa", "RGBX", "CMYK", "YCbCr", "HSV", "I", "F"]
)
def test_every_mode(mode):
    image = Image.fromarray(BLACK).convert("RGBA" if mode == "RGBa" else "RGB").convert(mode)
    assert np.abs(loaded(image).astype(int) - BLACK).max() <= 3


def test_path_with_other_scripts_in_its_name(tmp_path):
    (path := tmp_path / "chữ viết" / "བོད.png").parent.mkdir()
    Image.fromarray(PAGE).save(path)
    assert (loaded(path) == loaded(str(path))).all() and (loaded(path) == PAGE).all()


@pytest.mark.parametrize(("ink", "expected"), [(0, BLACK), (255, 255 - BLACK)])
def test_ink_that_is_only_in_alpha_shows(ink, expected):
    pixels = np.dstack([np.full_like(BLACK, ink)] * 3 + [255 - BLACK])
    assert (loaded(encoded(Image.fromarray(pixels), "PNG")) == expected).all()
    assert (loaded(pixels) == expected).all()


def test_transparent_corners_of_a_sheet_become_its_paper():
    pixels = np.dstack([PAGE, np.full_like(PAGE, 255)])
    pixels[:5, :5] = 0
    assert (loaded(pixels) == PAGE).all()


def test_white_writing_on_a_transparent_ground_shows_in_the_picture_too():
    file = encoded(Image.fromarray(np.dstack([np.full_like(BLACK, 255)] * 3 + [255 - BLACK])), "PNG")
    assert (np.asarray(hwr.scans_of(file)[0].picture()) == 255 - BLACK).all()


def test_lab_gives_its_lightness():
    neutral = Image.new("L", PAGE.shape[::-1], 128)
    assert (loaded(Image.merge("LAB", [Image.fromarray(PAGE), neutral, neutral])) == PAGE).all()


def test_pillows_own_limit_is_not_below_ours():
    loaded(PAGE)
    assert Image.MAX_IMAGE_PIXELS >= 200_000_000


def test_palette_in_another_order_than_brightness():
    shades = np.random.default_rng(0).permutation(256)
    image = Image.fromarray(np.argsort(shades).astype(np.uint8)[PAGE])
    image.putpalette(np.repeat(shades, 3).tolist())
    assert (loaded(encoded(image, "PNG")) == PAGE).all()


@pytest.mark.parametrize(("ink", "paper"), [(8000, 60000), (300, 4000)])
def test_deep_pixels(ink, paper):
    deep = np.where(BLACK, paper, ink)
    files = [encoded(Image.fromarray(deep.astype(np.uint16)), kind) for kind in ("PNG", "TIFF")]
    for source in (*files, deep.astype(np.int32), deep / paper, np.dstack([deep] * 3)):
        assert (loaded(source) == np.where(BLACK, 255, round(255 * ink / paper))).all()


UNDO = {
    2: "FLIP_LEFT_RIGHT",
    3: "ROTATE_180",
    4: "FLIP_TOP_BOTTOM",
    5: "TRANSPOSE",
    6: "ROTATE_90",
    7: "TRANSVERSE",
    8: "ROTATE_270",
}


@pytest.mark.parametrize("orientation", UNDO)
@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "PNG", "WEBP"])
def test_exif_orientation(orientation, kind):
    exif = Image.Exif()
    exif[274] = orientation
    stored = Image.fromarray(PAGE).transpose(Image.Transpose[UNDO[orientation]])
    file = encoded(stored, kind, exif=exif, **({"quality": 98} if kind != "TIFF" else {}))
    for source in (file, Image.open(io.BytesIO(file))):
        assert np.abs(loaded(source).astype(int) - PAGE).max() < 20


@pytest.mark.parametrize(("orientation", "order"), [(1, -1), (6, 1)])
def test_a_reduced_jpeg_keeps_the_boxes_of_its_upright_source(orientation, order):
    exif = Image.Exif()
    exif[274] = orientation
    region = hwr.load_image(encoded(Image.new("RGB", (1601, 1203)), "JPEG", exif=exif), detail=300)
    assert region.image.shape == (401, 301)[::order]
    assert region.box == (0, 0, *(1203, 1601)[::order])


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [14_200, 60_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    file = encoded(Image.new("1", (8, 8)), "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + file[24:29]
    with pytest.raises(hwr.InputError, match="200 megapixels"):
        loaded(file[:12] + header + struct.pack(">I", zlib.crc32(header)) + file[33:])


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "BMP", "WEBP", "JPEG2000", "AVIF"])
def test_truncated_files_are_named(kind, tmp_path):
    file = encoded(Image.effect_noise((200, 200), 60), kind)
    (path := tmp_path / "cut").write_bytes(file[: len(file) // 2])
    with pytest.raises(hwr.InputError, match=r"cut: .*(truncated|damaged)"):
        loaded(path)


@pytest.mark.parametrize(
    "source", [b"", b"plain text", "missing.png", np.zeros((0, 5)), np.zeros(7), np.array([["a"]])]
)
def test_what_is_no_image(source):
    with pytest.raises(hwr.InputError):
        loaded(source)


@given(st.sampled_from([0, 90, 180, 270]), st.integers(0, 60), st.integers(0, 40))
def test_a_turned_crop_knows_its_place(degrees, x, y):
    image = np.zeros((41, 61), np.uint8)
    image[y, x] = 1
    turned = hwr.Region(image).turned(degrees)
    [[row, column]] = np.argwhere(turned.image)
    assert turned.crop((column, row, column + 1, row + 1)).box == (x, y, x + 1, y + 1)
