"""The support vector machine as a scikit-learn estimator."""

from typing import Any, Self, get_args

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from hwr import Floats
from hwr_svm.kernels import Kernel, KernelName
from hwr_svm.machines import Machines, Strategy
from hwr_svm.reducing import reduce
from hwr_svm.solving import Indices, fit_sharpness, solve

HELD_OUT = 4
"""One sample in this many, of each class, is kept from a trial run in order to calibrate the probabilities."""
MOST_TRIED = 6000
"""Samples in that trial. One scale is all that it has to find."""
USUAL_SHARPNESS = 4.0
"""What calibration finds on handwritten characters, for data too small to hold any out."""


class ReducedSVC(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A support vector classifier with calibrated probabilities and a reduced set of vectors.

    `gamma=None` is 1 over the mean squared distance of the samples from their centre. `n_vectors=None` keeps every
    support vector. The fitted `machines_` predict with numpy alone.
    """

    def __init__(
        self,
        kernel: KernelName = "rbf",
        *,
        C: float = 10.0,
        gamma: float | None = None,
        degree: int = 2,
        strategy: Strategy = "ovr",
        n_vectors: int | None = 400,
        n_jobs: int | None = None,
        random_state: int | None = None,
    ) -> None:
        self.kernel = kernel
        self.C = C
        self.gamma = gamma
        self.degree = degree
        self.strategy = strategy
        self.n_vectors = n_vectors
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, labels = validate_data(self, X, y, dtype=[np.float64, np.float32])
        check_classification_targets(labels)
        self.classes_, classes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("an SVM needs two classes or more, and the samples are of one class")
        if self.kernel not in get_args(KernelName) or self.strategy not in get_args(Strategy):
            raise ValueError(f"`kernel` is one of {get_args(KernelName)}, and `strategy` one of {get_args(Strategy)}")
        random = check_random_state(self.random_state)
        kernel = Kernel(self.kernel, float(self.gamma or 1 / (points.var(axis=0).sum() or 1)), self.degree)

        machines = self._solve(points, classes, kernel)
        self.n_support_ = len(machines.vectors)
        if self.n_vectors:
            machines = reduce(machines, self.n_vectors, random.randint(2**31))
        trial = random.permutation(len(points))[:MOST_TRIED]
        self.machines_ = machines._replace(sharpness=self._calibrate(points[trial], classes[trial], kernel))
        return self

    def _solve(self, points: Floats, classes: Indices, kernel: Kernel) -> Machines:
        return solve(points, classes, kernel, self.strategy, self.C, effective_n_jobs(self.n_jobs))

    def _calibrate(self, points: Floats, labels: Indices, kernel: Kernel) -> float:
        present, classes = np.unique(labels, return_inverse=True)
        held = np.concatenate([np.flatnonzero(classes == own)[1::HELD_OUT] for own in range(len(present))])
        if len(present) < 2 or not held.size:
            return USUAL_SHARPNESS
        trial = self._solve(np.delete(points, held, axis=0), np.delete(classes, held), kernel)
        return fit_sharpness(trial.decisions(points[held]), classes[held], self.strategy)

    def predict_proba(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return self.machines_.probabilities(validate_data(self, X, dtype=[np.float64, np.float32], reset=False))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])
