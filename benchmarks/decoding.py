"""What the language models, confidences and constraints achieve and cost, as the tables in docs/decoding.md."""

import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import typer
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

import hwr
from benchmarks import print_row
from benchmarks.accuracy import BENCHMARKS, REAL_PAGES
from hwr.learning.evaluation import Case, spread
from hwr_imaging.chance import Random, pick
from hwr_reader.decoding.calibration import held_out, judge
from recipes.common import numerals, pen
from recipes.common.lettering import Lettering
from recipes.common.pen import Strokes

Table = Literal["language", "strangers", "confidence", "pages", "separators", "speed"]

LINE_SETS = ("cinnamon-test", "vnondb-lines-test", "woodblock-test", "handwritten-test", "print-test")
OTHER_SETS = ("vnondb-words-test", "mnist-test", "cheques-test", "svhn-test")
FOREIGN = """Schwarzkopf Nakamura Johansson Kowalski Dubois Okafor Fitzgerald Bianchi Petrov Yilmaz Edinburgh Stuttgart
Marseille Queensland Reykjavik Ljubljana invoice weekly shipping warehouse paracetamol amoxicillin bluetooth keyboard
quantity through knowledge merci danke bonjour laptop deadline"""
RARE_NAMES = """Ksor Rmah Siu Kpa Mlo Nie Ayun Hwing Krong Buk Ea Kar Sup Mgar Prong Glei Kbang Pleiku Rlap Mnong Jrai
Bahnar Katu Hmok Knul Adrong Rcom Nay Blao Dasar"""
_BINS = 10
_CLEAR_GAP = 0.25
"""Beside a point, in letter heights. With less, a thick pen often merges it into a digit, and nobody could see it."""

_BY_NAME = {benchmark.name.partition("/")[2]: benchmark for benchmark in BENCHMARKS}


@cache
def _cases(sets: Path, name: str, limit: int, language: bool = True) -> list[Case]:
    benchmark = _BY_NAME[name]
    return benchmark.score(spread(hwr.read_dataset(sets / benchmark.name), limit), language).cases


def language(sets: Path, limit: int) -> None:
    print_row(["set", "errors that the language model saves"], is_header=True)
    for name in LINE_SETS:
        without, aided = (hwr.Scores(_cases(sets, name, limit, is_on), 0).cer for is_on in (False, True))
        print_row([name, f"{1 - aided / without:.0%}"])


def strangers(sets: Path, data: Path, limit: int) -> None:
    """Text that a language model cannot know: real words of test lines, and lines set from real pen letters."""
    print_row(["words", "count", "wrong without", "wrong with"], is_header=True)
    kinds: dict[str, Callable[[str], bool]] = {
        "numbers and codes": lambda word: any(map(str.isdigit, word)),
        "capitalised names": lambda word: word.istitle() and word.isalpha(),
        "with f, j, w or z": lambda word: not set("fjwz").isdisjoint(word.lower()),
    }
    verdicts = [
        [pair for name in LINE_SETS[:2] for case in _cases(sets, name, limit, is_on) for pair in _label_words(case)]
        for is_on in (False, True)
    ]
    for kind, belongs in kinds.items():
        wrong = [[not right for word, right in pairs if belongs(word)] for pairs in verdicts]
        print_row([f"{kind}, in real lines", len(wrong[0]), *(f"{np.mean(each):.1%}" for each in wrong)])

    rng, lettering = np.random.default_rng(0), Lettering(data, "validation")
    writers: dict[str, Callable[[], str]] = {
        "foreign words and names": lambda: pick(rng, FOREIGN.split()),
        "names from minority languages": lambda: pick(rng, RARE_NAMES.split()),
        "codes": lambda: "".join(pick(rng, "ABCDEFGHKLMNPRTUVXY") for _ in range(2)) + numerals.digits(rng, 2, 5),
        "amounts": lambda: numerals.amount(rng).replace(" ", "."),
    }
    for kind, word in writers.items():
        texts = [" ".join(word() for _ in range(4)) for _ in range(min(limit, 150))]
        samples = [_sample(rng, lettering.spell(rng, text), text) for text in texts]
        scores = (_BY_NAME[LINE_SETS[0]].score(samples, is_on) for is_on in (False, True))
        wrong = [[not right for case in each.cases for _, right in _label_words(case)] for each in scores]
        print_row([f"{kind}, in set lines", len(wrong[0]), *(f"{np.mean(each):.1%}" for each in wrong)])


def _sample(rng: Random, strokes: Strokes, text: str) -> hwr.Sample:
    return hwr.Sample(np.pad(~pen.draw(rng, strokes, 36), 12, constant_values=255), text)


def _label_words(case: Case) -> list[tuple[str, bool]]:
    """Each word of the label, and whether it was read."""
    words = case.truth.split()
    return list(zip(words, judge([f"{word} " for word in words], case.reading, hwr.Scoring()), strict=True))


