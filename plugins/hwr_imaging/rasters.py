"""Small operations on whole images that the page steps share."""

import cv2
import numpy as np

from hwr import Grey


def halved(image: Grey) -> Grey:
    """Each pixel is the mean of four, which is the one quick way to shrink without losing strokes."""
    return cv2.resize(image, (max(1, image.shape[1] // 2), max(1, len(image) // 2)))


def opened(image: Grey, width: float, height: float) -> Grey:
    """Without the bright parts that a box of this size does not fit into."""
    return cv2.morphologyEx(image, cv2.MORPH_OPEN, _box(width, height))


def closed(image: Grey, width: float, height: float) -> Grey:
    """Without the dark parts that a box of this size does not fit into."""
    return cv2.morphologyEx(image, cv2.MORPH_CLOSE, _box(width, height))


def _box(width: float, height: float) -> Grey:
    return np.ones((int(height) | 1, int(width) | 1), np.uint8)  # odd, so that nothing shifts
