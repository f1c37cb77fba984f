"""Steps that shorten vectors by a learnt orthonormal projection."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar

import numpy as np
from msgspec import Meta

import hwr
from hwr_doorplate.projection import project


class _Subspace(hwr.Extractor):
    takes: ClassVar[hwr.Kind] = "vectors"

    dimensions: Annotated[int, Meta(ge=1)] = 35

    def fit(self, inputs: hwr.Floats, labels: Sequence[str], training: hwr.Training) -> None:
        fitted = self._estimator(min(self.dimensions, *inputs.shape)).fit(inputs, labels)
        self.state = {"mean": fitted.mean_, "components": np.ascontiguousarray(fitted.components_)}

    def extract(self, batch: hwr.Floats) -> hwr.Floats:
        inked = batch.any(axis=1, keepdims=True)  # zero stands for blank paper, and must not be moved by centring
        return np.asarray(project(batch, self.state["mean"], self.state["components"]) * inked)

    def _estimator(self, dimensions: int) -> Any:
        raise NotImplementedError


class Odlltsa(_Subspace):
    """The `dimensions` orthogonal directions that spread the classes most, while keeping each neighbourhood flat.

    Vectors are first cut to their `principal` components. A sample's `neighbours` are flat where they lie along their
    own `tangents` leading directions.
    """

    principal: Annotated[int, Meta(ge=1)] = 120
    neighbours: Annotated[int, Meta(ge=3)] = 12
    tangents: Annotated[int, Meta(ge=0)] = 4

    def __post_init__(self) -> None:
        if self.tangents >= self.neighbours - 1:
            raise ValueError("`tangents` must be under `neighbours` - 1, or every neighbourhood is flat")

    def _estimator(self, dimensions: int) -> Any:
        from hwr_doorplate.odlltsa import ODLLTSA

        return ODLLTSA(dimensions, n_principal=self.principal, n_neighbors=self.neighbours, n_tangents=self.tangents)


class Pca(_Subspace):
    """The `dimensions` principal components, which ODLLTSA is compared with."""

    def _estimator(self, dimensions: int) -> Any:
        from sklearn.decomposition import PCA

        return PCA(dimensions, svd_solver="covariance_eigh")
