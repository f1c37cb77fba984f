"""Grows oblique trees: each node splits two groups of classes by LDA on a random subset of the features."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

import hwr

WEIGHT_LIMIT = 127
"""Hyperplanes are rounded to bytes before their thresholds are chosen, so the stored tree is the grown one."""
_THREADS = ThreadpoolController()


class Split(NamedTuple):
    weights: NDArray[np.int8]
    """One for each feature; 0 for those not drawn."""
    threshold: float
    goes_right: NDArray[np.bool_]


class Tree(NamedTuple):
    """A row for each split. A child is a row's number, or the bitwise complement of a class."""

    root: int
    weights: NDArray[np.int8]
    thresholds: hwr.Floats
    children: NDArray[np.int32]
    traffic: hwr.Floats
    """The share of the samples that pass through."""


def grow_tree(
    samples: hwr.Floats, labels: NDArray[np.intp], features: int, ridge: float, seed: np.random.SeedSequence
) -> Tree:
    """Split a bootstrap sample until every leaf is pure or cannot be split. `samples` are standardised."""
    random = np.random.default_rng(seed)
    weights: list[NDArray[np.int8]] = []
    thresholds, traffic = [], []
    links = [0]  # the root, then the two children of each split
    # Repeats add nothing to a tree that is grown until pure, so each drawn sample is kept once.
    drawn = np.unique(random.integers(len(samples), size=len(samples)))
    pending = [(0, drawn)]
    with _THREADS.limit(limits=1):  # BLAS sums in another order on more threads, and would grow another tree
        while pending:
            link, rows = pending.pop()
            split = _find_split(samples, rows, labels[rows], features, ridge, random)
            if split is None:
                links[link] = ~int(np.bincount(labels[rows]).argmax())
                continue
            links[link] = len(weights)
            weights.append(split.weights)
            thresholds.append(split.threshold)
            traffic.append(len(rows) / len(drawn))
            pending += [(len(links), rows[~split.goes_right]), (len(links) + 1, rows[split.goes_right])]
            links += [0, 0]
    return Tree(
        links[0],
        np.array(weights, np.int8).reshape(-1, samples.shape[1]),
        np.array(thresholds, np.float32),
        np.array(links[1:], np.int32).reshape(-1, 2),
        np.array(traffic),
    )


def _find_split(
    samples: hwr.Floats,
    rows: NDArray[np.intp],
    labels: NDArray[np.intp],
    features: int,
    ridge: float,
    random: np.random.Generator,
) -> Split | None:
    if (labels == labels[0]).all():
        return None
    columns = np.sort(random.permutation(samples.shape[1])[:features])
    values = samples.take(rows, axis=0).take(columns, axis=1)
    values -= (centre := values.mean(axis=0))
    members = labels == np.unique(labels)[:, None]
    direction = _discriminant(values, _two_groups(values, members), ridge)
    if not direction.any():  # the groups have one mean, as in a chessboard: any cut is a start
        direction = random.standard_normal(len(columns))
    rounded = np.rint(direction * (WEIGHT_LIMIT / np.abs(direction).max())).astype(np.float32)
    heights = values @ rounded
    threshold = _purest_cut(heights, members)
    if threshold is None:
        return None
    weights = np.zeros(samples.shape[1], np.int8)
    weights[columns] = rounded
    return Split(weights, threshold + float(centre @ rounded), heights.astype(float) > threshold)


def _two_groups(values: hwr.Floats, members: NDArray[np.bool_]) -> Any:
    """For each sample, its group. The two classes farthest apart seed the groups; the others join the nearer."""
    means = members.astype(np.float32) @ values / members.sum(axis=1, keepdims=True)
    distances = np.square(means[:, None] - means).sum(axis=2)
    np.fill_diagonal(distances, -1)  # so that the seeds differ, and each stays in its own group
    first, second = np.unravel_index(distances.argmax(), distances.shape)
    return members[distances[second] < distances[first]].any(axis=0)


def _discriminant(values: hwr.Floats, in_second: NDArray[np.bool_], ridge: float) -> hwr.Floats:
    """Fisher's direction for centred values. Total scatter gives the same one as scatter within the groups."""
    scatter = (values.T @ values).astype(float)
    # The prior is worth a fixed number of samples, so it steadies small nodes and leaves large ones alone.
    scatter[np.diag_indices_from(scatter)] += ridge
    return np.linalg.solve(scatter, in_second.astype(np.float32) @ values)


def _purest_cut(heights: hwr.Floats, members: NDArray[np.bool_]) -> float | None:
    """The threshold with the least Gini impurity; None where all the heights are one."""
    order = np.argsort(heights)
    heights = heights[order]
    gaps = np.flatnonzero(np.diff(heights) > 0)
    if not len(gaps):
        return None
    running = members.take(order, axis=1).cumsum(axis=1, dtype=np.float32)
    left, right = running[:, :-1], running[:, -1:] - running[:, :-1]
    sizes = np.arange(1, len(heights))
    purity = np.square(left).sum(axis=0) / sizes + np.square(right).sum(axis=0) / sizes[::-1]
    best = gaps[purity[gaps].argmax()]
    return (float(heights[best]) + float(heights[best + 1])) / 2
