"""Prediction from the nearest prototypes."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hwr import Floats

Rule: TypeAlias = Literal["vote", "plane"]

AT_ONCE = 64
"""Points whose neighbours are held together."""
STIFFNESS = 0.1
"""The price of straying along a plane from the middle of its prototypes. It is in units of their whole variance."""


class Neighbours(NamedTuple):
    metric: Floats | None
    """Maps a point to where distances are measured, if that is not where it is."""
    prototypes: Floats
    """Class by class, already mapped."""
    starts: NDArray[np.int64]
    """The first prototype of each class."""
    lengths: Floats
    """The squared length of each prototype."""
    variance: float
    """Of the mapped samples: the unit of squared distance."""
    k: int
    rule: Rule
    temperature: float
    """A class loses a factor of e for this much more squared distance."""

    def probabilities(self, points: Floats) -> Floats:
        return self.weigh(self.distances(points))

    def distances(self, points: Floats) -> Floats:
        """Squared, from each point to each class, and to each of its `k` candidates there (one, for a plane)."""
        points = points if self.metric is None else points @ self.metric
        batches = [self._distances(points[at : at + AT_ONCE]) for at in range(0, len(points), AT_ONCE)]
        return np.asarray(np.concatenate(batches) / self.variance)

    def weigh(self, distances: Floats) -> Floats:
        """The `k` nearest vote, by their distance. So does the nearest of each class that has none among them,
        so that there is an answer whichever classes are allowed."""
        ranked = np.sort(distances.reshape(len(distances), -1), axis=1)[:, : self.k, None]
        weights = np.exp(np.maximum((ranked[:, :1] - distances) / self.temperature, -60))
        votes = np.maximum((weights * (distances <= ranked[:, -1:])).sum(axis=2), weights.max(axis=2))
        return np.asarray(votes / votes.sum(axis=1, keepdims=True))

    def _distances(self, points: Floats) -> Floats:
        # A table of each class's prototypes, filled out with one more that is infinitely far away.
        count = len(self.prototypes)
        sizes = np.diff(self.starts, append=count)
        ranks = np.arange(sizes.max())
        table = np.where(ranks < sizes[:, None], self.starts[:, None] + ranks, count)
        every = np.full((len(points), count + 1), np.inf, points.dtype)
        every[:, :count] = self.lengths - 2 * points @ self.prototypes.T
        k = min(self.k, len(ranks))
        nearest = table[np.arange(len(table))[:, None], np.argpartition(every[:, table], k - 1)[..., :k]]
        if self.rule == "vote":
            return np.asarray(every[np.arange(len(points))[:, None, None], nearest])
        return self._to_planes(points, nearest)[..., None]

    def _to_planes(self, points: Floats, nearest: NDArray[np.intp]) -> Floats:
        """Vincent and Bengio's distance to the plane through a class's nearest prototypes, which fills their gaps."""
        real = (nearest < len(self.prototypes))[..., None].astype(points.dtype)
        spans = self.prototypes.take(nearest, axis=0, mode="clip") * real
        middles = spans.sum(axis=2, keepdims=True) / real.sum(axis=2, keepdims=True)
        spans -= middles * real
        offsets = (points[:, None, None] - middles).mT
        pulls = spans @ offsets
        stiffness = STIFFNESS * self.variance * np.eye(nearest.shape[-1], dtype=points.dtype)
        along = np.linalg.solve(spans @ spans.mT + stiffness, pulls)
        return np.asarray((offsets**2).sum(axis=(2, 3)) - (pulls * along).sum(axis=(2, 3)))
