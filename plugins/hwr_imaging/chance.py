"""Random choices, quicker than numpy's for Python sequences."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import TypeAlias, TypeVar

import numpy as np

Random: TypeAlias = np.random.Generator
T = TypeVar("T")


def pick(rng: Random, items: Sequence[T]) -> T:
    return items[int(rng.random() * len(items))]


def between(rng: Random, low: int, high: int) -> int:
    """Both ends included."""
    return low + int(rng.random() * (high - low + 1))


def happens(rng: Random, probability: float) -> bool:
    return rng.random() < probability


def spread(rng: Random, low: float, high: float) -> float:
    """As likely to be doubled as halved, which suits a size or a strength."""
    return float(low * (high / low) ** rng.random())


def weighted(rng: Random, shares: Mapping[T, float]) -> T:
    totals = list(accumulate(shares.values()))
    return list(shares)[bisect(totals, rng.random() * totals[-1])]


def flattened(counts: Mapping[T, int], power: float) -> list[T]:
    """Each item, repeated by a power of its count. Below 1, `pick` meets rare items oftener than text does."""
    return [item for item, count in counts.items() for _ in range(round(count**power))]
