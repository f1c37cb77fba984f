import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestCentroid
from sklearn.utils.estimator_checks import parametrize_with_checks

import hwr
from hwr_doorplate import odlltsa
from hwr_doorplate.odlltsa import ODLLTSA, alignment_matrix
from hwr_doorplate.subspaces import Odlltsa


@st.composite
def problems(draw):
    """Some have more features than samples, and some ask for more dimensions than the classes give."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    count, features, classes = draw(st.integers(14, 50)), draw(st.integers(3, 30)), draw(st.integers(2, 5))
    labels = np.arange(count) % classes
    samples = rng.normal(size=(count, features)) + 2 * rng.normal(size=(classes, features))[labels]
    return samples, labels, draw(st.integers(2, 8))


@parametrize_with_checks([ODLLTSA(2)])
def test_it_is_a_scikit_learn_transformer(estimator, check):
    check(estimator)


def is_orthonormal(problem):
    samples, labels, size = problem
    components = ODLLTSA(size).fit(samples, labels).components_
    np.testing.assert_allclose(components @ components.T, np.eye(min(size, samples.shape[1])), atol=1e-8)


def alignment_is_positive_semi_definite(problem):
    alignment = odlltsa.alignment_matrix(problem[0], 12, 4)
    np.testing.assert_allclose(alignment, alignment.T, atol=1e-8)
    assert np.linalg.eigvalsh(alignment).min() > -1e-8


def ignores_a_shift(problem):
    samples, labels, size = problem
    shifted = samples + 10 * np.arange(samples.shape[1])
    expected, found = (ODLLTSA(size).fit_transform(points, labels) for points in (samples, shifted))
    np.testing.assert_allclose(found, expected, atol=1e-5)


def skip_orthogonalising(patch):
    qr = np.linalg.qr
    patch.setattr(np.linalg, "qr", lambda directions: qr(directions)._replace(Q=directions))


def take_the_tangents_away_twice(patch):
    def broken(points, neighbours, tangents):
        return 2 * alignment_matrix(points, neighbours, tangents) - alignment_matrix(points, neighbours, 0)

    patch.setattr(odlltsa, "alignment_matrix", broken)


def forget_to_centre(patch):
    patch.setattr(odlltsa, "project", lambda samples, mean, components: samples @ components.T)


BREAKS = {
    is_orthonormal: skip_orthogonalising,
    alignment_is_positive_semi_definite: take_the_tangents_away_twice,
    ignores_a_shift: forget_to_centre,
}


@pytest.mark.parametrize("holds", BREAKS)
@given(problems())
def test_property(holds, problem):
    holds(problem)


@pytest.mark.parametrize("holds", BREAKS)
def test_the_property_catches_a_broken_version(holds, monkeypatch):
    BREAKS[holds](monkeypatch)
    with pytest.raises(AssertionError):
        settings(phases=[Phase.generate], report_multiple_bugs=False)(given(problems())(holds))()


def test_the_alignment_matrix_is_the_papers():
    points, neighbours, tangents = np.random.default_rng(0).normal(size=(25, 7)), 6, 2
    centring = np.eye(neighbours) - 1 / neighbours
    alignment = np.zeros((25, 25))
    for point in points:
        nearest = np.argsort(np.linalg.norm(points - point, axis=1))[:neighbours]
        leading = np.linalg.svd(points[nearest].T @ centring).Vh[:tangents].T
        local = centring @ (np.eye(neighbours) - leading @ leading.T)
        alignment[np.ix_(nearest, nearest)] += local @ local.T
    np.testing.assert_allclose(alignment_matrix(points, neighbours, tangents), points.T @ alignment @ points)


def test_it_keeps_the_direction_that_parts_the_classes_where_pca_keeps_the_widest():
    labels = np.arange(200) % 2
    samples = np.random.default_rng(0).normal(size=(100, 8)).repeat(2, axis=0) * [9, 1, 1, 1, 1, 1, 1, 0.2]
    samples[:, -1] += 2 * labels

    def accuracy(reducer):
        reduced = reducer.fit_transform(samples, labels)
        return NearestCentroid().fit(reduced, labels).score(reduced, labels)

    assert accuracy(ODLLTSA(1)) > 0.95
    assert accuracy(PCA(1)) < 0.7


def test_the_step_projects_as_the_transformer_does_and_leaves_blanks_blank():
    samples, labels = np.random.default_rng(0).uniform(size=(40, 9)).astype(np.float32), list("ab" * 20)
    step = Odlltsa(dimensions=3)
    step.fit(samples, labels, hwr.Training())
    np.testing.assert_allclose(step.extract(samples), ODLLTSA(3).fit_transform(samples, labels), atol=1e-6)
    assert not step.extract(np.zeros((1, 9), np.float32)).any()
