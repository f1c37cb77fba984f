"""Hilbert KNN as a scikit-learn estimator."""

import math
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import eigh
from scipy.optimize import minimize_scalar
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.cluster import KMeans
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from hwr import Floats
from hwr_tibetan.hilbert import along_curve, smoothed
from hwr_tibetan.neighbours import Neighbours, Rule

Indices = NDArray[np.intp]

LEAST_AVERAGED = 3
"""Samples behind a prototype, from as many writers, so that it gives nobody's handwriting away."""
HELD_OUT = 4
"""One writer in this many, of each class, is kept from a trial run in order to calibrate the probabilities."""
MOST_HELD_OUT = 2000
USUAL_TEMPERATURE = 0.05
"""For data too small to hold any out."""
SHRINKAGE = 0.3
"""Of the mean variance within classes. Without it, the metric would magnify directions that hold only noise."""


class HilbertKNN(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """K nearest neighbours, among at most `n_prototypes` averages for each class, or with None among the samples.

    They `vote`, or with `rule="plane"` each class is as near as the plane through its own nearest.
    With `smoothing`, each row of X is a square image whose side is a power of 2, and is blurred along the Hilbert
    curve. Without it the order makes no difference, and X may hold any features.
    With `n_components`, distances are measured in that many directions, weighed down where a class varies most.
    The fitted `neighbours_` predict with numpy alone.
    """

    def __init__(
        self,
        n_neighbors: int = 3,
        *,
        rule: Rule = "vote",
        n_prototypes: int | None = 30,
        n_components: int | None = None,
        smoothing: float = 0.0,
        random_state: int | None = None,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.rule = rule
        self.n_prototypes = n_prototypes
        self.n_components = n_components
        self.smoothing = smoothing
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike, writers: ArrayLike | None = None) -> Self:
        """`writers` tells which samples are by one hand, or are copies of one another."""
        points, labels = validate_data(self, X, y, dtype=[np.float64, np.float32])
        check_classification_targets(labels)
        points = self._along_curve(points)
        self.classes_, classes = np.unique(labels, return_inverse=True)
        sources = _sources(classes, np.arange(len(points)) if writers is None else np.asarray(writers))
        seed = check_random_state(self.random_state).randint(2**31)

        held = sources % HELD_OUT == 1
        trial = self._condense(points[~held], classes[~held], sources[~held], seed)
        asked = np.random.default_rng(seed).permutation(np.flatnonzero(held))[:MOST_HELD_OUT]
        temperature = _calibrate(trial, points[asked], classes[asked]) if asked.size else USUAL_TEMPERATURE
        self.neighbours_ = self._condense(points, classes, sources, seed)._replace(temperature=temperature)
        return self

    def _along_curve(self, points: Floats) -> Floats:
        if not self.smoothing:
            return points
        side = math.isqrt(points.shape[1])
        if side * side != points.shape[1] or side.bit_count() != 1:
            raise ValueError(f"smoothing needs images of 4ⁿ pixels, and X has {points.shape[1]} features")
        return smoothed(along_curve(points.reshape(-1, side, side)), self.smoothing)

    def _condense(self, points: Floats, classes: Indices, sources: Indices, seed: int) -> Neighbours:
        metric = _metric(points, classes, self.n_components) if self.n_components else None
        points = points if metric is None else points @ metric
        members = [classes == own for own in range(len(self.classes_))]
        kept = [
            _averages(points[own], sources[own], self.n_prototypes, seed) if self.n_prototypes else points[own]
            for own in members
        ]
        starts = np.cumsum([0, *map(len, kept[:-1])])
        prototypes, variance = np.concatenate(kept), float(points.var(axis=0).sum() or 1)
        lengths = (prototypes**2).sum(axis=1)
        return Neighbours(metric, prototypes, starts, lengths, variance, self.n_neighbors, self.rule, USUAL_TEMPERATURE)

    def predict_proba(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        points = validate_data(self, X, dtype=[np.float64, np.float32], reset=False)
        return self.neighbours_.probabilities(self._along_curve(points))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])


def _metric(points: Floats, classes: Indices, count: int) -> Floats:
    """The directions in which the samples spread most, beside their spread within a class. Each class counts alike."""
    sizes = np.bincount(classes)
    means = np.array([points[classes == own].mean(axis=0) for own in range(len(sizes))])
    residues = (points - means[classes]) / np.sqrt(sizes[classes] * len(sizes), dtype=points.dtype)[:, None]
    centres = means - means.mean(axis=0)
    within, between = residues.T @ residues, centres.T @ centres / len(sizes)
    ridge = (SHRINKAGE * np.trace(within) / len(within) or 1.0) * np.eye(len(within))
    return np.ascontiguousarray(eigh(within + between, within + ridge)[1][:, -count:], points.dtype)


def _sources(classes: Indices, writers: NDArray[Any]) -> Indices:
    """Within each class, a number from 0 for each writer; or for each sample, where there are too few writers."""
    sources = np.zeros(len(classes), np.intp)
    for own in range(classes.max() + 1):
        names, numbers = np.unique(writers[classes == own], return_inverse=True)
        sources[classes == own] = numbers if len(names) >= LEAST_AVERAGED else np.arange(len(numbers))
    return sources


def _averages(points: Floats, sources: Indices, most: int, seed: int) -> Floats:
    """The centres of k-means. A cluster with too few sources also takes in the nearest sample of others."""
    count = min(most, max(1, len(np.unique(points, axis=0)) // LEAST_AVERAGED))
    clustering = KMeans(count, n_init=1, max_iter=20, random_state=seed)
    distances = clustering.fit_transform(points)
    averages = []
    for cluster in np.unique(clustering.labels_):
        members = clustering.labels_ == cluster
        while len(present := np.unique(sources[members])) < min(LEAST_AVERAGED, len(np.unique(sources))):
            members[np.where(np.isin(sources, present), np.inf, distances[:, cluster]).argmin()] = True
        # No source may outweigh the others by its copies: the average would then be little more than that source.
        counts = np.bincount(sources[members])
        weights = np.minimum(counts, np.sort(counts)[-LEAST_AVERAGED:][0] or 1) / np.maximum(counts, 1)
        averages.append(np.average(points[members], axis=0, weights=weights[sources[members]]))
    return np.array(averages, points.dtype)


def _calibrate(trial: Neighbours, points: Floats, classes: Indices) -> float:
    """The temperature at which unseen samples are best predicted, with one more error imagined."""
    distances = trial.distances(points)
    doubt = 1 / (len(classes) + 2)

    def surprise(power: float) -> float:
        logs = np.log(trial._replace(temperature=trial.temperature * 2**power).weigh(distances))
        return -float((1 - doubt) * logs[np.arange(len(classes)), classes].mean() + doubt * logs.mean())

    best = minimize_scalar(surprise, bounds=(-5, 5), method="bounded", options={"xatol": 0.1})
    return float(trial.temperature * 2**best.x)
