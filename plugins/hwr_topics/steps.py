"""The reducers as extract steps, from vectors to shorter vectors."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar

import numpy as np
from msgspec import Meta

import hwr


class _Reducer(hwr.Extractor):
    takes: ClassVar[hwr.Kind] = "vectors"

    def fit(self, inputs: hwr.Floats, labels: Sequence[str], training: hwr.Training) -> None:
        components = self._estimator(inputs.shape[1], training.seed).fit(inputs, labels).components_
        self.state = {"components": np.ascontiguousarray(components, np.float32)}

    def extract(self, batch: hwr.Floats) -> hwr.Floats:
        return np.asarray(batch @ self.state["components"].T)

    def _estimator(self, features: int, seed: int) -> Any:
        raise NotImplementedError


class Centroid(_Reducer):
    """The mix of the class centroids that is nearest a vector: one value for each class."""

    def _estimator(self, features: int, seed: int) -> Any:
        from hwr_topics import reducers

        return reducers.Centroid()


class OrthogonalCentroid(_Reducer):
    """A vector's place in an orthonormal basis of the class centroids: one value for each class."""

    def _estimator(self, features: int, seed: int) -> Any:
        from hwr_topics import reducers

        return reducers.OrthogonalCentroid()


class LdaGsvd(_Reducer):
    """The directions that best separate the classes, one fewer than they are. `ridge` is added to the scatter."""

    ridge: Annotated[float, Meta(ge=0)] = 1.0

    def _estimator(self, features: int, seed: int) -> Any:
        from hwr_topics import reducers

        return reducers.LdaGsvd(self.ridge)


class Lsi(_Reducer):
    """A vector along the leading singular directions of the training vectors: at most `dimensions` values."""

    dimensions: Annotated[int, Meta(ge=1)] = 100

    def _estimator(self, features: int, seed: int) -> Any:
        from sklearn.decomposition import TruncatedSVD

        return TruncatedSVD(min(self.dimensions, features), random_state=seed)
