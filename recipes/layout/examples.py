"""What each of the layout's nets is shown."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import partial

import cv2
import numpy as np

from hwr import Grey
from hwr_imaging.chance import Random, between, happens, pick, spread
from hwr_layout.bands import WIDE_REACH
from hwr_layout.simulator.bands import cut_from_a_page, cut_from_cells
from hwr_layout.simulator.photos import Photo, photograph, view
from hwr_layout.simulator.stock import Stock
from hwr_layout.simulator.truth import INSIDE, TABLES

_REAL, _TABULAR = 0.3, 0.35
"""Shares of the views: of real pages, and of the rest, those that are sought out for showing a table."""
_BAND_COLUMNS = 256
_VIEWS_OF_A_PAGE, _PAGES_KEPT = 6, 300


class Views:
    """Of real pages and simulated ones. A page takes twenty times as long to make as a view, so each gives several."""

    def __init__(self, stock: Stock, real: Sequence[Photo]) -> None:
        self._stock, self._real = stock, real
        self._recent: deque[Photo] = deque(maxlen=_PAGES_KEPT)

    def __call__(self, rng: Random) -> Photo:
        if self._real and happens(rng, _REAL):
            return view(rng, pick(rng, self._real))
        if len(self._recent) < _PAGES_KEPT / 5 or happens(rng, 1 / _VIEWS_OF_A_PAGE):
            self._recent.append(photograph(rng, self._stock))
        if happens(rng, _TABULAR):
            views = (view(rng, photo, turned=0.12) for photo in self._with_tables(rng))
            if seen := next((each for each in views if (each.truth[..., TABLES] & INSIDE > 0).mean() > 0.4), None):
                return seen
        return view(rng, pick(rng, self._recent))

    def _with_tables(self, rng: Random) -> Iterator[Photo]:
        photos = (pick(rng, self._recent) for _ in range(20))
        return (photo for photo in photos if photo.truth[::32, ::32, TABLES].any())


def cleaner(stock: Stock, rng: Random) -> tuple[Grey, Grey]:
    """A wide band, and the line's own ink in it."""
    bands: list[tuple[Grey, Grey]] = []
    while sum(band.shape[1] for band, _ in bands) < _BAND_COLUMNS:
        in_cells = happens(rng, 0.12)
        hand = stock.hands[pick(rng, ["numbers", "numbers", "print"])] if in_cells else stock.hand(rng)
        strip = hand.writing(rng, min(spread(rng, 60, 2000), 2 * _BAND_COLUMNS), 64)
        if strip.size:
            cut = cut_from_cells if in_cells else partial(cut_from_a_page, is_print=hand.is_print)
            bands.append(cut(rng, cv2.convertScaleAbs(strip, alpha=255), WIDE_REACH))
    band, own = (np.hstack(parts)[:, :_BAND_COLUMNS] for parts in zip(*bands, strict=True))
    return band, own


def orienter(stock: Stock, rng: Random) -> tuple[Grey, np.int64]:
    """A wide band, and how it was flipped."""
    flips = between(rng, 0, 3)
    return cleaner(stock, rng)[0][:: -1 if flips & 1 else 1, :: -1 if flips & 2 else 1], np.int64(flips)
