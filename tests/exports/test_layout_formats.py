import json
import subprocess
import sys
from itertools import product
from pathlib import Path
from string import ascii_lowercase

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree, html
from msgspec import structs

from hwr import UsageError
from hwr.exports import FORMATS, Context

SCHEMAS = Path(__file__).parents[3] / "shared" / "schemas"
TEXTS = ('Việt Nam <b> & "co"', "བཀྲ་|ཤིས་|བདེ་|ལེགས། །ཀ")
PLAIN = [text.replace("|", "") for text in TEXTS]


class LocalSchemas(etree.Resolver):
    def resolve(self, url, public_id, context):
        return self.resolve_filename(str(SCHEMAS / Path(url).name), context)


def schema(name):
    if not SCHEMAS.is_dir():
        pytest.skip("the official schemas are not beside this checkout")
    parser = etree.XMLParser()
    parser.resolvers.add(LocalSchemas())
    return etree.XMLSchema(etree.parse(str(SCHEMAS / name), parser))


@pytest.fixture
def pages(make_page):
    written = make_page(*TEXTS, source='a "b" <c>\x01.png')
    two_blocks = structs.replace(written, lines=(written.lines[0], structs.replace(written.lines[1], block=3)), turn=90)
    return [written, make_page(source="blank.png"), two_blocks]


def test_importing_the_formats_loads_no_numpy():
    subprocess.run([sys.executable, "-c", "import sys, hwr.exports; sys.exit('numpy' in sys.modules)"], check=True)


def test_text_and_json(export, pages):
    assert export("text", pages).decode().splitlines() == PLAIN * 2
    assert [json.loads(line) for line in export("json", pages).splitlines()] == [page.to_dict() for page in pages]


def test_json_names_a_file_whose_name_is_not_utf8(export, make_page):
    assert json.loads(export("json", [make_page(source="\udce9.png")]))["source"] == "\udce9.png"


@pytest.mark.parametrize("name", ["text", "json", "tsv", "hocr", "csv"])
def test_a_page_is_written_before_the_next_is_asked_for(name, make_page, tmp_path):
    def pages():
        yield make_page("first")
        assert b"first" in (tmp_path / "out").read_bytes()

    with (tmp_path / "out").open("wb", buffering=0) as out:
        FORMATS[name].write(pages(), out, Context())


def test_wylie(export, make_page):
    assert export("wylie", [make_page("བཀྲ་|ཤིས་|བདེ་|ལེགས།")]) == b"bkra shis bde legs/\n"


def test_tsv_has_tesseracts_rows(export, make_page):
    assert export("tsv", [make_page("ab c"), make_page()]).decode().split("\n") == [
        "level\tpage_num\tblock_num\tpar_num\tline_num\tword_num\tleft\ttop\twidth\theight\tconf\ttext",
        "1\t1\t0\t0\t0\t0\t0\t0\t800\t800\t-1\t",
        "2\t1\t1\t0\t0\t0\t20\t30\t65\t40\t-1\t",
        "3\t1\t1\t1\t0\t0\t20\t30\t65\t40\t-1\t",
        "4\t1\t1\t1\t1\t0\t20\t30\t65\t40\t-1\t",
        "5\t1\t1\t1\t1\t1\t20\t30\t28\t40\t95.000000\tab",
        "5\t1\t1\t1\t1\t2\t71\t30\t14\t40\t95.000000\tc",
        "1\t2\t0\t0\t0\t0\t0\t0\t800\t800\t-1\t",
        "",
    ]


@pytest.mark.parametrize("parse", [etree.fromstring, html.fromstring])
def test_hocr_reads_the_same_as_xml_and_as_html(parse, export, pages):
    root = parse(export("hocr", pages, language="vi"))
    assert ["".join(line.itertext()) for line in root.xpath("//*[@class='ocr_line']")] == PLAIN * 2
    sheets = root.xpath("//*[@class='ocr_page']")
    assert sheets[1].get("title") == 'image "blank.png"; bbox 0 0 800 800; ppageno 1'
    assert [len(sheet) for sheet in sheets] == [1, 0, 2]
    assert root.xpath("//*[@class='ocrx_word']/@title")[0] == "bbox 20 30 76 70; x_wconf 95"
    assert len(set(ids := root.xpath("//@id"))) == len(ids)


