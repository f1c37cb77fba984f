"""Draws pen strokes as ink: uint8, 0 for paper."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import cv2
import numpy as np

from hwr import Floats, Grey
from hwr_imaging.chance import Random, happens, pick

Strokes: TypeAlias = list[Floats]
"""Each is a run of (x, y) points. The unit is about a capital's height, y points down, and 0 is mid x-height."""

_SMALL_LETTERS = 0.25
"""How far a letter without a stem reaches above and below the middle."""
_BORDER = 8
_SUBPIXEL_BITS = 3


def trace(canvas: Grey, strokes: Iterable[Floats], thickness: int) -> Grey:
    """Draws strokes, given in pixels, onto `canvas`."""
    runs = [(stroke * 2**_SUBPIXEL_BITS).astype(np.int32) for stroke in strokes]
    runs = [run if len(run) > 1 else np.repeat(run, 2, 0) for run in runs]
    return cv2.polylines(canvas, runs, False, 255, thickness, cv2.LINE_AA, _SUBPIXEL_BITS)


def draw(rng: Random, strokes: Strokes, size: float, thickness: int | None = None) -> Grey:
    """At `size` pixels to the unit, with every stroke a little out of place."""
    counts = [len(stroke) for stroke in strokes]
    slips = rng.normal(0, rng.uniform(0, 0.025), (len(strokes), 2))
    points = (np.concatenate(strokes) + np.repeat(slips, counts, 0)) * size
    points -= points.min(0) - _BORDER
    width, height = (points.max(0) + _BORDER).astype(int)
    thickness = thickness or pick(rng, [1, 1, 1, 2, 2] if size < 40 else [1, 1, 2, 2, 2, 3])
    ink = trace(np.zeros((height, width), np.uint8), _parted_as(strokes, points), thickness)
    if happens(rng, 0.08):  # a chisel nib
        ink = cv2.dilate(ink, np.eye(3, dtype=np.uint8)[::-1].copy())
    return ink


def reshaped(rng: Random, strokes: Strokes, force: float) -> Strokes:
    """As the same hand might write them another time: a little wider, taller, more slanted or bent."""
    wider, taller, slant, tilt, bend = rng.normal(0, force, 5)
    points = np.concatenate(strokes)
    points = (points - (points[:, 0].mean(), 0)) @ np.array([[1 + wider, tilt / 3], [slant, 1 + taller]])
    points += bend / 2 * np.sin(points[:, ::-1] * rng.uniform(2, 6, 2) + rng.uniform(0, 2 * np.pi, 2))
    return _parted_as(strokes, points)


def restyled(rng: Random, words: Sequence[Strokes], signs: Iterable[Floats] = ()) -> Strokes:
    """As another hand might write them: with longer or shorter stems, a steep slant, or a stroke into each word."""
    if happens(rng, 0.15):
        words = [_led_in(rng, word) for word in words]
    strokes = [stroke for word in (*words, signs) for stroke in word]
    xs, ys = np.concatenate(strokes).T
    small = ys.clip(-_SMALL_LETTERS, _SMALL_LETTERS)
    ys = small + (ys - small) * np.where(ys < 0, *rng.lognormal(0, 0.22, 2))
    if happens(rng, 0.15):
        xs = xs * rng.uniform(1, 1.3) - ys * rng.uniform(0.25, 0.7)
    return _parted_as(strokes, np.column_stack([xs, ys]))


def _parted_as(strokes: Strokes, points: Floats) -> Strokes:
    return np.split(points, np.cumsum([len(stroke) for stroke in strokes])[:-1])


def _led_in(rng: Random, word: Strokes) -> Strokes:
    """With the rising stroke that school hands begin on, if the word starts low and at its left."""
    start = word[0][0]
    if abs(start[1] + 0.1) > _SMALL_LETTERS or start[0] > min(stroke[:, 0].min() for stroke in word) + 0.35:
        return word
    along = np.linspace(0, 1, 8, endpoint=False)[:, None] ** (1, rng.uniform(1, 2))
    foot = np.array([start[0] - rng.uniform(0.35, 0.8), rng.uniform(0.25, 0.45)])
    return [np.concatenate([foot + along * (start - foot), word[0]]), *word[1:]]


def in_a_row(rng: Random, pieces: Iterable[Strokes], gap: float) -> Strokes:
    """Pieces from left to right. An empty one is a space."""
    strokes, x = [], 0.0
    for piece in pieces:
        if not piece:
            x += rng.uniform(0.45, 1.0)
            continue
        xs = np.concatenate(piece)[:, 0]
        shift = np.array([x - xs.min(), rng.normal(0, 0.04)])
        strokes += [stroke + shift for stroke in piece]
        x += xs.max() - xs.min() + gap * rng.uniform(0.6, 1.4)
    return strokes
