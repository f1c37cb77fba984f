"""What finding the lines costs: pages built from real lines, against the same lines read alone."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
import typer
from numpy.random import Generator

import hwr
from benchmarks.page_making import Ruling, column, folio, ink_of, on_paper, photographed, side_by_side
from hwr_imaging.drawing import paste

Built = tuple[hwr.Source, list[hwr.Sample]]
"""A page, and its lines in reading order."""

HEIGHT = 64
"""Handwritten lines from several sheets are brought to one height."""


def close_set(rng: Generator, lines: list[hwr.Sample]) -> Built:
    """Lines whose vowels and stacks interleave, scanned up to 5° askew."""
    ink = column(rng, [ink_of(line) for line in lines], spacing=0.95)
    return photographed(rng, on_paper(rng, ink), angle=rng.uniform(-5, 5)), lines


def on_desk(rng: Generator, lines: list[hwr.Sample], ruling: Ruling = "plain", zoom: float = 1) -> Built:
    sheet = on_paper(rng, _written(rng, lines), ruling, 1.1 * HEIGHT, strength=rng.uniform(0.15, 0.45))
    return photographed(rng, sheet, rng.uniform(-15, 15), perspective=0.08, shadow=0.3, desk=80, zoom=zoom), lines


def notebook(rng: Generator, lines: list[hwr.Sample]) -> Built:
    sheet = on_paper(rng, _written(rng, lines), "ruled", 1.1 * HEIGHT)
    return photographed(rng, sheet, rng.uniform(-4, 4), curl=0.07, shadow=0.55, desk=40), lines


def two_columns(rng: Generator, lines: list[hwr.Sample]) -> Built:
    half = len(lines) // 2
    ink = side_by_side(_written(rng, lines[:half]), _written(rng, lines[half:]), HEIGHT, int(rng.integers(HEIGHT)))
    return photographed(rng, on_paper(rng, ink), angle=rng.uniform(-3, 3)), lines


def turned(rng: Generator, lines: list[hwr.Sample], degrees: int) -> Built:
    return photographed(rng, on_paper(rng, _written(rng, lines)), angle=degrees + rng.uniform(-3, 3)), lines


def folios(rng: Generator, lines: list[hwr.Sample]) -> Built:
    """Three leaves on a scanner's dark lid. Each title is the start of a line, labelled with how it reads alone."""
    leaves, read, top = [], [], 0
    for first in range(0, len(lines), len(lines) // 3):
        body = lines[first : first + len(lines) // 3]
        title = _first_words(body[0])
        ink = folio(column(rng, [ink_of(line) for line in body], spacing=1.0, indent=0), ink_of(title))
        leaves.append((np.rint(255 * on_paper(rng, ink)).astype(np.uint8), int(rng.integers(30)), top))
        top += len(leaves[-1][0]) + 30
        read += [title, *body]
    scan = np.pad(paste(leaves), 30).clip(30).astype(np.float32) / 255
    return photographed(rng, scan, angle=rng.uniform(-0.5, 0.5)), read


def _written(rng: Generator, lines: list[hwr.Sample]) -> hwr.Grey:
    return column(rng, [ink_of(line, HEIGHT) for line in lines], spacing=1.1)


def _first_words(line: hwr.Sample) -> hwr.Sample:
    recognizer = hwr.load("tibetan", level="line")
    image = np.ascontiguousarray(line.region().image[:, : recognizer.read(line.image).lines[0].words[2].box.right + 3])
    return hwr.Sample(image, recognizer.read(image).text)


class Kind(NamedTuple):
    name: str
    lines: str
    """The set, without its `-test` or `-train`. Its first part is the profile."""
    build: Callable[[Generator, list[hwr.Sample]], Built]

    def pages(self, sets: Path, split: str, count: int, each: int = 12) -> Iterator[Built]:
        lines = hwr.read_dataset(sets / f"{self.lines}-{split}")
        starts = np.linspace(0, len(lines) - each, min(count, len(lines) // each)).astype(int)
        return (self.build(np.random.default_rng(start), lines[start : start + each]) for start in starts)


KINDS = [
    Kind("close-set and skewed", "tibetan/print", close_set),
    Kind("three framed folios with margin titles", "tibetan/print", folios),
    Kind("upside down", "tibetan/print", partial(turned, degrees=180)),
    Kind("sideways", "tibetan/print", partial(turned, degrees=90)),
    Kind("on a desk, up to 15° askew", "vietnamese/cinnamon", on_desk),
    Kind("the same, on ruled paper", "vietnamese/cinnamon", partial(on_desk, ruling="ruled")),
    Kind("the same, on squared paper", "vietnamese/cinnamon", partial(on_desk, ruling="squared")),
    Kind("curved notebook page in shadow", "vietnamese/cinnamon", notebook),
    Kind("two columns", "vietnamese/cinnamon", two_columns),
    Kind("upside down", "vietnamese/cinnamon", partial(turned, degrees=180)),
    Kind("sideways", "vietnamese/cinnamon", partial(turned, degrees=270)),
]


def row(name: str, source: str, pages: Sequence[hwr.Sample], lines: Sequence[hwr.Sample]) -> str:
    profile = source.partition("/")[0]
    recognizer, scoring = hwr.load(profile), hwr.Scoring(ignore=" " * (profile == "tibetan"))
    alone = hwr.evaluate(recognizer.constrained(level="line"), lines, scoring).cer
    began = time.process_time()
    whole = hwr.evaluate(recognizer, pages, scoring).cer
    milliseconds = 1000 * (time.process_time() - began) / len(pages)
    cells = f"{whole:.2%}", f"{alone:.2%}", f"{100 * (whole - alone):+.2f}", f"{milliseconds:.0f}"
    return f"| {name} | {source} | {len(pages)} | {' | '.join(cells)} |"


def main(
    sets: Annotated[Path, typer.Argument(help="The folder of unpacked sets.")],
    only: Annotated[str, typer.Option(help="Score the kinds whose name or set holds this.")] = "",
    limit: Annotated[int, typer.Option(help="The most pages of one kind that are built.")] = 16,
    tuning: Annotated[bool, typer.Option(help="Use training and validation lines, not test lines.")] = False,
) -> None:
    print("| pages | lines from | count | CER | lines alone | points lost | ms a page |\n" + "| --- " * 7 + "|")
    if only in "vietnamese/vnondb":
        split = "validation" if tuning else "test"
        pages, lines = (hwr.read_dataset(sets / f"vietnamese/vnondb-{unit}-{split}") for unit in ("pages", "lines"))
        print(row("paragraphs as they were written", "vietnamese/vnondb", pages, lines), flush=True)
    for kind in KINDS:
        if only in kind.name or only in kind.lines:
            built = list(kind.pages(sets, "train" if tuning else "test", limit))
            pages = [hwr.Sample(image, "\n".join(line.text for line in lines)) for image, lines in built]
            print(row(kind.name, kind.lines, pages, [line for _, lines in built for line in lines]), flush=True)


if __name__ == "__main__":
    typer.run(main)
