"""Fits a reducer and a classifier with scikit-learn, and keeps what they learnt as the arrays that `scoring` reads."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.decomposition import TruncatedSVD
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.svm import SVC, LinearSVC

import hwr
from hwr_topics.options import Classifier, Options
from hwr_topics.reducers import Centroid, LdaGsvd, OrthogonalCentroid, centroids_of
from hwr_topics.scoring import KERNELS, stored_examples

SVM_COST = 0.5
SVM_TOLERANCE = 0.1
"""LIBLINEAR's own default. scikit-learn's, 1,000 times finer, takes far longer and changes no decision that counts."""
LDA_TOLERANCE = 1e-3
BAYES_SMOOTHING = 0.01
"""Weights in a vector of unit length are far below the count of 1 that Laplace adds."""


class Space(NamedTuple):
    """The training documents as the classifier sees them."""

    points: Any
    components: hwr.Floats | None = None
    """What took them there from their terms; None without a reducer."""


def reduce(matrix: Any, labels: NDArray[np.intp], options: Options) -> Space:
    if options.reducer == "none":
        return Space(matrix)
    reducers = {
        "lsi": TruncatedSVD(min(options.dimensions, *matrix.shape), n_iter=2, random_state=options.seed),
        "centroid": Centroid(),
        "orthogonal-centroid": OrthogonalCentroid(),
        "lda-gsvd": LdaGsvd(tol=LDA_TOLERANCE),
    }
    components = reducers[options.reducer].fit(matrix, labels).components_
    points = matrix @ components.T
    # The reducers' scales differ a thousandfold. At the terms' spread, one cost and one kernel width suit them all.
    spread = np.sqrt(points.var(axis=0).sum()) or 1
    return Space(points / spread, components / spread)


def fit(space: Space, labels: NDArray[np.intp], classifier: Classifier, seed: int) -> dict[str, Any]:
    """Topics count alike, however many documents each has: a collection's proportions seldom are those met later."""
    points, components = space
    if classifier in KERNELS:
        state = _kernel_machines(points, labels, classifier)
    elif classifier == "knn":
        state = stored_examples(points) | {"labels": labels}
    elif classifier == "bayes" and not issparse(points):  # reduced values are not counts
        bayes = GaussianNB().fit(points, labels)
        state = {"means": bayes.theta_, "variances": bayes.var_ + 1e-6}
    else:
        weights, biases = _linear(points, labels, classifier, seed)
        state, components = {"biases": biases}, weights if components is None else weights @ components
    return state if components is None else state | _in_bytes(components.T)


def _linear(points: Any, labels: NDArray[np.intp], classifier: Classifier, seed: int) -> tuple[hwr.Floats, hwr.Floats]:
    """A row of weights and a bias for each topic."""
    if classifier == "bayes":
        chances = MultinomialNB(alpha=BAYES_SMOOTHING).fit(points, labels).feature_log_prob_
        return chances - chances.mean(axis=0), np.zeros(len(chances))
    if classifier == "centroid":  # scikit-learn's NearestCentroid makes the term matrix dense while it fits
        centroids = centroids_of(points, np.eye(labels.max() + 1)[labels]).T
        return centroids, -0.5 * np.square(centroids).sum(axis=1)
    svm = LinearSVC(C=SVM_COST, tol=SVM_TOLERANCE, dual=True, class_weight="balanced", random_state=seed)
    svm.fit(points, labels)
    if len(svm.classes_) == 2:
        return np.vstack([-svm.coef_, svm.coef_]), np.hstack([-svm.intercept_, svm.intercept_])
    return svm.coef_, svm.intercept_


def _kernel_machines(points: Any, labels: NDArray[np.intp], classifier: Classifier) -> dict[str, Any]:
    svm = SVC(class_weight="balanced", **KERNELS[classifier]).fit(points, labels)
    coefficients = svm.dual_coef_.toarray() if issparse(svm.dual_coef_) else svm.dual_coef_
    # LIBSVM gives each support vector a coefficient against every topic but its own.
    first, second = np.triu_indices(len(svm.classes_), 1)
    owners = labels[svm.support_][:, None]
    duals = coefficients[second - 1].T * (owners == first) + coefficients[first].T * (owners == second)
    sign = -1 if len(svm.classes_) == 2 else 1  # scikit-learn turns a lone machine round
    return stored_examples(points[svm.support_]) | {
        "duals": (sign * duals).astype(np.float32),
        "offsets": sign * svm.intercept_,
        "pairs": np.array([first, second]),
    }


def _in_bytes(projection: hwr.Floats) -> dict[str, Any]:
    """A quarter of the size. The rounding errors of a document's many terms cancel."""
    unit = np.abs(projection).max(axis=0).clip(min=1e-12) / np.iinfo(np.int8).max
    return {"projection": np.rint(projection / unit).astype(np.int8), "unit": unit.astype(np.float32)}
