"""Whole commands that the peers have no match for: exports, forms, training and topics."""

from pathlib import Path

import hwr
from benchmarks import print_row
from benchmarks.speed.measuring import HWR, one_core, run, seconds
from hwr.exports import FORMATS
from hwr.learning.evaluation import spread

_FORM = Path(__file__).parents[2] / "examples/form"
_PAGES = 40


def report(sets: Path, scratch: Path) -> None:
    pages = [sample.image for sample in spread(hwr.read_dataset(sets / "vietnamese/vnondb-pages-test"), _PAGES)]
    sides = sorted((_FORM / "scans").iterdir())
    sides *= _PAGES // len(sides)

    def timed(*arguments: object) -> float:
        return seconds(lambda: run(HWR, *arguments))

    def exported(name: str) -> float:
        output = f"{scratch}/{name}/" if FORMATS[name].one_page else scratch / f"pages{FORMATS[name].suffix}"
        return timed("run", "--profile", "vietnamese", "--format", name, "--output", output, *pages)

    print_row(["command, on one core", "seconds", "× reading the pages as text"], is_header=True)
    with one_core():
        plain = exported("text")

        def row(what: str, spent: float) -> None:
            print_row([what, f"{spent:.2f}", f"{spent / plain:.2f}"])

        for name in FORMATS:
            row(f"`hwr run`, {_PAGES} pages as `{name}`", plain if name == "text" else exported(name))
        row(f"`hwr run --form`, {len(sides)} sides", timed("run", "--form", _FORM / "form.toml", *sides))
        row(f"`hwr topics run`, {_PAGES} pages", timed("topics", "run", *pages))
        for profile, dataset in [("digits-rodt", "digits/usps-train"), ("tibetan-hknn", "tibetan/digits-train")]:
            spent = timed("train", "--profile", profile, "--output", scratch / "trained.hwr", sets / dataset)
            row(f"`hwr train`, `{profile}` on {len(hwr.read_dataset(sets / dataset)):,} glyphs", spent)
