"""What fine-tuning `vietnamese` on one hand gains on that hand's other lines, and costs on everybody else's.

python -m benchmarks.finetuning SETS [--minutes 3] [--writers 3] [--least-lines 0]
"""

import os
import time
from collections import defaultdict
from pathlib import Path

import typer

import hwr

LINES = 50
KALAPA = hwr.Scoring(ignore_case=True, as_space=",.-")


def phrases(text: str) -> set[tuple[str, ...]]:
    """A line that shares four words in a row with the lines taught does not count as other text."""
    words = text.split()
    return {tuple(words[start : start + 4]) for start in range(len(words) - 3)}


def main(
    sets: Path, minutes: float = 3, writers: int = 3, least_lines: int = 0, jobs: int = os.cpu_count() or 1
) -> None:
    """Takes the worst writers with at least so many lines. Each teaches 50 lines, or two thirds of theirs if fewer."""
    hands: dict[str, list[hwr.Sample]] = defaultdict(list)
    for sample in hwr.read_dataset(sets / "vietnamese/vnondb-lines-validation"):
        hands[sample.writer].append(sample)
    others = hwr.read_dataset(sets / "vietnamese/kalapa-validation")
    shipped = hwr.load("vietnamese", level="line")
    start = hwr.Model.open(str(shipped.profile.model))
    rates = {writer: hwr.evaluate(shipped, lines).cer for writer, lines in hands.items() if len(lines) >= least_lines}
    others_before = hwr.evaluate(shipped, others, KALAPA).cer

    print("| writer | lines taught | other lines | CER before | after | cut | kalapa before | after | CPU minutes |")
    print("|---" * 9 + "|")
    for writer in sorted(rates, key=lambda writer: -rates[writer])[:writers]:
        taught = hands[writer][: min(LINES, 2 * len(hands[writer]) // 3)]
        known = phrases(" ".join(line.text for line in taught))
        unseen = [line for line in hands[writer][len(taught) :] if known.isdisjoint(phrases(line.text))]
        began = time.process_time()
        model = hwr.train(shipped.profile, taught, hwr.Training(minutes=minutes, jobs=jobs), start, keep_poor=True)
        spent = (time.process_time() - began) / 60
        tuned = hwr.load(model=model, level="line")
        before, after = (hwr.evaluate(recognizer, unseen).cer for recognizer in (shipped, tuned))
        print(
            f"| {writer} | {len(taught)} | {len(unseen)} | {before:.2%} | {after:.2%} | {1 - after / before:.0%} "
            f"| {others_before:.2%} | {hwr.evaluate(tuned, others, KALAPA).cer:.2%} | {spent:.1f} |",
            flush=True,
        )


if __name__ == "__main__":
    typer.run(main)
