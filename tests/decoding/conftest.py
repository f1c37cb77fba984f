import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import hwr
from hwr.fonts import LATIN
from hwr_reader.decoding.decoder import Decoder

SYMBOLS = [*" ,.0123456789OHLaàbcehilmnoòtx", hwr.UNREADABLE]


class Frames:
    """Makes what a net would give, and decodes it."""

    symbols = SYMBOLS

    def logits(self, frames):
        """A frame is a symbol, `_` for the blank, or a dict of their probabilities."""
        chances = np.full((len(frames), 1 + len(SYMBOLS)), 1e-7, np.float32)
        for row, frame in zip(chances, frames, strict=True):
            for symbol, chance in ({frame: 1} if isinstance(frame, str) else frame).items():
                row[["_", *SYMBOLS].index(symbol)] = chance
        return np.log(chances)

    def read(self, frames, language=None, image=None, **limits):
        decoder = Decoder({"symbols": hwr.pack_texts(SYMBOLS), **(language or {})})
        strip = hwr.Strip(np.ones((48, 4 * len(frames)), np.float32) if image is None else image, 0, 1)
        return decoder.read(self.logits(frames), strip, hwr.constrain(**limits))

    def spell(self, symbols, language=None, **limits):
        """With a blank after each symbol. Gives the text and the product of the confidences."""
        reading = self.read([frame for symbol in symbols for frame in (symbol, "_")], language, **limits)
        confidence = np.prod([symbol.confidence for symbol in reading if symbol.text != " "])
        return "".join(symbol.text for symbol in reading), confidence


@pytest.fixture(scope="session")
def frames():
    return Frames()


@pytest.fixture(scope="session")
def printed():
    def draw(text, size=48, margin=16):
        font = ImageFont.truetype(LATIN, size)
        left, top, right, bottom = font.getbbox(text)
        image = Image.new("L", (right - left + 2 * margin, bottom - top + 2 * margin), 255)
        ImageDraw.Draw(image).text((margin - left, margin - top), text, 0, font)
        return np.asarray(image)

    return draw
