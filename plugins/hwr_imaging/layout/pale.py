"""Finds pencil and pale pen beside darker ink, and tells them from rules and from what shows through."""

import math
from typing import NamedTuple, Self

import cv2
import numpy as np

from hwr import Floats, Grey
from hwr_imaging.layout.pieces import Indices
from hwr_imaging.rasters import grown

FAINTEST, GRAINS = 28, 4
"""Pale ink is at least this much darker than white, and so many deviations of the paper's grain."""
CLEAR = 1.3
"""The middle of a stroke is so many times as dark as that."""
DEEPEST = 120
"""Darker ink is found as it is, with its thinner strokes."""
HALO = 9
"""Pixels across. Dark strokes have pale edges, and JPEG rings around them."""
CELLS, SMALLEST_CELL = 50, 16
"""The page is judged in about so many cells a side, each together with its neighbours."""
LEAST_EDGE, WORD_EDGE = 3, 6
"""In sides of a cell. Dust has a shorter outline than the first, and some part of any writing reaches the second."""
SHARP, STEEPEST = 0.81, 0.87
"""Show-through has less than this share of the steepness of dark writing. Only a border is steeper than the second."""
NOISE = 4
"""Pale writing is so many times as deep as the noise around it, which grows in a shadow and looks sharp."""
SHORTEST_RULE = 3
"""In cells."""
RULED = 0.4
"""The edges of what is left of rules agree better than this on two directions. Those of letters run every way."""
OBLIQUE = 0.3
"""The cosine of four times the least angle, 18°, between a rule and an edge that is no part of one."""
CLUTTER = 0.3
"""Where dark strokes have this share of the outline of the pale ones, those are the paper's pattern."""
FLOOR = 0.15
"""Of the depth of the pale ink. What is fainter is not darkened with it."""


def with_pale_writing(page: Grey) -> Grey | None:
    """A flattened page with its pale writing as dark as the rest, or None if it has none."""
    ink = ~page
    cell = max(SMALLEST_CELL, round(math.sqrt(page.size) / CELLS))
    is_apart = grown((ink > DEEPEST).view(np.uint8), HALO, HALO) ^ 1
    apart = ink * is_apart
    faintest = max(FAINTEST, GRAINS * int(np.quantile(apart[::7, ::7], 0.8)))
    if np.count_nonzero(apart > faintest) < LEAST_EDGE * cell:
        return None
    edges = _Edges.of(ink, faintest, cell)
    dark, pale = edges.where(ink.take(edges.places) > DEEPEST), edges.where(apart.take(edges.places) > 0)
    sharp = SHARP * min(STEEPEST, dark.rises.sum() / max(dark.depths.sum(), 1))
    if not pale.are_sharp(sharp).any():
        return None

    turn = np.angle(pale.turns(ink).sum()) / 4
    unruled = cv2.subtract(ink, _rules(ink, float(turn), SHORTEST_RULE * cell))
    edges = _Edges.of(unruled, faintest, cell)
    dark, pale = edges.where(unruled.take(edges.places) > DEEPEST), edges.where(is_apart.take(edges.places) > 0)
    count, turns = pale.around(), pale.turns(unruled)
    oblique = pale.where((turns * np.exp(-4j * turn)).real < OBLIQUE)  # what is left of a rule is sharp too
    is_writing = oblique.are_sharp(sharp) & (dark.around() < CLUTTER * count)
    is_writing &= np.hypot(pale.around(turns.real), pale.around(turns.imag)) < RULED * count
    patches = cv2.connectedComponents(is_writing.view(np.uint8))[1]
    is_sure = is_writing & (oblique.around() >= WORD_EDGE * cell)
    is_sure &= pale.around(pale.depths - NOISE * _noise(ink, pale.places)) > 0
    is_writing &= np.isin(patches, patches[is_sure])
    if not is_writing.any():
        return None
    depths = grown((is_writing * pale.around(pale.depths) / count.clip(1)).astype(np.uint8), 5, 3)
    depths = depths.repeat(cell, axis=0).repeat(cell, axis=1)[: len(page), : page.shape[1]]
    above_floor = cv2.addWeighted(unruled * is_apart, 1, depths, -FLOOR, 0)
    darkened: Grey = cv2.max(ink, cv2.divide(above_floor, depths, scale=255 / (1 - FLOOR)))
    return ~darkened


def _noise(ink: Grey, places: Indices) -> Floats:
    """How far neighbouring pixels usually differ around some places."""
    ranges = cv2.morphologyEx(ink, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    rows, columns = np.divmod(places, ink.shape[1])
    usual: Floats = cv2.medianBlur(ranges[::8, ::8], 9)[rows // 8, columns // 8].astype(np.float32)
    return usual


def _rules(ink: Grey, turn: float, length: int) -> Grey:
    """The ink that runs straight for `length` pixels, at the angle `turn` or across it."""
    thick, middle = grown(ink, 3, 3), length // 2
    found = []
    for angle in (turn, turn + math.pi / 2):
        x, y = round(middle * math.cos(angle)), round(middle * math.sin(angle))
        stick = np.zeros((2 * abs(y) + 1, 2 * abs(x) + 1), np.uint8)
        cv2.line(stick, (abs(x) - x, abs(y) - y), (abs(x) + x, abs(y) + y), (1,))
        found.append(cv2.morphologyEx(thick, cv2.MORPH_OPEN, stick))
    return cv2.add(found[0], found[1])


class _Edges(NamedTuple):
    """The pixels at which a stroke reaches half of its depth."""

    places: Indices
    rises: Floats
    depths: Floats
    shape: tuple[int, ...]
    cell: int

    @classmethod
    def of(cls, ink: Grey, faintest: int, cell: int) -> Self:
        depths, lows = grown(ink, 7, 7), cv2.erode(ink, np.ones((3, 3), np.uint8))
        halves = depths // 2
        places = np.flatnonzero((ink > faintest) & (depths > CLEAR * faintest) & (lows < halves) & (ink >= halves))
        return cls(places, grown(ink, 3, 3).take(places) - lows.take(places), depths.take(places), ink.shape, cell)

    def where(self, chosen: Indices) -> Self:
        return self._replace(places=self.places[chosen], rises=self.rises[chosen], depths=self.depths[chosen])

    def around(self, values: Floats | None = None, cells: int = 5) -> Floats:
        """For each cell and its neighbours, the sum of a value of each edge, or else their number."""
        height, width = (side // self.cell + 1 for side in self.shape)
        rows, columns = np.divmod(self.places, self.shape[1])
        sums = np.bincount(rows // self.cell * width + columns // self.cell, values, height * width)
        grid = sums.reshape(height, width).astype(np.float32)
        return cv2.boxFilter(grid, -1, (cells, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)

    def are_sharp(self, steepness: float) -> Indices:
        """The cells that have enough edges around them, and steep ones."""
        is_steep = self.around(self.rises - steepness * self.depths, cells=15) > 0
        return is_steep & (self.around() >= LEAST_EDGE * self.cell)

    def turns(self, ink: Grey) -> Indices:
        """Each edge's direction as a complex number, at four times its angle: the sides of a square are then alike."""
        smooth = cv2.GaussianBlur(ink, (5, 5), 0)
        across, down = (cv2.Scharr(smooth, cv2.CV_16S, *order).take(self.places) for order in ((1, 0), (0, 1)))
        turns: Indices = np.exp(4j * np.arctan2(down, across))
        return turns
