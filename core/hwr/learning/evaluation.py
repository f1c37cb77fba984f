"""Scores a recognizer on labelled images."""

import time
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from msgspec import Struct
from rapidfuzz.distance import Levenshtein

from hwr.datasets import Sample
from hwr.errors import DatasetError
from hwr.reading.recognizer import ImageReader
from hwr.results import Page
from hwr.text.tidying import tidy


class Scoring(Struct, frozen=True, kw_only=True):
    """What a set's labels leave out, and so what is left out of both sides before they are compared."""

    ignore_case: bool = False
    ignore: str = ""
    as_space: str = ""
    only: str | None = None
    first_line: bool = False
    same: tuple[tuple[str, str], ...] = ()
    """Pairs of spellings that count as one, such as ("oà", "òa")."""

    def clean(self, text: str) -> str:
        text = tidy(text.lower() if self.ignore_case else text)
        text = text.partition("\n")[0] if self.first_line else text.replace("\n", " ")
        for spelling, other in self.same:
            text = text.replace(tidy(other), tidy(spelling))
        kept = (char for char in text if char not in self.ignore and (self.only is None or char in self.only))
        return tidy("".join(" " if char in self.as_space else char for char in kept))


class Case(Struct, frozen=True):
    sample: Sample
    page: Page
    truth: str
    reading: str

    @property
    def errors(self) -> int:
        return Levenshtein.distance(self.truth, self.reading)


class Scores(Struct, frozen=True):
    """Rates are shares of 1, over all cases together."""

    cases: list[Case]
    seconds: float
    """Spent reading, with the decoding of files."""

    @property
    def cer(self) -> float:
        return sum(case.errors for case in self.cases) / max(1, sum(len(case.truth) for case in self.cases))

    @property
    def wer(self) -> float:
        pairs = [(case.truth.split(), case.reading.split()) for case in self.cases]
        return sum(Levenshtein.distance(*pair) for pair in pairs) / max(1, sum(len(truth) for truth, _ in pairs))

    @property
    def exact(self) -> float:
        return sum(case.truth == case.reading for case in self.cases) / len(self.cases)

    @property
    def milliseconds(self) -> float:
        """For each image."""
        return 1000 * self.seconds / len(self.cases)

    @property
    def confusions(self) -> Counter[tuple[str, str]]:
        """How often each character was read as another. One side is empty where it was lost or made up."""
        return Counter(
            (
                "" if edit.tag == "insert" else case.truth[edit.src_pos],
                "" if edit.tag == "delete" else case.reading[edit.dest_pos],
            )
            for case in self.cases
            for edit in Levenshtein.editops(case.truth, case.reading)
        )

    def __str__(self) -> str:
        rates = f"CER {self.cer:.2%}  WER {self.wer:.2%}  exact {self.exact:.2%}"
        return f"{len(self.cases)} samples  {rates}  {self.milliseconds:.1f} ms each"

    def worst(self, count: int) -> list[Case]:
        return sorted((case for case in self.cases if case.errors), key=lambda case: -case.errors)[:count]


def evaluate(
    recognizer: ImageReader,
    samples: Sequence[Sample],
    scoring: Scoring | None = None,
    progress: Callable[[str, float], None] | None = None,
) -> Scores:
    """Read each sample as `hwr run` would."""
    scoring = scoring or Scoring()
    if not samples:
        raise DatasetError("there are no samples to score")
    cases, seconds = [], 0.0
    for sample in samples:
        began = time.perf_counter()
        page = recognizer.read(sample.region().image if sample.box else sample.image)
        seconds += time.perf_counter() - began
        cases.append(Case(sample, page, scoring.clean(sample.text), scoring.clean(page.text)))
        if progress:
            progress("Reading", len(cases) / len(samples))
    return Scores(cases, seconds)


def visible(char: str) -> str:
    """One side of a confusion, as a table should show it."""
    if char in ("", " "):
        return "(space)" if char else "(nothing)"
    return f"◌{char}" if unicodedata.category(char).startswith("M") else char


def spread(samples: Sequence[Sample], count: int) -> list[Sample]:
    """At most `count` samples, from all through a set: many are sorted by class or writer."""
    count = min(count, len(samples))
    return [samples[index * len(samples) // count] for index in range(count)]


def split_folds(samples: Sequence[Sample], count: int, seed: int) -> Iterator[tuple[list[Sample], list[Sample]]]:
    """Samples to train on and samples to score, for each fold. Where writers are known, none is on both sides."""
    writers = [sample.writer for sample in samples]
    if any(writers):
        groups = [writer or f"\0{index}" for index, writer in enumerate(writers)]
        if len(set(groups)) < count:
            raise DatasetError(f"{count} folds need {count} writers, and the dataset has {len(set(groups))}")
        from sklearn.model_selection import GroupKFold

        parts = GroupKFold(count, shuffle=True, random_state=seed).split(groups, groups=groups)
        fold_of = {index: fold for fold, (_, held) in enumerate(parts) for index in held}
    else:
        if len(samples) < count:
            raise DatasetError(f"{count} folds need {count} samples, and the dataset has {len(samples)}")
        # Dealt out class by class, so that each fold has its share of every class.
        shuffled = np.random.default_rng(seed).permutation(len(samples)).tolist()
        fold_of = {index: turn % count for turn, index in enumerate(sorted(shuffled, key=lambda i: samples[i].text))}
    for fold in range(count):
        yield (
            [sample for index, sample in enumerate(samples) if fold_of[index] != fold],
            [sample for index, sample in enumerate(samples) if fold_of[index] == fold],
        )
