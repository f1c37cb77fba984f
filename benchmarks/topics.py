"""The figures and tables in docs/topics.md: python -m benchmarks.topics DATA [--quick]"""

import resource
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, get_args

import numpy as np
import typer

from benchmarks import print_row
from hwr_topics.datasets import Document, read_documents
from hwr_topics.evaluation import evaluate
from hwr_topics.fitting import Space, fit, reduce
from hwr_topics.model import BATCH, TopicModel
from hwr_topics.options import Classifier, Options, Reducer, Terms, Weight
from hwr_topics.scoring import as_matrix, scores
from hwr_topics.terms import Vector, Vocabulary, syllables_of

SLOW = ("svm-poly", "svm-rbf", "knn")
SUBSAMPLE = 3000
"""The documents that those classifiers learn from. Their time grows with its square."""
CORRUPTED = 0.05
LOOK_ALIKES = ("aou", "ecl", "itr", "nmuv", "hbk", "dđ", "gqy", "sx")
MARKS = ("", "\u0300", "\u0301", "\u0303", "\u0309", "\u0323", "\u0302")


def misread(rng: np.random.Generator, text: str) -> str:
    """As a reader errs: mostly a wrong mark or a letter that looks alike, sometimes one lost or a word split."""
    characters = list(text)
    for place in np.flatnonzero(rng.random(len(text)) < CORRUPTED):
        base, *marks = unicodedata.normalize("NFD", text[place].lower())
        alike = next((group for group in LOOK_ALIKES if base in group), "".join(LOOK_ALIKES)).replace(base, "")
        slips = ["", text[place] + " ", *(letter + "".join(marks) for letter in rng.choice(list(alike), 3))]
        if base in "aeiouy":
            slips += [base + mark for mark in MARKS if [mark] != (marks or [""])]
        characters[place] = "" if base.isspace() else slips[rng.integers(len(slips))]
    return "".join(characters)


def headline(train: Path, test: Sequence[Document]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        began, output = time.perf_counter(), Path(folder, "topics.hwr")
        command = [Path(sys.executable).with_name("hwr"), "topics", "train", train, "--output", output]
        subprocess.run(command, check=True, capture_output=True)
        seconds, gigabytes = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1e6
        model = TopicModel.open(output)
        rng = np.random.default_rng(0)
        variants = {
            "accuracy": test,
            f"with {CORRUPTED:.0%} of the characters misread": [
                Document(label, misread(rng, text)) for label, text in test
            ],
            "on the first 40 syllables alone": [Document(label, " ".join(text.split()[:40])) for label, text in test],
        }
        print_row(["the default", ""], is_header=True)
        for name, documents in variants.items():
            print_row([name, f"{evaluate(model, documents).accuracy:.2%}"])
    print_row(["training", f"{seconds:.0f} s, {gigabytes:.1f} GB"])


class Corpus:
    """Both parts, split into syllables once."""

    def __init__(self, train: Sequence[Document], test: Sequence[Document]) -> None:
        self.train, self.test = ([syllables_of(document.text) for document in part] for part in (train, test))
        numbers = np.unique([document.label for document in (*train, *test)], return_inverse=True)[1]
        self.labels, self.truths = np.split(numbers, [len(train)])

    def weighed(self, vocabulary: Vocabulary, weight: Weight) -> tuple[Any, list[Vector]]:
        train, test = ([vocabulary.weigh(text, weight) for text in part] for part in (self.train, self.test))
        return as_matrix(train, len(vocabulary)), test

    def accuracy(self, space: Space, test: Sequence[Vector], terms: int, classifier: Classifier) -> str:
        chosen = (
            np.random.default_rng(0).permutation(len(self.labels))[:SUBSAMPLE] if classifier in SLOW else slice(None)
        )
        state = fit(space._replace(points=space.points[chosen]), self.labels[chosen], classifier, 0)
        found = [scores(test[at : at + BATCH], terms, classifier, state) for at in range(0, len(test), BATCH)]
        return f"{100 * np.mean(np.concatenate(found).argmax(axis=1) == self.truths):.1f}"


def comparisons(corpus: Corpus) -> None:
    usual = Options()
    print_row(["terms", *get_args(Weight)], is_header=True)
    vocabularies = {terms: Vocabulary.learn(corpus.train, terms, usual.vocabulary) for terms in get_args(Terms)}
    for terms, vocabulary in vocabularies.items():
        parts = (corpus.weighed(vocabulary, weight) for weight in get_args(Weight))
        print_row([terms, *(corpus.accuracy(Space(train), test, len(vocabulary), "svm") for train, test in parts)])

    train, test = corpus.weighed(vocabularies[usual.terms], usual.weight)
    print_row(["reducer", "dimensions", *(name + "*" * (name in SLOW) for name in get_args(Classifier))], True)
    for reducer in get_args(Reducer):
        space = reduce(train, corpus.labels, Options(reducer=reducer))
        figures = (corpus.accuracy(space, test, train.shape[1], classifier) for classifier in get_args(Classifier))
        print_row([reducer, f"{space.points.shape[1]:,}", *figures])


def main(
    packed: Annotated[Path, typer.Argument(help="The folder that holds text/vntc-train.jsonl.xz.")],
    quick: Annotated[bool, typer.Option(help="Only the default's figures.")] = False,
) -> None:
    train, test = packed / "text/vntc-train.jsonl.xz", read_documents(packed / "text/vntc-test.jsonl.xz")
    headline(train, test)
    if not quick:
        comparisons(Corpus(read_documents(train), test))


if __name__ == "__main__":
    typer.run(main)
