"""Burges's reduced set: a few synthetic vectors that decide as all the support vectors do."""

import numpy as np
from scipy.linalg import solve
from scipy.optimize import minimize
from sklearn.cluster import KMeans

from hwr import Floats
from hwr_svm.machines import Machines

ROUNDS = 40
"""Of L-BFGS. More bring the vectors closer in the kernel's space, but change no more answers."""
RIDGE = 1e-5
"""Keeps vectors that nearly coincide from taking huge, opposite weights."""


def reduce(machines: Machines, count: int, seed: int) -> Machines:
    """Machines that share at most `count` vectors. Linear ones need only their normals, and lose nothing."""
    if machines.kernel.name == "linear":
        normals = machines.weights.T @ machines.vectors
        return machines._replace(vectors=normals, weights=np.eye(len(normals), dtype=normals.dtype))
    if len(np.unique(machines.vectors, axis=0)) <= count:
        return machines

    start = KMeans(count, init="random", n_init=1, max_iter=5, random_state=seed).fit(machines.vectors).cluster_centers_

    def unflatten(flat: Floats) -> Floats:
        return flat.reshape(start.shape).astype(machines.vectors.dtype)

    def distance(flat: Floats) -> tuple[float, Floats]:
        _, loss, gradient = _project(machines, unflatten(flat))
        return loss, gradient.ravel().astype(float)

    vectors = unflatten(minimize(distance, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": ROUNDS}).x)
    return machines._replace(vectors=vectors, weights=_project(machines, vectors)[0])


def _project(machines: Machines, vectors: Floats) -> tuple[Floats, float, Floats]:
    """Project the machines' normals onto the span of `vectors`, in the kernel's space.

    Gives the new weights, the squared distance that is left (less a constant), and its gradient in the vectors.
    """
    kernel = machines.kernel
    among, towards = kernel(vectors, vectors), kernel(vectors, machines.vectors)
    targets = towards @ machines.weights
    ridge = RIDGE * np.trace(among) / len(among) * np.eye(len(among))
    weights = solve(among + ridge, targets, assume_a="sym").astype(vectors.dtype)
    push = kernel.gradient(vectors, vectors, weights @ weights.T, among)
    pull = kernel.gradient(vectors, machines.vectors, weights @ machines.weights.T, towards)
    return weights, -float(np.sum(weights * targets, dtype=float)), 2 * (push - pull)
