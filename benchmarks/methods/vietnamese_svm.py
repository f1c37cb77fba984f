"""The shipped vietnamese-svm, and decomposition against one flat SVM.

`frozen_capitals` and `build`, in `recipes.vietnamese_svm`, put the two sets of capitals among the others.
"""

from pathlib import Path

import numpy as np

import hwr
from recipes.vietnamese_svm.build import PROFILE, on_capitals, on_letters


def zpc(size):
    return [{"use": "imaging.normalise", "size": size, "by": "box", "aspect": "fill"}, {"use": "vietnamese.zpc"}]


def flat(features, strategy):
    return {"extract": features, "classify": {"use": "svm.svm", "strategy": strategy, "vectors": 0}}


GRADIENTS = [{"use": "imaging.normalise", "margin": 2}, {"use": "imaging.gradients", "grid": 8}]
ZPC_PARTS = {"extract.0.body": zpc(16), "extract.0.marks": zpc(8), "classify.letters.strategy": "ovo"}
METHODS = [
    ("one flat SVM, ZPC, one against one", "83.6%", flat(zpc(16), "ovo")),
    ("decomposition, ZPC at 16×16 and 8×8", "91.4%", ZPC_PARTS),
    ("one flat SVM, gradients, one against the rest", "", flat(GRADIENTS, "ovr")),
    ("decomposition, gradients (the profile)", "", {}),
]


def report(sets: Path) -> str:
    allowed, free = on_capitals(sets, None), on_capitals(sets, None, allow=None)
    rows = ["| shipped model | right |", "|---|---|", f"| frozen capitals, `--allow` the 89 | {allowed.exact:.1%} |"]
    for third in dict.fromkeys(case.sample.writer for case in allowed.cases):
        right = np.mean([not case.errors for case in allowed.cases if case.sample.writer == third])
        rows.append(f"| … those with {third} | {right:.1%} |")
    caseless = np.mean([case.truth == case.reading.upper() for case in free.cases])
    rows += [
        f"| frozen capitals among all 188 classes, case ignored | {caseless:.1%} |",
        f"| frozen capitals among all 188 classes, exact | {free.exact:.1%} |",
        f"| letters-test (real, lower case), case ignored | {on_letters(sets, None).exact:.1%} |",
    ]

    samples = hwr.read_dataset(sets / "vietnamese/capitals-train")
    rows += [
        "",
        f"| trained on {len(samples):,} capitals | paper, on its own data | frozen capitals |",
        "|---|---|---|",
    ]
    for name, paper, settings in METHODS:
        model = hwr.train(hwr.load_profile(PROFILE).changed(settings), samples)
        rows.append(f"| {name} | {paper} | {on_capitals(sets, model).exact:.1%} |")
    return "\n".join(rows)
