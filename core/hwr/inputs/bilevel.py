"""Checks the fax codes and JBIG2 segments of black and white scans. They have no checksum, but a grammar."""

import re
import struct
from bisect import bisect
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from PIL.TiffImagePlugin import FILLORDER, IMAGELENGTH, IMAGEWIDTH, ROWSPERSTRIP, STRIPBYTECOUNTS, STRIPOFFSETS

from hwr.inputs.images import check_size

# The codes of ITU-T T.4 for runs of 0 to 63 pixels and then of each multiple of 64, in hex, with a 1 before each.
_WHITE = """135 47 17 18 1b 1c 1e 1f 33 34 27 28 48 43 74 75 6a 6b a7 8c 88 97 83 84 a8 ab 93 a4 98 102 103 11a 11b
112 113 114 115 116 117 128 129 12a 12b 12c 12d 104 105 10a 10b 152 153 154 155 124 125 158 159 15a 15b
14a 14b 132 133 134 3b 32 57 b7 136 137 164 165 168 167 2cc 2cd 2d2 2d3 2d4 2d5 2d6 2d7 2d8 2d9 2da 2db
298 299 29a 58 29b"""
_BLACK = """437 a 7 6 b 13 12 23 45 44 84 85 87 104 107 218 417 418 408 867 868 86c 837 828 817 818 10ca 10cb 10cc
10cd 1068 1069 106a 106b 10d2 10d3 10d4 10d5 10d6 10d7 106c 106d 10da 10db 1054 1055 1056 1057 1064 1065
1052 1053 1024 1037 1038 1027 1028 1058 1059 102b 102c 105a 1066 1067 40f 10c8 10c9 105b 1033 1034 1035
206c 206d 204a 204b 204c 204d 2072 2073 2074 2075 2076 2077 2052 2053 2054 2055 205a 205b 2064 2065"""
_LONG = "808 80c 80d 1012 1013 1014 1015 1016 1017 101c 101d 101e 101f"
_RUN_LENGTHS = [*range(64), *range(64, 2561, 64)]
_RUNS: list[dict[str, int]] = [
    {f"{int(code, 16):b}"[1:]: run for code, run in zip(f"{own} {_LONG}".split(), _RUN_LENGTHS, strict=True)}
    for own in (_WHITE, _BLACK)
]
_RUN = [re.compile("|".join(sorted(codes, key=len))) for codes in _RUNS]
_PASS, _HORIZONTAL = "0001", "001"
_VERTICAL = {"1": 0, "011": 1, "010": -1, "000011": 2, "000010": -2, "0000011": 3, "0000010": -3}
_MODE = re.compile("|".join([*_VERTICAL, _HORIZONTAL, _PASS]))
_BIT = re.compile("[01]")
_END_OF_LINE = re.compile("0{11,}1")
_END_OF_PAGE = re.compile("0{11,18}11?0{11,18}1")
_MOST_TRAILING = 64  # bits after the last row, such as a line break that the stream's length took in
_LOW_BIT_FIRST = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))

_PAGE, _GENERIC_REGIONS = 48, (36, 38, 39)  # types of segment
_UNKNOWN_LENGTH = 0xFFFFFFFF
_MARKER = re.compile(rb"\xff[\x90-\xff]")
_FILLING = b"\xff\x7f" * 32  # what a decoder supposes after the end, and what an encoder may therefore leave out
_NOISE = bytes(range(1, 128, 11))
_ONE_PICTURE = b"""%%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Count 1 /Kids [3 0 R]>> endobj
3 0 obj <</Type /Page /Contents 4 0 R /Resources <</XObject <</X 5 0 R>>>>>> endobj
4 0 obj <</Length 5>> stream\n/X Do\nendstream endobj
5 0 obj <</Subtype /Image /ImageMask true /Filter /JBIG2Decode /Width %d /Height %d /Length %d>> stream\n%b
endstream endobj
trailer <</Root 1 0 R>>"""


def check_fax(data: bytes, width: int, height: int) -> None:
    """PDFium does not tell the stream's parameters, so it is whole if it is so under any of them."""
    bits = f"{int.from_bytes(data):0{8 * len(data)}b}"
    rows = 0
    for columns in dict.fromkeys([width, width + -width % 8]):
        for group, is_aligned in ((group, is_aligned) for group in (4, 3, 2) for is_aligned in (False, True)):
            fax = _Fax(bits, columns)
            rows = max(rows, own := sum(1 for _ in fax.rows(group, is_aligned)))
            if fax.is_at_end(spare_rows=own - height):
                return
    raise ValueError(f"its fax codes go wrong in row {min(rows + 1, height)} of {height}")


def check_tiff(frame: Any) -> None:
    """One in Group 4, of which libtiff draws the rows before any damage and leaves the others blank."""
    tags = frame.tag_v2
    (width, height), rows = (tags[IMAGEWIDTH], tags[IMAGELENGTH]), tags.get(ROWSPERSTRIP, tags[IMAGELENGTH])
    check_size(width, height)
    strips = zip(range(0, height, rows), tags.get(STRIPOFFSETS, ()), tags.get(STRIPBYTECOUNTS, ()), strict=False)
    for top, offset, length in strips:
        frame.fp.seek(offset)
        data = frame.fp.read(length).translate(_LOW_BIT_FIRST if tags.get(FILLORDER) == 2 else None)
        check_fax(data, width, min(rows, height - top))


