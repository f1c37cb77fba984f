"""Where the writing lies in the picture of one line, and what centreline it takes."""

from typing import NamedTuple, Self

import cv2
import numpy as np

from hwr import Floats, Grey

STRAY_SHARES = (0.001, 0.998)
"""A line spans the ink between these shares, counted from its top, so that one long tail does not shrink it."""
HEADROOM = 1.12
LOWEST_SPAN = 6
"""Pixels. A lone dash is not blown up to the height of a letter."""
SPAN_IN_DEVIATIONS = 6.5
"""About how tall a line is, in standard deviations of its ink from its middle."""


class Writing(NamedTuple):
    """A mask of ink, cropped to it."""

    mask: Grey
    left: int
    top: int
    step: int
    counts: Floats
    """The ink in each row of each upright slice, `step` pixels wide."""

    @classmethod
    def of(cls, mask: Grey, left: int = 0, top: int = 0) -> Self | None:
        x, y, columns, rows = cv2.boundingRect(mask)
        if max(columns, rows) < 2:
            return None
        mask = mask[y : y + rows, x : x + columns]
        step = max(4, min(rows // 4, columns // 4), columns // 2000)
        edges = np.arange(0, columns + step, step)
        edges[-1] = columns
        totals = cv2.integral(mask).take(edges, axis=1)
        totals = totals[1:] - totals[:-1]
        return cls(mask, left + x, top + y, step, (totals[:, 1:] - totals[:, :-1]).astype(np.float32))

    def centreline(self) -> tuple[Floats, Floats, float]:
        """Points along the middle of the line, as x and y, and how tall a band about them holds it."""
        rows, columns = self.mask.shape
        xs = (np.arange(self.counts.shape[1]) + 0.5) * self.step
        if columns < 2 * rows:  # a letter or a short word has no centreline of its own
            centres, lowest, profile = np.zeros(len(xs)), 0.0, self.counts.sum(1).cumsum()
        else:
            centres = self._centres(xs)
            lowest = centres.max()
            lifts = (lowest + 0.5 - centres).astype(np.intp)
            profile = np.bincount((np.arange(rows)[:, None] + lifts).ravel(), self.counts.ravel()).cumsum()
        top, bottom = profile.searchsorted([share * profile[-1] for share in STRAY_SHARES]).tolist()
        return xs, centres + ((top + bottom + 1) / 2 - lowest), max(bottom - top + 1, LOWEST_SPAN) * HEADROOM

    def _centres(self, xs: Floats) -> Floats:
        """The centre of mass in each slice, smoothed over a few words."""
        rows, columns = self.mask.shape
        ys = np.arange(rows, dtype=np.float32)
        masses, moments, squares = (np.array([np.ones_like(ys), ys, ys * ys]) @ self.counts).astype(float)
        mass = masses.sum()
        spread = np.sqrt(max(squares.sum() - moments @ (moments / (masses + 1e-6)), 0) / mass)
        thickness = min(rows, SPAN_IN_DEVIATIONS * spread + LOWEST_SPAN)
        trend = moments.sum() / mass
        if columns > 6 * thickness:  # smoothing alone would lag behind a slope at both ends
            offsets = xs - xs @ masses / mass
            trend += offsets * (offsets @ moments) / (offsets**2 @ masses + 1)
        smooth = np.array([masses, moments - trend * masses])
        window = (int(3 * thickness / self.step) | 1, 1)
        for _ in range(2):
            smooth = cv2.blur(smooth, window, borderType=cv2.BORDER_CONSTANT)
        centres: Floats = trend + smooth[1] / (smooth[0] + 0.01 * self.step)
        return centres

    def has_rules(self) -> bool:
        """Whether level strokes, each longer than the line is high, run along a third of it."""
        rows, columns = self.mask.shape
        if columns < 4 * rows:
            return False
        thickened = cv2.boxFilter(self.counts, -1, (1, 3), normalize=False)
        crossed = (thickened >= 0.9 * self.step).view(np.uint8)
        rules = cv2.erode(crossed, np.ones((1, 7), np.uint8), borderValue=(0,))
        return bool(3 * cv2.countNonZero(rules) > rules.shape[1] and rules.any(0).mean() > 1 / 3)

    def without_rules(self) -> Self | None:
        """Less a form's rules and the uprights of its frame, unless they are nearly all there is."""
        rows = len(self.mask)
        thickened = cv2.dilate(self.mask, np.ones((3, 3), np.uint8))
        rules = _runs(thickened, 3 * rows // 2, 1)
        if rules.any(0).mean() < 0.5:
            return self
        frame: Grey = cv2.dilate(rules, np.ones((3, rows // 2 | 1), np.uint8))
        inside: Grey = self.mask & ~frame
        # A tall letter is as straight as an upright, but has others beside it.
        uprights: Grey = cv2.dilate(_runs(thickened, 1, 3 * rows // 5), np.ones((rows // 2 | 1, 5), np.uint8))
        letters = _runs(cv2.dilate(cv2.subtract(inside, uprights), np.ones((1, 3), np.uint8)), 1, rows // 10).max(0)
        near_letters = cv2.dilate(letters[None], np.ones((1, rows | 1), np.uint8))
        rest = inside & near_letters
        if cv2.countNonZero(rest) < 0.1 * cv2.countNonZero(self.mask):
            return self
        return self.of(rest, self.left, self.top)

    def may_have_dust(self) -> bool:
        """Whether most of the box is empty, from side to side or from top to bottom."""
        if max(self.mask.shape) < 32:
            return False
        above = self.counts.sum(1).cumsum()
        top, bottom = above.searchsorted([0.1 * above[-1], 0.9 * above[-1]]).tolist()
        inked = self.counts.sum(0)
        return bool(len(above) > 4.5 * (bottom - top + 1) or np.count_nonzero(inked) < 0.6 * len(inked))

    def without_dust(self) -> Self | None:
        """Less the specks that lie too far from any stroke to be its marks."""
        _, labels, stats, _ = cv2.connectedComponentsWithStats(self.mask)
        lefts, tops, widths, heights, areas = stats[1:].T
        lengths = np.maximum(widths, heights)
        size = np.quantile(lengths, 0.6, weights=areas.astype(float) ** 2, method="inverted_cdf")
        size = min(size, 2 * heights.max())
        strokes = (lengths >= 0.3 * size) & (heights >= 0.25 * size)  # a stray dash or accent is no letter
        cell = max(1, int(size / 4))
        near = np.zeros((len(labels) // cell + 1, labels.shape[1] // cell + 1), np.uint8)
        for left, top, width, height in stats[1:][strokes, :4].tolist():
            near[top // cell : (top + height) // cell + 1, left // cell : (left + width) // cell + 1] = 1
        near = cv2.dilate(near, np.ones((7, 13), np.uint8))
        kept = np.append(np.uint8(0), near[(tops + heights // 2) // cell, (lefts + widths // 2) // cell])
        return self if kept[1:].all() else self.of(kept.take(np.asarray(labels, np.intp)), self.left, self.top)


def _runs(mask: Grey, width: int, height: int) -> Grey:
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((height | 1, width | 1), np.uint8))
