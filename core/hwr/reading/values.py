"""Checks and normalises what is written in a typed field. Nothing is guessed: the form states its notation."""

import re
import unicodedata
from datetime import date

from hwr.hooks import plugins
from hwr.results import Box, Column, Field
from hwr.text.numbers import number_of
from hwr.text.readings import UNREADABLE

TICKED, UNTICKED = "yes", "no"

_FIRST_YEAR, _LAST_YEAR = 1000, 2999


def filled(column: Column, text: str, confidence: float, box: Box, row: int = 0) -> Field:
    """The field in which `text` is written, with its value or its problem."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    try:
        value, problem = _value(column, text), ""
    except ValueError as error:
        value, problem = "", f"'{text}' {error}"
    if not problem and UNREADABLE in text:
        problem = "some of it cannot be read"
    elif column.required and not text:
        problem = "empty"
    elif column.required and column.type == "tick" and value == UNTICKED:
        problem = "not ticked"
    return Field(column.name, text, value, confidence, box, problem, row)


def _value(column: Column, text: str) -> str:
    if column.type == "text" or not text:
        return text
    if UNREADABLE in text:
        raise ValueError("cannot be read")
    in_ascii_digits = re.sub(r"\d", lambda digit: str(int(digit[0])), text)
    return {"date": _date, "amount": _amount, "id": _id, "tick": _tick}[column.type](in_ascii_digits, column)


def _date(text: str, column: Column) -> str:
    apart = "[ /.-]+".join(rf"(?P<{part}>\d{{1,{digits}}})" for part, digits in _parts(column))
    run_together = "".join(rf"(?P<{part}>\d{{{digits}}})" for part, digits in _parts(column))
    match = re.fullmatch(rf"{apart}[ .]*", text) or re.fullmatch(run_together, text)
    if not match:
        raise ValueError("is not a day, a month and a year")
    year = int(match["y"])
    if len(match["y"]) == 2:
        if not column.latest_year:
            raise ValueError("has no century, and the form sets no `latest_year`")
        year = column.latest_year - (column.latest_year - year) % 100
    if not _FIRST_YEAR <= year <= (column.latest_year or _LAST_YEAR):
        raise ValueError("has an impossible year")
    try:
        return date(year, int(match["m"]), int(match["d"])).isoformat()
    except ValueError:
        raise ValueError(f"is no date in the order {column.notation}") from None


def _parts(column: Column) -> list[tuple[str, int]]:
    return [(part, 4 if part == "y" else 2) for part in column.notation]


def _amount(text: str, column: Column) -> str:
    bare = re.sub(r" ?([.,-]) ?", r"\1", _without_currency(text))
    if (amount := number_of(bare.removesuffix(f"{column.notation}-"), column.notation)) is None:
        raise ValueError(f"is not an amount whose decimal mark is '{column.notation}'")
    return f"{amount:f}"


def _without_currency(text: str) -> str:
    """Any currency sign, or a word that a script's plugin offers, before or after the amount."""
    signs = [character for character in text if unicodedata.category(character) == "Sc"]
    currency = "|".join(map(re.escape, sorted([*signs, *plugins.offered("currencies")], key=len, reverse=True)))
    return re.sub(rf"^(?:{currency})|(?:{currency})\.?$", "", text, flags=re.IGNORECASE).strip() if currency else text


def _id(text: str, column: Column) -> str:
    characters = text.replace(" ", "")
    if column.length and len(characters) != column.length:
        raise ValueError(f"has {len(characters)} characters, not {column.length}")
    return characters


def _tick(text: str, column: Column) -> str:
    if text.lower() not in (TICKED, UNTICKED):
        raise ValueError(f"is neither {TICKED} nor {UNTICKED}")
    return text.lower()
