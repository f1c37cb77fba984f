"""How often the right profile is chosen, how well mixed pages are read, and what both cost: docs/scripts.md."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated, NamedTuple

import cv2
import numpy as np
import typer

import hwr
from benchmarks import print_row
from benchmarks.accuracy import REAL_PAGES
from hwr.learning.evaluation import Case, spread
from hwr_imaging.light import whiten_paper

PAGES = [*(benchmark.name for benchmark in REAL_PAGES), "digits/numbers-test"]
PHOTOS = ["doorplate/plates-test", "doorplate/signs-test"]
TIBETAN = ["tibetan/print-test", "tibetan/woodblock-test", "tibetan/handwritten-test"]
VIETNAMESE = ["vietnamese/cinnamon-test", "vietnamese/vnondb-lines-test"]
GROUPS = {
    "real pages and plate photos": PAGES + PHOTOS,
    "single lines": [*VIETNAMESE, *TIBETAN, "digits/cheques-test"],
    "small crops of a number": ["doorplate/svhn-test", "digits/cells-test"],
}
_UNSPACED = hwr.Scoring(ignore=" ")
_LINES_ON_A_PAGE, _LINE_HEIGHT, _LEADING = 12, 64, 24

app = typer.Typer()
Sets = Annotated[Path, typer.Argument(help="The folder of unpacked sets.")]


class Written(NamedTuple):
    image: hwr.Grey
    text: str


def _timed(reader: hwr.ImageReader, source: hwr.Source) -> tuple[hwr.Page | None, float]:
    """None where no profile suits. Seconds are the CPU's."""
    began = time.process_time()
    try:
        page = reader.read(source)
    except hwr.InputError:
        page = None
    return page, time.process_time() - began


@app.command()
def choice(
    sets: Sets,
    only: Annotated[str, typer.Option(help="Score the groups whose name holds this.")] = "",
    limit: Annotated[int, typer.Option(help="The most samples of one set.")] = 100,
) -> None:
    """With no profile. Where the label is empty, no text is right too, whichever profile gave it."""
    chooser, named = hwr.load(), {name: hwr.load(name) for name in ("vietnamese", "tibetan", "digits", "doorplate")}
    for recognizer in named.values():  # nets are loaded on first use
        assert recognizer.profile.sample
        recognizer.read(recognizer.profile.sample.image)
        chooser.read(recognizer.profile.sample.image)
    print_row(["set", "samples", "right", "otherwise", "time"], is_header=True)
    for group, names in ((group, names) for group, names in GROUPS.items() if only in group):
        whole = Counter[str]()
        for name in names:
            profile, tally, others = name.partition("/")[0], Counter[str](), Counter[str]()
            for sample in spread(hwr.read_dataset(sets / name), limit):
                page, seconds = _timed(chooser, sample.image)
                chosen = page.profile if page else ""
                is_right = chosen == profile or not (sample.text or (page and page.text))
                others.update([] if is_right else [chosen or "none"])
                naming = _timed(named[profile], sample.image)[1]
                tally.update(samples=1, right=is_right, choosing=round(seconds * 1e6), naming=round(naming * 1e6))
            _print_choices(name, tally, ", ".join(f"{other} {count}" for other, count in others.items()))
            whole += tally
            if name == PAGES[-1]:
                _print_choices("**real pages**", whole, "")
        _print_choices(f"**{group}**", whole, "")


def _print_choices(name: str, tally: Counter[str], others: str) -> None:
    right, ratio = tally["right"] / tally["samples"], tally["choosing"] / tally["naming"]
    print_row([name, str(tally["samples"]), f"{right:.1%}", others, f"{ratio:.2f}×"])


