"""What lies on paper and is not a line of writing. Ink is float32, from 0 to 1."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from hwr import Floats, Grey
from hwr_imaging.chance import Random, between, happens, pick, spread
from hwr_layout.simulator.stock import Hand


def clouds(rng: Random, shape: tuple[int, ...], cells: tuple[float, float]) -> Floats:
    """Smooth noise of unit deviation, with about so many bumps down and across."""
    knots = rng.standard_normal([max(2, int(count)) for count in cells], np.float32)
    return cv2.resize(knots, shape[::-1], interpolation=cv2.INTER_CUBIC)


def paste(ink: Floats, patch: Floats, x: int, y: int) -> None:
    """With its top left corner at (`x`, `y`), which may lie off the sheet."""
    top, left = max(y, 0), max(x, 0)
    view = ink[top : max(y + len(patch), 0), left : max(x + patch.shape[1], 0)]
    np.maximum(view, patch[top - y :, left - x :][: len(view), : view.shape[1]], out=view)


def rules(rng: Random, length: int, first: float, pitch: float, parts: int, width: float) -> Floats:
    """A section through rules that are `pitch` apart, with paler ones that divide each space into `parts`."""

    def every(step: float) -> Floats:
        distances = np.abs((np.arange(length, dtype=np.float32) - first + step / 2) % step - step / 2)
        section: Floats = np.clip(width / 2 + 0.5 - distances, 0, 1, dtype=np.float32)
        return section

    return cv2.max(every(pitch), every(pitch / parts) * rng.uniform(0.3, 0.9)).ravel()


def ruling(rng: Random, shape: tuple[int, ...], baseline: float, pitch: float, is_squared: bool) -> Floats:
    """Lined or squared paper, at full strength."""
    parts = pick(rng, [4, 4, 4, 5, 3, 2, 1] if is_squared else [1, 1, 1, 4])
    width = max(0.7, pitch * spread(rng, 0.015, 0.05))
    level = rules(rng, shape[0], baseline, pitch, parts, width)[:, None]
    upright = rules(rng, shape[1], rng.uniform(0, pitch), pitch, pick(rng, [parts, parts, 1]), width)
    if happens(rng, 0.2):
        level = level * (np.arange(shape[1]) % between(rng, 3, 7) < 2)
    ink: Floats = np.maximum(level, upright * is_squared, dtype=np.float32)
    return ink


def scribble(rng: Random, ink: Floats, x: float, y: float, size: float) -> None:
    """A flourish, a signature or a drawing."""
    knots = rng.standard_normal((between(rng, 4, 14), 2), np.float32)
    points = cv2.resize(knots, (2, 150), interpolation=cv2.INTER_CUBIC) * size * rng.uniform((0.6, 0.4), (2, 1))
    cv2.polylines(ink, [(points + np.array([x, y])).astype(np.int32)], False, rng.uniform(0.3, 0.9), between(rng, 1, 2))


def signature(rng: Random, width: float, height: float) -> Floats:
    """A scrawl that runs from left to right, and fills so much room."""
    count = between(rng, 8, 22)
    knots = np.c_[np.linspace(0, 6, count), np.zeros(count)] + rng.normal(0, (0.7, 1), (count, 2))
    points = cv2.resize(knots, (2, 200), interpolation=cv2.INTER_CUBIC)
    ink = np.zeros((max(4, round(height)), max(4, round(width))), np.float32)
    points = (points - points.min(0)) / np.ptp(points, axis=0) * (np.array(ink.shape[::-1]) - 1)
    cv2.polylines(ink, [points.astype(np.int32)], False, 1, between(rng, 1, 2))
    return ink


def stamp(rng: Random, hand: Hand, radius: int) -> Floats:
    """A round seal, with lettering around its rim and lettering or an emblem within."""
    rim = np.zeros((150, 500), np.float32)
    paste(rim, hand.writing(rng, 480, 40, 0.8)[::-1], 0, 100)
    rim[between(rng, 142, 146) : 149] = rim[between(rng, 93, 95) : 97] = 1
    flags = cv2.WARP_INVERSE_MAP | cv2.WARP_FILL_OUTLIERS
    disc = cv2.warpPolar(rim.T.copy(), (300, 300), (150, 150), 150, flags)
    if happens(rng, 0.5):
        emblem = cv2.circle(np.zeros((130, 130), np.float32), (65, 65), 65, 1, -1)
        paste(disc, emblem * (clouds(rng, emblem.shape, (14, 14)) > 0.2), 85, 85)
    else:
        for top in (95, 131, 167):
            words = hand.writing(rng, rng.uniform(90, 170), 38)
            paste(disc, words, 150 - words.shape[1] // 2, top)
    turn = cv2.getRotationMatrix2D((150, 150), rng.normal(0, 10), 1)
    disc = cv2.warpAffine(disc, turn, (300, 300)) * (1 + 0.2 * clouds(rng, disc.shape, (5, 5))).clip(0, 1)
    seal: Floats = cv2.resize(disc * rng.uniform(0.3, 0.75), (2 * radius, 2 * radius), interpolation=cv2.INTER_AREA)
    return seal


def leader(rng: Random, ink: Floats, left: float, right: float, y: float, height: float) -> None:
    """Dots or dashes to write on, in a line of this height."""
    dot, pitch = max(1, round(height * rng.uniform(0.03, 0.08))), max(3, height * rng.uniform(0.12, 0.35))
    dash = pick(rng, [dot, dot, dot, max(dot, round(pitch * 0.6))])
    columns = np.arange(max(0, right - left), dtype=np.float32) % pitch < dash
    paste(ink, np.tile(columns * np.float32(rng.uniform(0.4, 1)), (dot, 1)), int(left), int(y))


def spaced(rng: Random, strip: Grey | Floats) -> tuple[Floats, list[int]]:
    """The strip's separate glyphs, one to a cell, and the columns of the cells' walls."""
    edges = np.flatnonzero(np.diff(strip.max(0) > 0.2 * strip.max(), prepend=False, append=False)).reshape(-1, 2)
    side, cells = int(len(strip) * rng.uniform(0.7, 1.3)), []
    for left, right in edges.tolist():
        room = max(side - (right - left), len(strip) // 4)
        before = round(room * rng.uniform(0.3, 0.7))
        cells.append(np.pad(strip[:, left:right], ((0, 0), (before, room - before))))
    return np.hstack(cells), np.cumsum([0, *(cell.shape[1] for cell in cells)]).tolist()


def boxes(rng: Random, ink: Floats, walls: Sequence[float], middle: float, height: float) -> None:
    """Cells between the `walls`, for a line of this height. They adjoin, stand apart, or are only a comb."""
    reach, gap = height * rng.uniform(0.42, 0.75), height * pick(rng, [0, 0, rng.uniform(0.04, 0.1)])
    shade, width, is_comb = rng.uniform(0.5, 1), pick(rng, [1, 1, 2, 2, 3]), happens(rng, 0.15)
    for left, right in pairwise(walls):
        xs, top = [left + gap] * 2 + [right - gap] * 2, middle - reach * (not is_comb)
        corners = np.c_[xs, [top, middle + reach, middle + reach, top]].round().astype(np.int32)
        cv2.polylines(ink, [corners], not is_comb, shade, width)


def dust(rng: Random, ink: Floats, count: int) -> None:
    for x, y in rng.integers(0, ink.shape[::-1], (count, 2)).tolist():
        cv2.circle(ink, (x, y), pick(rng, [0, 0, 1, 1, 2]), rng.uniform(0.3, 1), -1)


def faded(rng: Random, ink: Floats) -> Floats:
    """With a word or so in a far paler pen."""
    start = between(rng, 0, ink.shape[1])
    strength = np.ones(ink.shape[1], np.float32)
    strength[start : start + int(len(ink) * rng.uniform(1, 4))] = rng.uniform(0.2, 0.6)
    return ink * strength
