"""The connected shapes of a mask, and the runs of them that could be a number. Lengths are in character heights."""

from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

import hwr

LOWEST = 10
"""Pixels. A lower shape is too coarse to read."""
MOST_SHAPES = 300
"""Only the tallest are paired, which keeps gravel and leaves from taking long."""
WIDEST = 1.5
LEAST_FILL = 0.12
"""Of a shape's box. Frames and branches fill less."""
MOST_FILL, BAR = 0.85, 0.4
"""Bricks and windows fill more of their box. So do 1 and I, which are narrower than `BAR`."""
SAME_HEIGHT = 0.75
WIDEST_GAP, WIDEST_HYPHENATED = 1.1, 1.6
OVERHANG = 0.25
"""How far italic characters may reach over each other."""
STEP, SLOPE = 0.15, 0.25
"""How much higher or lower the next character may stand: this much, and this much for each unit across."""
SPACE_GAP, SPACE_PITCH = 0.3, 1.25
"""A space is a gap this wide, where the step from centre to centre is also this many times the usual one."""


class Shapes:
    """A shape is known by its number, which indexes each array. Number 0 is the ground."""

    def __init__(self, mask: NDArray[np.bool_]) -> None:
        _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8), connectivity=8)
        self.labels = labels.astype(np.int32, copy=False)
        self.bounds = hwr.Box(0, 0, mask.shape[1], mask.shape[0])
        stats[0] = 0
        self.lefts, self.tops, self.widths, self.heights, self.areas = stats.astype(np.int64).T
        self.rights, self.bottoms = self.lefts + self.widths, self.tops + self.heights
        self.boxes = np.column_stack([self.lefts, self.tops, self.rights, self.bottoms])

    def runs(self) -> Iterator[list[int]]:
        """Characters side by side, from the left. A run with spaces is also given word by word, as in ROOM 12."""
        shapes = self._character_like()
        following = self._following(shapes)
        for first in sorted(set(shapes.tolist()) - set(following.values())):
            run = [first]
            while run[-1] in following:
                run.append(following[run[-1]])
            yield run
            if spaces := self.spaces(run):
                yield from (run[start:stop] for start, stop in pairwise([0, *spaces, len(run)]))

    def mark_between(self, left: int, right: int) -> list[int]:
        """The hyphen or full stop between two characters, if there is one."""
        height = (self.heights[left] + self.heights[right]) / 2
        baseline = (self.bottoms[left] + self.bottoms[right]) / 2
        centres, rises = self.lefts + self.widths / 2, (baseline - self.bottoms) / height
        between = np.flatnonzero((centres > self.rights[left]) & (centres < self.lefts[right]) & (abs(rises) < 0.6))
        for shape in between.tolist():
            wide, high = self.widths[shape] / height, self.heights[shape] / height
            is_hyphen = rises[shape] > 0.15 and 0.18 < wide < WIDEST_GAP and high < 0.8 * wide
            is_stop = abs(rises[shape]) < 0.08 and min(wide, high) > 0.1
            if (is_hyphen or is_stop) and high < 0.35:
                return [shape]
        return []

    def _character_like(self) -> NDArray[np.intp]:
        fill = self.areas / np.maximum(self.widths * self.heights, 1)
        hollow = (fill < MOST_FILL) | (self.widths < BAR * self.heights)
        sized = (self.heights >= LOWEST) & (self.widths < WIDEST * self.heights)
        cornered = np.bincount(self.labels[[0, 0, -1, -1], [0, -1, 0, -1]], minlength=len(fill)) > 1  # the ground
        shapes = np.flatnonzero(~cornered & sized & (fill > LEAST_FILL) & hollow)
        return shapes[np.argsort(-self.heights[shapes], kind="stable")[:MOST_SHAPES]]

    def _following(self, shapes: NDArray[np.intp]) -> dict[int, int]:
        """For each shape that has one, the nearest on its right that could be the next character."""
        one, other = shapes[:, None], shapes
        taller = np.maximum(self.heights[one], self.heights[other])
        across = (self.lefts[other] + self.rights[other] - self.lefts[one] - self.rights[one]) / (2 * taller)
        down = (self.tops[other] + self.bottoms[other] - self.tops[one] - self.bottoms[one]) / (2 * taller)
        gaps = (self.lefts[other] - self.rights[one]) / taller
        alike = np.minimum(self.heights[one], self.heights[other]) > SAME_HEIGHT * taller
        near = (gaps > -OVERHANG) & (gaps < WIDEST_HYPHENATED)
        fits = alike & near & (across > 0) & (abs(down) < STEP + SLOPE * across)
        following = {}
        for row in np.flatnonzero(fits.any(axis=1)):
            nearest = np.where(fits[row], across[row], np.inf).argmin()
            left, right = int(shapes[row]), int(shapes[nearest])
            if gaps[row, nearest] < WIDEST_GAP or self.mark_between(left, right):
                following[left] = right
        return following

    def spaces(self, run: list[int]) -> list[int]:
        """The places in a run where a word starts. A narrow 1 leaves a wide gap too, but keeps the pitch."""
        if len(run) < 3:
            return []
        gaps = (self.lefts[run[1:]] - self.rights[run[:-1]]) / self.heights[run].mean()
        pitches = np.diff(self.lefts[run] + self.rights[run])
        usual = np.sort(pitches)[(len(pitches) - 1) // 2]
        wide = np.flatnonzero((gaps > SPACE_GAP) & (pitches > SPACE_PITCH * usual)).tolist()
        return [place + 1 for place in wide if not self.mark_between(run[place], run[place + 1])]
