"""Builds pages from real lines, and photographs them. Ink is 255 on 0 until it is put on paper."""

from collections.abc import Sequence
from typing import Literal

import cv2
import numpy as np

import hwr
from hwr_imaging.drawing import paste
from hwr_imaging.light import whiten_paper

Ruling = Literal["plain", "ruled", "squared"]


def ink_of(sample: hwr.Sample, height: int | None = None) -> hwr.Grey:
    """A line's own ink, cropped to it, without the specks of its neighbours along the edges."""
    ink = ~whiten_paper(sample.region().image)
    _, labels, stats, _ = cv2.connectedComponentsWithStats((ink > 100).view(np.uint8))
    tops, heights = stats[:, cv2.CC_STAT_TOP], stats[:, cv2.CC_STAT_HEIGHT]
    is_stray = ((tops == 0) | (tops + heights == len(ink))) & (heights < len(ink) / 8)
    ink[is_stray[labels]] = 0
    left, top, columns, rows = cv2.boundingRect((ink > 100).view(np.uint8))
    ink = ink[top : top + rows, left : left + columns]
    return ink if height is None else cv2.resize(ink, (columns * height // rows, height), interpolation=cv2.INTER_AREA)


def column(rng: np.random.Generator, lines: Sequence[hwr.Grey], spacing: float, indent: int = 12) -> hwr.Grey:
    """Lines `spacing` times their usual height apart: under 1, their marks and tails interleave."""
    pitch = spacing * np.median([len(line) for line in lines])
    middles = [np.average(np.arange(len(line)), weights=line.sum(1)) for line in lines]
    places = [(int(rng.integers(indent + 1)), round(i * pitch - middle)) for i, middle in enumerate(middles)]
    return paste([(line, x, y) for line, (x, y) in zip(lines, places, strict=True)])


def side_by_side(left: hwr.Grey, right: hwr.Grey, gutter: int, drop: int = 0) -> hwr.Grey:
    return paste([(left, 0, 0), (right, left.shape[1] + gutter, drop)])


def folio(body: hwr.Grey, title: hwr.Grey) -> hwr.Grey:
    """A pecha's frame around `body`, with `title` running down a panel of its own on the left."""
    title = np.rot90(title, -1)
    gap, height = 12, max(len(body), len(title)) + 24
    panel = title.shape[1] + 2 * gap
    frame = np.zeros((height + 8, 2 * panel + body.shape[1] + 2 * gap + 8), np.uint8)
    for inset in (0, panel):
        cv2.rectangle(frame, (2 + inset, 2), (frame.shape[1] - 3 - inset, height + 5), (255,), 2)
    middle = len(frame) // 2
    return paste(
        [(frame, 0, 0), (title, gap + 2, middle - len(title) // 2), (body, panel + gap + 4, middle - len(body) // 2)]
    )


def on_paper(
    rng: np.random.Generator, ink: hwr.Grey, ruling: Ruling = "plain", pitch: float = 64, strength: float = 0.3
) -> hwr.Floats:
    """Reflectance, from 0 to 1: mottled paper with margins, dust, and the writing on its back showing through."""
    written = np.pad(ink, 70).astype(np.float32) / 255
    rules = np.zeros(written.shape, np.float32)
    step = pitch / 2 if ruling == "squared" else pitch
    if ruling != "plain":
        rules[np.arange(rng.uniform(0, step), len(rules) - 1, step).astype(int)[:, None] + [0, 1]] = strength
    if ruling == "squared":
        rules[:, np.arange(rng.uniform(0, step), rules.shape[1] - 1, step).astype(int)[:, None] + [0, 1]] = strength
    back = cv2.GaussianBlur(np.roll(written[:, ::-1], 23, axis=0), (0, 0), 1.5)
    for x, y in rng.uniform((0, 0), written.shape[::-1], (12, 2)).astype(int).tolist():
        cv2.circle(rules, (x, y), 1, (0.6,), -1)
    paper = 0.88 + 0.015 * _clouds(rng, written.shape, 40) + 0.01 * _clouds(rng, written.shape, 3)
    sheet: hwr.Floats = paper * (1 - 0.8 * written) * (1 - rules) * (1 - 0.12 * back)
    return sheet


def photographed(
    rng: np.random.Generator,
    sheet: hwr.Floats,
    angle: float = 0,
    curl: float = 0,
    perspective: float = 0,
    shadow: float = 0,
    desk: int = 0,
    zoom: float = 1,
) -> bytes:
    """A JPEG of the sheet, turned by `angle` degrees, on a wooden desk that shows for `desk` pixels around it.

    `curl` is how far its lines sink at the spine, and `perspective` how much narrower its far edge is, as shares of
    its width. `shadow` is the share of the light that a hand keeps off a part of it.
    """
    height, width = sheet.shape
    if curl:
        xs, ys = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
        spine = (1 - xs / width) ** 3
        sunk = ys - curl * width * (spine - 0.3) * (1.2 - ys / height)
        sheet = cv2.remap(sheet, xs, sunk, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE) * (1 - 0.4 * spine**2)
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    seen = corners + np.array([[1, 0], [-1, 0], [0, 0], [0, 0]]) * perspective * width / 2
    seen = seen @ cv2.getRotationMatrix2D((0, 0), angle, zoom)[:, :2].T
    seen += desk - seen.min(0)
    columns, rows = (seen.max(0) + desk).astype(int).tolist()
    photo = np.full((rows, columns), np.median(sheet[0]), np.float32)
    if desk:
        photo = 0.3 + 0.05 * cv2.resize(_clouds(rng, (rows, columns // 30), 4), (columns, rows))
    view = cv2.getPerspectiveTransform(corners, seen.astype(np.float32))
    cv2.warpPerspective(sheet, view, (columns, rows), photo, cv2.INTER_CUBIC, cv2.BORDER_TRANSPARENT)
    hand = cv2.GaussianBlur((_clouds(rng, (200, 200), 120) > 0.3).astype(np.float32), (0, 0), 1.5)
    light = (1 - shadow * hand) * np.linspace(1, 1 - shadow / 2, 200, dtype=np.float32)
    photo = 255 * photo * cv2.resize(light, (columns, rows)) + 2.5 * rng.standard_normal(photo.shape, np.float32)
    return cv2.imencode(".jpg", photo.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()


def _clouds(rng: np.random.Generator, shape: Sequence[int], grain: int) -> hwr.Floats:
    coarse = rng.standard_normal((shape[0] // grain + 2, shape[1] // grain + 2), np.float32)
    return cv2.resize(coarse, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)
