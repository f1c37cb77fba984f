"""How much of a page's transcript is paired with its lines, and what four such pages teach a reader."""

import time
from pathlib import Path
from typing import Annotated

import typer
from msgspec import structs

import hwr
from benchmarks import print_row
from benchmarks.accuracy import REAL_PAGES
from hwr.learning.transcripts import paired

TAUGHT = 4


def pairing(sets: Path) -> None:
    print_row(["pages", "typed lines", "paired exactly", "without their line breaks"], is_header=True)
    for benchmark in REAL_PAGES:
        pipeline, pages = hwr.load(benchmark.profile).pipeline, hwr.read_dataset(sets / benchmark.name)
        typed = [(page.image, benchmark.scoring.clean(line)) for page in pages for line in page.text.split("\n")]
        shares = []
        for given in (pages, [structs.replace(page, text=page.text.replace("\n", " ")) for page in pages]):
            lines = paired(given, pipeline, pipeline).samples
            found = {(line.image, benchmark.scoring.clean(line.text)) for line in lines}
            shares.append(f"{sum(line in found for line in typed) / len(typed):.1%}")
        print_row([benchmark.name, len(typed), *shares])


def lesson(name: str, pages: list[hwr.Sample], start: hwr.Model, scoring: hwr.Scoring, minutes: float) -> None:
    began = time.process_time()
    training = hwr.Training(minutes=minutes, jobs=1)
    model = hwr.train(start.own_profile(), pages[:TAUGHT], training, start, keep_poor=True)
    spent = (time.process_time() - began) / 60
    before, after = (hwr.evaluate(hwr.load(model=each), pages[TAUGHT:], scoring).cer for each in (start, model))
    print_row([name, model.card["pages"], f"{before:.2%}", f"{after:.2%}", f"{1 - after / before:.0%}", f"{spent:.1f}"])


def main(
    sets: Annotated[Path, typer.Argument(help="The folder of unpacked sets.")],
    unschooled: Annotated[Path | None, typer.Option(help="A Vietnamese model that never saw the school set.")] = None,
    minutes: float = 5,
    only: Annotated[str, typer.Option(help="Only `pairing`, or the lessons whose name holds this.")] = "",
) -> None:
    if only in "pairing":
        pairing(sets)
    tibetan = hwr.Model.open(str(hwr.load_profile("tibetan").model))
    prints = hwr.read_dataset(sets / "tibetan/woodblock-pages-test")
    lessons = {
        edition: ([page for page in prints if page.writer == edition], tibetan, hwr.Scoring(ignore=" "))
        for edition in sorted({page.writer for page in prints})
    }
    if unschooled:
        taught = hwr.read_dataset(sets / "vietnamese/school-train")[::11][:TAUGHT]
        others = hwr.read_dataset(sets / "vietnamese/school-test")
        lessons["school"] = taught + others, hwr.Model.open(unschooled), hwr.Scoring()
    print_row(["taught", "from", "CER before", "after", "fewer errors", "CPU minutes"], is_header=True)
    for name, (pages, start, scoring) in lessons.items():
        if only in name:
            lesson(name, pages, start, scoring, minutes)


if __name__ == "__main__":
    typer.run(main)
