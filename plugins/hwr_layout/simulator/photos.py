"""Photographs simulated sheets, and cuts the views that the finder learns from out of them or of real pages."""

from typing import NamedTuple

import cv2
import numpy as np

from hwr import Floats, Grey
from hwr_imaging.chance import Random, between, happens, pick, spread
from hwr_layout.simulator import things
from hwr_layout.simulator.marks import clouds
from hwr_layout.simulator.sheets import SIDE, Sheet
from hwr_layout.simulator.stock import Stock
from hwr_layout.simulator.truth import ANGLE, HEIGHT, INSIDE, KIND, LIGHT, TABLES, UNKNOWN, UNTOLD

VIEW = (288, 256)
"""Width and height."""
_GLANCED = 0.07
"""The share of level views that are from as far off as the first glance at a dense page."""
_PIXELS = np.indices((SIDE, SIDE), np.float32)[::-1].transpose(1, 2, 0).copy()


class Photo(NamedTuple):
    image: Grey
    truth: Grey


def photograph(rng: Random, stock: Stock) -> Photo:
    """A sheet, a little bent, with things on it and around it."""
    sheet = Sheet(rng, stock)
    truth, shape = sheet.truth, sheet.ink.shape
    paper = rng.uniform(0.7, 1) + clouds(rng, shape, (spread(rng, 20, 300), spread(rng, 20, 300))) * spread(
        rng, 0.003, 0.04
    )
    if happens(rng, 0.15):  # stained or crumpled
        paper *= 1 - things.surface(rng, stock, shape) * rng.uniform(0.1, 0.3)
    image = (1 - sheet.ink) * paper
    if happens(rng, 0.05):  # no page at all
        image, truth[:] = things.surface(rng, stock, shape), 0
    elif happens(rng, 0.55):
        _crop_by_desk(rng, stock, image, truth)
    for _ in range(pick(rng, [0, 0, 0, 1, 2, 3, 4])):
        make = pick(rng, [things.ornament, things.border, things.picture])
        thing = things.pen(rng) if happens(rng, 0.15) else make(rng, stock)
        degrees = pick(rng, [0, 0, 90, rng.uniform(0, 360)])
        truth[things.lay(image, thing, rng.uniform(0, SIDE), rng.uniform(0, SIDE), degrees) > 0.5] = 0

    perspective = np.array([[1, 0, 0], [0, 1, 0], [*rng.normal(0, 8e-5, 2), 1]])
    sources: Floats = cv2.perspectiveTransform(_PIXELS, perspective)
    sources[..., 1] += clouds(rng, shape, (between(rng, 2, 4), between(rng, 2, 6))) * spread(rng, 0.5, 8)
    image = cv2.remap(image, sources, None, cv2.INTER_LINEAR, borderValue=(rng.random(),))
    image = cv2.convertScaleAbs((image * _light(rng)).clip(0), alpha=255)
    return Photo(image, cv2.remap(truth, sources, None, cv2.INTER_NEAREST))


def view(rng: Random, photo: Photo, turned: float = 0.25) -> Photo:
    """A part of the photo as another camera might see it, with its truth at half the size.

    Most are nearly level, as a page is when it is looked at closely. The share `turned` lies any way, even mirrored.
    """
    is_turned = happens(rng, turned)
    degrees = rng.normal(0, 3.5) + is_turned * pick(rng, [rng.uniform(0, 360), rng.uniform(0, 360), 90, 270])
    zoom = rng.uniform(0.45, 0.8) if happens(rng, _GLANCED * (1 + 2 * is_turned)) else spread(rng, 0.8, 1.25)
    margin = np.minimum(np.array(VIEW) * 0.35 / min(zoom + 0.2, 1), np.array(photo.image.shape[::-1]) / 2)
    middle = rng.uniform(margin, photo.image.shape[::-1] - margin)
    move = cv2.getRotationMatrix2D(middle.tolist(), degrees, zoom)
    move[0, 1] += rng.normal(0, 0.06) * (not is_turned)  # in perspective, columns lean though rows are level
    move[:, 2] = np.array(VIEW) / 2 - move[:, :2] @ middle
    image: Grey = cv2.warpAffine(photo.image, move, VIEW, borderValue=(rng.uniform(100, 255),))
    half = VIEW[0] // 2, VIEW[1] // 2
    truth: Grey = cv2.warpAffine(photo.truth, move / 2 - [0, 0, 0.25], half, flags=cv2.INTER_NEAREST)
    truth[..., HEIGHT] = (truth[..., HEIGHT] * np.float32(zoom)).clip(0, 255).round()
    truth[..., ANGLE] = (truth[..., ANGLE] - np.float32(degrees)) % 180
    if is_turned:  # tables are taken from a level look
        truth[..., TABLES] = UNTOLD | truth[..., TABLES] & INSIDE
    if is_turned and happens(rng, 0.15):
        image, truth = cv2.flip(image, 1), cv2.flip(truth, 1)
        truth[..., ANGLE] = 180 - truth[..., ANGLE]
    image = _exposed(rng, image)
    if happens(rng, 0.05):
        image = ~image
        truth[..., KIND] ^= np.uint8(LIGHT) * (truth[..., KIND] != UNKNOWN)
    return Photo(image, truth)


def _crop_by_desk(rng: Random, stock: Stock, image: Floats, truth: Grey) -> None:
    """The desk shows on one side, perhaps beyond a binding."""
    turns, depth = between(rng, 0, 3), between(rng, 30, 280)
    image_turned, truth_turned = np.rot90(image, turns), np.rot90(truth, turns)
    image_turned[:depth], truth_turned[: depth + 4] = things.surface(rng, stock, image.shape)[:depth], 0
    if happens(rng, 0.4):
        shades, opacity = things.binding(rng, SIDE)
        top = max(0, depth - len(shades) // 2)
        place = np.s_[top : top + len(shades), : shades.shape[1]]
        image_turned[place] += (shades - image_turned[place]) * opacity
        truth_turned[place] = 0


def _light(rng: Random) -> Floats:
    small = (SIDE // 4, SIDE // 4)
    light = 1 + clouds(rng, small, (3, 3)) * rng.uniform(0, 0.15)
    if happens(rng, 0.3):
        shadow = (clouds(rng, small, (3, 3)) > 0.5).astype(np.float32)
        start, end = rng.integers(0, small[0], (2, 2)).tolist()
        cv2.line(shadow, start, end, 1, between(rng, 2, 15))
        light *= 1 - cv2.blur(shadow, (between(rng, 1, 15),) * 2) * rng.uniform(0.2, 0.6)
    return cv2.resize(light, (SIDE, SIDE))


def _exposed(rng: Random, image: Grey) -> Grey:
    if happens(rng, 0.35):
        image = cv2.GaussianBlur(image, (0, 0), rng.uniform(0.4, 1.2))
    gain = rng.uniform(0.35, 1.1) if happens(rng, 0.7) else rng.uniform(1.1, 1.5)
    shades = np.linspace(0, 1, 256) ** spread(rng, 0.6, 1.8) * gain + rng.random() * max(0, 1 - gain)
    exposed: Floats = cv2.LUT(image, (255 * shades).astype(np.float32))
    if happens(rng, 0.75):
        exposed += rng.standard_normal(image.shape, np.float32) * spread(rng, 0.5, 8)
    return exposed.clip(0, 255).astype(np.uint8)
