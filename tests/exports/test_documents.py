import io
import re
import shutil
import subprocess
import zipfile

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from markdown_it import MarkdownIt
from msgspec import structs

from hwr import Box, Line, Page, Word

LETTER = """
    UỶ BAN XÃ          |       CỘNG HOÀ TỰ DO
      Số: 12           |    Ngày 3 tháng 4 năm nay

                    THÔNG BÁO

    Nhà trường xin báo cho các gia đình biết rằng
lớp học sẽ nghỉ vào thứ hai tuần sau để đi thăm Hà
Nội cùng các thầy cô trong trường và ban giám hiệu
nhà ta.
    Các em cần mang theo những thứ sau đây cho đủ:
- nước uống và đồ ăn nhẹ cho cả một ngày dài đi xa
nhà;
- mũ và áo mưa.

Sáng nay trời đẹp nắng vàng
Em đi tới lớp rộn ràng niềm vui
Chim ca ríu rít trên đồi
Cô cười đón trẻ em ngồi học ngay
"""


def typed(text, rtl=False):
    """A page as a typewriter sets it. `|` parts two blocks, `~` two words with no space, and `?` marks doubt."""
    lines = []
    for row, whole in enumerate(text.split("\n")):
        for side, part in enumerate(re.finditer(r"[^|]+", whole)):
            words = []
            for word in re.finditer(r"[^ ~]+", part[0]):
                left, right = (40 + 16 * (part.start() + edge) for edge in word.span())
                left, right = (1000 - right, 1000 - left) if rtl else (left, right)
                box, joined = Box(left, 36 * row, right, 36 * row + 30), part[0][: word.start()].endswith("~")
                words.append(Word(word[0].rstrip("?"), 0.4 if "?" in word[0] else 0.99, box, joined=joined))
            if words:
                spelt = re.sub(r"[~?]", "", " ".join(part[0].split()))
                box = Box.around(word.box for word in words)
                lines.append(Line(spelt, 0.9, box, tuple(words), side if "|" in whole else 2, rtl=rtl))
    return Page("a.png", 1, 1000, 1400, tuple(sorted(lines, key=lambda line: line.block)))


def rendered(markdown):
    return html.fromstring(f"<div>{MarkdownIt().enable(['table', 'strikethrough']).render(markdown.decode())}</div>")


@pytest.fixture
def word(export):
    return lambda *pages, language="vi": docx.Document(io.BytesIO(export("docx", pages, language=language)))


@pytest.mark.parametrize(("degrees", "mirrored"), [(0, False), (9, False), (100, True), (180, False)])
def test_a_letter_gets_its_structure_however_it_lies(word, tilt, degrees, mirrored):
    level = typed(LETTER)
    page = tilt(level, degrees, mirrored)
    blocks = (structs.replace(line, block=was.block) for line, was in zip(page.lines, level.lines, strict=True))
    document = word(structs.replace(page, lines=tuple(blocks)))
    [letterhead] = document.tables
    assert [cell.text for cell in letterhead.rows[0].cells] == [
        "UỶ BAN XÃ\nSố: 12",
        "CỘNG HOÀ TỰ DO\nNgày 3 tháng 4 năm nay",
    ]
    title, prose, lead, *items, verse = (each for each in document.paragraphs if each.text)
    assert (title.text, title.style.name) == ("THÔNG BÁO", "Heading 1")
    assert prose.text == " ".join(line.text for line in level.lines[5:9])
    assert lead.text.startswith("Các em")
    assert [item.text[-7:] for item in items] == ["xa nhà;", "áo mưa."]
    assert verse.text.splitlines() == LETTER.splitlines()[-4:]


def test_markdown_has_the_same_structure(export, table_page):
    root = rendered(export("markdown", [typed(LETTER), table_page("Tên|Điểm", "An/Lê|8,5", "|*")]))
    assert [each.tag for each in root][-7:] == ["h1", "p", "p", "ul", "p", "hr", "table"]
    assert len(root[-3].findall("br")) == 3
    assert [cell.text or "" for cell in root.iter("th", "td")] == ["Tên", "Điểm", "An Lê", "8,5", "", "*"]


@given(st.lists(st.text("a1 .)#*_-+=<>&;[]`\\!:", min_size=1, max_size=8).filter(str.strip), min_size=1, max_size=3))
def test_text_stays_text_in_markdown(export, make_page, texts):
    root = rendered(export("markdown", [page := make_page(*texts)]))
    assert {each.tag for each in root.iter()} <= {"div", "p", "br", "ul", "ol", "li", "h1", "h2"}
    shown, said = ("".join(text.split()) for text in (root.text_content(), page.text))
    assert shown == said or (
        root.find(".//li") is not None and re.sub(r"[-+1.)]", "", shown) == re.sub(r"[-+1.)]", "", said)
    )