def _lines(sets: Path, names: Sequence[str], count: int) -> list[Written]:
    """From each set in turn, black on white and of one height."""
    lines = []
    parts = [spread(hwr.read_dataset(sets / name), count // len(names)) for name in names]
    for sample in chain(*zip(*parts, strict=True)):
        image = whiten_paper(sample.region().image)
        size = round(image.shape[1] * _LINE_HEIGHT / len(image)), _LINE_HEIGHT
        lines.append(Written(cv2.resize(image, size, interpolation=cv2.INTER_AREA), sample.text))
    return lines


def _pages(lines: Sequence[Written]) -> list[Written]:
    pages = []
    for start in range(0, len(lines), _LINES_ON_A_PAGE):
        images, texts = zip(*lines[start : start + _LINES_ON_A_PAGE], strict=True)
        width = max(image.shape[1] for image in images)
        rows = [np.pad(~image, ((0, _LEADING), (0, width - image.shape[1]))) for image in images]
        pages.append(Written(~np.pad(np.vstack(rows), _LINE_HEIGHT), "\n".join(texts)))
    return pages


def _side_by_side(left: Written, right: Written) -> Written:
    gap = np.full((_LINE_HEIGHT, _LINE_HEIGHT // 4), 255, np.uint8)
    return Written(np.hstack([left.image, gap, right.image]), f"{left.text} {right.text}")


def _scored(jobs: Iterable[tuple[hwr.ImageReader, Sequence[Written]]]) -> tuple[float, float]:
    began, cases = time.process_time(), []
    for reader, written in jobs:
        cases += hwr.evaluate(reader, [hwr.Sample(*each) for each in written], _UNSPACED).cases
    return hwr.Scores(cases, 0).cer, time.process_time() - began


@app.command()
def mixed(
    sets: Sets,
    count: Annotated[int, typer.Option(help="Lines of each script: a multiple of 12.")] = 144,
    training: Annotated[bool, typer.Option(help="Use the training sets, as for tuning.")] = False,
) -> None:
    """With `-p tibetan -p vietnamese`, against the same lines with each script by itself."""
    lines = {
        profile: _lines(sets, [name.replace("-test", "-train") if training else name for name in names], count)
        for profile, names in (("tibetan", TIBETAN), ("vietnamese", VIETNAMESE))
    }
    both, own = hwr.load(list(lines)), {profile: hwr.load(profile) for profile in lines}
    pairs = list(zip(*lines.values(), strict=True))
    alternating = _pages(list(chain(*pairs)))
    changing = [_side_by_side(*pair[:: (-1) ** number]) for number, pair in enumerate(pairs)]
    for reader in (both, *own.values()):  # nets are loaded on first use
        reader.read(alternating[0].image)
    rows = {
        "pages of one script, each by its profile": [(own[name], _pages(lines[name])) for name in lines],
        "pages of both, line by line": [(both, alternating)],
        "cut lines, each by its profile": [(own[name], lines[name]) for name in lines],
        "cut lines that change script": [(both, changing)],
    }
    print_row(["the same lines as", "CER", "time"], is_header=True)
    results = {name: _scored(jobs) for name, jobs in rows.items()}
    for name, (cer, seconds) in results.items():
        print_row([name, f"{cer:.2%}", f"{seconds / next(iter(results.values()))[1]:.2f}×"])
    print_row(["pages of both, each found line by its profile", f"{_told(list(own.values()), alternating):.2%}", ""])


def _told(readers: Sequence[hwr.ImageReader], pages: Sequence[Written]) -> float:
    """The CER with no mistake in the choice: each reader reads the whole page, and only its own rows are kept."""
    cases = []
    for page in pages:
        readings = [reader.read(page.image) for reader in readers]
        lines = (line for turn, each in enumerate(readings) for line in each.lines if _row_of(line) % 2 == turn)
        text = " ".join(line.text for line in sorted(lines, key=_row_of))
        cases.append(Case(hwr.Sample(*page), readings[0], _UNSPACED.clean(page.text), _UNSPACED.clean(text)))
    return hwr.Scores(cases, 0).cer


def _row_of(line: hwr.Line) -> int:
    return round(((line.box.top + line.box.bottom) / 2 - 1.5 * _LINE_HEIGHT) / (_LINE_HEIGHT + _LEADING))


if __name__ == "__main__":
    app()
