import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

import hwr
from hwr_svm.estimator import ReducedSVC
from hwr_svm.step import Svm
from hwr_tibetan.estimator import HilbertKNN
from hwr_tibetan.knn import Knn


@parametrize_with_checks(
    [
        ReducedSVC(n_vectors=12),
        ReducedSVC("linear", C=0.1, strategy="ovo"),
        HilbertKNN(),
        HilbertKNN(rule="plane", n_components=4),
    ]
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.fixture(scope="module")
def digits():
    """Features and labels to train on, then some by other writers."""
    points, labels = load_digits(return_X_y=True)
    points = (points / 16).astype(np.float32)
    return points[:1200], labels[:1200], points[1200:], labels[1200:]


def test_chunking_finds_the_machine_that_libsvm_does(digits):
    points, labels, unseen, _ = digits
    ours = ReducedSVC(gamma=0.2, strategy="ovo", n_vectors=None).fit(points, labels < 5).machines_
    theirs = SVC(C=10, gamma=0.2).fit(points, labels < 5)
    assert np.abs(ours.decisions(unseen)[:, 0] + theirs.decision_function(unseen)).max() < 0.05


@pytest.mark.parametrize("strategy", ["ovr", "ovo"])
@pytest.mark.parametrize("kernel", ["rbf", "linear", "polynomial"])
def test_a_reduced_set_decides_as_the_support_vectors_do_and_holds_none_of_them(kernel, strategy, digits):
    points, labels, unseen, _ = digits
    full, reduced = (
        ReducedSVC(kernel, strategy=strategy, n_vectors=n, random_state=0).fit(points, labels) for n in (None, 60)
    )
    assert len(reduced.machines_.vectors) <= 60 < len(full.machines_.vectors) / 4
    assert (full.predict(unseen) == reduced.predict(unseen)).mean() > 0.97
    assert np.abs(reduced.machines_.vectors[:, None] - points).max(axis=2).min() > 0.05


@pytest.mark.parametrize(
    ("step", "estimator"),
    [
        (Svm(vectors=80), ReducedSVC(n_vectors=80, random_state=0)),
        (Svm(strategy="ovo", vectors=0), ReducedSVC(strategy="ovo", n_vectors=None, random_state=0)),
        (Knn(dimensions=0), HilbertKNN(random_state=0)),
        (Knn(rule="plane", dimensions=30), HilbertKNN(rule="plane", n_components=30, random_state=0)),
    ],
)
def test_a_step_agrees_with_its_estimator_and_is_unsure_when_wrong(step, estimator, digits):
    points, labels, unseen, truth = digits
    step.fit(points, labels.astype(str).tolist(), hwr.Training(jobs=1))
    chances = step.probabilities(unseen)
    assert np.abs(chances - estimator.fit(points, labels).predict_proba(unseen)).mean() < 0.002
    right, confidence = chances.argmax(axis=1) == truth, chances.max(axis=1)
    assert right.mean() > 0.94
    assert confidence[right].mean() > 0.9 > 0.8 > confidence[~right].mean()


def test_each_prototype_averages_three_writers_however_many_copies_each_has():
    writers = np.tile(np.repeat(np.arange(6), [30, 5, 5, 5, 5, 5]), 2)
    points = np.eye(6)[writers] + np.random.default_rng(0).normal(0, 0.001, (len(writers), 6))
    shares = HilbertKNN(random_state=0).fit(points, np.repeat(["a", "b"], 55), writers).neighbours_.prototypes
    assert shares.max() < 0.34


def test_smoothing_along_the_curve_helps_where_pixels_barely_overlap():
    places = [0, 9, 54, 63]  # of an 8×8 image: two in the first corner, two in the last
    images = np.eye(64)[places]
    smooth = HilbertKNN(1, n_prototypes=None, smoothing=2).fit(images[[0, 3]], ["first", "last"])
    assert smooth.predict(images[[1, 2]]).tolist() == ["first", "last"]
