"""Takes drawn ink to a strip, sometimes by way of paper and a camera."""

import cv2
import numpy as np

from hwr import Floats, Grey
from hwr_imaging.chance import Random, between, happens
from hwr_imaging.light import whiten_paper
from hwr_reader.strips import straighten
from hwr_reader.training.rows import distort
from recipes.common.glyph_rows import resized

TALL = 64
"""Strips are kept finer than a net takes them, because they are yet to be distorted."""


def strip_of(ink: Grey, ruled: bool = False) -> Grey:
    return (straighten(ink, TALL, ruled=ruled).image * 255).astype(np.uint8)


def photographed(rng: Random, ink: Grey, patterned: float, lowest: int) -> Grey:
    """What is left of `ink` after a grainy JPEG of it, `lowest` pixels high or more, is cleaned.

    The share `patterned` has a cheque's pattern behind it.
    """
    scale = min(1.0, rng.uniform(lowest, 2.5 * lowest) / len(ink))
    ink = np.pad(resized(ink, scale, scale), 5)
    darkness = ink * np.float32(rng.uniform(90, 200) / max(1, ink.max()))
    if happens(rng, patterned):
        darkness = np.maximum(darkness, _guilloche(rng, ink.shape) * darkness.max() * rng.uniform(0.1, 0.35))
    grey = (220 - darkness + rng.standard_normal(ink.shape, np.float32) * rng.uniform(0, 6)).clip(0, 255)
    _, jpeg = cv2.imencode(".jpg", grey.astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, between(rng, 30, 90)])
    decoded = cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE)
    assert decoded is not None
    return ~whiten_paper(decoded)


def _guilloche(rng: Random, shape: tuple[int, ...]) -> Floats:
    ys, xs = np.indices(shape, np.float32)
    waves = [
        np.sin(
            rng.uniform(0.6, 1.6) * (ys + rng.normal(0, 0.5) * xs + rng.uniform(0, 9) * np.sin(xs / rng.uniform(6, 30)))
        )
        for _ in range(between(rng, 1, 2))
    ]
    pattern: Floats = np.max(waves, axis=0).clip(0) ** 3
    return pattern


def place(rng: Random, strip: Grey, stretch: float) -> Floats:
    """The trainer's distortion, after what small print and boldly squared paper do to a strip."""
    if strip.dtype != np.uint8:  # it is already as a net takes it
        return strip
    if happens(rng, 0.03):
        pitch, thickness, shade = between(rng, 16, 60), between(rng, 1, 2), between(rng, 60, 190)
        ys, xs = (
            np.flatnonzero((np.arange(side) + between(rng, 0, pitch)) % pitch < thickness) for side in strip.shape
        )
        strip = strip.copy()
        strip[ys], strip[:, xs] = np.maximum(strip[ys], shade), np.maximum(strip[:, xs], shade)
    if happens(rng, 0.06):
        scale = rng.uniform(18, 34) / len(strip)
        small = resized(strip, scale, scale)
        strip = cv2.resize(cv2.convertScaleAbs(small, alpha=270 / max(60, small.max())), strip.shape[::-1])
    return distort(rng, strip, stretch)
