"""Orthogonal discriminant linear local tangent space alignment, as a scikit-learn transformer."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from scipy.linalg import eigh
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors
from sklearn.utils import check_scalar, gen_batches
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

import hwr
from hwr_doorplate.projection import project

RIDGE = 1e-3
"""Added to the alignment matrix so that it has an inverse, as a share of the mean of the total scatter's diagonal."""
NEGLIGIBLE = 1e-10
"""Of the largest eigenvalue: what rounding leaves of one that is 0."""
BATCH = 1024
"""Neighbourhoods in memory at once."""


class ODLLTSA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """An orthonormal projection that spreads the classes and keeps neighbourhoods flat (Ma, Ji and Wang, 2011).

    After `fit`, `components_` has a row for each output: `n_components`, or as many as the data has dimensions.
    `alignment_` is the paper's XBXᵀ, in the space of the `n_principal` leading components.
    """

    def __init__(
        self, n_components: int = 35, *, n_principal: int = 120, n_neighbors: int = 12, n_tangents: int = 4
    ) -> None:
        self.n_components = n_components
        self.n_principal = n_principal
        self.n_neighbors = n_neighbors
        self.n_tangents = n_tangents

    def fit(self, X: Any, y: Any) -> Self:
        check_scalar(self.n_components, "n_components", Integral, min_val=1)
        check_scalar(self.n_principal, "n_principal", Integral, min_val=1)
        check_scalar(self.n_tangents, "n_tangents", Integral, min_val=0)
        check_scalar(self.n_neighbors, "n_neighbors", Integral, min_val=self.n_tangents + 2)
        X, y = validate_data(self, X, y, dtype=[np.float64, np.float32], ensure_min_samples=2)
        check_classification_targets(y)
        mean = X.mean(axis=0, dtype=float)
        centred = X - mean
        # Centred samples span one dimension fewer than they are.
        size = min(max(self.n_principal, self.n_components), len(X) - 1, X.shape[1])
        principal = PCA(size, svd_solver="covariance_eigh").fit(centred).components_
        points = centred @ principal.T
        self.alignment_ = alignment_matrix(points, min(self.n_neighbors, len(points)), self.n_tangents)
        # QR is the paper's Gram-Schmidt: the first d columns span what the first d directions do.
        basis = np.linalg.qr(_directions(points, y, self.alignment_)[:, : self.n_components]).Q
        components = basis.T @ principal
        components *= np.sign(np.take_along_axis(components, np.abs(components).argmax(axis=1)[:, None], axis=1))
        self.mean_, self.components_ = mean.astype(X.dtype), components.astype(X.dtype)
        self._n_features_out = len(components)
        return self

    def transform(self, X: Any) -> hwr.Floats:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=[np.float64, np.float32], reset=False)
        return project(X, self.mean_, self.components_)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def alignment_matrix(points: hwr.Floats, neighbours: int, tangents: int) -> hwr.Floats:
    """The scatter of what each neighbourhood has outside its tangent space. That is XBXᵀ, without the n×n matrix B."""
    nearest = NearestNeighbors(n_neighbors=neighbours).fit(points).kneighbors(points, return_distance=False)
    total = np.zeros((points.shape[1], points.shape[1]))
    for batch in gen_batches(len(points), BATCH):
        patches = points[nearest[batch]]
        patches -= patches.mean(axis=1, keepdims=True)
        # Eigenvalues rise, so the tangent directions come last.
        others = np.linalg.eigh(patches @ patches.mT).eigenvectors[:, :, : max(neighbours - tangents, 0)]
        residuals = (others.mT @ patches).reshape(-1, points.shape[1])
        total += residuals.T @ residuals
    return total


def _directions(points: hwr.Floats, labels: Any, alignment: hwr.Floats) -> hwr.Floats:
    """Columns, best first: those that part the classes, then LLTSA's, as the classes give one fewer than they are."""
    members = (labels == np.unique(labels)[:, None]).astype(float)
    class_sums = members @ points / np.sqrt(members.sum(axis=1, keepdims=True))
    between, total = class_sums.T @ class_sums, points.T @ points
    steadied = alignment + (RIDGE * total.diagonal().mean() or 1) * np.eye(len(total))
    spreads, directions = eigh(between, steadied)
    parting = spreads > NEGLIGIBLE * spreads.max()
    # LLTSA within what is left: the most variance for the least misalignment, which is the identity in this basis.
    rest = directions[:, ~parting]
    flattest = rest @ np.linalg.eigh(rest.T @ total @ rest).eigenvectors
    return np.hstack([directions[:, parting][:, ::-1], flattest[:, ::-1]])
