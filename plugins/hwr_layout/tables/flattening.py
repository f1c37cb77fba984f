"""Undoes perspective and the bend of the paper, so that a table's rows are level and its columns upright."""

from collections.abc import Sequence

import numpy as np

from hwr import Floats
from hwr_layout.centrelines import Points, swapped

_POWERS = np.array([(along, across) for along in range(1, 5) for across in range(3) if along + across < 6])
_STIFFNESS = 2e-3 * 4.0 ** (_POWERS.sum(1) - 1)
"""Keeps the map plain where there is little to go by."""
_ROUNDS = 6


class Flattening:
    """A smooth map under which each of the `level` paths keeps its y, and each of the `upright` ones its x."""

    def __init__(self, level: Sequence[Points], upright: Sequence[Points]) -> None:
        points = np.concatenate([*level, *upright])
        self._middle = complex(points.mean())
        self._reach = max(float(np.abs(points - self._middle).max()), 1e-6)
        self._down = _fitted([self._scaled(path) for path in level])
        self._across = _fitted([swapped(self._scaled(path)) for path in upright])

    def flat(self, points: Points) -> Points:
        scaled = self._scaled(points)
        flat: Points = points + self._reach * (
            _terms(swapped(scaled)) @ self._across + 1j * _terms(scaled) @ self._down
        )
        return flat

    def bent(self, flat: Points) -> Points:
        """The inverse."""
        points = flat
        for _ in range(_ROUNDS):
            points = points + flat - self.flat(points)
        return points

    def _scaled(self, points: Points) -> Points:
        return (points - self._middle) / self._reach


def _terms(points: Points) -> Floats:
    # A polynomial runs wild beyond the points that it was fitted to.
    along, across = (part.clip(-1.1, 1.1)[..., None] for part in (points.real, points.imag))
    terms: Floats = along ** _POWERS[:, 0] * across ** _POWERS[:, 1]
    return terms


def _fitted(paths: Sequence[Points]) -> Floats:
    """The weights of the terms that, added to y, leave the least of it varying along each path."""
    if not paths:
        return np.zeros(len(_POWERS))
    lengths = np.array(list(map(len, paths)))
    points = np.concatenate(paths)
    values = np.c_[_terms(points), points.imag]
    values -= (np.add.reduceat(values, lengths.cumsum() - lengths) / lengths[:, None]).repeat(lengths, 0)
    products = values.T @ values
    weights: Floats = np.linalg.solve(products[:-1, :-1] + np.diag(_STIFFNESS), -products[:-1, -1])
    return weights
