"""Each property is a function of an implementation, and must fail for one with a typical slip in it."""

import unicodedata

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from hwr_tibetan.hilbert import along_curve, curve
from hwr_vietnamese.features import projections, transform, zone_sums
from hwr_vietnamese.letters import CAPITALS, LETTERS, put_together, take_apart

unshrunk = settings(phases=[Phase.generate], report_multiple_bugs=False)
sides = st.sampled_from([2, 4, 8, 16, 32])


def images(sides):
    return sides.flatmap(lambda side: arrays(float, (1, side, side), elements=st.integers(0, 255)))


def invert(values):
    """Block by block, from the whole square down to its pixels."""
    sums = values[0, :1]
    while (blocks := len(sums)) < values.shape[1]:
        top, right, fourth = values[0, blocks : 4 * blocks].reshape(-1, 3).T
        third = sums - top - fourth
        sums = np.column_stack([top - right + third, right - third, third, fourth]).ravel()
    return squared(sums)[None]


def squared(leaves):
    if len(leaves) == 1:
        return leaves[None]
    first, second, third, fourth = map(squared, np.split(leaves, 4))
    return np.block([[first, second], [fourth, third]])


def transform_is_undone_by_its_inverse(transform):
    @unshrunk
    @given(images(sides))
    def check(image):
        assert np.array_equal(invert(transform(image)), image)

    check()


def without_the_last_quadrant(image):
    values = transform(image)
    values[:, 3::3] = values[:, 1::3]
    return values


def curve_visits_each_pixel_once(curve):
    @unshrunk
    @given(sides)
    def check(side):
        assert sorted(curve(side).tolist()) == [list(pixel) for pixel in np.ndindex(side, side)]

    check()


def curve_keeps_near_things_near(curve):
    @unshrunk
    @given(sides, st.integers(0, 1023))
    def check(side, place):
        points, place = curve(side), place % side**2
        assert (np.abs(np.diff(points, axis=0)).sum(axis=1) == 1).all()
        along = np.abs(np.arange(len(points)) - place)
        assert (((points - points[place]) ** 2).sum(axis=1) < 6 * along)[along > 0].all()

    check()


def aligned_runs_are_squares(curve):
    @unshrunk
    @given(sides, st.integers(0, 5))
    def check(side, power):
        edge = min(2**power, side)
        assert (np.ptp(curve(side).reshape(-1, edge * edge, 2), axis=1) == edge - 1).all()

    check()


def snake(side):
    """Neighbours stay neighbours, but nothing else stays near."""
    return np.array([(row, column if row % 2 else side - 1 - column) for row, column in np.ndindex(side, side)])


def order_changes_no_distance(reorder):
    @unshrunk
    @given(images(st.just(8)), images(st.just(8)))
    def check(one, other):
        assert ((reorder(one) - reorder(other)) ** 2).sum() == ((one - other) ** 2).sum()

    check()


def every_letter_comes_apart_and_back(put_together):
    @settings(unshrunk, max_examples=2 * len(LETTERS))  # enough to exhaust both forms of every letter
    @given(st.sampled_from([(letter, form) for letter in LETTERS for form in ("NFC", "NFD")]))
    def check(case):
        letter, form = case
        assert put_together(take_apart(unicodedata.normalize(form, letter))) == letter

    check()


def zpc_sums_hold_all_the_ink(sums):
    @unshrunk
    @given(images(st.just(16)))
    def check(image):
        groups = np.split(sums(image)[0], np.cumsum([64, 16, 16, 31]))
        assert [len(group) for group in groups] == [64, 16, 16, 31, 31]
        assert [group.sum() for group in groups] == [image.sum()] * 5

    check()


def zpc_sums(image):
    return np.hstack([zone_sums(image), projections(image)])


CASES = [
    (transform_is_undone_by_its_inverse, transform, without_the_last_quadrant),
    (curve_visits_each_pixel_once, curve, lambda side: np.minimum(curve(side), side - 2)),
    (curve_keeps_near_things_near, curve, snake),
    (aligned_runs_are_squares, curve, snake),
    (order_changes_no_distance, along_curve, lambda image: along_curve(image)[..., 1:]),
    (every_letter_comes_apart_and_back, put_together, lambda s: put_together(s._replace(above=s.above[::-1]))),
    (zpc_sums_hold_all_the_ink, zpc_sums, lambda image: zpc_sums(image) * (np.arange(158) != 157)),
]


@pytest.mark.parametrize(("holds", "right", "broken"), CASES, ids=[case[0].__name__ for case in CASES])
def test_holds_and_fails_for_a_broken_version(holds, right, broken):
    holds(right)
    with pytest.raises(AssertionError):
        holds(broken)


def test_transform_of_a_worked_example():
    image = np.array([[[1, 0, 0, 0], [1, 1, 0, 1], [0, 0, 1, 1], [0, 1, 1, 0]]])
    assert transform(image).tolist() == [[8, 4, 4, 1, 1, 1, 1, 0, 1, 0, 2, 1, 1, 0, 1, 0]]


def test_the_capitals_fall_into_the_groups_of_the_thesis():
    pieces = [1 + len(spelling.above) + spelling.dot for spelling in map(take_apart, CAPITALS)]
    assert np.bincount(pieces).tolist() == [0, 25, 44, 20]
