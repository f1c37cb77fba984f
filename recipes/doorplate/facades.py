"""Draws whole photos of buildings: a number on a plate, among bricks, windows, railings, leaves and other words."""

from collections.abc import Sequence

import cv2
import numpy as np

from hwr import Floats, Grey
from hwr_imaging.chance import Random, between, happens, pick
from recipes.common.glyph_rows import cropped, resized
from recipes.common.printing import Printer
from recipes.doorplate.streets import Sign, word

HEIGHT, WIDTH = 600, 800


def facade(rng: Random, printer: Printer, views: Sequence[Grey], text: str) -> Sign:
    """`views` are pieces of real streets, for the background. With no `text`, nothing at all is written."""
    canvas = cv2.resize(pick(rng, views), (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC).astype(np.float32)
    for _ in range(between(rng, 3, 9)):
        height, width = between(rng, 80, HEIGHT), between(rng, 80, WIDTH)
        top, left = between(rng, 0, HEIGHT - height), between(rng, 0, WIDTH - width)
        patch = canvas[top : top + height, left : left + width]
        if happens(rng, 0.3):
            patch[:] = cv2.resize(pick(rng, views), (width, height), interpolation=cv2.INTER_CUBIC)
        else:
            pick(rng, [_bricks, _bricks, _windows, _leaves])(rng, patch)
    box = _hang_plate(rng, canvas, printer, text) if text else np.zeros(4)
    return _photographed(rng, Sign(canvas, text, box))


def masonry(rng: Random, view: Grey, side: int) -> Grey:
    """A square of bricks, windows, railings or leaves, seen from some way off."""
    patch = cv2.resize(view, (round(side * rng.uniform(1, 3)),) * 2).astype(np.float32)
    pick(rng, [_bricks, _windows, _windows, _leaves])(rng, patch)
    patch = cv2.GaussianBlur(cv2.resize(patch, (side, side), interpolation=cv2.INTER_AREA), (0, 0), rng.uniform(0.3, 1))
    return patch.clip(0, 255).astype(np.uint8)


def _bricks(rng: Random, patch: Floats) -> None:
    course, joint, shade = between(rng, 8, 45), between(rng, 1, 5), rng.uniform(50, 200)
    patch[:] = shade + rng.normal(0, 50)
    for row, top in enumerate(range(0, len(patch), course + joint)):
        for left in range(-(row % 2) * 3 * course // 2, patch.shape[1], 3 * course + joint):
            patch[top : top + course, max(left, 0) : left + 3 * course] = shade + rng.normal(0, 15)
    patch += _grain(rng, patch.shape, rng.uniform(2, 6)) * rng.uniform(2, 14)


def _windows(rng: Random, patch: Floats) -> None:
    """Or railings, where the panes are tall and narrow."""
    across, down, bar, shade = between(rng, 10, 90), between(rng, 25, 160), between(rng, 2, 10), rng.uniform(0, 255)
    patch += rng.normal(0, 50)
    patch[:, np.arange(patch.shape[1]) % (across + bar) < bar] = shade
    patch[np.arange(len(patch)) % (down + bar) < bar] = shade


def _leaves(rng: Random, patch: Floats) -> None:
    size = rng.uniform(3, 12)
    leaves = _grain(rng, patch.shape, size) + _grain(rng, patch.shape, 3 * size) > rng.uniform(-0.7, 0.7)
    patch[leaves] = (rng.uniform(20, 120) + 30 * _grain(rng, patch.shape, size))[leaves]


def _grain(rng: Random, shape: tuple[int, ...], size: float) -> Floats:
    coarse = rng.standard_normal([round(side / size) + 2 for side in shape], np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def _hang_plate(rng: Random, canvas: Floats, printer: Printer, text: str) -> Floats:
    """Gives the box of the number. The plate may have a frame, and smaller words under the number."""
    ink = cropped(printer.print(rng, text, wobble=0, spacing=(1, 6)))
    size = min(np.exp(rng.uniform(np.log(20), np.log(130))), 0.5 * WIDTH * len(ink) / ink.shape[1])
    ink = resized(ink, size / len(ink) * rng.uniform(0.75, 1.1), size / len(ink))
    above, beside = (round(size * rng.uniform(0.12, 0.6)) for _ in range(2))
    face = np.pad(ink, ((above, above), (beside, beside)))
    if happens(rng, 0.4):
        words = cropped(printer.print(rng, f"{word(rng)} {word(rng)}", wobble=0))
        scale = min(rng.uniform(0.2, 0.5) * size / len(words), 0.6 * WIDTH / words.shape[1])
        caption = np.pad(resized(words, scale, scale), ((0, above), (beside, beside)))
        wider = max(face.shape[1], caption.shape[1])
        face = np.vstack([np.pad(part, ((0, 0), (0, wider - part.shape[1]))) for part in (face, caption)])
    if happens(rng, 0.25):
        cv2.rectangle(face, (0, 0), (face.shape[1] - 1, len(face) - 1), 255, max(1, min(above, beside) // 2))
    face = face[: HEIGHT - 80, : WIDTH - 80]
    top, left = between(rng, 40, HEIGHT - 40 - len(face)), between(rng, 40, WIDTH - 40 - face.shape[1])
    dark = rng.uniform(5, 110)
    ground, paint = rng.permutation([dark, dark + rng.uniform(50, 145)])
    canvas[top : top + len(face), left : left + face.shape[1]] = ground + (paint - ground) * face / 255
    return np.array([left + beside, top + above, left + beside + ink.shape[1], top + above + len(ink)], float)


def _photographed(rng: Random, sign: Sign) -> Sign:
    """From one side, in uneven light, perhaps with the edge of a shadow across it."""
    corners = np.float32([[0, 0], [WIDTH, 0], [WIDTH, HEIGHT], [0, HEIGHT]])
    view = cv2.getPerspectiveTransform(corners, corners + rng.normal(0, 35, (4, 2)).astype(np.float32))
    image = cv2.warpPerspective(sign.image, view, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REFLECT)
    image *= 1 + 0.12 * _grain(rng, image.shape, 250)
    if happens(rng, 0.3):
        image *= 1 - rng.uniform(0.2, 0.55) * (4 * _grain(rng, image.shape, 150)).clip(0, 1)
    image = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.4, 1.3))
    image += rng.standard_normal(image.shape, np.float32) * rng.uniform(0, 6)
    points = cv2.perspectiveTransform(sign.box[[[0, 1], [2, 1], [2, 3], [0, 3]],][None], view)[0]
    return Sign(image.clip(0, 255).astype(np.uint8), sign.text, np.concatenate([points.min(0), points.max(0)]))