def confidence(sets: Path, limit: int) -> None:
    print_row(["set", "words", "wrong", "calibration error", "wrong ones in the least sure tenth"], is_header=True)
    for name in (*LINE_SETS, *OTHER_SETS):
        sure, right = judged(_cases(sets, name, limit), _BY_NAME[name].scoring)
        error = np.abs(np.bincount(np.minimum(sure * _BINS, _BINS - 1).astype(int), sure - right)).sum() / len(sure)
        caught = (~right[np.argsort(sure)[: len(sure) // 10]]).sum() / max(1, (~right).sum())
        print_row([name, len(sure), f"{1 - right.mean():.1%}", f"{error:.1%}", f"{caught:.0%}"])


def pages(sets: Path) -> None:
    print_row(["set", "words", "wrong", "wrong among the sure", "sure among the right"], is_header=True)
    for benchmark in REAL_PAGES:
        name = benchmark.name.partition("/")[2]
        confidences, right = judged(_cases(sets, name, 100), benchmark.scoring)
        sure = confidences >= hwr.DOUBTFUL
        print_row([name, len(sure), *(f"{share.mean():.1%}" for share in (~right, ~right[sure], sure[right]))])


def judged(cases: Iterable[Case], scoring: hwr.Scoring) -> tuple[hwr.Floats, NDArray[np.bool_]]:
    """The confidence of each word that was read, and whether it is right."""
    confidences, verdicts = [], []
    for case in cases:
        words = [word for line in case.page.lines[: 1 if scoring.first_line else None] for word in line.words]
        gaps = ["" if word.joined else " " for word in words[1:]]
        confidences += [word.confidence for word in words]
        texts = [word.text + gap for word, gap in zip(words, [*gaps, ""], strict=False)]
        verdicts += judge(texts, case.sample.text, scoring) if words else []
    return np.array(confidences), np.array(verdicts)


def separators(data: Path, limit: int) -> None:
    print_row(["profile", "amounts", "separator lost", "and not doubtful"], is_header=True)
    rng, lettering = np.random.default_rng(0), Lettering(data, "validation")
    samples = []
    for _ in range(min(limit, 1000)):
        parts = numerals.digits(rng, 1, 3), pick(rng, ".,"), numerals.digits(rng, 1, 3)
        strokes = pen.in_a_row(rng, (lettering.spell(rng, part) for part in parts), _CLEAR_GAP)
        samples.append(_sample(rng, strokes, "".join(parts)))
    for profile in ("digits", "vietnamese"):
        pages = [case.page for case in hwr.evaluate(hwr.load(profile), samples).cases]
        lost = [page for page in pages if page.text and set(".,").isdisjoint(page.text)]
        print_row([profile, len(pages), len(lost), sum(not page.doubtful for page in lost)])


def speed(sets: Path, limit: int) -> None:
    print_row(["lines", "decoding", "ms a line", "share of the net's time", "wrong characters"], is_header=True)
    for name in ("cinnamon-test", "woodblock-test"):
        benchmark = _BY_NAME[name]
        samples = spread(hwr.read_dataset(sets / benchmark.name), min(limit, 200))
        lines = held_out(hwr.load(benchmark.profile), samples, benchmark.scoring)
        ways: dict[str, tuple[bool, Sequence[str] | None]] = {
            "no language model": (False, None),
            "default": (True, None),
        }
        if benchmark.profile == "vietnamese":
            words = sorted({word.strip(",.") for text in lines.texts for word in text.split()})
            for kind, entries, joint in [("lines", lines.texts, " "), ("words", words, "")]:
                ways[f"lexicon of {len(entries)} {kind}"] = True, entries
                ways[f"lexicon of 100,000 {kind}"] = True, _among_others(entries, words, joint)
        for way, (is_on, lexicon) in ways.items():
            recognizer = hwr.load(benchmark.profile, settings={"classify.language_model": is_on})
            reader, constraint = (
                recognizer.chain.links[-1].step,
                hwr.constrain(lexicon=lexicon, same=recognizer.profile.same),
            )
            net = decoding = 0.0
            cases = []
            for strip, text in zip(lines.strips, lines.texts, strict=True):
                began = time.process_time()
                [logits] = reader.network.logits([strip.image])
                net += (middle := time.process_time()) - began
                reading = reader.decoder.read(logits, strip, constraint)
                decoding += time.process_time() - middle
                cases.append((lines.scoring.clean(text), lines.scoring.clean("".join(s.text for s in reading))))
            wrong = sum(Levenshtein.distance(*case) for case in cases)
            print_row([name, way, f"{1000 * decoding / len(cases):.2f}", f"{decoding / net:.2f}", wrong])


def _among_others(entries: Sequence[str], words: Sequence[str], joint: str) -> list[str]:
    """100,000 entries, of which the made-up ones begin as the real ones do."""
    rng, lexicon = np.random.default_rng(0), dict.fromkeys(entries)
    while len(lexicon) < 100_000:
        start = pick(rng, entries).split()[: rng.integers(1, 4)]
        lexicon[joint.join([*start, *(pick(rng, words) for _ in range(8 if joint else 1))])] = None
    return list(lexicon)


def main(
    sets: Annotated[Path, typer.Argument(help="The folder of unpacked sets.")],
    data: Annotated[Path, typer.Argument(help="The folder of packed sets, for pen strokes to set lines from.")],
    only: Annotated[Table | None, typer.Option(help="Print this table alone.")] = None,
    limit: Annotated[int, typer.Option(help="The most samples of one set.")] = 2000,
) -> None:
    tables: dict[Table, Callable[[], None]] = {
        "language": lambda: language(sets, limit),
        "strangers": lambda: strangers(sets, data, limit),
        "confidence": lambda: confidence(sets, limit),
        "pages": lambda: pages(sets),
        "separators": lambda: separators(data, limit),
        "speed": lambda: speed(sets, limit),
    }
    for name in [only] if only else tables:
        tables[name]()


if __name__ == "__main__":
    typer.run(main)
