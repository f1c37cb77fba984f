import codecs
import csv
import io
import json
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from hwr import Box, Column, Field, Page

FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "{=1+1}", "http://example.invalid", "<r><t>x</t></r>"]
TWO_SIDES = (Column("front"), Column("back", side=2))


def field(name, value, confidence=0.99, **rest):
    return Field(name, value, value, confidence, Box(0, 0, 9, 9), **rest)


def form_page(*fields, source="forms.pdf", page=1, side=1):
    return Page(source, page, 100, 100, (), side=side, fields=fields)


def records(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def sheet_of(data):
    header, *rows = openpyxl.load_workbook(io.BytesIO(data)).active.rows
    return [dict(zip((cell.value for cell in header), row, strict=True)) for row in rows]


def test_csv_has_a_row_for_each_line_and_for_a_blank_page(export, make_page):
    data = export("csv", [make_page("Nguyễn, An", "ཀ་|ཁ"), make_page(source="blank.png")])
    assert data.startswith(codecs.BOM_UTF8 + b"source,")
    assert [(row["source"], row["text"]) for row in records(data)] == [
        ("scan.png", "Nguyễn, An"),
        ("scan.png", "ཀ་ཁ"),
        ("blank.png", ""),
    ]


@pytest.mark.parametrize("delimiter", [",", ";"])
def test_no_csv_cell_starts_a_formula(export, make_page, delimiter):
    data = export("csv", [make_page(*FORMULAS, "a;=1+1", source=" =2.png")]).decode("utf-8-sig")
    cells = [cell for row in csv.reader(io.StringIO(data), delimiter=delimiter) for cell in row]
    assert "'=1+1" in data
    assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]


def test_xlsx_text_stays_text(export, make_page):
    cells = [row["text"] for row in sheet_of(export("xlsx", [make_page(*FORMULAS)]))]
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in cells] == [(text, "s", None) for text in FORMULAS]


def test_typed_fields_and_tints(export):
    columns = (Column("id", "id"), Column("born", "date"), Column("old", "date"), Column("sum", "amount"))
    columns += (Column("huge", "amount"), Column("name"), Column("due", "date"))
    page = form_page(
        field("id", "007"),
        field("born", "1990-02-01"),
        field("old", "1890-02-01"),
        field("sum", "-1234.50"),
        field("huge", "1234567890123456789"),
        field("name", "An", confidence=0.4),
        field("due", "", problem="empty"),
    )
    (row,) = sheet_of(export("xlsx", [page], columns=columns))
    values = ["007", datetime(1990, 2, 1), "1890-02-01", -1234.5, "1234567890123456789", "An", None]
    assert [row[column.name].value for column in columns] == values
    assert [name for name, cell in row.items() if cell.fill.fill_type] == ["name", "due", "problems"]
    (row,) = records(export("csv", [page], columns=columns))
    assert (row["id"], row["sum"], row["name_confidence"], row["problems"]) == ("007", "-1234.50", "0.4", "due: empty")


def test_an_empty_batch_has_its_header(export):
    header = "source,page,back_source,back_page,front,front_confidence,back,back_confidence,problems\r\n"
    assert export("csv", [], columns=TWO_SIDES).decode("utf-8-sig") == header


def test_a_table_gives_a_row_for_each_of_its_rows(export):
    columns = (Column("name"), Column("books.title"), Column("fees.kind"))
    in_tables = field("books.title", "A", row=1), field("books.title", "B", row=3), field("fees.kind", "C", row=1)
    pages = [form_page(field("name", "An"), *in_tables), form_page(field("name", "Ba"), page=2)]
    rows = records(export("csv", pages, columns=columns))
    assert [(row["name"], row["row"], row["books.title"], row["fees.kind"]) for row in rows] == [
        ("An", "1", "A", ""),
        ("An", "3", "B", ""),
        ("An", "1", "", "C"),
        ("Ba", "", "", ""),
    ]


def test_json_records_a_gap_before_a_side(export):
    data = export("json", [form_page(), form_page(page=3)], follows_failure=lambda page: page.page == 3)
    assert [json.loads(line).get("follows_failure") for line in data.splitlines()] == [None, True]


def joined(export, stack, one_document):
    """The rows for a stack such as `A a B ? C c`: capitals are fronts, and `?` could not be read."""
    pages, after_failure = [], []
    for number, mark in enumerate(stack.split(), 1):
        if mark == "?":
            after_failure.append(f"{number + 1}.jpg")
            continue
        place = {"page": number} if one_document else {"source": f"{number}.jpg"}
        name, side = ("front", 1) if mark.isupper() else ("back", 2)
        pages.append(form_page(field(name, mark), side=side, **place))
    data = export("csv", pages, columns=TWO_SIDES, follows_failure=lambda page: page.source in after_failure)
    return [row["front"] + row["back"] + "!" * bool(row["problems"]) for row in records(data)]


