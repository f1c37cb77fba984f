"""Numbers as people write them, with either decimal mark."""

import re
from collections.abc import Sequence
from decimal import Decimal

_CODE = re.compile(r"-?0\d|.*[.,]\d{6}")  # a leading zero, or more decimals than anyone measures


def number_of(text: str, point: str) -> Decimal | None:
    """Its value if `point` is its decimal mark. The other mark, or a space, may group the thousands."""
    grouping = "." if point == "," else ","
    match = re.fullmatch(rf"(-?)(\d+|[1-9]\d{{0,2}}(?:[{grouping} ]\d{{3}})+)(?:[{point}](\d+))?", text, re.ASCII)
    if not match:
        return None
    sign, whole, fraction = match.groups("")
    return Decimal(f"{sign}{re.sub('[^0-9]', '', whole)}.{fraction}")


def typed_column(texts: Sequence[str], doubtful: Sequence[bool]) -> list[str | Decimal]:
    """Each as a number where it can be only one. The sure cells that show the decimal mark settle what 1.234 is."""
    readings = [_readings(text) for text in texts]
    sure = [each for each, is_doubtful in zip(readings, doubtful, strict=True) if not is_doubtful]
    shown = {point for each in sure if len(each) == 1 for point in each}
    if not shown and any(_CODE.match(text) and text.isdecimal() for text in texts):
        return list(texts)  # 08, 09, 10: the last is a code too
    values = ({each[point] for point in (each.keys() & shown or each)} for each in readings)
    return [value.pop() if len(value) == 1 else text for value, text in zip(values, texts, strict=True)]


def _readings(text: str) -> dict[str, Decimal]:
    """By the decimal marks under which it is a number."""
    return {point: value for point in ",." if not _CODE.match(text) and (value := number_of(text, point)) is not None}
