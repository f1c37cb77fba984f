"""The shipped tibetan-hknn, and what the Hilbert order is worth to plain KNN."""

from pathlib import Path

import hwr
from hwr_imaging.glyphs.normalising import Normalise
from hwr_tibetan.estimator import HilbertKNN
from hwr_tibetan.hilbert import Hilbert
from recipes.tibetan_hknn.build import CONSONANTS, DIGITS, accuracy

SETS = {"consonants": CONSONANTS, "digits": DIGITS}
PIXELS = {"values": "pixels", "runs": (1,), "power": 1}
FEATURES = [
    ("binary pixels, as in the paper", True, PIXELS),
    ("binary pixels, smoothed along the order", True, PIXELS | {"smoothing": 3}),
    ("gradients, summed over runs of 16 and 64", False, {}),
]


def report(sets: Path) -> str:
    rows = ["| shipped model | `--allow` its classes | among all 40 |", "|---|---|---|"]
    for name, allow in SETS.items():
        rows.append(
            f"| {name}-test | {accuracy(sets, None, name, allow):.1%} | {accuracy(sets, None, name, None):.1%} |"
        )

    rows += ["", "| k = 3 among the samples | consonants, Hilbert | rows | digits, Hilbert | rows |", "|---" * 5 + "|"]
    parts = [[hwr.read_dataset(sets / f"tibetan/{name}-{part}") for part in ("train", "test")] for name in SETS]
    regions = [[[sample.region() for sample in part] for part in pair] for pair in parts]
    for title, binary, options in FEATURES:
        cells = [title]
        for pair, images in zip(parts, regions, strict=True):
            labels, truth = ([sample.text for sample in part] for part in pair)
            squares = [Normalise(binary=binary).extract(part) for part in images]
            for order in ("hilbert", "rows"):
                points, unseen = map(Hilbert(order=order, **options).extract, squares)
                cells.append(
                    f"{HilbertKNN(n_prototypes=None, random_state=0).fit(points, labels).score(unseen, truth):.1%}"
                )
        rows.append(f"| {' | '.join(cells)} |")
    return "\n".join(rows)
