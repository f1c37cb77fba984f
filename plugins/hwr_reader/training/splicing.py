"""Cuts real lines at word or syllable boundaries, and joins the pieces in new orders.

A few thousand lines are soon learnt by heart. Their pieces are not.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

import hwr
from hwr_imaging.chance import Random, between, happens, pick
from hwr_reader.network import FRAME_WIDTH, MARGIN, LineNetwork
from hwr_reader.strips import HEIGHT


class Piece(NamedTuple):
    ink: hwr.Grey
    text: str


class Cutter:
    """Finds the boundaries with an earlier reader, wherever that reads both sides of one as the label has them."""

    def __init__(self, state: hwr.State, stretch: float, after: str) -> None:
        """A cut may follow any of the characters `after`."""
        self._network, self._stretch, self._after = LineNetwork(state["graph"]), stretch, after
        self._symbols = ["", *hwr.unpack_texts(state["symbols"])]

    def cut(self, ink: hwr.Grey, text: str, least_read: float) -> list[Piece]:
        """No pieces unless the share `least_read` of `text` is read in `ink`."""
        read, columns = self._read(ink)
        darkness = cv2.blur(ink.sum(0, dtype=np.float32)[None], (5, 1))[0]
        kept = [index for index, character in enumerate(text) if character != " "]
        cuts = [(0, 0)]
        blocks = Levenshtein.opcodes([text[index].lower() for index in kept], read).as_matching_blocks()
        if sum(block.size for block in blocks) < least_read * len(kept):
            return []
        for block in blocks:
            for step in range(1, block.size):
                place = kept[block.a + step]
                left, right = columns[block.b + step - 1 : block.b + step + 1]
                if text[place - 1] in self._after and right > left >= cuts[-1][1]:
                    cuts.append((place, left + _last_gap(darkness[left : right + 1])))
        cuts.append((len(text), ink.shape[1]))
        return [Piece(ink[:, left:right], text[start:end]) for (start, left), (end, right) in pairwise(cuts)]

    def _read(self, ink: hwr.Grey) -> tuple[list[str], list[int]]:
        """The characters but for spaces, in lower case, and the column of each."""
        scale = HEIGHT / len(ink) * self._stretch
        strip = cv2.resize(ink, (math.ceil(ink.shape[1] * scale), HEIGHT), interpolation=cv2.INTER_AREA) / np.float32(
            255
        )
        best = self._network.logits([strip])[0].argmax(1)
        frames = np.flatnonzero(np.diff(best, prepend=0))
        columns = (((frames + 0.5) * FRAME_WIDTH - MARGIN) / scale).clip(0, ink.shape[1] - 1).astype(int)
        found = [(c, x) for label, x in zip(best[frames], columns.tolist(), strict=True) for c in self._symbols[label]]
        return [c.lower() for c, _ in found if c != " "], [x for c, x in found if c != " "]


def _last_gap(darkness: hwr.Floats) -> int:
    """The middle of the last run of palest columns: marks that stray from their word stray to the right."""
    palest = np.flatnonzero(darkness <= darkness.min() + 255)
    run = np.split(palest, np.flatnonzero(np.diff(palest) > 1) + 1)[-1]
    return int(run[len(run) // 2])


class Splicer:
    """Pieces of the lines of one set. No result is over `widest` columns, unless a single piece is."""

    def __init__(self, lines: Sequence[Sequence[Piece]], hands: Sequence[str], widest: int, ending: str = "") -> None:
        """`ending` parts the last piece of a line from whatever is put after it."""
        self._widest = widest
        self._lines = [[*line[:-1], _ended(line[-1], ending)] for line in lines]
        by_hand = defaultdict(list)
        for line, hand in zip(self._lines, hands, strict=True):
            by_hand[hand].append(line)
        self._companions = [by_hand[hand] for hand in hands]
        # A long line is taken the more often, so that all of the writing is seen alike.
        widths = [sum(piece.ink.shape[1] for piece in line) for line in lines]
        self._turns = [index for index, width in enumerate(widths) for _ in range(1 + 2 * width // widest)]

    @property
    def widest(self) -> int:
        """The most columns that a result may have."""
        return max(self._widest, *(piece.ink.shape[1] for line in self._lines for piece in line))

    def excerpt(self, rng: Random) -> tuple[hwr.Grey, str]:
        """A whole line, or as much of one as fits."""
        line = self._lines[pick(rng, self._turns)]
        fitting = len(self._fitting(line))
        start = between(rng, -fitting // 3, len(line) - fitting + fitting // 3) if fitting < len(line) else 0
        return _joined(self._fitting(line[max(0, start) :]))

    def spliced(self, rng: Random) -> tuple[hwr.Grey, str]:
        """Short runs of pieces, mostly by one hand."""
        lines = self._companions[pick(rng, self._turns)] if happens(rng, 0.7) else self._lines
        pieces: list[Piece] = []
        width, wanted = 0, self._widest * rng.uniform(0.4, 1.2)
        while width < wanted:
            line = pick(rng, lines)
            start = between(rng, 0, len(line) - 1)
            run = line[start : start + between(rng, 1, 3)]
            pieces += run
            width += sum(piece.ink.shape[1] for piece in run)
        return _joined(self._fitting(pieces))

    def short(self, rng: Random) -> tuple[hwr.Grey, str]:
        line = self._lines[pick(rng, self._turns)]
        start = between(rng, 0, len(line) - 1)
        return _joined(line[start : start + between(rng, 1, 2)])

    def _fitting(self, pieces: Sequence[Piece]) -> Sequence[Piece]:
        ends = np.cumsum([piece.ink.shape[1] for piece in pieces])
        return pieces[: max(1, int(ends.searchsorted(self._widest)))]


def _ended(piece: Piece, ending: str) -> Piece:
    gap = len(piece.ink) // 4 * len(ending)
    return Piece(np.pad(piece.ink, ((0, 0), (0, gap))), piece.text + ending)


def _joined(pieces: Sequence[Piece]) -> tuple[hwr.Grey, str]:
    return np.hstack([piece.ink for piece in pieces]), "".join(piece.text for piece in pieces).strip()
