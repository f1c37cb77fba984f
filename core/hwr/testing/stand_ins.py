"""What a step is given when no profile names it: plain steps before it, and a few drawn digits to learn from."""

from collections.abc import Sequence
from itertools import product

import cv2
import numpy as np

from hwr.errors import ProfileError
from hwr.pictures.arrays import Floats, Grey
from hwr.pictures.regions import Region
from hwr.steps.chain import Link, build_step
from hwr.steps.kinds import Extractor, Training
from hwr.testing.step_checks import Placed
from hwr.testing.strategies import WHITE

_SIDE = 32
_DIGITS = "0147"


class _Squares(Extractor):
    gives = "regions"

    def extract(self, batch: Sequence[Region]) -> list[Region]:
        return [each.resized(cv2.resize(each.image, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)) for each in batch]


class _Ink(Extractor):
    def extract(self, batch: Sequence[Region]) -> Floats:
        ink = np.stack([WHITE - region.image[::2, ::2].ravel() for region in batch]).astype(np.float32)
        ink /= np.linalg.norm(ink, axis=1, keepdims=True).clip(1)
        return ink


_SQUARES, _INK = Link("extract", "squares", _Squares(), {}), Link("extract", "ink", _Ink(), {})


def standing_alone(stage: str, name: str) -> Placed:
    """The step with its default options, fitted if it learns. Raises a `ProfileError` if it needs more."""
    step = build_step(stage, {"use": name}, name)
    takes = getattr(step, "takes", "regions")
    if step.needs_state or takes not in ("regions", "vectors"):
        raise ProfileError(f"it needs {'a model' if step.needs_state else takes}")
    link = Link(stage, name, step, {})
    images, labels = _lessons()
    if hasattr(step, "fit"):
        placed = Placed(link, [_SQUARES, _INK] if takes == "vectors" else [_SQUARES], alphabet=_DIGITS)
        step.fit(placed.inputs(images), labels, Training(jobs=1, minutes=0, alphabet=_DIGITS))
        return placed
    if takes == "vectors":
        return Placed(link, [_SQUARES, _INK])
    return Placed(link, [_SQUARES] if _wants_squares(Placed(link), images[0]) else [])


def _wants_squares(step: Placed, image: Grey) -> bool:
    """A step says with a `ProfileError` that its input must first be prepared. Other errors are for the checks."""
    try:
        step.outputs([image])
    except Exception as error:
        return isinstance(error, ProfileError)
    return False


def _lessons() -> tuple[list[Grey], list[str]]:
    images, labels = [], []
    for digit, size, left, baseline in product(_DIGITS, (0.8, 1.0, 1.2), (1, 3, 5), (32, 35, 38)):
        paper = np.full((_SIDE + 10, _SIDE), WHITE, np.uint8)
        images.append(cv2.putText(paper, digit, (left, baseline), cv2.FONT_HERSHEY_SIMPLEX, size, (0,), 2))
        labels.append(digit)
    return images, labels
