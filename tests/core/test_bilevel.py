"""Black and white scans in PDFs, whole and damaged."""

import io
import struct

import numpy as np
import pikepdf
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from pikepdf import Dictionary, Name
from PIL import Image, ImageDraw

import hwr

FAXES = {
    -1: ("group4", {}),
    0: ("group3", {}),
    4: ("group3", {292: 1}),
    2: ("group3", {292: 5}),
    None: ("tiff_ccitt", {}),
}

# T.88, table E.1: a state's chance, and the states that follow the likelier and the other symbol.
CHANCES = """5601 3401 1801 ac1 521 221 5601 5401 4801 3801 3001 2401 1c01 1601 5601 5401 5101 4801 3801 3401 3001 2801
2401 2201 1c01 1801 1601 1401 1201 1101 ac1 9c1 8a1 521 441 2a1 221 141 111 85 49 25 15 9 5 1"""
AFTER_LIKELY = [1, 2, 3, 4, 5, 38, 7, 8, 9, 10, 11, 12, 13, 29, *range(15, 46), 45]
AFTER_OTHER = [1, 6, 9, 12, 29, 33, 6, 14, 14, 14, 17, 18, 20, 21, 14, 14, 15, 16, 17, 18, 19, 19, *range(20, 44)]


def written():
    picture = Image.new("1", (403, 240))
    for row in range(7):
        ImageDraw.Draw(picture).text((20, 15 + 30 * row), f"Line {row} of a page of type, {7**row}", 1, font_size=22)
    return np.asarray(picture)


def faxed(ink, k=-1):
    compression, tags = FAXES[k]
    Image.fromarray(ink).save(file := io.BytesIO(), "TIFF", compression=compression, tiffinfo=tags)
    tags = Image.open(file).tag_v2
    return file.getvalue()[tags[273][0] :][: tags[279][0]]


def arithmetic(ink):
    """A generic region in template 3, with its ten pixels of context."""
    chances, padded = [int(chance, 16) for chance in CHANCES.split()], np.pad(ink, ((1, 0), (4, 2))).astype(int)
    height, width = ink.shape
    around = [*((0, x) for x in range(1, 7)), *((1, x) for x in range(4))]
    contexts = sum(padded[y : y + height, x : x + width] << bit for bit, (y, x) in enumerate(around))
    states, low, size, shifts = {}, 0, 0x8000, 0
    for context, bit in zip(contexts.ravel().tolist(), ink.ravel().tolist(), strict=True):
        state, likely = states.get(context, (0, False))
        size -= (chance := chances[state])
        low, size = (low + chance, size) if (bit == likely) == (size >= chance) else (low, chance)
        if bit != likely:
            states[context] = AFTER_OTHER[state], likely != (state in (0, 6, 14))
        elif size < 0x8000:
            states[context] = AFTER_LIKELY[state], likely
        shift = 16 - size.bit_length()
        low, size, shifts = low << shift, size << shift, shifts + shift
    bits, out = f"{low:0{shifts + 15}b}" + "1" * 8, bytearray()
    while len(bits) >= 8:
        count = 7 if out[-1:] == b"\xff" else 8
        out.append(int(bits[:count], 2))
        bits = bits[count:]
    return b"\x06\x02\xff" + bytes(out).removesuffix(b"\xff") + b"\xff\xac"


def jbig2(ink, coded):
    size = struct.pack(">4I", *ink.shape[::-1], 0, 0)
    segments = ((48, size + bytes(3)), (38, size + b"\0" + coded))
    return b"".join(struct.pack(">IBBBI", n, kind, 0, 1, len(data)) + data for n, (kind, data) in enumerate(segments))


def ink_in(data, shape, k="jbig2"):
    (height, width), pdf = shape, pikepdf.new()
    scan = pdf.make_stream(data, Subtype=Name.Image, Width=width, Height=height, Filter=Name.JBIG2Decode)
    scan.ColorSpace, scan.BitsPerComponent = Name.DeviceGray, 1
    if k != "jbig2":
        scan.Filter = Name.CCITTFaxDecode
        scan.DecodeParms = Dictionary(K=k or 0, Columns=width, EncodedByteAlign=k is None)
    page = pdf.add_blank_page(page_size=(width, height))
    page.Resources = Dictionary(XObject=Dictionary(Scan=scan))
    page.Contents = pdf.make_stream(b"%d 0 0 %d 0 0 cm /Scan Do" % (width, height))
    pdf.save(file := io.BytesIO())
    return hwr.scans_of(file.getvalue())[0].region().image < 128


INK = written()
STREAMS = [(faxed(INK, k), k) for k in FAXES]
STREAMS += [(jbig2(INK, coded), "jbig2") for coded in (b"\1" + faxed(INK), arithmetic(INK))]


@given(arrays(bool, array_shapes(min_dims=2, max_dims=2, min_side=3, max_side=40)), st.sampled_from([1, 80]))
def test_no_whole_picture_is_refused(ink, stretch):
    ink = ink.repeat(stretch, axis=1)
    for k in FAXES:
        assert np.array_equal(ink_in(faxed(ink, k), ink.shape, k), ink)
    assert np.array_equal(ink_in(jbig2(ink, arithmetic(ink)), ink.shape), ink)


@pytest.mark.parametrize(("data", "k"), STREAMS, ids=[*map(str, FAXES), "mmr", "arithmetic"])
@pytest.mark.parametrize("damage", ["cut", "zeroed", "garbled"])
def test_a_damaged_picture_is_named(data, k, damage):
    assert np.array_equal(ink_in(data, INK.shape, k), INK)
    start = len(data) // 2
    patch = {"cut": None, "zeroed": bytes(40), "garbled": bytes(byte ^ 0x15 for byte in data[start : start + 8])}[
        damage
    ]
    with pytest.raises(hwr.InputError, match="damaged"):
        ink_in(data[:start] + (patch + data[start + len(patch) :] if patch else b""), INK.shape, k)


@pytest.mark.parametrize("coded", [INK[:-1], np.vstack([INK, INK[-1:]])], ids=["lost", "gained"])
def test_valid_codes_for_another_number_of_rows_are_damage(coded):
    with pytest.raises(hwr.InputError, match="damaged"):
        ink_in(faxed(coded), INK.shape, -1)


def test_what_follows_the_end_of_a_fax_is_no_damage():
    Image.fromarray(~INK).save(file := io.BytesIO(), "PDF")  # with the rest of the TIFF that it came from
    assert np.array_equal(hwr.scans_of(file.getvalue())[0].region().image < 128, INK)


@pytest.mark.parametrize("tags", [{}, {266: 2}, {278: 100}], ids=["plain", "low bit first", "in strips"])
def test_a_damaged_tiff_is_named_and_its_other_pages_are_read(tags):
    picture = Image.fromarray(~INK)
    picture.save(
        file := io.BytesIO(), "TIFF", compression="group4", tiffinfo=tags, save_all=True, append_images=[picture]
    )
    first, second = hwr.scans_of(file.getvalue()[:300] + bytes(40) + file.getvalue()[340:])
    assert np.array_equal(second.region().image < 128, INK)
    with pytest.raises(hwr.InputError, match="damaged"):
        first.region()
