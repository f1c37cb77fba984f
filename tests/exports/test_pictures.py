import io
import math
import shutil
import subprocess
import unicodedata

import numpy as np
import pikepdf
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs
from PIL import Image, ImageDraw

import hwr
from hwr import Box, Line, Page, Region, Word

TEXTS = ("Nguyễn Thị Hồng 1000 xoong", "༄༅། །བཀྲ་|ཤིས་|བདེ་|ལེགས། །སྒྲུབ་|ཧཱུྃ", "1 2 3", "(a) \\ 𠀀")


def picture_file(kind="PNG", mode="RGB", **options):
    picture = Image.new("RGB", (800, 400), "white")
    ImageDraw.Draw(picture).rectangle((20, 30, 300, 70), fill=(20, 40, 160))
    picture.convert(mode).save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def source_pdf(count=1, encryption=None, **page_entries):
    pdf = pikepdf.new()
    for _ in range(count):
        page = pdf.add_blank_page(page_size=(600, 600))
        page.Contents = pdf.make_stream(b"2 0 0 2 9 9 cm q 0 0 1 rg 50 60 90 40 re f")  # leaves a `q` open
        for key, value in page_entries.items():
            page[f"/{key}"] = value
    with pdf.open_outline() as outline:
        outline.root.append(pikepdf.OutlineItem("Volume ka", 0))
    pdf.save(file := io.BytesIO(), encryption=encryption)
    return file.getvalue()


@pytest.fixture
def searchable(export):
    def searchable(pages, files):
        return export("pdf", pages, scan=lambda page: hwr.scans_of(files[page.source], page.source)[page.page - 1])

    return searchable


def texts_of(data):
    return [page.get_textpage().get_text_range().replace("\r\n", "\n") for page in pypdfium2.PdfDocument(data)]


def rendered(data, index=0, scale=1):
    return np.asarray(pypdfium2.PdfDocument(data)[index].render(scale).to_pil().convert("RGB"), int)


def turned(page, turn):
    """The page as it is reported for a source that must be turned to stand upright."""
    source = Region(np.zeros((page.width, page.height) if turn % 180 else (page.height, page.width), np.uint8))
    locate = source.turned(turn).locate
    lines = tuple(
        structs.replace(
            line,
            box=locate([line.box])[0],
            words=tuple(structs.replace(word, box=locate([word.box])[0]) for word in line.words),
        )
        for line in page.lines
    )
    return structs.replace(page, width=source.bounds.width, height=source.bounds.height, lines=lines, turn=turn)


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
def test_text_is_extracted_whole_and_lies_on_its_words(searchable, make_page, turn, rotate):
    page = turned(structs.replace(make_page(*TEXTS), height=700), turn)
    source = source_pdf(Rotate=rotate, CropBox=[50, 40, 550, 540])
    data = searchable([page], {page.source: source})
    lines = texts_of(data)[0].splitlines()
    assert page.text.splitlines() in ([lines, lines[::-1]] if turn else [lines])
    assert np.array_equal(rendered(data), rendered(source))

    shown = pypdfium2.PdfDocument(data)[0]
    left, bottom, right, top = shown.get_textpage().get_charbox(
        shown.get_textpage().search("ồ").get_next()[0], loose=True
    )
    converter = pypdfium2.PdfPosConv(shown, (0, 0, page.width, page.height, 0))
    x, y = converter.to_bitmap((left + right) / 2, (bottom + top) / 2)
    assert Box(x, y, x + 1, y + 1).within(page.lines[0].words[2].box).area


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_picture_is_stood_upright_and_two_extractors_agree(searchable, make_page, turn):
    page = turned(make_page(*TEXTS), turn)
    Image.new("L", (page.width, page.height), 255).save(file := io.BytesIO(), "PNG")
    data = searchable([page], {page.source: file.getvalue()})
    assert texts_of(data) == [page.text]
    assert pypdfium2.PdfDocument(data)[0].get_rotation() == -turn % 360
    result = subprocess.run(["pdftotext", "-", "-"], input=data, capture_output=True, check=True)
    assert [line for line in result.stdout.decode().splitlines() if line] == page.text.splitlines()
    assert not result.stderr