def test_alto_is_valid(export, pages, tilt):
    alto = schema("alto-4-4.xsd")
    for batch in (pages, pages[:1], [tilt(pages[0], 100, mirrored=True)]):
        alto.assertValid(etree.fromstring(export("alto", batch, language="vi")))


def test_alto_has_spaces_only_where_the_text_has(export, pages):
    root = etree.fromstring(export("alto", pages))
    lines = ["".join(part.get("CONTENT", " ") for part in line[1:]) for line in root.iter("{*}TextLine")]
    assert lines == PLAIN * 2


def test_page_is_valid(export, pages, tilt):
    page_schema = schema("pagecontent.xsd")
    for page in (*pages, tilt(pages[0], 100, mirrored=True)):
        page_schema.assertValid(etree.fromstring(export("page", [page])))


def test_page_holds_lines_and_their_corners(export, pages):
    root = etree.fromstring(export("page", pages[2:]))
    assert [line.findtext("{*}TextEquiv/{*}Unicode") for line in root.iter("{*}TextLine")] == PLAIN
    assert set(root.find(".//{*}Word/{*}Coords").get("points").split()) == {"20,30", "76,30", "76,70", "20,70"}
    assert root.find("{*}Page").get("orientation") == "-90"


def test_each_layout_format_holds_a_lines_polygon_and_baseline(export, make_page, tilt):
    page = tilt(make_page("one two three", source="scans/a.png"), 10)
    [line] = page.lines
    polygon, baseline = ([str(n) for point in points for n in point] for points in (line.polygon, line.baseline))
    alto, pagexml, hocr = (etree.fromstring(export(name, [page])) for name in ("alto", "page", "hocr"))

    assert alto.find(".//{*}TextLine").get("BASELINE").split(" ") == baseline
    assert alto.find(".//{*}TextLine/{*}Shape/{*}Polygon").get("POINTS").split(" ") == polygon
    for tag, points in {"Coords": polygon, "Baseline": baseline}.items():
        assert pagexml.find(f".//{{*}}TextLine/{{*}}{tag}").get("points").replace(",", " ").split() == points
    assert alto.findtext(".//{*}fileName") == pagexml.find("{*}Page").get("imageFilename") == "a.png"

    [title] = hocr.xpath("//*[@class='ocr_line']/@title")
    properties = {name: values for name, *values in map(str.split, title.split(";"))}
    slope, offset = map(float, properties["baseline"])
    assert properties["poly"] == polygon
    for x, y in line.baseline:
        assert line.box.bottom + offset + slope * (x - line.box.left) == pytest.approx(y, abs=1)


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("mirrored", [False, True])
def test_a_line_with_only_a_box_stands_on_the_edge_that_is_below_it(make_page, tilt, degrees, mirrored):
    page = tilt(make_page("one two three"), degrees, mirrored)
    [line] = page.lines
    bare = structs.replace(page, lines=(structs.replace(line, polygon=(), baseline=()),)).to_dict()["lines"][0]
    assert bare["baseline"] == [list(line.polygon[3]), list(line.polygon[2])]
    assert sorted(map(tuple, bare["polygon"])) == sorted(line.polygon)


def test_pages_keep_the_numbers_that_they_have_in_their_source(export, make_page):
    pages = [make_page(source=source, page=page) for source, page in [("a", 3), ("a", 5), ("b", 1), ("b", 1)]]
    assert [row.split("\t")[1] for row in export("tsv", pages).decode().splitlines()[1:]] == ["3", "5", "6", "7"]
    titles = etree.fromstring(export("hocr", pages)).xpath("//*[@class='ocr_page']/@title")
    assert [title.rpartition("ppageno ")[2] for title in titles] == ["2", "4", "5", "6"]


