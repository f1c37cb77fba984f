"""A line as it comes out of a photographed page: off centre, among its neighbours, on ruled paper, and blurred."""

import cv2
import numpy as np

from hwr import Floats, Grey
from hwr_imaging.chance import Random, between, happens, pick, spread
from hwr_layout.bands import ROWS, ink_in
from hwr_layout.simulator import marks
from hwr_layout.simulator.stock import Hand


def cut_from_a_page(
    rng: Random,
    strip: Grey,
    reach: float = 1.0,
    is_print: bool = False,
    clutter: float = 1.0,
    blur: float = 1.0,
    lowest: float = 0.76,
) -> tuple[Grey, Grey]:
    """The ink of the band around a clean `strip`, and how much of that is the line's own.

    `clutter` is the share of pages that may have rules or stamps. A script with fine detail needs less `blur`.
    The strip takes at least the `lowest` share of the band.
    """
    height = ROWS / reach * spread(rng, lowest, 1.1)
    own = _placed(rng, strip, height, is_print)
    own = marks.faded(rng, own) if happens(rng, 0.06 * clutter) else own
    pitch = height * rng.uniform(0.8 if is_print else 0.58, 1.25)
    others = np.zeros_like(own)
    for side in (-1, 1):
        if happens(rng, 0.7):
            marks.paste(others, np.roll(own, between(rng, 20, 20 + own.shape[1]), 1), 0, round(side * pitch))
    own, others = (each[ROWS // 2 : -ROWS // 2] for each in (own, others))

    strength = rng.uniform(0.4, 1) * (1 + rng.uniform(0, 0.15) * marks.clouds(rng, own.shape, (3, own.shape[1] / 20)))
    writing = (np.maximum(own, others) * strength).clip(0, 1)
    shades = 1 - writing
    if happens(rng, 0.25):  # the other side shows through
        back = cv2.GaussianBlur(np.roll(own[:, ::-1], round(rng.normal(0, 10)), 0), (0, 0), rng.uniform(0.7, 1.6))
        shades *= 1 - back * rng.uniform(0.05, 0.3) * strength.mean()
    if happens(rng, clutter):
        shades *= 1 - _paper_marks(rng, own, strip, height, pitch, is_print) * strength.mean()
    finest = spread(rng, (10 if is_print else 17) / blur**0.6, 75) / height
    return ink_in(_photographed(rng, shades, finest, is_print, blur), ROWS / reach), cv2.convertScaleAbs(own, alpha=255)


def cut_from_cells(rng: Random, strip: Grey, reach: float) -> tuple[Grey, Grey]:
    """Likewise, with each glyph of the strip in a cell of a form."""
    height, (glyphs, walls) = ROWS / reach * spread(rng, 0.8, 1.15), marks.spaced(rng, strip)
    scale, margin = height / len(strip), between(rng, 2, 20)
    move = np.array([[scale, 0, margin], [0, scale, (ROWS - height) / 2]])
    own = cv2.warpAffine(cv2.blur(glyphs, (2, 2)), move, (round(walls[-1] * scale) + 2 * margin, ROWS))
    frames = np.zeros(own.shape, np.float32)
    marks.boxes(rng, frames, [margin + wall * scale for wall in walls], rng.normal(ROWS / 2, 1.5), height)
    shades = (1 - own * np.float32(rng.uniform(0.5, 1) / 255)) * (1 - frames)
    return ink_in(_photographed(rng, shades, spread(rng, 0.7, 2), False), ROWS / reach), own


def _placed(rng: Random, strip: Grey, height: float, is_print: bool) -> Floats:
    """On twice a band's rows."""
    if happens(rng, 0.25):
        pen = np.ones((2, between(rng, 1, 2)), np.uint8)
        strip = cv2.dilate(strip, pen) if happens(rng, 0.35) else np.maximum(cv2.erode(strip, pen), strip // 2)
    looseness = 0.4 if is_print else 1
    size = max(1, round(strip.shape[1] * height / len(strip) * rng.lognormal(0, 0.13))), round(height)
    ink = cv2.resize(strip, size, interpolation=cv2.INTER_AREA).astype(np.float32)
    slant, (before, after) = rng.normal(0, 0.14 * looseness), rng.uniform(0.25, 0.75, 2) * height
    after += height * rng.uniform(0, 4) * happens(rng, 0.12)  # the finder may run on, over stains or show-through
    top = ROWS - height / 2 + rng.normal(0, 0.04 * height)
    tilt = rng.normal(0, 0.05 * height * looseness) / max(size[0], 200)
    move = np.array([[1, slant, before - slant * height / 2], [tilt, 1, top - tilt * size[0] / 2]])
    return cv2.warpAffine(ink / max(ink.max(), 1), move, (round(size[0] + before + after), 2 * ROWS))


def _paper_marks(rng: Random, own: Floats, strip: Grey, height: float, pitch: float, is_print: bool) -> Floats:
    ink, width = np.zeros_like(own), own.shape[1]
    baseline = ROWS / 2 + height * rng.uniform(0.1, 0.3)
    if happens(rng, 0.08 if is_print else 0.6):
        ruling = marks.ruling(rng, (2 * ROWS, width), baseline + ROWS / 2, pitch, happens(rng, 0.7))
        move = np.array([[1, rng.normal(0, 0.08), 0], [rng.normal(0, 3) / width, 1, -ROWS / 2]])
        ink = cv2.warpAffine(ruling, move, (width, ROWS)) * spread(rng, 0.12, 0.75)
    if happens(rng, 0.1):
        marks.leader(rng, ink, rng.uniform(-0.3, 0.6) * width, width, baseline + 0.05 * height, height)
    if happens(rng, 0.15):  # an underline, or a table's rule
        y, ends = round(ROWS / 2 + height * pick(rng, [0.28, 0.35, 0.45, 0.6, -0.5])), rng.uniform(-0.5, 1.5, 2) * width
        cv2.line(
            ink, (int(ends[0]), y), (int(ends[1]), y + between(rng, -1, 1)), rng.uniform(0.5, 1), between(rng, 1, 2)
        )
    if happens(rng, 0.2):  # the walls of cells, or a margin
        gaps, shade = np.flatnonzero(cv2.blur(own.max(0, keepdims=True), (7, 1))[0] < 0.02), rng.uniform(0.4, 1)
        for x in rng.choice(gaps, pick(rng, [1, 2, 2, 8])).tolist() if len(gaps) else ():
            cv2.line(ink, (x, 0), (x + between(rng, -1, 1), ROWS), shade, between(rng, 1, 2))
    if happens(rng, 0.08):
        radius = int(height * rng.uniform(2, 4))
        seal = marks.stamp(rng, Hand([strip], 1), radius)
        marks.paste(ink, seal, between(rng, -radius, width - radius), -between(rng, 0, 2 * radius - ROWS))
    if happens(rng, 0.06):
        marks.scribble(rng, ink, rng.uniform(0, width), pick(rng, [-0.3, 1.3]) * ROWS, height)
    if happens(rng, 0.1):
        marks.dust(rng, ink, between(rng, 1, 2 + width // 40))
    return ink.clip(0, 1)


def _photographed(rng: Random, shades: Floats, scale: float, is_print: bool, blur: float = 1.0) -> Grey:
    """With `scale` pixels of the camera's to each of the band's."""
    size = shades.shape[::-1]
    if happens(rng, 0.4):  # out of focus, or shaken
        focus = blur * spread(rng, 0.6, 2.8 if is_print else 2.1)
        shades = cv2.GaussianBlur(shades, (0, 0), focus * rng.uniform(0.6, 1), sigmaY=focus * rng.uniform(0.6, 1))
        if happens(rng, 0.3):  # a phone sharpens it again, and thin strokes are lost
            shades = 1 - (1 - shades).clip(0) ** rng.uniform(1, 2) / max(1 - float(shades.min()), 0.1) ** 0.5
    if scale < 1:
        shades = cv2.resize(shades, [max(2, round(side * scale)) for side in size], interpolation=cv2.INTER_AREA)
    contrast = 1 - float(shades.min())
    shades = shades + rng.standard_normal(shades.shape, np.float32) * spread(rng, 0.005, 0.06) * contrast
    if is_print and happens(rng, 0.1):  # a till's worn print head
        shades += (1 - shades) * marks.clouds(rng, shades.shape, (2, shades.shape[1] / 2)).clip(0, 1) * 0.6
    if scale > 0.45 and happens(rng, 0.2 if is_print else 0.04):  # a scanner's black and white
        shades = (shades > 1 - contrast * rng.uniform(0.25, 0.5)).astype(np.float32)
    grey = cv2.convertScaleAbs(shades.clip(0), alpha=220)
    if happens(rng, 0.4):
        jpeg = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, between(rng, 35, 85)])[1]
        grey = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))
    return cv2.resize(grey, size, interpolation=cv2.INTER_CUBIC)
