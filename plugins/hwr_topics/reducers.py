"""Reducers that keep the classes apart (Park, Jeon and Rosen; Howland and Park), as scikit-learn transformers.

They take sparse or dense rows, and never make sparse ones dense.
"""

from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.linear_model import Ridge
from sklearn.utils import check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

import hwr

ACCEPTED = {"accept_sparse": "csr", "dtype": [np.float64, np.float32]}
MOST_ITERATIONS = 10_000
"""Text takes a few dozen. This only stops a problem with no ridge that rounding keeps from settling."""


class _Reducer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """After `fit`, `components_` has a row for each output."""

    def fit(self, X: Any, y: Any) -> Self:
        X, y = validate_data(self, X, y, **ACCEPTED)
        check_classification_targets(y)
        self.classes_ = np.unique(y)
        members = (y[:, None] == self.classes_).astype(float)
        self.components_ = self._directions(X.astype(float, copy=False), members).T.astype(X.dtype)
        self._n_features_out = len(self.components_)
        return self

    def transform(self, X: Any) -> hwr.Floats:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, **ACCEPTED)
        return np.asarray(X @ self.components_.T.astype(X.dtype, copy=False))

    def _directions(self, X: Any, members: hwr.Floats) -> hwr.Floats:
        """A column for each output."""
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class Centroid(_Reducer):
    """The mix of the class centroids that is nearest a sample, by least squares: one value for each class."""

    def _directions(self, X: Any, members: hwr.Floats) -> hwr.Floats:
        return np.linalg.pinv(centroids_of(X, members)).T


class OrthogonalCentroid(_Reducer):
    """A sample's place in an orthonormal basis of the class centroids: the Q of their QR decomposition."""

    def _directions(self, X: Any, members: hwr.Floats) -> hwr.Floats:
        basis, triangle = np.linalg.qr(centroids_of(X, members))
        return np.where(triangle.diagonal() < 0, -basis, basis)


class LdaGsvd(_Reducer):
    """Linear discriminant analysis that also works where features outnumber samples: one value fewer than classes.

    The directions are the generalised singular vectors of the between-class and within-class factors, scaled so that
    the total scatter plus `ridge` becomes the identity. With no ridge they are exactly Howland and Park's. They are
    found by LSQR, to the tolerance `tol`, so no scatter or Gram matrix is ever built.
    """

    def __init__(self, ridge: float = 1.0, *, tol: float = 1e-6) -> None:
        self.ridge = ridge
        self.tol = tol

    def _directions(self, X: Any, members: hwr.Floats) -> hwr.Floats:
        check_scalar(self.ridge, "ridge", Real, min_val=0)
        classes = members.shape[1]
        if classes < 2:
            raise ValueError("LDA needs two classes or more, but the data has 1 class")
        # With H = Xᵀ·targets, H·Hᵀ is the between-class scatter, and regression gives (total scatter + ridge)⁺·H.
        # The wanted directions lie in its span, which leaves an eigenproblem as small as the number of classes.
        targets = (members - members.mean(axis=0)) / np.sqrt(members.sum(axis=0))
        regression = Ridge(self.ridge, solver="lsqr", tol=self.tol, max_iter=MOST_ITERATIONS).fit(X, targets)
        span = regression.coef_.T
        separations, mixes = np.linalg.eigh(targets.T @ (X @ span))
        best = np.argsort(-separations)[: min(classes - 1, X.shape[1])]
        # Centroids that lie in fewer dimensions than they could leave directions that separate nothing: those are 0.
        separations = np.where(separations > separations.max() * self.tol, separations, np.inf)
        mixes *= np.sign(mixes[np.abs(mixes).argmax(axis=0), np.arange(classes)])
        return np.asarray(span @ mixes[:, best] / np.sqrt(separations[best]))


def centroids_of(X: Any, members: hwr.Floats) -> hwr.Floats:
    """A column for each class. `members` has one too, with 1 at the class's samples."""
    return np.asarray(X.T @ members / members.sum(axis=0))