@pytest.mark.parametrize("degrees", [0, 1, -7, 25, 40, 100, 170, 290])
@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("kind", ["PNG", "PDF"])
def test_text_follows_sloping_and_mirrored_lines(searchable, make_page, tilt, degrees, mirrored, kind):
    """The source has a dot in the middle of one word, which must show under that word's text."""
    page = tilt(make_page("Một hai ba bốn năm sáu bảy xqy chín", "mười"), degrees, mirrored)
    left, top, right, bottom = page.lines[0].words[7].box
    picture = Image.new("L", (1200, 1200), 255)
    ImageDraw.Draw(picture).circle(((left + right) / 2, (top + bottom) / 2), 3, 0)
    picture.save(file := io.BytesIO(), kind, dpi=(72, 72))
    data = searchable([page], {page.source: file.getvalue()})

    shown = pypdfium2.PdfDocument(data)[0]
    text = shown.get_textpage()
    if kind == "PNG" or not (mirrored or page.turn):  # else the page lies as it did, and extractors may reorder it
        assert text.get_text_range().split() == page.text.split()
    assert sorted(text.get_text_range().replace("\r\n", " ").replace(" ", "")) == sorted("".join(page.text.split()))
    left, bottom, right, top = text.get_charbox(text.get_text_range().index("q"), loose=True)
    found = pypdfium2.PdfPosConv(shown, (0, 0, 1200, 1200, 0)).to_bitmap((left + right) / 2, (bottom + top) / 2)
    assert math.dist(found, np.argwhere(rendered(data)[..., 0] < 128).mean(axis=0)[::-1]) < 12


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
@pytest.mark.parametrize("degrees", [0.5, 2, -7, 25])
def test_poppler_gives_back_sloping_lines(searchable, make_page, tilt, degrees):
    page = tilt(make_page("Một hai ba bốn năm sáu bảy tám chín", "mười một"), degrees, mirrored=True)
    Image.new("L", (1200, 1200), 255).save(file := io.BytesIO(), "PNG")
    data = searchable([page], {page.source: file.getvalue()})
    result = subprocess.run(["pdftotext", "-raw", "-", "-"], input=data, capture_output=True, check=True)
    assert result.stdout.decode().split() == page.text.split()


@given(
    st.lists(
        st.tuples(st.text("ཀྲུ་ệ0", min_size=1, max_size=8), st.integers(1, 60), st.booleans()), min_size=1, max_size=12
    )
)
def test_text_stays_on_the_page_however_crowded(export, entries):
    """An extractor drops what runs off the page."""
    words, left = [], 0
    for text, width, joined in entries:
        words.append(Word(text, 1.0, Box(left, 0, left + width + 10, 60), joined=joined and left > 0))
        left += width + 10
    text = "".join(word.text if word.joined else f" {word.text}" for word in words)[1:]
    page = Page("line", 1, left, 60, (Line(text, 1.0, Box(0, 0, left, 60), tuple(words)),))
    Image.new("1", (left, 60)).save(file := io.BytesIO(), "PNG", dpi=(72, 72))
    extracted = pypdfium2.PdfDocument(export("pdf", [page], scan=lambda _: hwr.scans_of(file.getvalue())[0]))[
        0
    ].get_textpage()
    assert extracted.get_text_range() == text
    assert extracted.get_charbox(len(text) - 1, loose=True)[0] < left


def test_a_source_pdf_keeps_its_other_pages_and_its_bookmarks(searchable, make_page):
    data = searchable([make_page("two", source="a.pdf", page=2)], {"a.pdf": source_pdf(3)})
    assert texts_of(data) == ["", "two", ""]
    with pikepdf.open(io.BytesIO(data)) as pdf, pdf.open_outline() as outline:
        assert [item.title for item in outline.root] == ["Volume ka"]


def test_reading_a_searchable_pdf_again_replaces_its_text(searchable, make_page):
    first = searchable([make_page("old")], {"scan.png": source_pdf()})
    assert texts_of(searchable([make_page("new")], {"scan.png": first})) == ["new"]


def test_a_pdf_with_restrictions_keeps_them(searchable, make_page):
    data = searchable([make_page("text")], {"scan.png": source_pdf(encryption=pikepdf.Encryption(owner="secret"))})
    assert texts_of(data) == ["text"]
    assert pikepdf.open(io.BytesIO(data)).is_encrypted


