"""Photos of doors, fronts and rooms, in which whatever looks like a number is none."""

from pathlib import Path
from typing import NamedTuple

import cv2

import hwr
from recipes.common import data

_SIDE = 640


class Scenes(NamedTuple):
    photos: list[hwr.Grey]
    phantoms: list[hwr.Grey]
    """What the finder takes for numbers in them."""


def scenes(pools: Path, reader: hwr.Recognizer, held_out: bool = False) -> Scenes:
    """A photo in which `reader` is sure of several characters may well show them, and is left out."""
    found = Scenes([], [])
    for path in sorted((pools / "DoorDetect-Dataset/images").iterdir()):
        if data.is_held_out(path) == held_out:
            photo = hwr.load_image(path, _SIDE // 2).image
            scale = min(1, _SIDE / max(photo.shape))
            photo = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            steps: dict[str, list[hwr.Region]] = {}
            lines = reader.read(photo, steps.__setitem__).lines
            if not any(len(line.text.strip("1")) > 1 and line.confidence > 0.75 for line in lines):
                found.photos.append(photo)
                found.phantoms.extend(place.image for place in steps.get("doorplate.finder", ()))
    return found