class _Fax:
    """A row is the list of the places where its colour changes."""

    def __init__(self, bits: str, width: int) -> None:
        self._bits, self._width, self._place = bits, width, 0

    def rows(self, group: int, is_aligned: bool) -> Iterator[list[int]]:
        """Up to the first that is not one. In `group` 3 no row refers to the one above, in 4 all do, and in 2 some."""
        row: list[int] = []
        while True:
            filling = "0" * (-self._place % 8 if is_aligned else 0)
            if not self._bits.startswith(filling, self._place):
                return
            start = self._place = self._place + len(filling)
            try:
                if group != 4 and (line_end := _END_OF_LINE.match(self._bits, self._place)):
                    self._place = line_end.end()
                is_alone = group == 3 or (group == 2 and self._take(_BIT) == "1")
                row = self._row_alone() if is_alone else self._row_under(row)
            except ValueError:
                self._place = start
                return
            yield row

    def is_at_end(self, spare_rows: int) -> bool:
        """After the code that ends a page, anything may follow. Damage that leaves valid codes often loses a row."""
        if _END_OF_PAGE.match(self._bits, self._place):
            return spare_rows == 0
        return spare_rows >= 0 and len(self._bits[self._place :].strip("0")) <= _MOST_TRAILING

    def _row_alone(self) -> list[int]:
        row = [self._run(0)]
        while row[-1] < self._width:
            row.append(row[-1] + self._run(len(row) % 2))
        return self._checked(row, row[-1])

    def _row_under(self, above: list[int]) -> list[int]:
        above, x = [*above, *[self._width] * 3], -1
        row: list[int] = []
        while x < self._width:
            mode, colour = self._take(_MODE), len(row) % 2
            if mode == _HORIZONTAL:
                row.append(middle := max(x, 0) + self._run(colour))
                row.append(x := middle + self._run(1 - colour))
                continue
            change = bisect(above, x)
            change += (change + colour) % 2
            if mode == _PASS:
                x = above[change + 1]
            elif (end := above[change] + _VERTICAL[mode]) < max(x, 0):
                raise ValueError
            else:
                row.append(x := end)
        return self._checked(row, x)

    def _checked(self, row: list[int], end: int) -> list[int]:
        if end != self._width:
            raise ValueError
        return row

    def _run(self, colour: int) -> int:
        total = run = _RUNS[colour][self._take(_RUN[colour])]
        while run >= 64:
            total += (run := _RUNS[colour][self._take(_RUN[colour])])
        return total

    def _take(self, code: re.Pattern[str]) -> str:
        if not (match := code.match(self._bits, self._place)):
            raise ValueError
        self._place = match.end()
        return match[0]


def check_jbig2(data: bytes) -> None:
    """Its segments, as ITU-T T.88 has them in 7.2, and the codes of those that hold plain pixels."""
    place = 0
    while data[place:].strip(b"\0\r\n "):
        number, flags, count = int.from_bytes(data[place : place + 4]), *data[place + 4 : place + 6].ljust(2)
        referred, place = count >> 5, place + 6
        if referred == 7:
            referred = int.from_bytes(data[place - 1 : place + 3]) & 0x1FFFFFFF
            place += 3 + (referred + 8) // 8
        place += referred * (1 if number <= 256 else 2 if number <= 65536 else 4) + (4 if flags & 0x40 else 1) + 4
        if (length := int.from_bytes(data[place - 4 : place])) == _UNKNOWN_LENGTH:
            return
        if place + length > len(data):
            raise ValueError("its data ends early")
        segment, place = data[place : place + length], place + length
        if flags & 0x3F in _GENERIC_REGIONS and length > 18:
            check_size(*(size := struct.unpack_from(">II", segment)))
            if segment[17] & 1:
                check_fax(segment[18:], *size)
            elif (end := _MARKER.search(segment, 26)) and end.start() > 26 + len(_NOISE):
                _check_arithmetic(segment[: end.start()], size)


def _check_arithmetic(region: bytes, size: tuple[int, ...]) -> None:
    """Any bytes decode to some picture, but only whole codes are used up just as that ends."""
    picture = _decoded(region, size)
    runs_on = _decoded(region + _FILLING + _NOISE, size) != picture
    if runs_on or _decoded(region[: -len(_NOISE)] + _NOISE, size) == picture:
        raise ValueError("its arithmetic codes do not end where it does")


def _decoded(region: bytes, size: tuple[int, ...]) -> bytes:
    import pypdfium2 as pdfium

    segments = {_PAGE: struct.pack(">4I3x", *size, 0, 0)}
    segments[_GENERIC_REGIONS[1]] = region[:8] + bytes(9) + region[17:] + b"\xff\xac"  # at the page's corner
    data = b"".join(struct.pack(">IBBBI", kind, kind, 0, 1, len(body)) + body for kind, body in segments.items())
    with closing(pdfium.PdfDocument(_ONE_PICTURE % (*size, len(data), data))) as document:
        [picture] = document[0].get_objects()
        return bytes(picture.get_bitmap().buffer)