def test_pictures_and_pdfs_are_merged_in_order(searchable, make_page):
    files = {f"{number}.png": picture_file(mode="1") for number in range(10)} | {"a.pdf": source_pdf()}
    names = [*files, "0.png"]
    assert texts_of(searchable([make_page(name, source=name) for name in names], files)) == names


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_jpeg_is_embedded_as_it_is_and_shown_upright(searchable, make_page, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    jpeg = picture_file("JPEG", exif=exif, dpi=(72, 72))
    data = searchable([make_page("text")], {"scan.png": jpeg})
    assert jpeg[jpeg.index(b"\xff\xdb") :] in data
    assert np.abs(rendered(data) - np.asarray(hwr.scans_of(jpeg)[0].picture())).mean() < 1


@pytest.mark.parametrize(("mode", "progressive"), [("RGB", False), ("RGB", True), ("CMYK", False)])
def test_where_a_photo_was_taken_stays_out_of_the_pdf(searchable, make_page, mode, progressive):
    exif = Image.Exif()
    exif[0x8825] = {1: "N", 2: (10.0, 20.0, 30.0), 18: "my home"}
    photo = picture_file(
        "JPEG", mode, exif=exif, xmp=b"my home", comment="my home", progressive=progressive, dpi=(72, 72)
    )
    data = searchable([make_page("text")], {"scan.png": photo + photo})  # phones append previews and videos
    assert photo.count(b"my home") == 3 and b"my home" not in data
    assert np.abs(rendered(data) - Image.open(io.BytesIO(photo)).convert("RGB")).mean() < 2


@pytest.mark.parametrize(("kind", "mode"), [("TIFF", "1"), ("TIFF", "L"), ("TIFF", "RGB"), ("JPEG", "CMYK")])
def test_other_pictures_look_the_same_at_their_own_size(searchable, make_page, kind, mode):
    file = picture_file(kind, mode, dpi=(144, 144))
    shown = rendered(searchable([make_page()], {"scan.png": file}), scale=2)
    assert np.abs(shown - np.asarray(Image.open(io.BytesIO(file)).convert("RGB"))).mean() < 1


def test_overlay_colours_words_by_confidence(export, make_page):
    def outline(confidence):
        data = export("overlay", [make_page("word", confidence=confidence)], scan=lambda _: hwr.scans_of(blank)[0])
        picture = Image.open(io.BytesIO(data))
        assert (picture.size, picture.getpixel((400, 300))) == ((800, 400), (255, 255, 255))
        return picture.getpixel((20, 30))

    blank = picture_file(mode="L")
    assert len({outline(0.95), outline(0.6), outline(0.2)}) == 3


@pytest.mark.parametrize("mirrored", [False, True])
def test_overlay_follows_a_slope(export, make_page, tilt, mirrored):
    page = tilt(make_page("a-long-word-that-slopes"), 20, mirrored)
    Image.new("L", (1200, 1200), 255).save(file := io.BytesIO(), "PNG")
    picture = Image.open(io.BytesIO(export("overlay", [page], scan=lambda _: hwr.scans_of(file.getvalue())[0])))
    ImageDraw.Draw(wanted := Image.new("1", picture.size)).polygon(page.lines[0].polygon, 1)
    marked = np.asarray(picture)[..., 0] < 255
    assert (marked & wanted).sum() > 0.85 * (marked | wanted).sum()


LEFTWARD = (
    "בשנת 1948 הוקמה המדינה.",
    "שלום, אני כותב Python בבית",
    "مرحبا بالعالم 25 لا ١٢٣ نعم",
    "כן 12.50 3 4 שָׁלוֹם",
    "אני כותב Python, וגם קורא",
)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
def test_right_to_left_text_is_extracted_in_logical_order_and_lies_on_its_words(searchable, make_page):
    def flipped(item, **changes):
        left, top, right, bottom = item.box
        return structs.replace(item, box=Box(800 - right, top, 800 - left, bottom), **changes)

    page = make_page(*LEFTWARD)
    lines = [flipped(line, words=tuple(map(flipped, line.words)), rtl=True, language="he") for line in page.lines]
    Image.new("L", (800, 800), 255).save(file := io.BytesIO(), "PNG", dpi=(72, 72))
    data = searchable([structs.replace(page, lines=tuple(lines))], {page.source: file.getvalue()})
    assert unicodedata.normalize("NFC", texts_of(data)[0]) == unicodedata.normalize("NFC", page.text)
    poppler = subprocess.run(["pdftotext", "-", "-"], input=data, capture_output=True, check=True).stdout.decode()
    assert "".join(each for each in poppler if unicodedata.category(each) != "Cf").split() == page.text.split()

    text = pypdfium2.PdfDocument(data)[0].get_textpage()
    assert (
        lines[0].words[2].box.left < text.get_charbox(text.search("ק").get_next()[0])[0] < lines[0].words[2].box.right
    )
    with pikepdf.open(io.BytesIO(data)) as pdf:
        layer = pikepdf.parse_content_stream(pdf.pages[0].Resources.XObject.HwrText, "BDC")
        assert [operands[1].Lang for operands, _ in layer] == ["he"] * len(lines)


@pytest.mark.parametrize("degrees", [-6, 25, 90])
def test_pdfium_gives_back_sloping_right_to_left_lines(searchable, make_page, tilt, degrees):
    page = tilt(make_page(" ".join(LEFTWARD[0].split()[::-1])), degrees)
    [line] = page.lines
    line = structs.replace(line, text=LEFTWARD[0], words=line.words[::-1], baseline=line.baseline[::-1], rtl=True)
    Image.new("L", (1200, 1200), 255).save(file := io.BytesIO(), "PNG")
    data = searchable([structs.replace(page, lines=(line,))], {page.source: file.getvalue()})
    assert texts_of(data) == [LEFTWARD[0]]
