"""Sets pictures of single characters side by side, as one hand might have written them."""

from collections.abc import Iterable, Mapping, Sequence

import cv2
import numpy as np

from hwr import Grey
from hwr_imaging.chance import Random, happens
from hwr_imaging.drawing import paste

SIZE = 44
"""A glyph's longer side, in pixels. Pen strokes that stand among glyphs are drawn at this many to the unit."""
_BEND_ROOM = 12


def resized(image: Grey, across: float, down: float) -> Grey:
    size = max(1, round(image.shape[1] * across)), max(1, round(len(image) * down))
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA if down < 1 else cv2.INTER_LINEAR)


def cropped(ink: Grey, faintest: int = 55) -> Grey:
    left, top, width, height = cv2.boundingRect((ink > faintest).view(np.uint8))
    return ink[top : top + height, left : left + width] if width else ink


def bank(*sets: Mapping[str, Sequence[Grey]]) -> dict[str, list[Grey]]:
    """The ink of dark-on-white glyphs, cropped, by label."""
    found: dict[str, list[Grey]] = {}
    for glyphs in sets:
        for label, images in glyphs.items():
            found.setdefault(label, []).extend(cropped(~image) for image in images)
    return found


def sized(rng: Random, glyph: Grey) -> Grey:
    scale = SIZE / max(glyph.shape)
    glyph = resized(glyph, scale * rng.uniform(0.8, 1.15), scale * rng.uniform(0.85, 1.15))
    return _bent(rng, glyph) if happens(rng, 0.5) else glyph


def _bent(rng: Random, glyph: Grey) -> Grey:
    """Turned by a few degrees, with its parts a little out of proportion."""
    height, width = len(glyph) + 2 * _BEND_ROOM, glyph.shape[1] + 2 * _BEND_ROOM
    # Enlarging a 5×5 map of where pixels come from gives a smooth one. Its knots fall in the middles of 25 cells.
    knots = np.stack(np.meshgrid(*((np.arange(5) - 2) * side / 5 for side in (width, height))), axis=-1)
    turn = rng.normal(0, 0.1)
    knots = knots @ np.array([[1, turn], [-turn, 1]]) + rng.normal(0, 1.3, knots.shape)
    knots += (np.array(glyph.shape[::-1]) - 1) / 2
    origins = cv2.resize(knots.astype(np.float32), (width, height))
    return cropped(cv2.remap(glyph, origins[..., 0], origins[..., 1], cv2.INTER_LINEAR))


def thinned(glyph: Grey, level: float) -> Grey:
    """Keeps what is darker than `level` (0 to 1) of its stroke's middle, as if a finer pen had written it."""
    soft = cv2.blur(np.pad(glyph, 2), (5, 5))
    ridge = np.maximum(cv2.dilate(soft, np.ones((7, 7), np.uint8)), 60)
    gain = 1.6 / (1 - level)
    return cv2.addWeighted(cv2.divide(soft, ridge, scale=255), gain, soft, 0, -255 * level * gain)


def row(rng: Random, glyphs: Iterable[tuple[Grey, float] | None]) -> Grey:
    """Each glyph comes with the height of its middle, in pixels below the line's. None is a space. Some touch."""
    placed, x, gap = [], 0, rng.uniform(-4, 12)
    for glyph in glyphs:
        if glyph is None:
            x += round(rng.uniform(28, 50) + gap)
            continue
        ink, middle = glyph
        room = max(gap, 3) - gap if ink.shape[1] < 16 else 0  # a point or a 1 would vanish into its neighbour
        x += round(room)
        placed.append((ink, x, round(middle - len(ink) / 2 + rng.normal(0, 2))))
        x += round(ink.shape[1] + gap + room + rng.normal(0, 1.5))

    canvas = paste(placed)
    return cv2.dilate(canvas, np.ones((3, 3), np.uint8)) if happens(rng, 0.1) else canvas
