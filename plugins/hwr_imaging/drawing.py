"""Sets lines of text in a font, a little unevenly, to train on. Ink is uint8, with 0 for paper."""

from collections.abc import Sequence

import numpy as np

import hwr

_BORDER = 4


def loosened(rng: np.random.Generator, line: hwr.Grey, wobble: float, spacing: float) -> hwr.Grey:
    """A whole line with its gaps about `spacing` pixels wider, and what is between them astray by about `wobble`.

    It is only parted where there is no ink from top to bottom, so no join breaks.
    """
    edges = np.flatnonzero(np.diff(line.any(0), prepend=False, append=False)).reshape(-1, 2)
    if not len(edges):
        return paste([(line, 0, 0)])
    gaps = edges[:, 0] - np.append(edges[0, 0], edges[:-1, 1])
    widened = np.maximum(gaps * rng.uniform(0.85, 1.5) + spacing + rng.normal(0, wobble / 2, len(gaps)), 0)
    lefts = edges[:, 0] + (widened - gaps).cumsum()
    pieces = zip(edges.tolist(), lefts.tolist(), rng.normal(0, wobble, len(gaps)).tolist(), strict=True)
    return paste([(line[:, start:end], round(x), round(y)) for (start, end), x, y in pieces])


def typeset(
    rng: np.random.Generator, face: hwr.Typeface, text: str, wobble: float = 0.0, spacing: float = 0.0, gap: float = 6.0
) -> hwr.Grey:
    """Left-to-right `text`. Letters stray by about `wobble` pixels, and stand `spacing` pixels further apart.

    Words stand about `gap` pixels further apart than the font has them.
    """
    stamps, pen = [], 0.0
    clusters = hwr.clusters_of(text) or [" "]
    for cluster, (across, down) in zip(clusters, rng.normal(0, wobble, (len(clusters), 2)).tolist(), strict=True):
        (ink, left, top), advance = face.stamp(cluster)
        stamps.append((ink, round(pen + left + across / 2), round(top + down)))
        pen += advance + spacing
        if cluster == " ":
            pen += gap + rng.uniform(-6, 6) + 2 * max(spacing, 0)
    return paste(stamps)


def paste(stamps: Sequence[tuple[hwr.Grey, int, int]]) -> hwr.Grey:
    """All the stamps on one sheet, with a narrow border."""
    left, top = min(x for _, x, _ in stamps) - _BORDER, min(y for _, _, y in stamps) - _BORDER
    right, bottom = max(x + ink.shape[1] for ink, x, _ in stamps), max(y + len(ink) for ink, _, y in stamps)
    sheet = np.zeros((bottom - top + _BORDER, right - left + _BORDER), np.uint8)
    for ink, x, y in stamps:
        spot = sheet[y - top : y - top + len(ink), x - left : x - left + ink.shape[1]]
        np.maximum(spot, ink, out=spot)
    return sheet
