"""A score for each topic, from a document's vector and the arrays that a reducer and a classifier have learnt.

Linear models, the shipped one among them, need only numpy.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

import hwr
from hwr_topics.options import Classifier
from hwr_topics.terms import Vector

NEIGHBOURS = 30
KERNELS: dict[Classifier, dict[str, Any]] = {
    "svm-poly": {"kernel": "poly", "degree": 2, "gamma": 1.0, "coef0": 1.0},
    "svm-rbf": {"kernel": "rbf", "gamma": 1.0},
}
"""Points lie about 1 from their centre, with a reducer or without."""


def scores(vectors: Sequence[Vector], terms: int, classifier: Classifier, state: hwr.State) -> hwr.Floats:
    """A row for each document. `projection` has a row for each term; a linear classifier is folded into it."""
    if "projection" not in state:
        return _classify(as_matrix(vectors, terms), classifier, state)
    projection = state["projection"]
    points = np.array([vector.weights @ projection[vector.columns] for vector in vectors]) * state["unit"]
    return _classify(points, classifier, state)


def _classify(points: Any, classifier: Classifier, state: hwr.State) -> hwr.Floats:
    if "biases" in state:
        return np.asarray(points + state["biases"])
    if classifier == "bayes":
        surprise = np.square(points[:, None] - state["means"]) / state["variances"] + np.log(state["variances"])
        return np.asarray(-0.5 * surprise.sum(axis=2))
    examples = _examples(state, points.shape[1])
    if classifier == "knn":
        return _neighbour_votes(points, examples, state["labels"])
    return _worst_margins(points, examples, classifier, state)


def as_matrix(vectors: Sequence[Vector], terms: int) -> Any:
    """The sparse matrix with a row for each document."""
    from scipy.sparse import csr_matrix

    columns, weights = map(np.concatenate, zip(*vectors, strict=True))
    starts = np.cumsum([0, *(len(vector.columns) for vector in vectors)])
    return csr_matrix((weights, columns, starts), shape=(len(vectors), terms))


def stored_examples(examples: Any) -> dict[str, Any]:
    """Training points, dense or sparse, as arrays of a model file."""
    if isinstance(examples, np.ndarray):
        return {"examples": examples.astype(np.float32)}
    return {"examples": examples.data.astype(np.float32), "columns": examples.indices, "starts": examples.indptr}


def _examples(state: hwr.State, features: int) -> Any:
    if "starts" not in state:
        return state["examples"]
    from scipy.sparse import csr_matrix

    return csr_matrix((state["examples"], state["columns"], state["starts"]), (len(state["starts"]) - 1, features))


def _neighbour_votes(points: Any, examples: Any, labels: Any) -> hwr.Floats:
    from sklearn.neighbors import KNeighborsClassifier

    neighbours = min(NEIGHBOURS, round(len(labels) ** 0.5))
    knn = KNeighborsClassifier(neighbours, weights="distance", algorithm="brute").fit(examples, labels)
    return np.asarray(knn.predict_proba(points))


def _worst_margins(points: Any, support: Any, classifier: Classifier, state: hwr.State) -> hwr.Floats:
    """Each topic's least margin over the others, from a machine for each pair."""
    from sklearn.metrics.pairwise import pairwise_kernels

    settings = dict(KERNELS[classifier])
    margins = pairwise_kernels(points, support, settings.pop("kernel"), **settings) @ state["duals"] + state["offsets"]
    topics = state["pairs"].max() + 1
    contests = np.full((len(margins), topics, topics), np.inf)
    first, second = state["pairs"]
    contests[:, first, second], contests[:, second, first] = margins, -margins
    return np.asarray(contests.min(axis=2))