def test_a_one_page_format_refuses_a_second(export, pages):
    with pytest.raises(UsageError, match="one page"):
        export("page", pages)


@given(st.text(st.characters(), min_size=1, max_size=12), st.sampled_from(["hocr", "alto", "page"]))
def test_no_text_or_name_adds_markup(export, make_page, text, name):
    def tags(page):
        return [element.tag for element in etree.fromstring(export(name, [page])).iter()]

    plain = make_page("word")
    (line,) = plain.lines
    odd = structs.replace(line, text=text, words=(structs.replace(line.words[0], text=text),))
    assert tags(structs.replace(plain, source=text, lines=(odd,))) == tags(plain)


def test_a_table_is_one_in_each_layout_format(export, table_page, make_page):
    page = table_page("Họ tên|Điểm|<", "^|Toán|Văn", "An/Bình||8,5")
    page = structs.replace(page, lines=make_page("Bảng điểm").lines + page.lines)
    texts = ["Họ tên", "Điểm", "Toán", "Văn", "An Bình", "", "8,5"]

    schema("pagecontent.xsd").assertValid(root := etree.fromstring(export("page", [page])))
    [table] = root.iter("{*}TableRegion")
    assert (table.get("rows"), table.get("columns")) == ("3", "3")
    assert [" ".join(cell.findtext("{*}TextEquiv/{*}Unicode").split()) for cell in table[1:]] == texts
    roles = ["".join(role.attrib.values()) for role in table.iter("{*}TableCellRole")]
    assert roles == ["0021", "0112", "1111", "1211", "2011", "2111", "2211"]

    schema("alto-4-4.xsd").assertValid(root := etree.fromstring(export("alto", [page])))
    [table] = root.iterfind(".//{*}ComposedBlock[@TYPE='table']")
    assert [" ".join(word.get("CONTENT") for word in cell.iter("{*}String")) for cell in table] == texts

    [table] = html.fromstring(export("hocr", [page])).xpath("//table[@class='ocr_table']")
    assert [" ".join(cell.text_content().split()) for cell in table.iter("td")] == texts
    assert [(cell.get("rowspan"), cell.get("colspan")) for cell in table[0]] == [("2", "1"), ("1", "2")]

    assert export("text", [page]).decode().splitlines()[:2] == ["Bảng điểm", "Họ tên\tĐiểm"]


def test_each_line_has_its_language_and_direction(export, make_page):
    page = make_page("Việt", "ཀ་|ཁ", "שלום")
    own = ({}, {"language": "bo"}, {"language": "he", "rtl": True})
    page = structs.replace(page, lines=tuple(structs.replace(a, **b) for a, b in zip(page.lines, own, strict=True)))

    def stated(name, tag, *attributes):
        root = etree.fromstring(export(name, [page], language="vi"))
        if name != "hocr":
            schema({"alto": "alto-4-4.xsd", "page": "pagecontent.xsd"}[name]).assertValid(root)
        return [tuple(map(line.get, attributes)) for line in root.iterfind(f".//{{*}}{tag}")]

    expected = [("vi", None), ("bo", None), ("he", "rtl")]
    assert stated("alto", "TextLine", "LANG", "BASEDIRECTION") == expected
    assert stated("hocr", "span[@class='ocr_line']", "lang", "dir") == expected
    names = [("Vietnamese", None), ("Tibetan", None), ("Hebrew", "right-to-left")]
    assert stated("page", "TextLine", "primaryLanguage", "readingDirection") == names


def test_page_is_valid_in_any_language(export, make_page):
    [line] = (page := make_page("a")).lines
    tags = ["und", "sr-Latn", *map("".join, product(ascii_lowercase, repeat=2))]
    page = structs.replace(page, lines=tuple(structs.replace(line, language=tag) for tag in tags))
    schema("pagecontent.xsd").assertValid(etree.fromstring(export("page", [page])))
