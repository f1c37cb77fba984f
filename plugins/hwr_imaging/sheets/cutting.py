"""Finding a filled sheet in a scan or photo, and cutting out what was written."""

from typing import NamedTuple

import cv2
import numpy as np

import hwr
from hwr import Box, Floats, Grey
from hwr_imaging.glyphs.ink import Components, on_paper
from hwr_imaging.sheets import layout
from hwr_imaging.sheets.layout import Sheet

SCALE = 7
"""Pixels to the millimetre on the straightened sheet, which makes a cell about 160 pixels wide."""
LARGEST_SIDE = 3000
"""A larger picture is shrunk first, or straightening would skip over thin strokes."""
DRIFT = round(2.5 * SCALE)
"""How far curled paper may move a cell from where the corner marks put it."""
INSET = round(1.0 * SCALE)
"""Left out inside the cell's lines."""
LEAST_INK = 0.2
"""How much darker than its paper a stroke is. Pencil is; what shows through from the back is not."""
LEAST_SIZE = 1.2 * SCALE
"""Ink that is smaller both ways is dirt."""
CANCELLED = 0.4
"""The share of a cell that is inked when it has been filled in."""


class Cell(NamedTuple):
    number: int
    label: str
    image: Grey


def cut_sheet(picture: Grey) -> list[Cell]:
    """The cells that hold writing, upright and on white paper."""
    page = _straighten(picture)
    sheet = Sheet.decode(_read_code(page))
    ink = _even_ink(page)
    cells = ((number, label, _inside(ink, layout.cell(number))) for number, label in enumerate(sheet.labels))
    return [Cell(number, label, on_paper(written)) for number, label, written in cells if _is_written(written)]


def _straighten(picture: Grey) -> Grey:
    if (shrink := LARGEST_SIDE / max(picture.shape)) < 1:
        size = np.ceil(np.multiply(picture.shape[::-1], shrink)).astype(int)
        picture = cv2.resize(picture, size.tolist(), interpolation=cv2.INTER_AREA)
    options = cv2.aruco.DetectorParameters()
    options.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    detector = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(layout.MARKER_DICTIONARY), options)
    outlines, ids, _ = detector.detectMarkers(picture)
    numbers = [int(number) for number in np.ravel(ids)] if outlines else []
    found = [
        (number, outline) for number, outline in zip(numbers, outlines, strict=True) if number < len(layout.MARKERS)
    ]
    if len(dict(found)) < len(found):
        raise hwr.InputError("there is more than one sheet in the picture")
    if len(found) < len(layout.MARKERS) - 1:
        raise hwr.InputError(f"only {len(found)} of a sheet's 4 corner marks can be seen: show the whole sheet")
    seen = np.concatenate([outline[0] for _, outline in found])
    printed = np.concatenate([layout.MARKERS[number].corners for number, _ in found]) * SCALE - 0.5
    move, _ = cv2.findHomography(seen, printed)
    size = layout.WIDTH * SCALE, layout.HEIGHT * SCALE
    return cv2.warpPerspective(picture, move, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def _around(page: Grey, box: Box, margin: int) -> Grey:
    left, top, right, bottom = (SCALE * edge for edge in box)
    return page[top - margin : bottom + margin, left - margin : right + margin]


def _read_code(page: Grey) -> str:
    code = _even_ink(_around(page, layout.CODE, DRIFT))
    return str(cv2.QRCodeDetectorAruco().detectAndDecode(on_paper(np.pad(code, DRIFT)))[0])


def _even_ink(page: Grey) -> Floats:
    """How much darker each pixel is than the paper near it, from 0 to 1, whatever the light."""
    widest = round(1.2 * layout.CELL_WIDTH * SCALE)  # wider than anything solid, such as a cancelled cell
    return hwr.ink_of(page, widest) / np.float32(255)


def _inside(ink: Floats, box: Box) -> Floats:
    """What is inside a cell's lines, which are looked for near where they should be."""
    near = _around(ink, box, DRIFT)
    edges = []
    for profile, side in (near.mean(axis=0), box.width * SCALE), (near.mean(axis=1), box.height * SCALE):
        start = int((profile[: 2 * DRIFT] + profile[side:]).argmax())
        edges.append(slice(start + INSET, start + side - INSET))
    inside = near[edges[1], edges[0]]
    return np.asarray(np.clip(inside - np.quantile(inside, 0.25), 0, 1))


def _is_written(ink: Floats) -> bool:
    pieces = Components.of(ink, LEAST_INK)
    inner = Box(0, 0, *ink.shape[::-1])

    def is_stroke(box: Box) -> bool:
        along_an_edge = min(box.right, box.bottom, inner.right - box.left, inner.bottom - box.top) <= INSET
        return max(box.width, box.height) >= LEAST_SIZE and not along_an_edge

    return any(map(is_stroke, pieces.boxes.values())) and sum(pieces.areas.values()) < CANCELLED * ink.size
