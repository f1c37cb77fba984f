import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

import hwr
from hwr.exports import FORMATS, Context


def written(name, pages, **context):
    FORMATS[name].of_tables().write(iter(pages), out := io.BytesIO(), Context(**context))
    return out.getvalue()


def workbook(*pages):
    return openpyxl.load_workbook(io.BytesIO(written("xlsx", pages)))


def values(sheet):
    return [list(row) for row in sheet.values]


def rows(*pages, **context):
    return list(csv.reader(io.StringIO(written("csv", pages, **context).decode("utf-8-sig"), newline="")))


def test_a_table_keeps_its_merges_numbers_codes_and_doubts(table_page):
    page = table_page("Mã|Họ tên|Điểm|<", "^|^|Toán|Văn", "007|Lê/An|8,5|-", "112|=1+1|10?|")
    [sheet] = workbook(page)
    assert values(sheet)[2:] == [["007", "Lê An", 8.5, "-"], ["112", "=1+1", 10, None]]
    assert sorted(map(str, sheet.merged_cells.ranges)) == ["A1:A2", "B1:B2", "C1:D1"]
    assert sheet["B4"].data_type == "s"
    assert [cell.coordinate for row in sheet for cell in row if cell.fill.fill_type] == ["C4"]
    assert (sheet.title, sheet.freeze_panes) == ("marks", "A3")
    assert rows(page)[1:] == [["", "", "Toán", "Văn"], ["007", "Lê An", "8.5", "-"], ["112", "'=1+1", "10", ""]]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ("1.234 500", ["1.234", 500]),
        ("1.234 1.234.567", [1234, 1234567]),
        ("1.234 7,5", [1234, 7.5]),
        ("1.234 7.5", [1.234, 7.5]),
        ("1,234 0,125", [1.234, 0.125]),
        ("1.234 7.5 8,5", ["1.234", 7.5, 8.5]),
        ("1.234 7.5?", ["1.234", 7.5]),
        ("09 8,5 10", ["09", 8.5, 10]),
        ("0 -3 x 1.2.3", [0, -3, "x", "1.2.3"]),
        ("1.003490 1234567890123456 ༡༢", ["1.003490", "1234567890123456", "༡༢"]),
    ],
)
def test_a_number_is_one_only_where_its_column_settles_it(table_page, column, expected):
    [sheet] = workbook(table_page("Tiền", *column.split()))
    assert [value for [value] in values(sheet)[1:]] == expected


def test_a_table_that_runs_on_is_one_with_each_rows_source(table_page):
    pages = [
        table_page("Họ tên|Tiền", "An|1.500", source="a.jpg"),
        table_page("Ho tên|Tiên", "Bình|2.000.000", source="b.pdf"),
        table_page("Họ ten|Tiem?", "Chi|5", source="b.pdf", page=2),
    ]
    [sheet] = workbook(*pages)
    assert values(sheet) == [
        ["Họ tên", "Tiền", "source", "page"],
        ["An", 1500, "a.jpg", 1],
        ["Bình", 2000000, "b.pdf", 1],
        ["Chi", 5, "b.pdf", 2],
    ]


@pytest.mark.parametrize(
    ("first", "second"),
    [("Tên|Điểm Toán", "Tên|Điểm Văn"), ("Tên|Điểm học kỳ thứ 1", "Tên|Điểm học kỳ thứ 2"), ("1|2", "1|2")],
)
def test_tables_with_other_headers_or_none_stay_apart(table_page, first, second):
    pages = [table_page(first, "3|4"), table_page(second, "5|6")]
    assert workbook(*pages).sheetnames == ["marks", "marks 2"]
    assert list(map(len, rows(*pages))) == [2, 2, 0, 2, 2]


def test_a_document_need_not_repeat_its_header(table_page):
    pages = [table_page("STT|Tên", "1|An"), table_page("2|Bình", page=2), table_page("3|Chi", source="other.jpg")]
    assert [row[:2] for row in rows(*pages)] == [["STT", "Tên"], ["1", "An"], ["2", "Bình"], [], ["3", "Chi"]]


def test_a_source_with_no_table_is_named(table_page, make_page):
    told = []
    pages = [make_page("text", source="marks.jpg"), table_page("Tên", "An", page=2), make_page("text", source="b.jpg")]
    assert rows(*pages, left_out=told.append) == [["Tên"], ["An"]]
    assert list(map(str, told)) == ["b.jpg: no table was found"]
    with pytest.raises(hwr.InputError, match="no table"):
        rows(pages[-1], left_out=told.append)


def test_a_table_that_begins_on_the_right_does_so_in_excel(table_page):
    assert [workbook(table_page("שם|ציון", rtl=rtl)).active.sheet_view.rightToLeft for rtl in (True, False)] == [
        True,
        None,
    ]


def test_only_spreadsheets_hold_tables_alone():
    with pytest.raises(hwr.UsageError, match="csv or xlsx"):
        FORMATS["pdf"].of_tables()


@given(name=st.text(max_size=60))
def test_any_source_names_a_sheet(table_page, name):
    page = structs.replace(table_page("1"), source=name)
    assert len(workbook(page, page).sheetnames) == 2
