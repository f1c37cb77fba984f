"""Ink that a reader must not spell: writing that is struck out or turned, and marks that are no writing at all."""

import re
from collections.abc import Collection

import cv2
import numpy as np

from hwr import UNREADABLE, Floats, Grey
from hwr_imaging.chance import Random, between, happens, pick
from hwr_layout.simulator.marks import clouds
from recipes.common import pen
from recipes.common.scanning import TALL, strip_of


def spelt(text: str, alphabet: Collection[str]) -> str:
    """With one U+FFFD for each run of other characters."""
    return re.sub(f"{UNREADABLE}+", UNREADABLE, "".join(c if c in alphabet else UNREADABLE for c in text))


def struck_out(rng: Random, strip: Grey) -> Grey:
    """A strip of `TALL` rows under a few strokes, a cross, a zigzag or loops."""
    strip = np.pad(strip, ((0, 0), (10, 10)))
    width, kind = strip.shape[1], rng.random()
    middle = np.average(np.arange(TALL), weights=strip.sum(1) + 1)
    if kind < 0.5:
        xs = np.linspace(rng.uniform(0, 10), width - rng.uniform(0, 10), 4)
        slopes = rng.normal(0, 5, pick(rng, [1, 1, 2, 2, 3, 4]))
        strokes = [np.c_[xs, rng.normal(middle, 3) + np.linspace(-s, s, 4) + rng.normal(0, 1, 4)] for s in slopes]
    elif kind < 0.6:
        strokes = [rng.normal([(6, middle + rise), (width - 6, middle - rise)], 3) for rise in (-20, 20)]
    else:
        turns = np.arange(0, width / rng.uniform(5, 16) * 2 * np.pi, np.pi / pick(rng, [1, 4]))
        xs = np.linspace(4, width - 4, len(turns)) + rng.uniform(0, 12) * np.sin(turns + rng.uniform(0, np.pi))
        strokes = [rng.normal(np.c_[xs, middle + rng.uniform(8, 22) * np.cos(turns)], 2)]
    return pen.trace(strip, strokes, between(rng, 1, 4))


def turned(rng: Random, strip: Grey, label: str) -> tuple[Grey, str]:
    """A line upside down, which is to be read as `label`, or on its side."""
    kind = rng.random()
    if kind < 0.7 or not strip.size:
        return np.ascontiguousarray(strip[::-1, ::-1]), label
    sideways = np.rot90(_stacked(rng, strip) if kind < 0.92 else strip[:, : 6 * TALL], pick(rng, [1, 3]))
    return strip_of(np.ascontiguousarray(sideways)), UNREADABLE


