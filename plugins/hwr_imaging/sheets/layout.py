"""Where everything is on a sheet, in millimetres from the top left of an A4 page, and what its QR code says."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import cv2

import hwr

FORMAT = 1
"""Printed sheets outlive releases: whatever moves here needs a new number, and the old one must still be cut."""
MAGIC = "hwr-sheet"

WIDTH, HEIGHT = 210, 297
SIDE = 7
CELLS = SIDE * SIDE
CELL_WIDTH, PROMPT_HEIGHT, CELL_HEIGHT = 26, 7, 23
_GRID_LEFT, _GRID_TOP = 14, 58

MARKER_DICTIONARY = cv2.aruco.DICT_5X5_50
MARKERS = tuple(hwr.Box(x, y, x + 12, y + 12) for y in (12, 272) for x in (14, 184))
"""ArUco markers 0 to 3. Each is different, so they also tell which way up the sheet is."""
CODE = hwr.Box(136, 12, 178, 54)
MOST_BYTES = 200
"""Of labels in one code. More would make its modules too fine for a scan at 120 dpi."""


def cell(number: int) -> hwr.Box:
    """The space to write in. The prompt is in the strip above it."""
    row, column = divmod(number, SIDE)
    left, bottom = _GRID_LEFT + column * CELL_WIDTH, _GRID_TOP + (row + 1) * (PROMPT_HEIGHT + CELL_HEIGHT)
    return hwr.Box(left, bottom - CELL_HEIGHT, left + CELL_WIDTH, bottom)


class Sheet(NamedTuple):
    """What one page asks for: each character `repeat` times running, and round again until the page is full."""

    characters: Sequence[str]
    repeat: int

    @property
    def labels(self) -> list[str]:
        return [self.characters[number // self.repeat % len(self.characters)] for number in range(CELLS)]

    def encode(self) -> str:
        return " ".join([MAGIC, str(FORMAT), str(self.repeat), *self.characters])

    @classmethod
    def decode(cls, text: str) -> Self:
        match text.split():
            case [magic, version, *_] if magic == MAGIC and version != str(FORMAT):
                raise hwr.InputError(f"the sheet has format {version}, and this hwr cuts format {FORMAT}: upgrade hwr")
            case [magic, _, repeat, first, *rest] if magic == MAGIC and repeat.isdecimal() and int(repeat):
                return cls([first, *rest], int(repeat))
        raise hwr.InputError("the sheet's QR code cannot be read: it must be whole, clean and in focus")


def paginate(characters: Sequence[str], repeat: int) -> Iterator[Sheet]:
    page: list[str] = []
    for character in characters:
        if len(character.encode()) > MOST_BYTES:
            raise hwr.UsageError(f"'{character[:9]}…' is too long to be one character")
        if len(page) == CELLS // repeat or len(" ".join([*page, character]).encode()) > MOST_BYTES:
            yield Sheet(page, repeat)
            page = []
        page.append(character)
    yield Sheet(page, repeat)
