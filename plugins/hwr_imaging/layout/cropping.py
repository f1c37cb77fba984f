"""Takes lines out of their page, and knows a line that someone else took out."""

import cv2
import numpy as np

from hwr import Box, Grey, Region
from hwr_imaging.layout.finding import Found
from hwr_imaging.layout.pieces import SMALLEST_SIZE
from hwr_imaging.rasters import grown

HAZE = 12
"""Ink this pale is the grain of the paper."""


def is_one_among_neighbours(lines: list[Found], page: Region, source: Region) -> bool:
    """Whether the source is a line that was cut from a page together with parts of those above and below."""
    main = max(lines, key=lambda line: len(line.ink.x))
    to_source = np.linalg.solve(source.to_source, page.to_source)[1]
    scale = np.hypot(*to_source[:2])

    def is_cut_off(line: Found) -> bool:
        rows = to_source[0] * line.ink.x + to_source[1] * line.ink.y + to_source[2]
        from_edge = np.minimum(rows, len(source.image) - scale - rows) / scale
        is_sliver = min(line.box.width, line.box.height) < 0.7 * main.box.height and from_edge.min() < 0.2 * line.size
        return bool(is_sliver or np.count_nonzero(from_edge < 1) > 0.5 * len(rows) / line.size)

    return len(source.image) < 3.5 * scale * main.box.height and all(line is main or is_cut_off(line) for line in lines)


def cut_out(page: Region, inked: Grey, line: Found) -> Region:
    """The line on white: others' ink is erased, and pale ink is kept only near its own."""
    pad = round(line.size / 5) + 1
    left, top, right, bottom = box = Box(*np.add(line.box, [-pad, -pad, pad, pad]).tolist()).within(page.bounds)
    own = line.ink.mask(box)
    others = inked[top:bottom, left:right] & ~own
    their_edges = grown(others, 5, 5) & ~grown(own, 3, 3)
    kept: Grey = grown(own, 2 * pad, 2 * pad) & ~(others | their_edges)
    crop = page.crop(box)
    ink = ~crop.image * kept
    darkest = np.quantile(ink[line.ink.y - top, line.ink.x - left][::4], 0.8)
    gain = 255 / (darkest - HAZE)  # the pen may be paler than the rest of the page's
    image = cv2.addWeighted(ink, -gain, ink, 0, 255 + gain * HAZE)
    return crop.replace(image=image, legible=line.size >= SMALLEST_SIZE).turned(line.turn)
