"""What simulated pages are made of."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from hwr import Floats, Grey
from hwr_imaging.chance import Random, between, pick, weighted


class Hand(NamedTuple):
    """Lines that might share a page, as level strips of ink (0 for paper) that are as high as their line."""

    strips: Sequence[Grey]
    share: float
    is_print: bool = False

    def writing(self, rng: Random, width: float, height: float, stretch: float = 1.0) -> Floats:
        """Ink from 0 to 1, at most this wide, and cut between words where it can be. It may have no columns."""
        strip = pick(rng, self.strips)
        scale = height / len(strip) * stretch
        wanted = max(1, int(width / scale))
        strip = strip[:, between(rng, 0, max(0, strip.shape[1] - wanted)) :]
        while strip.shape[1] < wanted:
            gap = np.zeros((len(strip), between(rng, 0, len(strip) // 4)), np.uint8)
            strip = np.hstack([strip, gap, pick(rng, self.strips)])
        is_inked = strip[:, :wanted].max(0) > 90
        gaps = np.flatnonzero(~is_inked)
        is_inked[: next(iter(gaps[gaps < wanted / 3]), 0)] = False
        is_inked[next(iter(gaps[gaps > wanted / 2][::-1]), wanted) :] = False
        columns = np.flatnonzero(is_inked)
        if len(columns) < 3 or strip[:, columns].max(1).mean() < 50:  # a stray dot or dash is no line
            return np.zeros((round(height), 0), np.float32)
        strip = strip[:, columns[0] : columns[-1] + 1]
        size = max(2, round(strip.shape[1] * scale)), round(height)
        return cv2.resize(strip, size, interpolation=cv2.INTER_AREA) * np.float32(1 / 255)


class Stock(NamedTuple):
    hands: Mapping[str, Hand]
    photos: Sequence[Grey]
    """Of anything but writing."""
    ornaments: Sequence[tuple[Grey, Grey]]
    """Small pictures, each with its opacity."""
    entries: Mapping[bool, Sequence[Grey]]
    """Strips of what fills a narrow cell, such as 8,5 or a dash, by whether they are printed."""

    def entry(self, rng: Random, is_print: bool, width: float, height: float) -> Floats:
        """Ink from 0 to 1, at most this wide. It may have no columns."""
        strips = (pick(rng, self.entries[is_print]) for _ in range(12))
        if (strip := next((each for each in strips if each.shape[1] * height < width * len(each)), None)) is None:
            return np.zeros((round(height), 0), np.float32)
        size = max(2, round(strip.shape[1] * height / len(strip))), round(height)
        return cv2.resize(strip, size, interpolation=cv2.INTER_AREA) * np.float32(1 / 255)

    def hand(self, rng: Random, only_print: bool = False) -> Hand:
        shares = {name: hand.share for name, hand in self.hands.items() if hand.is_print or not only_print}
        return self.hands[weighted(rng, shares)]