@pytest.mark.parametrize("one_document", [True, False])
@pytest.mark.parametrize(
    ("stack", "rows"),
    [
        ("A a B b", "Aa Bb"),
        ("A ? B b", "A! Bb"),
        ("? a B b", "a! Bb"),
        ("A a ? b C c", "Aa b! Cc"),
        ("A ? ? b C c", "A! b! Cc"),
        ("a A b B c C", "a! Ab! Bc! C!"),
        ("A B C a b c", "A! B! Ca! b! c!"),
        ("A a B", "Aa! B!"),
        ("A B a", "A! Ba!"),
        ("A a B A b", "Aa! B! Ab!"),
        ("A b B", "Ab! B!"),
    ],
)
def test_sides_are_joined_or_reported(export, stack, rows, one_document):
    assert joined(export, stack, one_document) == rows.split()


@pytest.mark.parametrize(
    ("front", "back", "is_doubted"),
    [("IMG_0041", "IMG_0044", True), ("IMG_0041", "IMG_0042", False), ("20240101_120301", "20240101_120309", False)],
)
def test_a_gap_in_a_cameras_count_is_reported(export, front, back, is_doubted):
    pages = [form_page(source=f"{front}.jpg"), form_page(source=f"{back}.jpg", side=2)]
    (row,) = records(export("csv", pages, columns=TWO_SIDES))
    assert bool(row["problems"]) == is_doubted


@pytest.mark.parametrize("same_as", ["", "front"])
def test_sides_that_a_person_has_joined_stay_joined_and_undoubted(export, same_as):
    sides = [form_page(field("front", "A")), form_page(field("back", "a"), source="late.jpg", side=2)]
    pages = [form_page(field("back", "b"), page=9, side=2), *(structs.replace(side, pair=1) for side in sides)]
    rows = records(export("csv", pages, columns=(Column("front"), Column("back", side=2, same_as=same_as))))
    assert [(row["front"], row["back"], bool(row["problems"])) for row in rows] == [("", "b", True), ("A", "a", False)]


def joined_by_card(export, stack):
    """`A1` is a front whose card reads 1, `a1?` a back where that is doubtful, and `a` one where it is empty."""
    pages = []
    for number, mark in enumerate(stack.split(), 1):
        name, card, side = ("front", "card", 1) if mark[0].isupper() else ("back", "again", 2)
        written = field(card, mark[1:].rstrip("?"), 0.5 if "?" in mark else 0.99)
        pages.append(form_page(field(name, mark[0]), written, side=side, source=f"{number}.jpg"))
    columns = (*TWO_SIDES, Column("card", "id"), Column("again", "id", side=2, same_as="card"))
    rows = records(export("csv", pages, columns=columns))
    return [row["front"] + row["back"] + "!" * bool(row["problems"]) for row in rows]


@pytest.mark.parametrize(
    ("stack", "rows"),
    [
        ("A1 b2 C3 c3", "A! b! Cc"),
        ("A1 a1 A1 B2 b2", "Aa! A! Bb"),
        ("A1 a7? B2 b", "Aa! Bb!"),
        ("A a", "Aa!"),
        ("A1? a1? B2 C3 c3 b2?", "Aa Bb! Cc"),
    ],
)
def test_a_shared_field_joins_or_reports(export, stack, rows):
    assert joined_by_card(export, stack) == rows.split()


@given(st.permutations(["A1", "a1", "B2", "b2", "C3", "c3", "D4", "e5"]))
def test_a_shared_field_joins_sides_in_any_order(export, stack):
    assert sorted(joined_by_card(export, " ".join(stack))) == ["Aa", "Bb", "Cc", "D!", "e!"]


@given(st.lists(st.tuples(st.booleans(), st.booleans(), st.booleans()), max_size=6))
def test_flipped_and_unread_sheets_in_a_document_never_mix_two_people_silently(export, sheets):
    marks = []
    for person, (flipped, *unread) in zip("ABCDEF", sheets, strict=False):
        sides = ["?" if lost else mark for mark, lost in zip((person, person.lower()), unread, strict=True)]
        marks += reversed(sides) if flipped else sides
    rows = joined(export, " ".join(marks), one_document=True)
    assert all(row.endswith("!") or row[1] == row[0].lower() for row in rows)
    assert sorted("".join(rows).replace("!", "")) == sorted(mark for mark in marks if mark != "?")
