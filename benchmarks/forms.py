"""How much accuracy a form costs: real handwriting on photographed forms, against the same writing read alone.

python -m benchmarks.forms SETS [--forms 200] [--split test|validation]
"""

import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import cv2
import numpy as np
import typer
from rapidfuzz.distance import Levenshtein

import hwr
from benchmarks import print_row
from benchmarks.paperwork import fitted, photographed, tick, write
from hwr.forms import Form, FormReader, load_form
from hwr_imaging.light import whiten_paper

FORM = Path(__file__).parents[1] / "examples" / "form" / "form.toml"


class Kind(NamedTuple):
    """Which sets fill a column, and what reads their pictures alone."""

    profile: str
    level: hwr.Level
    test: str
    validation: str


KINDS = {
    "name": Kind("vietnamese", "line", "vietnamese/vnondb-words-test", "vietnamese/vnondb-words-validation"),
    "address": Kind("vietnamese", "line", "vietnamese/cinnamon-test", "vietnamese/cinnamon-train"),
    "books.title": Kind("vietnamese", "line", "vietnamese/vnondb-lines-test", "vietnamese/vnondb-lines-validation"),
    "deposit": Kind("digits", "line", "digits/cheques-test", "digits/cheques-train"),
    "card": Kind("digits", "glyph", "digits/mnist-test", "digits/mnist-train"),
}
TABLE_ROWS = 2
SMALLEST_BODY = 0.1  # of a picture's inked height, for the middle half of its ink
LONGEST_TEXT = 55  # characters: a longer line would have to be shrunk below any pen's size to fit its box


class Entry(NamedTuple):
    name: str
    row: int
    truth: str
    alone: str


class Copy(NamedTuple):
    photo: bytes
    entries: list[Entry]
    ticked: bool


def copies(form: Form, sets: Path, split: str, count: int) -> Iterator[Copy]:
    rng = np.random.default_rng(0)
    pools = {
        name: [sample for sample in hwr.read_dataset(sets / getattr(kind, split)) if len(sample.text) <= LONGEST_TEXT]
        for name, kind in KINDS.items()
    }
    readers = {
        name: hwr.load(kind.profile, level=kind.level, allow="0123456789" if name == "card" else None)
        for name, kind in KINDS.items()
    }
    for number in range(count):
        page, entries, ticked = form.blanks[0].copy(), [], bool(rng.integers(2))
        for slot in form.slots:
            name = slot.column.name
            if name == "student" and ticked:
                write(
                    page, tick(slot.box.width), slot.box.left + rng.uniform(-8, 8), slot.box.top - rng.uniform(10, 28)
                )
            if name in KINDS and slot.row <= TABLE_ROWS:
                samples = [_draw(pools[name], rng) for _ in slot.parts]
                pictures = [hwr.load_image(sample.image).image for sample in samples]
                for picture, box in zip(pictures, slot.parts, strict=True):
                    _write_loosely(
                        page, ~whiten_paper(picture), box, rng, tall=0.7 if KINDS[name].profile == "digits" else 0.95
                    )
                alone = "".join(readers[name].read(picture).text for picture in pictures)
                entries.append(Entry(name, slot.row, "".join(sample.text for sample in samples), alone))
        yield Copy(photographed(page, rng, quarter_turns=number % 4), entries, ticked)


def _draw(pool: list[hwr.Sample], rng: np.random.Generator) -> hwr.Sample:
    """A few of the lines have a stray stroke far above or below. Fitted to a box, they would be under 1 mm tall."""
    while True:
        sample = pool[rng.integers(len(pool))]
        rows = np.nonzero(whiten_paper(hwr.load_image(sample.image).image) < 128)[0]
        if len(rows) and np.ptp(np.percentile(rows, [25, 75])) >= SMALLEST_BODY * np.ptp(rows):
            return sample


def _write_loosely(page: hwr.Grey, ink: hwr.Grey, box: hwr.Box, rng: np.random.Generator, tall: float) -> None:
    """Often across the leader or a wall, and sometimes past the end of the box."""
    ink = fitted(ink, box.width * rng.uniform(0.85, 1.03), box.height * tall * rng.uniform(0.75, 1.05))
    slack = box.width - ink.shape[1]
    left = box.left + max(0, min(slack, 100)) * rng.uniform(0.1, 0.9) + rng.uniform(-4, 4)
    top = box.top + (box.height - ink.shape[0]) / 2 + box.height * rng.uniform(-0.05, 0.2)
    write(page, ink, left, top, darkness=rng.uniform(0.6, 0.95))


def _scored(name: str, text: str) -> str:
    """The cheques' labels have only digits."""
    return re.sub(r"\D", "", text) if name == "deposit" else " ".join(text.split())


def report(reader: FormReader, batch: Iterator[Copy]) -> None:
    length, alone, on_form, tally = Counter[str](), Counter[str](), Counter[str](), Counter[str]()
    seconds = 0.0
    for copy in batch:
        start = time.process_time()
        try:
            fields = {(field.name, field.row): field for field in reader.read(hwr.scans_of(copy.photo)[0]).fields}
        except hwr.InputError:
            fields = {}
        seconds += time.process_time() - start
        tally["forms"] += 1
        tally["refused"] += not fields
        for name, row, truth, read_alone in copy.entries:
            field = fields.pop((name, row), None)
            for key in (name, "all"):
                length[key] += len(_scored(name, truth))
                alone[key] += Levenshtein.distance(_scored(name, truth), _scored(name, read_alone))
                on_form[key] += Levenshtein.distance(_scored(name, truth), _scored(name, field.text if field else ""))
        if ticks := fields.pop(("student", 0), None):
            tally["wrong ticks"] += (ticks.value == "yes") != copy.ticked
        tally["empty fields with text"] += sum(bool(field.text) for field in fields.values())
    print_row(["field", "characters", "points of CER that the form adds"], is_header=True)
    for key in (*KINDS, "all"):
        print_row([key, f"{length[key]:,}", f"{100 * (on_form[key] - alone[key]) / length[key]:+.2f}"])
    print(*(f"{key}: {count}" for key, count in tally.items()), f"{seconds / tally['forms']:.2f} s a page", sep="; ")


def main(sets: Path, forms: int = 200, split: Literal["test", "validation"] = "test") -> None:
    cv2.setNumThreads(0)
    form = load_form(FORM)
    report(FormReader(form), copies(form, sets, split, forms))


if __name__ == "__main__":
    typer.run(main)
