"""Photos of doors, fronts and rooms, in which whatever looks like a number is none."""

from collections.abc import Iterator
from pathlib import Path

import cv2

import hwr
from recipes.common import data

_SIDE = 640


def scenes(pools: Path, reader: hwr.Recognizer) -> Iterator[hwr.Grey]:
    """A photo in which `reader` is sure of several characters may well show them, and is left out."""
    for path in sorted((pools / "DoorDetect-Dataset/images").iterdir()):
        if not data.is_held_out(path):
            photo = hwr.load_image(path, _SIDE // 2).image
            scale = min(1, _SIDE / max(photo.shape))
            photo = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            if not any(len(line.text.strip("1")) > 1 and line.confidence > 0.75 for line in reader.read(photo).lines):
                yield photo
