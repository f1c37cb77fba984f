"""Where the errors on real pages come from, and each printed page beside Tesseract."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

import hwr
from benchmarks import print_row
from benchmarks.accuracy import REAL_PAGES
from benchmarks.speed import peers

CAUSES = ["missed or merged", "not in the label", "out of order", "misread"]
_FITTING = 60
"""A line that is less like any part of the label than this, out of 100, is not in it."""


def errors_by_cause(read: list[str], truth: list[str]) -> Counter[str]:
    """They add up to the page's edit distance. Each cause is what mending it would save, in the order of the code."""
    label = " ".join(truth)
    fits = [(fuzz.partial_ratio_alignment(line, label), line) for line in read]
    kept = [(fit.dest_start, line) for fit, line in fits if fit and fit.score >= _FITTING]
    attempts = [read, [line for _, line in kept], [line for _, line in sorted(kept, key=lambda pair: pair[0])]]
    distances = [Levenshtein.distance(" ".join(lines), label) for lines in attempts]
    whole, without_strangers, in_order = (min(distances[: count + 1]) for count in range(3))
    best = " ".join(attempts[distances.index(in_order)])
    found = " ".join(line for line in truth if fuzz.partial_ratio(line, best) >= _FITTING)
    misread = min(in_order, Levenshtein.distance(best, found))
    counts = in_order - misread, whole - without_strangers, without_strangers - in_order, misread
    return Counter(dict(zip(CAUSES, counts, strict=True)))


def main(sets: Annotated[Path, typer.Argument(help="The folder of unpacked sets.")]) -> None:
    print_row(["set", *CAUSES], is_header=True)
    for benchmark in REAL_PAGES:
        recognizer, errors, length = hwr.load(benchmark.profile), Counter[str](), 0
        for sample in hwr.read_dataset(sets / benchmark.name):
            texts = recognizer.read(sample.image).text, sample.text
            read, truth = ([*filter(None, map(benchmark.scoring.clean, text.splitlines()))] for text in texts)
            errors.update(errors_by_cause(read, truth))
            length += len(" ".join(truth))
        print_row([benchmark.name, *(f"{errors[cause] / length:.1%}" for cause in CAUSES)])

    print()
    print_row(["printed page", "hwr", "Tesseract"], is_header=True)
    recognizer, tesseract, clean = hwr.load("vietnamese"), peers.tesseract("vie", "page"), hwr.Scoring().clean
    for sample in hwr.read_dataset(sets / "vietnamese/documents-test"):
        if (path := Path(str(sample.image))).stem.startswith("print"):
            texts, truth = (recognizer.read(path).text, tesseract(path)), clean(sample.text)
            print_row([path.stem, *(f"{Levenshtein.distance(clean(text), truth) / len(truth):.1%}" for text in texts)])


if __name__ == "__main__":
    typer.run(main)
