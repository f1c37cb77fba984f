"""What the checks of steps and of profiles both ask of a result."""

import unicodedata
from typing import Any

import numpy as np
from msgspec import Struct, structs

from hwr.testing.search import require
from hwr.text.readings import UNREADABLE, Symbol

_ROUNDING = 1e-3  # sums of float32 differ with the size of the batch


def alike(first: Any, second: Any) -> bool:
    """Equal throughout, apart from rounding and the order of a symbol's alternatives, which rounding can change."""
    if isinstance(first, Symbol):
        return isinstance(second, Symbol) and alike(first[:-1], second[:-1])
    if isinstance(first, Struct):
        return type(first) is type(second) and alike(structs.astuple(first), structs.astuple(second))
    if isinstance(first, dict):
        return first.keys() == second.keys() and all(alike(first[key], second[key]) for key in first)
    if isinstance(first, list | tuple):
        return len(first) == len(second) and all(map(alike, first, second))
    if isinstance(first, np.ndarray | np.floating | float):
        same_shape = np.shape(first) == np.shape(second)
        return same_shape and np.allclose(first, second, rtol=_ROUNDING, atol=_ROUNDING, equal_nan=True)
    return bool(first == second)


def require_spelling(text: str, alphabet: str) -> None:
    """An empty alphabet is one that nobody has stated."""
    require(unicodedata.is_normalized("NFC", text), f"{text!a} is not in NFC")
    foreign = "".join(sorted(set(text) - {*alphabet, UNREADABLE, " ", "\n"}))
    require(not (alphabet and foreign), f"{text!r} has {foreign!r}, which is not among {alphabet!r}")
