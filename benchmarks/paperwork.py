"""Fills in forms and photographs them, for the benchmark, the tests and the example."""

import io

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from hwr import Box, Grey

BEND, CREASE = 0.005, 0.002  # of the page's height: 1.5 mm and 0.6 mm on A4


def lettered(text: str, font: ImageFont.FreeTypeFont) -> Grey:
    """The ink of some text in a font: 255 where the pen was."""
    left, top, right, bottom = font.getbbox(text)
    picture = Image.new("L", (int(right - left), int(bottom - top)))
    ImageDraw.Draw(picture).text((-left, -top), text, 255, font)
    return np.asarray(picture)


def fitted(ink: Grey, width: float, height: float) -> Grey:
    """Trimmed, and as large as fits."""
    left, top, across, down = cv2.boundingRect((ink > ink.max() // 3).view(np.uint8))
    factor = min(width / across, height / down)
    size = max(1, round(across * factor)), max(1, round(down * factor))
    trimmed = ink[top : top + down, left : left + across]
    return cv2.resize(trimmed, size, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC)


def write(page: Grey, ink: Grey, left: float, top: float, darkness: float = 0.85) -> Box:
    """Put ink on the page, over whatever is printed there."""
    box = Box(round(left), round(top), round(left) + ink.shape[1], round(top) + ink.shape[0])
    window = page[box.top : box.bottom, box.left : box.right]
    window[:] = window * (1 - darkness * ink / 255)
    return box


def tick(size: int) -> Grey:
    """A tick whose tail leaves a box of this size."""
    ink = np.zeros((size * 3 // 2, size * 3 // 2), np.uint8)
    stroke = np.array([[0.1, 0.9], [0.45, 1.3], [1.4, 0.1]]) * size
    return cv2.polylines(ink, [stroke.astype(np.int32)], False, 255, max(2, size // 12), cv2.LINE_AA)


def photographed(page: Grey, rng: np.random.Generator, quarter_turns: int = 0) -> bytes:
    """A JPEG of the page on a desk: turned by up to 8°, in perspective, bent, creased, shaded, blurred and noisy."""
    height, width = page.shape
    frame = np.array([width, height]) * rng.uniform(1.1, 1.35)
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    rotation = cv2.getRotationMatrix2D((0, 0), rng.uniform(-8, 8), 0.84 * frame[0] / width)[:, :2]
    seen = (corners - corners.mean(axis=0)) @ rotation.T + frame / 2 + rng.uniform(-0.025, 0.025, (4, 2)) * frame
    size = int(frame[0]), int(frame[1])

    def smooth(knots: int, amplitude: float, shape: tuple[int, int]) -> np.ndarray:
        heights = rng.uniform(-amplitude, amplitude, (knots, knots)).astype(np.float32)
        return cv2.resize(heights, shape, interpolation=cv2.INTER_CUBIC)

    rows, columns = np.indices(page.shape, np.float32)
    crease = np.exp(-np.abs(rows[:, :1] - rng.uniform(0.2, 0.8) * height) / (0.06 * height))
    across, down = (
        smooth(4, BEND * height, (width, height)) + crease * rng.uniform(-CREASE, CREASE) * height for _ in "xy"
    )
    bent = cv2.remap(page, columns + across, rows + down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    to_frame = cv2.getPerspectiveTransform(corners, seen.astype(np.float32))
    photo = cv2.warpPerspective(bent, to_frame, size, borderValue=rng.uniform(40, 160))
    light = 0.75 + smooth(3, 0.18, size)
    shadow = cv2.GaussianBlur((smooth(3, 1, (size[0] // 8, size[1] // 8)) > 0.3).astype(np.float32), (0, 0), 2)
    light *= 1 - 0.3 * cv2.resize(shadow, size)
    lit = cv2.GaussianBlur(photo, (0, 0), rng.uniform(0.4, 1.0)) * light
    lit += 3 * rng.standard_normal(lit.shape, np.float32)
    picture = Image.fromarray(np.rot90(lit.clip(0, 255).astype(np.uint8), quarter_turns))
    picture.save(file := io.BytesIO(), "JPEG", quality=80)
    return file.getvalue()
