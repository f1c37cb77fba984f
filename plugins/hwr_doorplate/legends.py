"""The words above and below a plate's number: a street, a room, a name."""

import numpy as np

from hwr import Box, Frame, Region
from hwr_layout.centrelines import WORD_GAP, Centreline, joined
from hwr_layout.pyramid import Pyramid
from hwr_layout.tracing import look

_SMALLEST = 32
"""Pixels. Beside a lower number, smaller words could not be read."""
_SEEN_AS = 72
"""The number's height as the line finder is shown it, which suits words of a quarter to the whole of that."""
_REACH = np.array([-3.5, -2, 3.5, 2.5])
"""How far a plate may go on around its number, in the number's heights."""
_LIKELY, _LEVEL, _FEW_LETTERS = 0.85, 0.9, 1.2
_OVERSHOOT, _ROWS = 0.4, 48
_LEAST_CONFIDENCE = 0.5
"""Bricks and slats can pass for lines, but not for words."""


def legends(photo: Region, number: Box) -> list[Region]:
    """From the top."""
    [box] = photo.replace(to_source=np.linalg.inv(photo.to_source)).locate([number])
    if not _SMALLEST <= box.height <= len(photo.image) / 2:
        return []
    plate = photo.crop(np.add(box, box.height * _REACH))
    picture = Pyramid(plate.image)
    seen = look(picture, Frame(), _SEEN_AS / box.height).lines
    level = (line._replace(points=line.path, frame=Frame()) for line in seen if line.frame.across.real > _LEVEL)
    words = (line for line in joined(level, WORD_GAP) if line.score > _LIKELY and _is_whole(line, picture))
    lines = sorted((line for line in words if line.length > _FEW_LETTERS * line.height), key=lambda at: at.middle.imag)
    cuts = (_cut(plate, picture, line) for line in lines)
    return [cut for cut in cuts if cut.box.within(number).area < number.area / 3]  # the number is not read again


def _is_whole(line: Centreline, picture: Pyramid) -> bool:
    """Part of a line would be read as surely as all of it."""
    return min(line.start.real, picture.width - line.end.real) > _OVERSHOOT * line.height


def _cut(plate: Region, picture: Pyramid, line: Centreline) -> Region:
    """In the photo's own shades, which is how the reader knows plates."""
    step = line.height / _ROWS
    xs = np.arange(line.start.real - _OVERSHOOT * line.height, line.end.real + _OVERSHOOT * line.height, step)
    middles = xs + 1j * np.interp(xs, line.points.real, line.points.imag)
    ends, half = middles[[0, -1]], 0.5j * line.height
    band = plate.bent(picture.band(middles, 1j * step, _ROWS), [0, len(xs)], ends - half, ends + half)
    return band.replace(level="line", least_confidence=_LEAST_CONFIDENCE)
