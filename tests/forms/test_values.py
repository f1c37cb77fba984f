from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwr import Box, Column, filled

DMY, MDY, YMD = (Column("day", "date", notation=order) for order in ("dmy", "mdy", "ymd"))
UNTIL_2030 = Column("day", "date", notation="dmy", latest_year=2030)
COMMA, POINT = (Column("sum", "amount", notation=mark) for mark in ",.")
CARD = Column("card", "id", length=4)


def check(column, text):
    return filled(column, text, 1.0, Box(0, 0, 1, 1))


@pytest.mark.parametrize(
    ("column", "text", "value"),
    [
        (DMY, "01/02/2024", "2024-02-01"),
        (MDY, "01/02/2024", "2024-01-02"),
        (DMY, "1 - 2 - 2024.", "2024-02-01"),
        (DMY, "01022024", "2024-02-01"),
        (YMD, "20240201", "2024-02-01"),
        (DMY, "༢༩ ༢ ༢༠༢༤", "2024-02-29"),
        (UNTIL_2030, "1.2.30", "2030-02-01"),
        (UNTIL_2030, "1.2.31", "1931-02-01"),
        (COMMA, "1.234", "1234"),
        (POINT, "1.234", "1.234"),
        (COMMA, "1 234 567,50 đ", "1234567.50"),
        (COMMA, "250,-", "250"),
        (POINT, "-1, 234.5", "-1234.5"),
        (POINT, "0070", "70"),
        (CARD, "00 71", "0071"),
        (Column("box", "tick"), "Yes", "yes"),
        (Column("name"), " Vie\u0323\u0302t  Nam ", "Việt Nam"),
    ],
)
def test_values_are_normalised(column, text, value):
    field = check(column, text)
    assert (field.value, field.problem) == (value, "")


@pytest.mark.parametrize(
    ("column", "text", "cause"),
    [
        (DMY, "29/02/2023", "no date"),
        (DMY, "02/13/2024", "order dmy"),
        (DMY, "1/2/24", "latest_year"),
        (DMY, "1/2/224", "impossible"),
        (DMY, "1/2/202411", "not a day"),
        (DMY, "122024", "not a day, a month and a year"),
        (UNTIL_2030, "1/2/2031", "impossible"),
        (COMMA, "12.50", "decimal mark"),
        (COMMA, "0.500", "decimal mark"),
        (COMMA, "12 50", "decimal mark"),
        (COMMA, "1đ500", "decimal mark"),
        (POINT, "1.234.567", "decimal mark"),
        (CARD, "123", "3 characters, not 4"),
        (CARD, "12\ufffd4", "cannot be read"),
        (Column("name", required=True), "", "empty"),
    ],
)
def test_what_is_impossible_or_ambiguous_is_reported_and_has_no_value(column, text, cause):
    field = check(column, text)
    assert (field.text, field.value, field.doubtful) == (text, "", True)
    assert cause in field.problem


def test_a_required_box_must_be_ticked():
    assert check(Column("agrees", "tick", required=True), "no").problem == "not ticked"


@given(st.dates(date(1000, 1, 1), date(2999, 12, 31)), st.sampled_from("/.- "))
def test_every_date_is_read_back(day, mark):
    assert check(DMY, mark.join(map(str, (day.day, day.month, day.year)))).value == day.isoformat()


@given(st.decimals(-(10**12), 10**12, places=2))
def test_every_amount_is_read_back(amount):
    written = f"{amount:,f}"
    assert Decimal(check(POINT, written).value) == amount
    assert Decimal(check(COMMA, written.translate(str.maketrans(",.", ".,"))).value) == amount


@given(st.sampled_from([DMY, YMD, UNTIL_2030, COMMA, POINT, CARD]), st.text("0123456789/.,- đ²x", min_size=1))
def test_anything_written_gets_a_value_or_a_problem(column, text):
    field = check(column, text)
    assert not text.strip() or bool(field.value) != bool(field.problem)
