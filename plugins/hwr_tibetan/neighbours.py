"""Prediction: the vote of the nearest prototypes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from hwr import Floats

AT_ONCE = 512
"""Points whose distances are held together."""


class Neighbours(NamedTuple):
    metric: Floats | None
    """Maps a point to where distances are measured, if that is not where it is."""
    prototypes: Floats
    """Class by class, already mapped."""
    starts: NDArray[np.int64]
    """The first prototype of each class."""
    k: int
    temperature: float
    """A vote loses a factor of e for this much more squared distance."""

    def distances(self, points: Floats) -> Floats:
        """Squared, and less each point's least."""
        points = points if self.metric is None else points @ self.metric
        distances = np.einsum("ij,ij->i", self.prototypes, self.prototypes) - 2 * points @ self.prototypes.T
        return np.asarray(distances - distances.min(axis=1, keepdims=True))

    def vote(self, distances: Floats) -> Floats:
        """The `k` nearest vote, by their distance. So does the nearest of each class that has none among them,
        so that there is an answer whichever classes are allowed."""
        weights = np.exp(np.maximum(-distances / self.temperature, -60))
        rank = min(self.k, distances.shape[1]) - 1
        near = distances <= np.partition(distances, rank, axis=1)[:, [rank]]
        votes = np.maximum(
            np.add.reduceat(weights * near, self.starts, 1), np.maximum.reduceat(weights, self.starts, 1)
        )
        return np.asarray(votes / votes.sum(axis=1, keepdims=True))

    def probabilities(self, points: Floats) -> Floats:
        batches = (points[at : at + AT_ONCE] for at in range(0, len(points), AT_ONCE))
        return np.concatenate([self.vote(self.distances(batch)) for batch in batches])
