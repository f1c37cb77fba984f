"""The array types that steps exchange and learn."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Grey: TypeAlias = NDArray[Any]
"""An image: two-dimensional uint8, 0 for black. The element type is left open because OpenCV's results have none."""

Floats: TypeAlias = NDArray[Any]
"""Floating-point values; float32 where they are features."""

State: TypeAlias = Mapping[str, NDArray[Any]]
"""What a step has learnt."""


def pack_texts(texts: Iterable[str]) -> NDArray[np.uint8]:
    """Strings, such as class names, as an array that a model file can hold."""
    return np.frombuffer(json.dumps(list(texts), ensure_ascii=False).encode(), np.uint8)


def unpack_texts(packed: NDArray[np.uint8]) -> list[str]:
    return [str(text) for text in json.loads(packed.tobytes())]
