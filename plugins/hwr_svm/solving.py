"""Training: libsvm solves each binary machine, on kernel values that BLAS computes."""

from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from sklearn.svm import SVC

from hwr import Floats
from hwr_svm.kernels import Kernel
from hwr_svm.machines import Machines, Strategy, couple

Indices = NDArray[np.intp]

CHUNK = 600
"""Samples that join a machine's working set in one round."""
SLACK = 0.02
"""A sample no further inside the margin than this would barely move it."""


def solve(points: Floats, classes: Indices, kernel: Kernel, strategy: Strategy, cost: float, jobs: int) -> Machines:
    """The machines for classes numbered from 0, with every support vector."""
    count = classes.max() + 1
    if strategy == "ovr":
        problems = [(own, np.arange(len(points))) for own in range(count)]
    else:
        problems = [(one, np.flatnonzero(np.isin(classes, (one, two)))) for one, two in combinations(range(count), 2)]

    def solve_one(problem: tuple[int, Indices]) -> tuple[Indices, Floats, float]:
        own, members = problem
        support, weights, bias = _solve_binary(points[members], classes[members] == own, kernel, cost)
        return members[support], weights, bias

    with ThreadPoolExecutor(jobs) as pool:
        supports, signed, biases = zip(*pool.map(solve_one, problems), strict=True)
    shared = np.unique(np.concatenate(supports))
    weights = np.zeros((len(shared), len(problems)), points.dtype)
    for machine, support in enumerate(supports):
        weights[np.searchsorted(shared, support), machine] = signed[machine]
    return Machines(kernel, strategy, points[shared], weights, np.array(biases, points.dtype))


def _solve_binary(points: Floats, own: NDArray[np.bool], kernel: Kernel, cost: float) -> tuple[Indices, Floats, float]:
    """Vapnik's chunking: solve for a few samples, keep the support vectors, add the worst of the rest, and repeat.

    The kernel matrix then grows with the support vectors and not with the dataset.
    """
    signs = np.where(own, 1, -1)
    sides = np.flatnonzero(own), np.flatnonzero(~own)
    working = np.concatenate([side[:: -(-len(side) // (CHUNK // 2))] for side in sides])
    visits = np.zeros(len(points), int)
    while True:
        visits[working] += 1
        solver = SVC(C=cost, kernel="precomputed").fit(kernel(points[working], points[working]), signs[working])
        support, weights = working[solver.support_], solver.dual_coef_[0].astype(points.dtype)
        bias = float(solver.intercept_[0])
        margins = signs * Machines(kernel, "ovr", points[support], weights, np.array(bias, points.dtype)).decisions(
            points
        )
        margins[working] = 1
        wrong = np.flatnonzero(margins < 1 - SLACK)
        if not wrong.size:
            return support, weights, bias
        # A sample that keeps coming back stays, so that the rounds must end.
        staying = working[(visits[working] > 2) | np.isin(working, support)]
        working = np.concatenate([staying, wrong[np.argsort(margins[wrong])[: max(CHUNK, len(staying))]]])


def fit_sharpness(decisions: Floats, classes: Indices, strategy: Strategy) -> float:
    """The scale at which decisions on unseen samples best predict their classes.

    As in Platt's method, one more error is imagined, or a sample without any would make every answer certain.
    """
    doubt = 1 / (len(classes) + 2)

    def surprise(sharpness: float) -> float:
        logs = np.log(couple(sharpness * decisions.astype(float), strategy) + 1e-300)
        return -float((1 - doubt) * logs[np.arange(len(classes)), classes].mean() + doubt * logs.mean())

    return float(minimize_scalar(surprise, bounds=(0.5, 20), method="bounded", options={"xatol": 0.02}).x)
