"""Prediction: binary support vector machines that share their vectors, and the probabilities that they give."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from hwr import Floats
from hwr_svm.kernels import Kernel

Strategy: TypeAlias = Literal["ovo", "ovr"]

AT_ONCE = 512
"""Points whose kernel values are held together."""


class Machines(NamedTuple):
    """Machine `m` decides by Σ weights[v, m]·kernel(x, vectors[v]) + biases[m].

    One against the rest (`ovr`) has a machine for each class. One against one (`ovo`) has one for each pair, in the
    order of `numpy.triu_indices`, that is positive for the first of the two.
    """

    kernel: Kernel
    strategy: Strategy
    vectors: Floats
    weights: Floats
    biases: Floats
    sharpness: float = 1.0
    """The log-odds that one unit of decision is worth."""

    def decisions(self, points: Floats) -> Floats:
        batches = (points[at : at + AT_ONCE] for at in range(0, len(points), AT_ONCE))
        return np.concatenate([self.kernel(batch, self.vectors) @ self.weights + self.biases for batch in batches])

    def probabilities(self, points: Floats) -> Floats:
        return couple(self.sharpness * self.decisions(points), self.strategy)


def couple(log_odds: Floats, strategy: Strategy) -> Floats:
    """The probability of each class, from the log-odds that the binary machines give."""
    if strategy == "ovr":
        odds = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
    else:  # Price and others (1995): 1 / p(i) = Σ p(j) / p(i), and each machine estimates one such ratio
        classes = round((1 + (1 + 8 * log_odds.shape[1]) ** 0.5) / 2)
        first, second = np.triu_indices(classes, 1)
        ratios = np.ones((len(log_odds), classes, classes), log_odds.dtype)
        ratios[:, second, first] = np.exp(log_odds.clip(-30, 30))
        ratios[:, first, second] = 1 / ratios[:, second, first]
        odds = 1 / ratios.sum(axis=2)
    chances: Floats = odds / odds.sum(axis=1, keepdims=True)
    return chances
