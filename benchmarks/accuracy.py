"""How well the default profiles read the test sets, as the table in docs/accuracy.md."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import numpy as np
import typer

import hwr
from benchmarks import print_row
from hwr.learning.evaluation import Scores, spread

_AS_WRITTEN = hwr.Scoring()
_LOWER_CASE = hwr.Scoring(ignore_case=True, as_space=",.-")
_UNSPACED = hwr.Scoring(ignore=" ")
_DIGITS = "0123456789"
_WITHOUT_LANGUAGE = {"classify.language_model": False}


class Benchmark(NamedTuple):
    name: str
    """A folder of unpacked sets' path. Its first part is the profile that reads it."""
    measure: Literal["CER", "exact"]
    scoring: hwr.Scoring = _AS_WRITTEN
    level: hwr.Level = "auto"

    @property
    def profile(self) -> str:
        return self.name.partition("/")[0]

    def score(self, samples: Sequence[hwr.Sample], language: bool = True) -> Scores:
        return hwr.evaluate(_recognizer(self.profile, language).constrained(level=self.level), samples, self.scoring)

    def figure(self, scores: Scores) -> float:
        return scores.cer if self.measure == "CER" else scores.exact


REAL_PAGES = [
    Benchmark("vietnamese/notebooks-test", "CER"),
    Benchmark("vietnamese/school-test", "CER"),
    Benchmark("vietnamese/documents-test", "CER"),
    Benchmark("tibetan/woodblock-pages-test", "CER", _UNSPACED),
    Benchmark("tibetan/manuscript-pages-test", "CER", _UNSPACED),
]
BENCHMARKS = [
    *REAL_PAGES,
    Benchmark("vietnamese/cinnamon-test", "CER"),
    Benchmark("vietnamese/vnondb-lines-test", "CER"),
    Benchmark("vietnamese/vnondb-pages-test", "CER"),
    Benchmark("vietnamese/vnondb-words-test", "CER"),
    Benchmark("vietnamese/letters-test", "exact", _LOWER_CASE, "glyph"),
    Benchmark("tibetan/woodblock-test", "CER", _UNSPACED),
    Benchmark("tibetan/handwritten-test", "CER", _UNSPACED),
    Benchmark("tibetan/print-test", "CER", _UNSPACED),
    Benchmark("tibetan/consonants-test", "exact", _UNSPACED, "glyph"),
    Benchmark("tibetan/digits-test", "exact", _UNSPACED, "glyph"),
    Benchmark("digits/mnist-test", "exact"),
    Benchmark("digits/usps-test", "exact"),
    Benchmark("digits/cheques-test", "exact", hwr.Scoring(only=_DIGITS)),
    Benchmark("digits/cells-test", "exact", hwr.Scoring(only=_DIGITS)),
    Benchmark("digits/numbers-test", "CER", _UNSPACED),
    Benchmark("doorplate/plates-test", "exact", hwr.Scoring(ignore=" ", first_line=True)),
    Benchmark("doorplate/svhn-test", "exact", hwr.Scoring(only=_DIGITS, first_line=True)),
    Benchmark("doorplate/signs-test", "exact", hwr.Scoring(first_line=True)),
]


@cache
def _recognizer(profile: str, language: bool) -> hwr.Recognizer:
    return hwr.load(profile, settings=None if language else _WITHOUT_LANGUAGE)


def _repeats(benchmark: Benchmark, samples: Sequence[hwr.Sample], scores: Scores, data: Path) -> None:
    """VNOnDB's writers copied the same texts, so a reader can do well on it by heart."""
    paragraphs = " ".join(np.load(data / "vietnamese/vnondb-train.npz")["line_text"])
    print_row(["VNOnDB lines", "samples", "CER", "without the language model"], is_header=True)
    unaided = benchmark.score(samples, language=False)
    for name, wanted in [("all", (True, False)), ("in a training text", (True,)), ("in none", (False,))]:
        parts = [[case for case in each.cases if (case.truth in paragraphs) in wanted] for each in (scores, unaided)]
        print_row([name, len(parts[0]), *(f"{Scores(cases, 0).cer:.2%}" for cases in parts)])


def main(
    sets: Annotated[Path, typer.Argument(help="The folder of unpacked sets.")],
    data: Annotated[Path, typer.Argument(help="The folder of packed sets, for VNOnDB's training texts.")],
    only: Annotated[str, typer.Option(help="Score the sets whose path holds this.")] = "",
    limit: Annotated[int, typer.Option(help="The most samples of one set.")] = 100_000,
) -> None:
    print_row(["set", "samples", "measure", "result"], is_header=True)
    repeated = None
    for benchmark in BENCHMARKS:
        if only not in benchmark.name:
            continue
        samples = spread(hwr.read_dataset(sets / benchmark.name), limit)
        figure = benchmark.figure(scores := benchmark.score(samples))
        name = benchmark.name + ", `--as glyph`" * (benchmark.level == "glyph")
        print_row([name, len(samples), benchmark.measure, f"{figure:.2%}"])
        if "vnondb-lines" in benchmark.name:
            repeated = benchmark, samples, scores
    if repeated:
        _repeats(*repeated, data)


if __name__ == "__main__":
    typer.run(main)
