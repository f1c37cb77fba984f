"""digits-rodt on MNIST: the shipped model, one trained on MNIST alone, and scikit-learn's SVC on the same features."""

import time
import timeit
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

import hwr

PROFILE = "digits-rodt"
PAPER = 0.9912


def report(sets: Path) -> str:
    train, test = (hwr.read_dataset(sets / "digits" / name) for name in ("mnist-train", "mnist-test"))
    began = time.perf_counter()
    model = hwr.train(PROFILE, train)
    training_seconds = time.perf_counter() - began

    trained = hwr.load(PROFILE, model, level="glyph")
    features, truths = _features(trained, test), np.array([sample.text for sample in test])
    forest = trained.chain.links[-1].step
    svc = SVC(C=10).fit(_features(trained, train), [sample.text for sample in train])
    with threadpool_limits(1):
        forest_seconds = min(timeit.repeat(lambda: forest.probabilities(features), timer=time.process_time, number=1))
        began = time.process_time()
        by_svc = svc.predict(features)
        svc_seconds = time.process_time() - began
    by_forest = np.array(forest.classes)[forest.probabilities(features).argmax(axis=1)]
    forest_right, svc_right = np.mean([by_forest, by_svc] == truths, axis=1)
    ratio = svc_seconds / forest_seconds
    shipped = hwr.evaluate(hwr.load(PROFILE, level="glyph"), test).exact
    return f"""\
| on MNIST's 10,000 test digits | right | training | predicting, one core |
|---|---|---|---|
| the paper | {PAPER:.2%} | 15 minutes | |
| `{PROFILE}`, trained on MNIST | {forest_right:.2%} | {training_seconds:.0f} s | {forest_seconds:.2f} s |
| scikit-learn's `SVC`, same features | {svc_right:.2%} | | {svc_seconds:.2f} s, {ratio:.1f}× as long |
| `{PROFILE}` as shipped | {shipped:.2%} | | |"""


def _features(recognizer: hwr.Recognizer, samples: Sequence[hwr.Sample]) -> hwr.Floats:
    [flatten], [gist] = recognizer.chain.at("preprocess"), recognizer.chain.at("extract")
    return gist.step.extract([flatten.step.preprocess(sample.region().replace(level="glyph")) for sample in samples])