def _stacked(rng: Random, strip: Grey) -> Grey:
    """What passes for a line on a page that lies on its side is a slice across several real ones."""
    length = min(strip.shape[1], between(rng, TALL // 2, 3 * TALL))
    starts = rng.integers(0, strip.shape[1] - length + 1, between(rng, 2, 8))
    gap = between(rng, 0, 30)
    return np.vstack([np.pad(strip[:, start : start + length], ((0, gap), (0, 0))) for start in starts])


def walled(rng: Random, strip: Grey) -> Grey:
    """Cropped with a wall of its cell or both, which are taller than any stroke, and perhaps with its rules."""
    strip = np.pad(strip, [(between(rng, 7, 30), between(rng, 7, 30)), (between(rng, 10, 50), between(rng, 10, 50))])
    (rows, columns), thickness, shade = strip.shape, between(rng, 1, 6), between(rng, 130, 255)
    for x in pick(rng, [(4, columns - 5), (4, columns - 5), (4,), (columns - 5,)]):
        cv2.line(strip, (x, 0), (x + between(rng, -2, 2), rows), shade, pick(rng, [thickness] * 5 + [12]))
    for y in pick(rng, [(), (), (2,), (rows - 3,), (2, rows - 3)]):
        cv2.line(strip, (0, y), (columns, y + between(rng, -2, 2)), shade, thickness)
    return strip


def crossed(rng: Random, canvas: Grey, middle: Floats, size: float, thickness: int) -> Grey:
    """With a quick + or ×, whose arms are about `size` long."""
    upright = rng.normal(np.pi / 2 + 0.2, 0.2)
    angles = (upright, rng.normal(0, 0.15)) if happens(rng, 0.7) else rng.normal((0.9, 2.3), 0.15)
    arms = (np.outer([-1, 0, 1] * rng.uniform(0.6, 1.3, 3), [np.cos(angle), np.sin(angle)]) for angle in angles)
    return pen.trace(canvas, [middle + size * rng.normal(arm, 0.04) for arm in arms], thickness)


def no_writing(rng: Random) -> tuple[Grey, str]:
    """A strip of specks, a stain, grain, a leader, rules or a drawing."""
    canvas = np.zeros((TALL, between(rng, 50, 420)), np.uint8)
    return pick(rng, [_specks, _stain, _grain, _leader, _rules, _drawing])(rng, canvas), ""


def dotted(rng: Random, strip: Grey, radius: int, y: float) -> Grey:
    """With too many dots or dashes to be an ellipsis along the whole of it."""
    dash = pick(rng, [0, 0, 0, 4, 10])
    pitch = min(dash + 2 + radius * rng.uniform(3, 7), strip.shape[1] / 6)
    dots = [np.array([(x, y), (x + dash, y)]) for x in np.arange(radius, strip.shape[1], pitch)]
    return pen.trace(strip, dots, 2 * radius)


def _leader(rng: Random, canvas: Grey) -> Grey:
    """Alone on its line, a leader is enlarged until its dots are as tall as letters."""
    radius = min(pick(rng, [1, 1, 2, 2, 3, 4, 8, 14, 22]), canvas.shape[1] // 16)
    return dotted(rng, canvas, radius, TALL / 2 if radius > 3 else rng.uniform(0.45, 0.85) * TALL)


def _specks(rng: Random, canvas: Grey) -> Grey:
    for _ in range(between(rng, 2, 40)):
        centre = between(rng, 0, canvas.shape[1]), between(rng, 0, TALL)
        axes = between(rng, 0, 3), between(rng, 0, 2)
        cv2.ellipse(canvas, centre, axes, rng.uniform(0, 180), 0, 360, between(rng, 90, 255), -1, cv2.LINE_AA)
    return canvas


def _clouds(rng: Random, canvas: Grey, grain: float) -> Floats:
    return clouds(rng, canvas.shape, (round(TALL / grain) + 2, round(canvas.shape[1] / grain) + 2))


def _stain(rng: Random, canvas: Grey) -> Grey:
    canvas = canvas[:, : between(rng, 50, 130)]
    ys, xs = (np.linspace(-1, 1, side) for side in canvas.shape)
    depth = 0.75 - np.hypot(xs, ys[:, None]) + 0.13 * _clouds(rng, canvas, 16) + 0.04 * _clouds(rng, canvas, 4)
    stain = (depth * rng.uniform(2, 20)).clip(0, 1) * (1 - rng.uniform(0, 0.3) * _clouds(rng, canvas, 9))
    ink: Grey = cv2.convertScaleAbs(stain, alpha=rng.uniform(120, 255))
    return ink


def _grain(rng: Random, canvas: Grey) -> Grey:
    grain = _clouds(rng, canvas, rng.uniform(1, 7)) - rng.uniform(-0.3, 1.8)
    return (grain * rng.uniform(80, 400)).clip(0, 255).astype(np.uint8)


def _rules(rng: Random, canvas: Grey) -> Grey:
    canvas = np.pad(canvas, ((0, 0), (0, TALL)))
    width = canvas.shape[1]
    strokes = [rng.normal([(0, y), (width, y)], 1) for y in rng.uniform(2, TALL - 2, between(rng, 1, 3))]
    if happens(rng, 0.5):
        strokes = [np.array([(0, y), (width, y)]) for y in (3, TALL - 3)]
        strokes += [
            np.array([(x, 3), (x, TALL - 3)]) for x in np.linspace(2, width - 2, between(rng, 2, 2 + width // 50))
        ]
    return pen.trace(canvas, strokes, between(rng, 1, 4))


def _drawing(rng: Random, canvas: Grey) -> Grey:
    """Rings, polygons and wandering lines, one over another."""
    width, strokes = min(canvas.shape[1], 160), []
    for _ in range(between(rng, 3, 8)):
        centre, radii = rng.uniform((10, 16), (width - 10, TALL - 16)), rng.uniform(5, 30, 2)
        angles = np.linspace(0, 2 * np.pi, pick(rng, [4, 5, 6, 24, 24])) + rng.uniform(0, np.pi)
        ring = centre + radii * np.c_[np.cos(angles), np.sin(angles)]
        strokes.append(ring if happens(rng, 0.7) else centre + rng.normal(0, 0.7, (25, 2)).cumsum(0).cumsum(0))
    return pen.trace(canvas, strokes, between(rng, 1, 2))
