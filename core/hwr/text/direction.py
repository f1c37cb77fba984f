"""Between the order in which a right-to-left line is read, and the order in which its symbols stand on the page."""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

from hwr.text.readings import Reading, Symbol


class Run(NamedTuple):
    """Neighbouring symbols that are read in one direction."""

    places: range
    """Counted from the left, and in the order of reading."""
    rtl: bool


def as_shown(text: str) -> str:
    """A right-to-left line as it looks from the left: reversed but for numbers and Latin words, and with ( for )."""
    from bidi import get_display

    return str(get_display(text, base_dir="R"))


def mirrored(symbol: str) -> str:
    """What a bracket or the like means where the text runs from right to left."""
    from bidi.mirror import MIRRORED

    return str(MIRRORED.get(symbol, symbol))


def runs_of(shown: Sequence[str]) -> list[Run]:
    """The runs of a right-to-left line in the order of reading, from its symbols as they stand from the left.

    The bidirectional algorithm has no exact inverse. Applied to the line as shown, it nearly always undoes itself.
    It does not where a number takes its direction from the word before it, which it then meets only from the right.
    """
    firsts = [symbol[:1] or "\u200b" for symbol in shown]
    runs = _runs(_leftward(firsts))
    logical = "".join(mirrored(firsts[place]) if rtl else firsts[place] for places, rtl in runs for place in places)
    if as_shown(logical) == "".join(firsts):
        return runs
    return _runs(_leftward(list(map(mirrored, firsts[::-1])))[::-1])


def in_logical_order(shown: Reading) -> tuple[list[int], list[Symbol]]:
    """The places of a right-to-left line's symbols in the order of reading, and those symbols."""
    order = [(place, rtl) for places, rtl in runs_of([symbol.text for symbol in shown]) for place in places]
    return [place for place, _ in order], [_mirrored(shown[place]) if rtl else shown[place] for place, rtl in order]


def _mirrored(symbol: Symbol) -> Symbol:
    others = tuple((mirrored(text), chance) for text, chance in symbol.alternatives)
    return symbol._replace(text=mirrored(symbol.text), alternatives=others)


def _leftward(characters: list[str]) -> list[bool]:
    from bidi import get_display

    report = str(get_display("".join(characters), base_dir="R", debug=True))
    levels = re.findall(r"Level\(\s+(\d+)", report)  # one for each byte
    return [int(levels[end - 1]) % 2 == 1 for end in accumulate(len(each.encode()) for each in characters)]


def _runs(leftward: list[bool]) -> list[Run]:
    runs, start = [], 0
    for rtl, members in groupby(leftward):
        places = range(start, start := start + len(list(members)))
        runs.append(Run(places[::-1] if rtl else places, rtl))
    return runs[::-1]