def test_markdown_does_not_renumber_a_list(export, make_page):
    root = rendered(export("markdown", [make_page("1. một", "2. hai", "5. năm")]))
    assert [each.text_content().split() for each in root] == [["một", "hai"], ["5.", "năm"]]


def test_word_has_real_tables_and_a_page_for_each(word, table_page):
    wide = structs.replace(table_page("Tên|Điểm|<", "^|Toán|Văn", "An|8,5?|"), height=600)
    document = word(typed("Một"), wide, typed(""))
    assert [section.page_width > section.page_height for section in document.sections] == [False, True, False]
    [table] = document.tables
    assert [[cell.text for cell in row.cells] for row in table.rows] == [
        ["Tên", "Điểm", "Điểm"],
        ["Tên", "Toán", "Văn"],
        ["An", "8,5", ""],
    ]
    assert table.cell(2, 1).paragraphs[0].runs[0].font.highlight_color


def test_each_script_has_its_language_and_font_and_doubts_are_highlighted(export):
    page = typed("ཀ་~ཁ་~ག་~ང་~ཅ་~ཆ་\nཇ་~ཉ།\n\nXin chao? bạn")
    lines = (*(structs.replace(line, language="bo") for line in page.lines[:2]), page.lines[2])
    data = io.BytesIO(export("docx", [structs.replace(page, lines=lines)], language="vi"))
    runs = [run for paragraph in docx.Document(data).paragraphs for run in paragraph.runs]
    assert [
        (r.text, r.font.name, *r.element.xpath(".//w:lang/@w:val"), bool(r.font.highlight_color)) for r in runs
    ] == [
        ("ཀ་ཁ་ག་ང་ཅ་ཆ་ཇ་ཉ།", "Noto Serif Tibetan", "bo", False),
        ("Xin ", "Be Vietnam Pro", "vi", False),
        ("chao", "Be Vietnam Pro", "vi", True),
        (" bạn", "Be Vietnam Pro", "vi", False),
    ]
    assert sum(name.endswith(".odttf") for name in zipfile.ZipFile(data).namelist()) == 2


def test_right_to_left_paragraphs_join_and_run_that_way(word, table_page):
    text = "    שלום לכם ילדים טובים מאוד\nאנחנו לומדים Open Source בבית\nהספר.\n    פסקה חדשה"
    document = word(typed(text, rtl=True), table_page("שם|ציון", rtl=True), language="he")
    first, second = (each for each in document.paragraphs if each.text)
    assert (first.text, second.text) == (" ".join(text.split()[:-2]), "פסקה חדשה")
    assert first._p.xpath("w:pPr/w:bidi")
    assert [run.text for run in first.runs if not run.font.rtl] == ["Open Source"]
    assert document.tables[0].table_direction


@pytest.mark.skipif(not (shutil.which("soffice") and shutil.which("pdffonts")), reason="needs LibreOffice and Poppler")
def test_libreoffice_opens_it_with_its_own_fonts(export, table_page, tmp_path):
    (tmp_path / "a.docx").write_bytes(export("docx", [typed(LETTER), table_page("ཀ|ཁ|<", "^|1|2")]))
    settings = f"-env:UserInstallation={(tmp_path / 'settings').as_uri()}"
    subprocess.run(["soffice", settings, "--headless", "--convert-to", "pdf", "a.docx"], cwd=tmp_path, check=True)
    used, text = (
        subprocess.check_output(each, cwd=tmp_path) for each in (["pdffonts", "a.pdf"], ["pdftotext", "a.pdf", "-"])
    )
    assert b"BeVietnamPro" in used
    assert b"NotoSerifTibetan" in used
    assert text.count(b"\f") == 2


@given(st.lists(st.tuples(*[st.integers(0, 900)] * 2, st.integers(0, 90), st.integers(0, 3), st.sampled_from("Aa-�"))))
def test_no_layout_loses_a_word_or_doubles_one(word, export, entries):
    lines = []
    for number, (left, top, size, block, initial) in enumerate(entries):
        text, box = f"{initial}w{number}w", Box(left, top, left + 3 * size, top + size)
        lines.append(Line(text, 0.9, box, (Word(text, 0.9, box),), block))
    page = Page("a.png", 1, 1200, 1000, tuple(lines))
    for copy in (export("markdown", [page]).decode(), " ".join(word(page).element.xpath("//w:t/text()"))):
        assert sorted(map(int, re.findall(r"w(\d+)w", copy))) == list(range(len(lines)))
