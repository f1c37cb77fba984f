"""The door-plate finder learns from collages of street photographs and drawn plates over clutter."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
from torch.nn import functional

from hwr import Floats, Grey
from hwr_doorplate.finder import CELL
from hwr_imaging.chance import Random, between, happens, pick
from hwr_reader.training.finder import Finder
from hwr_reader.training.pool import Batch
from recipes.common.glyph_rows import resized
from recipes.doorplate import facades, streets
from recipes.doorplate.streets import Sign, Streets

SIDE = 256
BATCH = 96
_HEIGHTS = np.log([11, 64])
"""Of the writing, in pixels: more than the factor of two between the levels of the finder's pyramid."""
_CENTRES = (np.arange(SIDE // CELL, dtype=np.float32) + 0.5) * CELL


def scene(street: Streets, doors: Sequence[Grey], rng: Random) -> tuple[Grey, Floats]:
    """A collage, and for each cell how central it is to a number and how far from that number's four sides."""
    is_real = happens(rng, 0.6)
    canvas = _part_of(rng, pick(rng, doors)) if is_real else _clutter(street, rng)
    for _ in range(pick(rng, [0, 0, 1, 2])):  # words are not numbers
        _stick(rng, canvas, street.drawn(rng, streets.word(rng)), [])
    boxes: list[Floats] = []
    if happens(rng, 0.25):
        stack, parts = street.stacked(rng)
        _stick(rng, canvas, stack, boxes, parts)
    for _ in range(between(rng, 0, 3) if is_real else between(rng, 1, 9)):
        sign = pick(rng, [*[street.real] * 8, *[street.drawn] * 2, street.lengthened, street.signed])(rng)
        _stick(rng, canvas, streets.askew(rng, sign), boxes)

    target = np.zeros((5, len(_CENTRES), len(_CENTRES)), np.float32)
    xs, ys = np.meshgrid(_CENTRES, _CENTRES)
    for left, top, right, bottom in boxes:
        across = (2 * xs - left - right) / (0.45 * (right - left) + 5)
        down = (2 * ys - top - bottom) / (0.45 * (bottom - top) + 5)
        heat = np.exp(-(across**2 + down**2) / 2)
        heat /= heat.max()
        np.copyto(target, [heat, xs - left, ys - top, right - xs, bottom - ys], where=heat > target[0])
    return canvas, target


def _stick(rng: Random, canvas: Grey, sign: Sign, boxes: list[Floats], parts: Sequence[Floats] = ()) -> None:
    """Puts `sign` anywhere and adds its box, or those of its `parts`, to `boxes`, unless it would cover one."""
    parts = parts or [sign.box]
    down = np.exp(rng.uniform(*_HEIGHTS)) / max(parts[0][3] - parts[0][1], 4)
    across = down * rng.lognormal(0, 0.15)
    box = sign.box * (across, down, across, down)
    if (box[2:] - box[:2]).max() > SIDE - 8:
        return
    x, y = (rng.uniform(0, SIDE - (box[2:] - box[:2])) - box[:2]).astype(int).tolist()
    left, top = max(x, 0), max(y, 0)
    right, bottom = min(x + round(sign.image.shape[1] * across), SIDE), min(y + round(len(sign.image) * down), SIDE)
    if (
        right <= left
        or bottom <= top
        or any(b[0] < right and b[2] > left and b[1] < bottom and b[3] > top for b in boxes)
    ):
        return
    tile = resized(sign.image, across, down)
    if happens(rng, 0.5) and len(parts) == 1:
        centre = tuple((box[:2] + box[2:]) / 2)
        turn = cv2.getRotationMatrix2D(centre, rng.normal(0, 4) * min(1, (box[3] - box[1]) / (box[2] - box[0] + 1)), 1)
        tile = cv2.warpAffine(tile, turn, tile.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    tile = tile[top - y : bottom - y, left - x : right - x]
    canvas[top:bottom, left:right] = ~tile if happens(rng, 0.4) else tile
    boxes += [part * (across, down, across, down) + (x, y, x, y) for part in parts]


def _part_of(rng: Random, photo: Grey) -> Grey:
    """As one of the levels of the finder's pyramid shows it."""
    zoom = np.exp(rng.uniform(-1.3, 0.2))
    level = resized(photo, zoom, zoom)[:, :: pick(rng, [1, -1])]
    top, left = (between(rng, 0, max(0, side - SIDE)) for side in level.shape)
    part = level[top : top + SIDE, left : left + SIDE]
    return cv2.copyMakeBorder(part, 0, SIDE - len(part), 0, SIDE - part.shape[1], cv2.BORDER_REFLECT)


def _clutter(street: Streets, rng: Random) -> Grey:
    """A wall with rows of bars, frames and discs on it, as bricks, windows and fences make."""
    zoom = np.exp(rng.uniform(-0.7, 1.5))
    wall = resized(street.wall(rng), zoom, zoom)[:SIDE, :SIDE]
    canvas = cv2.copyMakeBorder(wall, 0, SIDE - len(wall), 0, SIDE - wall.shape[1], cv2.BORDER_REFLECT)
    for _ in range(pick(rng, [0, 0, 1, 2])):
        side = between(rng, 48, 160)
        top, left = rng.integers(0, SIDE - side, 2)
        canvas[top : top + side, left : left + side] = facades.masonry(rng, street.wall(rng), side)
    for _ in range(between(rng, 0, 6)):
        first, extent = rng.integers(0, SIDE, 2), rng.integers(-70, 70, 2)
        step = rng.integers(-24, 24, 2) * (rng.random(2) < 0.6)
        shade, thickness, kind = between(rng, 0, 255), between(rng, 1, 5), pick(rng, ["bar", "frame", "disc"])
        for corner in first + np.arange(between(rng, 1, 11))[:, None] * step:
            if kind == "bar":
                cv2.line(canvas, corner.tolist(), (corner + 3 * extent).tolist(), shade, thickness, cv2.LINE_AA)
            elif kind == "frame":
                cv2.rectangle(canvas, corner.tolist(), (corner + extent).tolist(), shade, thickness)
            else:
                cv2.circle(canvas, corner.tolist(), abs(int(extent[0])) // 4, shade, -1, cv2.LINE_AA)
    if happens(rng, 0.4):
        grain = rng.standard_normal((between(rng, 20, 130),) * 2, np.float32) * rng.uniform(0, 60)
        canvas = (canvas + cv2.resize(grain, (SIDE, SIDE))).clip(0, 255).astype(np.uint8)
    return canvas


def _relit(images: torch.Tensor) -> torch.Tensor:
    """From bytes to -1..1, with another focus, exposure, grain and perhaps polarity."""

    def uniform(low: float, high: float) -> torch.Tensor:
        return torch.empty(len(images), 1, 1, 1, device=images.device).uniform_(low, high)

    grey = images[:, None] / 255
    grey = torch.lerp(grey, functional.avg_pool2d(grey, 3, 1, 1), uniform(-2, 1).clamp(min=0))
    grey = (grey.clamp(0, 1) ** uniform(0.6, 1.6) * 2 - 1) * uniform(0.4, 1.4) * uniform(-0.3, 1).sign()
    return (grey + uniform(-0.25, 0.25) + uniform(0, 0.05) * torch.randn_like(grey)).clamp(-1, 1)


def loss(net: Finder, batch: Batch) -> torch.Tensor:
    """A focal loss on the heat, and the logarithm of each central cell's overlap with its box."""
    images, target = batch
    with torch.autocast(images.device.type, enabled=False):
        images = _relit(images)
    found = net(images.contiguous(memory_format=torch.channels_last))
    logits, reaches, heat, sides = found[:, 0], found[:, 1:], target[:, 0], target[:, 1:].clamp(min=0.5)
    weight = heat * (heat > 0.2) * (target[:, 1:].amin(1) > 0)
    shared = _area(torch.minimum(reaches, sides))
    overlap = shared / (_area(reaches) + _area(sides) - shared)
    focal = functional.binary_cross_entropy_with_logits(logits, heat, reduction="none") * (logits.sigmoid() - heat) ** 2
    total: torch.Tensor = 4 * focal.sum() - 2 * (weight * overlap.clamp(min=1e-4).log()).sum()
    return total / (weight.sum() + 1)


def _area(sides: torch.Tensor) -> torch.Tensor:
    return (sides[:, 0] + sides[:, 2]) * (sides[:, 1] + sides[:, 3])
