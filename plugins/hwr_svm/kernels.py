"""The kernels, and how they change with one of their arguments."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from hwr import Floats

KernelName: TypeAlias = Literal["rbf", "linear", "polynomial"]


class Kernel(NamedTuple):
    """exp(−γ‖x − z‖²), x·z, or (γ x·z + 1) to the given degree."""

    name: KernelName
    gamma: float
    degree: int

    def __call__(self, points: Floats, vectors: Floats) -> Floats:
        """A row for each point and a column for each vector."""
        values: Floats = points @ vectors.T
        if self.name == "rbf":
            values *= 2 * self.gamma
            values -= self.gamma * np.einsum("ij,ij->i", points, points)[:, None]
            values -= self.gamma * np.einsum("ij,ij->i", vectors, vectors)
            np.exp(values.clip(-60, 0, out=values), out=values)  # below that lie denormal numbers, which are slow
        elif self.name == "polynomial":
            values = (self.gamma * values + 1) ** self.degree
        return values

    def gradient(self, vectors: Floats, points: Floats, weights: Floats, values: Floats) -> Floats:
        """For each vector z, the gradient of Σ weight·k(z, point). `values` are those of k; it must not be linear."""
        if self.name == "rbf":
            pulls = weights * values
            return np.asarray(2 * self.gamma * (pulls @ points - pulls.sum(axis=1, keepdims=True) * vectors))
        slopes = self._replace(degree=self.degree - 1)(vectors, points)
        return np.asarray(self.degree * self.gamma * (weights * slopes) @ points)
