import numpy as np
import pytest

from hwr import Typeface, fonts
from hwr_imaging.drawing import paste


@pytest.fixture(scope="session")
def write():
    """Sets text as separate characters, dark on white. A space is a word gap."""
    faces = Typeface(fonts.LATIN, height=40), Typeface(fonts.TIBETAN, "ཀ", 56)

    def draw(text, gap=8, margin=16):
        stamps, x = [], 0
        for character in text:
            if character == " ":
                x += 40
                continue
            ink, _, top = next(face for face in faces if face.covers(character)).stamp(character)[0]
            columns = np.flatnonzero(ink.any(axis=0))
            stamps.append((ink[:, columns[0] : columns[-1] + 1], x, top))
            x += columns[-1] - columns[0] + 1 + gap
        return 255 - np.pad(paste(stamps), margin)

    return draw
