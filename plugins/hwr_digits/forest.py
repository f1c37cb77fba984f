"""The random oblique forest as a scikit-learn estimator."""

from collections.abc import Callable, Sequence
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_random_state, check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.parallel import Parallel, delayed
from sklearn.utils.validation import check_is_fitted, validate_data

import hwr
from hwr_digits.growing import Tree, grow_tree
from hwr_digits.voting import Forest, standardised

BUSY_TRAFFIC = 0.04
"""A split that this share of the samples pass is cheaper to work out for all of them than to look up for each."""


class ObliqueForestClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Trees whose nodes split by LDA on `max_features` random features (Đỗ Thanh Nghị and Phạm Nguyên Khang).

    `ridge` is added to the scatter of the standardised features. One `random_state` gives one forest, whatever
    `n_jobs` is. After `fit`, `state_` holds the forest as plain arrays.
    """

    def __init__(
        self,
        n_estimators: int = 40,
        *,
        max_features: int = 160,
        ridge: float = 3.0,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.ridge = ridge
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, *, progress: Callable[[float], None] | None = None) -> Self:
        """`progress` is called after each tree with the share done."""
        check_scalar(self.n_estimators, "n_estimators", Integral, min_val=1)
        check_scalar(self.max_features, "max_features", Integral, min_val=1)
        check_scalar(self.ridge, "ridge", Real, min_val=0, include_boundaries="neither")
        X, y = validate_data(self, X, y, dtype=[np.float64, np.float32])
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        scaler = StandardScaler().fit(X)
        scaling = {"mean": scaler.mean_.astype(X.dtype), "scale": scaler.scale_.astype(X.dtype)}
        samples = standardised(X, scaling)
        seeds = np.random.SeedSequence(check_random_state(self.random_state).randint(2**31)).spawn(self.n_estimators)
        tasks = (delayed(grow_tree)(samples, labels, self.max_features, self.ridge, seed) for seed in seeds)
        trees = []
        for tree in Parallel(self.n_jobs, return_as="generator")(tasks):
            trees.append(tree)
            if progress:
                progress(len(trees) / self.n_estimators)
        self.state_ = scaling | _joined(trees)
        self._forest = Forest(self.state_, len(self.classes_))
        return self

    def predict_proba(self, X: Any) -> hwr.Floats:
        """The share of the trees that vote for each class."""
        check_is_fitted(self)
        return self._forest.votes(validate_data(self, X, dtype=[np.float64, np.float32], reset=False))

    def predict(self, X: Any) -> Any:
        votes = self.predict_proba(X)
        return self.classes_[votes.argmax(axis=1)]


def _joined(trees: Sequence[Tree]) -> dict[str, Any]:
    """The trees as one table of splits, busiest first, with only the weights that are not 0."""
    traffic = np.concatenate([tree.traffic for tree in trees])
    order = np.argsort(-traffic, kind="stable")
    places = np.split(np.argsort(order), np.cumsum([len(tree.traffic) for tree in trees])[:-1])

    def renumbered(links: Any, place: Any) -> Any:
        links = np.array(links, np.int32)
        links[links >= 0] = place[links[links >= 0]]
        return links

    roots = [renumbered([tree.root], place) for tree, place in zip(trees, places, strict=True)]
    children = [renumbered(tree.children, place) for tree, place in zip(trees, places, strict=True)]
    weights = np.concatenate([tree.weights for tree in trees])[order]
    return {
        "roots": np.concatenate(roots),
        "children": np.concatenate(children)[order],
        "thresholds": np.concatenate([tree.thresholds for tree in trees])[order],
        "drawn": np.packbits(weights != 0, axis=1),
        "weights": weights[weights != 0],
        "busy": np.array([(traffic >= BUSY_TRAFFIC).sum()]),
    }
