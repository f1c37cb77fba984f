"""The thesis's features on USPS, and what the reduced set costs and saves."""

import time
import timeit
from pathlib import Path

import numpy as np
from sklearn.svm import SVC

import hwr
from hwr_imaging.glyphs.features import Pixels
from hwr_imaging.glyphs.normalising import Normalise
from hwr_svm.estimator import ReducedSVC
from hwr_vietnamese.features import TransformFeature, Zpc

VECTORS = 200


def seconds(predict, points):
    """The least of five runs, in processor time."""
    return min(timeit.repeat(lambda: predict(points), timer=time.process_time, number=1))


def report(sets: Path) -> str:
    parts = [hwr.read_dataset(sets / f"digits/usps-{part}") for part in ("train", "test")]
    labels, truth = (np.array([sample.text for sample in part]) for part in parts)
    given = [[sample.region() for sample in part] for part in parts]
    normalised = [Normalise(size=16).extract(part) for part in given]
    rows = [
        "| USPS features | paper | all support vectors | reduced set | faster than all | than libsvm |",
        "|---|---|---|---|---|---|",
    ]
    for name, paper, step, regions, gamma in [
        ("pixels as given, gamma 0.05", "95.3%", Pixels(), given, 0.05),
        ("pixels", "", Pixels(), normalised, None),
        ("ZPC", "", Zpc(), normalised, None),
        ("TransformFeature", "", TransformFeature(), normalised, None),
    ]:
        points, unseen = map(step.extract, regions)
        full, reduced = (
            ReducedSVC(gamma=gamma, n_vectors=count, random_state=0).fit(points, labels) for count in (None, VECTORS)
        )
        libsvm = SVC(C=10, gamma=full.machines_.kernel.gamma).fit(points, labels)
        ours = seconds(reduced.predict, unseen)
        rows.append(
            f"| {name} | {paper} | {full.score(unseen, truth):.2%} with {full.n_support_:,} "
            f"| {reduced.score(unseen, truth):.2%} with {VECTORS} "
            f"| {seconds(full.predict, unseen) / ours:.1f}× | {seconds(libsvm.predict, unseen) / ours:.0f}× |"
        )
    return "\n".join(rows)
