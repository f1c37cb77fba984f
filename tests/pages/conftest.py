from functools import cache

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import hwr
from hwr.fonts import LATIN, TIBETAN
from hwr_imaging.light import Flatten
from hwr_layout.lines import Lines


@pytest.fixture(scope="session")
def read():
    """The page that a default profile reads."""
    load = cache(hwr.load)
    return lambda image, profile="vietnamese", level="auto": load(profile, level=level).read(image)


@pytest.fixture(scope="session")
def find_lines():
    return lambda grey: Lines().segment(Flatten().preprocess(hwr.Region(grey)))


@pytest.fixture(scope="session")
def write():
    """Ink, 255 on 0, cropped to some text."""

    def draw(text, size=36):
        font = ImageFont.truetype(TIBETAN if "\u0f00" <= text[0] <= "\u0fff" else LATIN, size)
        image = Image.new("L", (int(font.getlength(text)) + 2 * size, 4 * size))
        ImageDraw.Draw(image).text((size, size), text, 255, font)
        return np.array(image.crop(image.getbbox()))

    return draw


@pytest.fixture(scope="session")
def sheet(write):
    """White paper with (text or ink, x, y) on it, where y is the middle of the line."""

    def draw(width, height, *items):
        paper = np.full((height, width), 255, np.uint8)
        for item, x, y in items:
            ink = write(item) if isinstance(item, str) else item
            top = y - round(np.average(np.arange(len(ink)), weights=ink.sum(1)))
            place = paper[top : top + len(ink), x : x + ink.shape[1]]
            np.minimum(place, ~ink[:, : place.shape[1]], out=place)
        return paper

    return draw


@pytest.fixture
def rng():
    return np.random.default_rng(0)
