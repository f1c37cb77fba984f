"""Pools a net's frames into slots, each of which holds at most one symbol.

A symbol spreads over a few frames and most frames are blank, so a line has a fifth as many slots as frames, and most
slots leave no choice. A slot obeys the rules of a CTC frame, so that the search is the same, only shorter.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hwr import Floats

BLANK = 0
DEPTH = 6.5
"""Nats under a frame's best class, below which a class is not worth a branch: about 1 in 700."""
_DIP = 0.995  # a frame inside a run that is less sure of its symbol than this may part a doubled one
_TINY = 1e-12


class Slot(NamedTuple):
    frame: int
    touches: bool
    """No blank comes before it, so the previous slot's symbol is not written again here."""
    choices: list[tuple[float, int]]
    """Log probabilities and their classes, likeliest first."""


class Runs:
    """The runs of frames that have one likeliest symbol, which is BLANK where none is worth a branch."""

    def __init__(self, logits: Floats) -> None:
        self._logits = logits
        count, classes = logits.shape
        top = logits.max(1)
        self._frames, self._labels = np.divmod((logits > (top - DEPTH)[:, None]).ravel().nonzero()[0], classes)
        weights = np.exp(logits[self._frames, self._labels] - top[self._frames])
        self._chances = weights / np.bincount(self._frames, weights, count)[self._frames]

        rising = np.argsort(self._chances)
        inked = rising[self._labels[rising] != BLANK]
        leaders, leads = np.zeros(count, np.intp), np.zeros(count)
        leaders[self._frames[inked]] = self._labels[inked]  # the last, and so the likeliest, stays
        leads[self._frames[inked]] = self._chances[inked]

        begins = _run_beginnings(leaders, leads)
        self._starts = begins.nonzero()[0]
        self._peaks = np.lexsort((-leads, begins.cumsum()))[self._starts]
        self._leaders = leaders[self._starts]
        # A run's symbol is written if any frame says so. What is left is shared as in the frame where it peaks.
        misses = np.maximum(1 - leads, _TINY)
        self._missed = np.multiply.reduceat(misses, self._starts)
        self._scales = self._missed / misses[self._peaks]
        self.slots = self._likely()

    def _likely(self) -> list[Slot]:
        """The slots that may hold a symbol, with their likely choices."""
        choices: dict[int, list[tuple[float, int]]] = {}
        slots = []
        previous = BLANK
        for peak, leader in zip(self._peaks.tolist(), self._leaders.tolist(), strict=True):
            if leader != BLANK:
                slots.append(Slot(peak, previous != BLANK, choices.setdefault(peak, [])))
            previous = leader
        run_at = np.full(len(self._logits), -1)
        run_at[self._peaks] = np.where(self._leaders == BLANK, -1, np.arange(len(self._peaks)))
        entries = (run_at[self._frames] >= 0).nonzero()[0]
        frames, labels = self._frames[entries], self._labels[entries]
        runs = run_at[frames]
        leading = labels == self._leaders[runs]
        scores = np.log(np.where(leading, 1 - self._missed[runs], self._chances[entries] * self._scales[runs]))
        order = np.argsort(-scores)
        for frame, score, label in zip(
            frames[order].tolist(), scores[order].tolist(), labels[order].tolist(), strict=True
        ):
            if score > -DEPTH or not choices[frame]:
                choices[frame].append((score, label))
        return slots

    def everything(self) -> tuple[list[int], Floats]:
        """Every run's frame, blank runs included, and its log probability for every class."""
        logits, frames = self._logits, self._peaks.copy()
        runs = np.repeat(np.arange(len(frames)), np.diff(self._starts, append=len(logits)))
        least_blank = np.lexsort((logits[:, BLANK] - logits[:, BLANK + 1 :].max(1), runs))[self._starts]
        frames[self._leaders == BLANK] = least_blank[self._leaders == BLANK]
        scores = logits[frames] - logits[frames].max(1, keepdims=True)
        scores += np.log(self._scales / np.exp(scores).sum(1))[:, None].astype(np.float32)
        inked = self._leaders.nonzero()[0]
        scores[inked, self._leaders[inked]] = np.log1p(-self._missed[inked])
        return frames.tolist(), scores


def _run_beginnings(leaders: NDArray[np.intp], leads: Floats) -> NDArray[np.bool_]:
    begins = np.ones(len(leaders), bool)
    np.not_equal(leaders[1:], leaders[:-1], out=begins[1:])
    # A dip between two peaks of one symbol is a run of its own: a blank there doubles the symbol, as in 1000.
    dips = (leads[1:-1] < np.minimum(np.minimum(leads[:-2], leads[2:]), _DIP)) & ~(begins[1:-1] | begins[2:])
    begins[1:-1] |= dips
    begins[2:] |= dips
    return begins
