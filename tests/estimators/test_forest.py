import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_digits
from sklearn.utils.estimator_checks import parametrize_with_checks

import hwr
from hwr_digits import forest
from hwr_digits.forest import ObliqueForestClassifier
from hwr_digits.gabor import gist
from hwr_digits.steps import Rodt

seeds = st.integers(0, 2**32 - 1)


def blobs(seed, count=60):
    rng = np.random.default_rng(seed)
    labels = rng.integers(4, size=count)
    return rng.normal(size=(count, 6)) + rng.normal(size=(4, 6))[labels], labels


def grown(samples, labels, seed, jobs=1):
    return ObliqueForestClassifier(4, max_features=3, random_state=seed, n_jobs=jobs).fit(samples, labels)


def same(one, other):
    return all(np.array_equal(array, other.state_[name]) for name, array in one.state_.items())


@parametrize_with_checks([ObliqueForestClassifier(5)])
def test_it_is_a_scikit_learn_classifier(estimator, check):
    check(estimator)


def assert_deterministic(seed):
    samples, labels = blobs(seed)
    assert same(grown(samples, labels, seed), grown(samples, labels, seed))
    assert not same(grown(samples, labels, seed), grown(samples, labels, seed ^ 1))


@given(seeds)
def test_a_seed_decides_the_forest(seed):
    assert_deterministic(seed)


def test_that_property_catches_trees_that_share_a_generator(monkeypatch):
    shared, grow_tree = np.random.default_rng(0), forest.grow_tree
    monkeypatch.setattr(forest, "grow_tree", lambda *arguments: grow_tree(*arguments[:-1], shared))
    with pytest.raises(AssertionError):
        settings(phases=[Phase.generate])(given(seeds)(assert_deterministic))()


def test_the_number_of_jobs_does_not_change_the_forest():
    samples, labels = load_digits(return_X_y=True)
    assert same(grown(samples, labels, 7, jobs=1), grown(samples, labels, 7, jobs=2))


@given(seeds)
def test_busy_and_quiet_splits_give_the_same_votes(seed):
    samples, labels = blobs(seed)
    votes = []
    for traffic in (0, 0.3, 1):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(forest, "BUSY_TRAFFIC", traffic)
            votes.append(grown(samples, labels, seed).predict_proba(samples))
    assert np.array_equal(votes[0], votes[1]) and np.array_equal(votes[0], votes[2])


def test_one_oblique_split_parts_what_no_single_feature_does():
    samples = np.random.default_rng(0).uniform(size=(400, 2))
    samples = samples[abs(samples[:, 0] - samples[:, 1]) > 0.1]
    labels = samples[:, 0] > samples[:, 1]
    fitted = ObliqueForestClassifier(1, random_state=0).fit(samples, labels)
    assert len(fitted.state_["thresholds"]) == 1
    assert fitted.score(samples, labels) == 1


def test_classes_with_one_mean_are_still_parted():
    samples = np.tile([[0, 0], [1, 1], [0, 1], [1, 0]], (20, 1))
    labels = np.tile([0, 0, 1, 1], 20)
    assert ObliqueForestClassifier(5, random_state=0).fit(samples, labels).score(samples, labels) == 1


def test_equal_samples_of_different_classes_end_in_a_leaf():
    fitted = ObliqueForestClassifier(9, random_state=0).fit(np.ones((30, 3)), ["a"] * 25 + ["b"] * 5)
    assert fitted.predict(np.ones((1, 3))).tolist() == ["a"]


def test_the_step_votes_as_the_estimator_does():
    samples, labels = blobs(0)
    step = Rodt(trees=4, features=3)
    step.fit(samples, list(map(str, labels)), hwr.Training(seed=5, jobs=1))
    assert np.array_equal(step.probabilities(samples), grown(samples, labels, 5).predict_proba(samples))


def test_gist_finds_the_orientation_and_the_place_of_stripes():
    image = np.zeros((32, 32), np.float32)
    image[:8, 24:] = np.cos(2 * np.pi * np.arange(8) / 5)
    upright, level = gist(np.array([image, image.T])).reshape(2, 20, 4, 4)
    assert np.unravel_index(upright.argmax(), upright.shape) == (0, 0, 3)
    assert np.unravel_index(level.argmax(), level.shape) == (4, 3, 0)
