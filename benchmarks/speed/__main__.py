"""Every speed figure in one run: python -m benchmarks.speed SETS. Needs Linux, Tesseract and the benchmarks extra."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks.speed import cases, chart, comparing, jobs, scaling


def main(
    sets: Annotated[Path, typer.Argument(help="The folder of unpacked sets.")],
    part: Annotated[list[str] | None, typer.Option(help="Only peers, scaling or jobs.")] = None,
    only: Annotated[str, typer.Option(help="Compare on the inputs whose name holds this.")] = "",
    share: Annotated[float, typer.Option(help="Of the usual number of files.")] = 1.0,
    picture: Annotated[Path | None, typer.Option("--chart", help="Draw the comparison in this file.")] = None,
) -> None:
    parts = part or ["peers", "scaling", "jobs"]
    with TemporaryDirectory() as scratch:
        if "peers" in parts:
            ratios = comparing.report(case for case in cases.cases(sets, Path(scratch), share) if only in case.name)
            if picture:
                chart.draw(ratios, picture)
        if "scaling" in parts:
            scaling.report(sets, Path(scratch))
        if "jobs" in parts:
            jobs.report(sets, Path(scratch))


typer.run(main)
