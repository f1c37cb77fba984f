import io
import multiprocessing
import threading
import zlib

import numpy as np
import pikepdf
import pypdfium2
import pytest
from pikepdf import Dictionary, Name
from PIL import Image

import hwr

NOISE = Image.fromarray(np.random.default_rng(0).integers(0, 256, (200, 300), np.uint8))


def encoded(kind):
    NOISE.save(file := io.BytesIO(), kind)
    return file.getvalue()


PICTURES = {
    "DCTDecode": encoded("JPEG"),
    "JPXDecode": encoded("JPEG2000"),
    "FlateDecode": zlib.compress(NOISE.tobytes()),
}


def document(content=b"300 0 0 200 0 0 cm /Scan Do", codec="DCTDecode", data=None, size=(300, 200), pages=1):
    """/Scan is the picture, and /Form draws it at a tenth of a point to a pixel."""
    pdf = pikepdf.new()
    scan = pdf.make_stream(data or PICTURES[codec], Subtype=Name.Image, Width=300, Height=200, Filter=Name(f"/{codec}"))
    scan.ColorSpace, scan.BitsPerComponent = Name.DeviceGray, 8
    form = pdf.make_stream(b"30 0 0 20 0 0 cm /Scan Do", Subtype=Name.Form, BBox=[0, 0, 30, 20])
    form.Resources = Dictionary(XObject=Dictionary(Scan=scan))
    font = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica)
    for _ in range(pages):
        page = pdf.add_blank_page(page_size=size)
        page.Resources = Dictionary(XObject=Dictionary(Scan=scan, Form=form), Font=Dictionary(F=font))
        page.Contents = pdf.make_stream(content)
    pdf.save(file := io.BytesIO(), stream_decode_level=pikepdf.StreamDecodeLevel.none)
    return file.getvalue()


def pixels(file):
    return hwr.scans_of(file)[0].region().image


@pytest.mark.parametrize("codec", PICTURES)
def test_a_damaged_picture_is_named(codec):
    assert pixels(document(codec=codec)).shape == (200, 300)
    with pytest.raises(hwr.InputError, match="damaged"):
        pixels(document(codec=codec, data=PICTURES[codec][: len(PICTURES[codec]) // 2]))


@pytest.mark.parametrize(
    ("codec", "encode"), [("FlateDecode", zlib.compress), ("ASCIIHexDecode", lambda data: data.hex().encode())]
)
def test_whole_codes_of_too_few_pixels_are_damage(codec, encode):
    assert pixels(document(codec=codec, data=encode(NOISE.tobytes()))).shape == (200, 300)
    with pytest.raises(hwr.InputError, match="damaged"):
        pixels(document(codec=codec, data=encode(NOISE.tobytes()[:40_000])))


@pytest.mark.parametrize(("space", "channels"), [("Gray", 1), ("RGB", 3), ("CMYK", 4)])
@pytest.mark.parametrize("bits", [1, 2, 4, 8, 16])
@pytest.mark.parametrize("predicted", [False, True])
def test_a_whole_picture_of_any_depth_is_read(space, channels, bits, predicted):
    with pikepdf.open(io.BytesIO(document())) as pdf:
        scan, row = pdf.pages[0].Resources.XObject.Scan, bytes(predicted + -(-300 * channels * bits // 8))
        layout = Dictionary(Predictor=15 if predicted else 1, Columns=300, Colors=channels, BitsPerComponent=bits)
        scan.write(zlib.compress(row * 200), filter=Name.FlateDecode, decode_parms=layout)
        scan.ColorSpace, scan.BitsPerComponent = Name(f"/Device{space}"), bits
        pdf.save(file := io.BytesIO(), stream_decode_level=pikepdf.StreamDecodeLevel.none)
    assert pixels(file.getvalue()).shape == (200, 300)


@pytest.mark.parametrize(
    ("content", "size", "shape"),
    [
        (b"q 300 0 0 200 0 0 cm /Scan Do Q BT /F 9 Tf 9 9 Td (drawn) Tj ET", (300, 200), (834, 1250)),
        (b"q 300 0 0 200 0 0 cm /Scan Do Q BT 3 Tr /F 9 Tf 9 9 Td (unseen) Tj ET", (300, 200), (200, 300)),
        (b"200 0 0 200 0 0 cm /Form Do", (6000, 4000), (200, 300)),
        (b"q 200 0 0 200 0 0 cm /Form Do Q 0 0 9 9 re f", (6000, 4000), (2339, 3508)),
        (b"300 0 0 400 0 0 cm /Scan Do", (300, 400), (400, 300)),
    ],
    ids=["text over a background", "a text layer", "a form XObject", "a mark on a huge page", "oblong pixels"],
)
def test_a_page_has_the_resolution_that_its_content_needs(content, size, shape):
    assert pixels(document(content, size=size)).shape == shape


def test_a_pages_picture_states_its_resolution():
    assert hwr.scans_of(document())[0].picture().info["dpi"] == pytest.approx((72, 72), abs=0.01)


def test_stray_bytes_may_come_before_the_header_but_a_picture_is_a_picture():
    assert pixels(b"Content-Type: application/pdf\r\n\r\n" + document()).shape == (200, 300)
    NOISE.save(file := io.BytesIO(), "JPEG", comment="from %PDF-1.4")
    assert not hwr.scans_of(file.getvalue())[0].is_pdf


def test_a_long_document_is_not_opened_again_for_each_page(tmp_path, monkeypatch):
    (path := tmp_path / "long.pdf").write_bytes(document(b"", size=(5, 5), pages=100))
    openings = []
    load = pypdfium2.PdfDocument.__init__
    monkeypatch.setattr(pypdfium2.PdfDocument, "__init__", lambda *given: openings.append(load(*given)))
    assert len([scan.region() for scan in hwr.scans_of(path)]) == 100
    assert len(openings) == 2


@pytest.mark.posix
def test_a_document_that_changes_or_goes_between_pages_is_not_read_as_it_was(tmp_path):
    (path := tmp_path / "a.pdf").write_bytes(document(pages=3))
    first, second, third = hwr.scans_of(path)
    first.region()
    (other := tmp_path / "b.pdf").write_bytes(document(b"", pages=3))
    other.replace(path)
    assert second.region().image.min() == 255
    path.unlink()
    with pytest.raises(hwr.InputError, match="page 3: No such file"):
        third.region()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.posix
def test_forking_while_another_thread_renders(monkeypatch):
    inside, render = threading.Event(), pypdfium2.PdfPage.render

    def linger(*given, **options):
        if not inside.is_set():
            inside.set()
            threading.Event().wait(0.3)
        return render(*given, **options)

    monkeypatch.setattr(pypdfium2.PdfPage, "render", linger)
    (thread := threading.Thread(target=pixels, args=[document()])).start()
    inside.wait()
    (child := multiprocessing.get_context("fork").Process(target=pixels, args=[document()])).start()
    child.join(30)
    ended = child.exitcode
    child.kill()
    thread.join()
    assert ended == 0
