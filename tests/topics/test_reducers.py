import tracemalloc

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.linalg import subspace_angles
from sklearn.datasets import load_digits
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import pairwise_distances
from sklearn.utils.estimator_checks import parametrize_with_checks

import hwr
from hwr_topics import reducers
from hwr_topics.reducers import Centroid, LdaGsvd, OrthogonalCentroid

REDUCERS = [Centroid(), OrthogonalCentroid(), LdaGsvd(tol=1e-12)]


@st.composite
def corpora(draw):
    """Half-empty rows, in classes of unequal size, with more rows than columns."""
    rng = np.random.default_rng(draw(st.integers(0, 2**32 - 1)))
    classes, features = draw(st.integers(2, 5)), draw(st.integers(6, 15))
    labels = np.repeat(np.arange(classes), rng.integers(15, 40, classes))
    samples = rng.uniform(size=(len(labels), features)) + rng.uniform(size=(classes, features))[labels]
    return samples * (rng.random(samples.shape) < 0.5), labels


def centroids(samples, labels):
    return np.array([samples[labels == label].mean(axis=0) for label in np.unique(labels)])


@parametrize_with_checks(REDUCERS)
def test_it_is_a_scikit_learn_transformer(estimator, check):
    check(estimator)


def basis_is_orthonormal(corpus):
    basis = OrthogonalCentroid().fit(*corpus).components_
    np.testing.assert_allclose(basis @ basis.T, np.eye(len(basis)), atol=1e-9)


def order_of_distances_is_kept(corpus):
    fitted, samples, centres = OrthogonalCentroid().fit(*corpus), corpus[0], centroids(*corpus)
    before, after = pairwise_distances(samples, centres), pairwise_distances(*map(fitted.transform, (samples, centres)))
    assert np.array_equal(before.argsort(), after.argsort())


def centroids_become_unit_vectors(corpus):
    centres = centroids(*corpus)
    np.testing.assert_allclose(Centroid().fit(*corpus).transform(centres), np.eye(len(centres)), atol=1e-9)


def lda_gsvd_is_lda(corpus):
    ours = LdaGsvd(0, tol=1e-12).fit(*corpus).components_
    ordinary = LinearDiscriminantAnalysis(solver="eigen").fit(*corpus).scalings_.T
    for direction, expected in zip(ours, ordinary, strict=False):
        assert subspace_angles(direction[:, None], expected[:, None]).item() < 1e-5


def sparse_and_dense_agree(corpus):
    samples, labels = corpus
    for reducer in REDUCERS:
        expected = reducer.fit_transform(samples, labels)
        np.testing.assert_allclose(reducer.fit_transform(sparse.csc_array(samples), labels), expected, atol=1e-7)


def skip_qr(patch):
    patch.setattr(OrthogonalCentroid, "_directions", Centroid._directions)


def sum_instead_of_averaging(patch):
    patch.setattr(reducers, "centroids_of", lambda samples, members: samples.T @ members)


def ignore_the_scatter(patch):
    ridge = reducers.Ridge
    patch.setattr(reducers, "Ridge", lambda alpha, **options: ridge(1e4, **options))


def centre_only_dense_rows(patch):
    def broken(self, samples):
        return (samples if sparse.issparse(samples) else samples - samples.mean(axis=0)) @ self.components_.T

    patch.setattr(reducers._Reducer, "transform", broken)


BREAKS = {
    basis_is_orthonormal: skip_qr,
    order_of_distances_is_kept: skip_qr,
    centroids_become_unit_vectors: sum_instead_of_averaging,
    lda_gsvd_is_lda: ignore_the_scatter,
    sparse_and_dense_agree: centre_only_dense_rows,
}


@pytest.mark.parametrize("holds", BREAKS)
@given(corpora())
def test_property(holds, corpus):
    holds(corpus)


@pytest.mark.parametrize("holds", BREAKS)
def test_the_property_catches_a_broken_version(holds, monkeypatch):
    BREAKS[holds](monkeypatch)
    with pytest.raises(AssertionError):
        settings(phases=[Phase.generate], report_multiple_bugs=False)(given(corpora())(holds))()


def test_exact_lda_gsvd_takes_each_class_to_a_point_where_features_outnumber_samples():
    samples, labels = np.random.default_rng(0).uniform(size=(12, 200)), np.arange(12) % 3
    reduced = LdaGsvd(0, tol=1e-12).fit_transform(samples, labels)
    np.testing.assert_allclose(reduced, centroids(reduced, labels)[labels], atol=1e-8)
    np.testing.assert_allclose(np.cov(reduced.T) * 11, np.eye(2), atol=1e-8)


@pytest.mark.parametrize("reducer", REDUCERS, ids=repr)
def test_a_sparse_matrix_is_never_made_dense(reducer):
    samples = sparse.random_array((2000, 50_000), density=2e-4, format="csr", rng=0)
    tracemalloc.start()
    reducer.fit_transform(samples, np.arange(2000) % 3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000 * 2000 * 8, "more than even a Gram matrix would take"


@pytest.mark.parametrize(("step", "size"), [("centroid", 3), ("orthogonal_centroid", 3), ("lda_gsvd", 2), ("lsi", 100)])
def test_a_glyph_profile_can_use_each_reducer(tmp_path, step, size):
    digits = load_digits(n_class=3)
    images = (255 - 15 * digits.images).astype(np.uint8)
    samples = [hwr.Sample(image, str(label)) for image, label in zip(images, digits.target, strict=True)]
    (tmp_path / "reduced.toml").write_text(f"""
        extract = [
            {{ use = "imaging.normalise", size = 12 }}, {{ use = "imaging.pixels" }}, {{ use = "topics.{step}" }}
        ]
        classify = {{ use = "svm.svm" }}""")
    hwr.train(tmp_path / "reduced.toml", samples[:200], hwr.Training(jobs=1)).save(tmp_path / "reduced.hwr")
    recognizer = hwr.load(model=tmp_path / "reduced.hwr", level="glyph")
    assert recognizer.model.state(f"topics.{step}")["components"].shape == (size, 144)
    assert hwr.evaluate(recognizer, samples[200:300]).exact > 0.85
