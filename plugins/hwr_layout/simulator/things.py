"""What a camera sees besides ink on paper. Shades are float32, from 0 for black to 1."""

import cv2
import numpy as np

from hwr import Floats
from hwr_imaging.chance import Random, between, happens, pick, spread
from hwr_layout.simulator.marks import clouds
from hwr_layout.simulator.stock import Stock

Thing = tuple[Floats, Floats]
"""Shades, and their opacity."""


def surface(rng: Random, stock: Stock, shape: tuple[int, ...]) -> Floats:
    """A desk, a mat, a cloth or a room."""
    if happens(rng, 0.6):
        photo = pick(rng, stock.photos)
        side = int(min(photo.shape) * rng.uniform(0.4, 1))
        top, left = (between(rng, 0, length - side) for length in photo.shape)
        return cv2.resize(photo[top : top + side, left : left + side], shape[::-1]) * np.float32(1 / 255)
    image = np.full(shape, rng.uniform(0.05, 0.9), np.float32)
    for _ in range(3):
        image += clouds(rng, shape, (spread(rng, 2, 300), spread(rng, 2, 300))) * spread(rng, 0.01, 0.15)
    if happens(rng, 0.5):
        tile = clouds(rng, (between(rng, 6, 50), between(rng, 6, 50)), (between(rng, 2, 7), between(rng, 2, 7)))
        repeats = shape[0] // len(tile) + 1, shape[1] // tile.shape[1] + 1
        image += np.tile(tile, repeats)[: shape[0], : shape[1]] * rng.uniform(0.05, 0.25)
    return image.clip(0, 1)


def picture(rng: Random, stock: Stock) -> Thing:
    """An illustration, which may be a halftone or a block of code."""
    shades = surface(rng, stock, (between(rng, 40, 300), between(rng, 40, 300)))
    if happens(rng, 0.3):
        ys, xs = np.indices(shades.shape, np.float32) * spread(rng, 0.3, 1.5)
        shades = (np.cos(xs + ys) * np.cos(xs - ys) / 2 + 0.5 < shades).astype(np.float32)
    elif happens(rng, 0.2):
        cells = rng.random(pick(rng, [(25, 25), (33, 33), (1, 70)]), np.float32).round()
        shades = cv2.resize(cells, (between(rng, 50, 160), between(rng, 50, 120)), interpolation=cv2.INTER_NEAREST)
    return shades, np.ones_like(shades)


def ornament(rng: Random, stock: Stock) -> Thing:
    """A sticker, or a garland of small ones."""
    size, count = int(spread(rng, 20, 160)), pick(rng, [1, 1, 3, 8, 14])
    size = size if count == 1 else size // 3 + 12
    shades, opacity = np.zeros((2, size * (1 + (count > 1)), size * count), np.float32)
    for _ in range(2 * count - 1):
        shade, cover = (cv2.resize(part, (size, size)) / np.float32(255) for part in pick(rng, stock.ornaments))
        top, left = (between(rng, 0, length - size) for length in shades.shape)
        place = np.s_[top : top + size, left : left + size]
        shades[place] += (shade - shades[place]) * cover
        opacity[place] = np.maximum(opacity[place], cover)
    return shades, opacity


def border(rng: Random, stock: Stock) -> Thing:
    """A row of small motifs, as stationery has along its edges. It has the shape of a line of writing."""
    size, gap = int(spread(rng, 10, 48)), rng.uniform(0, 0.6)
    motifs = []
    for shade, cover in (pick(rng, stock.ornaments) for _ in range(pick(rng, [1, 1, 2, 5]))):
        ink = (
            cv2.dilate(cv2.Canny(cv2.bitwise_and(shade, cover), 100, 250), np.ones((4, 4)))
            if gap > 0.3
            else cover & ~(shade // 2)
        )
        motifs.append(
            np.pad(cv2.resize(ink, (size, size), interpolation=cv2.INTER_AREA), ((0, 0), (0, int(gap * size))))
        )
    opacity = np.hstack([motifs[place % len(motifs)] for place in range(between(rng, 2, 20))]) / np.float32(255)
    return np.full_like(opacity, rng.uniform(0, 0.6)), opacity


def binding(rng: Random, length: int) -> Thing:
    """A spiral or a row of rings, lying level."""
    pitch, reach = between(rng, 8, 34), rng.uniform(1, 2.2)
    height, lean = int(pitch * reach) + 6, between(rng, -pitch // 3, pitch // 3)
    shades, opacity = np.zeros((2, height, pitch), np.float32)
    hole, wire, is_round = rng.uniform(0, 0.3), rng.uniform(0, 0.9), happens(rng, 0.5)
    for image, levels in ((shades, (hole, wire)), (opacity, (1.0, 1.0))):
        cv2.circle(image, (pitch // 2, height - pitch // 3), pitch // 4, levels[0], -1)
        for x in (pitch // 2 - 2, pitch // 2 + 2):
            axes = pitch // 4 * is_round, height // 2 - 2
            cv2.ellipse(image, (x, height // 2 - 1), axes, lean, 0, 360, levels[1], 1 + pitch // 14)
    return np.tile(shades, length // pitch), np.tile(opacity, length // pitch)


def pen(rng: Random) -> Thing:
    """A pen or a finger, lying level."""
    shape = between(rng, 10, 50), between(rng, 120, 500)
    gleam = clouds(rng, shape, (between(rng, 2, 8), 2)) * 0.2 + clouds(rng, shape, (2, between(rng, 2, 40))) * 0.12
    opacity = np.zeros(shape, np.float32)
    opacity[1:-1, 1:-1] = 1
    return (gleam + rng.uniform(0.1, 0.7)).clip(0, 1), opacity


def lay(image: Floats, thing: Thing, x: float, y: float, degrees: float) -> Floats:
    """Puts the thing's middle at (`x`, `y`), and gives how much of each pixel it hides."""
    height, width = thing[0].shape
    move = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    move[:, 2] += x - width / 2, y - height / 2
    shades, opacity = (cv2.warpAffine(part, move, image.shape[::-1]) for part in thing)
    image += (shades - image) * opacity
    return opacity
