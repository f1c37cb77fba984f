"""A quick sample of every test set, through the default profiles."""

import pytest

import hwr
from benchmarks.accuracy import BENCHMARKS
from hwr.learning.evaluation import spread

# The sample's size, and the highest error rate allowed on it: a little over what the shipped models make.
LIMITS = {
    "vietnamese/notebooks-test": (12, 0.135),
    "vietnamese/school-test": (21, 0.073),
    "vietnamese/documents-test": (21, 0.064),
    "tibetan/woodblock-pages-test": (12, 0.052),
    "tibetan/manuscript-pages-test": (12, 0.22),
    "vietnamese/cinnamon-test": (100, 0.034),
    "vietnamese/vnondb-lines-test": (100, 0.025),
    "vietnamese/vnondb-pages-test": (12, 0.028),
    "vietnamese/vnondb-words-test": (500, 0.042),
    "vietnamese/letters-test": (400, 0.125),
    "tibetan/woodblock-test": (139, 0.031),
    "tibetan/handwritten-test": (57, 0.092),
    "tibetan/print-test": (80, 0.005),
    "tibetan/consonants-test": (150, 0.075),
    "tibetan/digits-test": (500, 0.018),
    "digits/mnist-test": (1000, 0.005),
    "digits/usps-test": (500, 0.014),
    "digits/cheques-test": (128, 0.08),
    "digits/cells-test": (500, 0.08),
    "digits/numbers-test": (15, 0.035),
    "doorplate/plates-test": (30, 0.14),
    "doorplate/svhn-test": (250, 0.1),
    "doorplate/signs-test": (34, 0.03),
}


@pytest.mark.parametrize("benchmark", BENCHMARKS, ids=lambda benchmark: benchmark.name)
def test_a_sample_is_read_well(benchmark, real_set):
    count, most_wrong = LIMITS[benchmark.name]
    scores = benchmark.score(spread(hwr.read_dataset(real_set(benchmark.name)), count))
    assert (scores.cer if benchmark.measure == "CER" else 1 - scores.exact) <= most_wrong
