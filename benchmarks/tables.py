"""Tables: real ones, simulated score sheets, and pages that have none."""

import csv
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated
from unittest import mock

import typer

import hwr
from benchmarks import print_row
from benchmarks.accuracy import REAL_PAGES
from benchmarks.score_sheets import FIRST_MARK, KINDS, NAME, ScoreSheet, Split, Writers, score_sheets

Grid = list[list[str]]
FAULTS = ["in no cell", "missed", "misread", "invented"]
_UNSCORED = "*"
_SHIFTS = range(-2, 3)


def grids_of(page: hwr.Page) -> list[Grid]:
    grids = [[[""] * table.columns for _ in range(table.rows)] for table in page.tables]
    for grid, table in zip(grids, page.tables, strict=True):
        for cell, lines in page.cells_of(table):
            grid[cell.row][cell.column] = " ".join(line.text for line in lines)
    return grids


def share_right(truth: Grid, grids: Sequence[Grid]) -> float:
    """Of the written cells, and of those that were filled though empty, in the grid that fits best."""
    fits = (
        _paired(truth, [[""] * -shift + row[max(shift, 0) :] for row in grid]) for grid in grids for shift in _SHIFTS
    )
    right, invented = max(fits, key=_merit, default=(0, 0))
    return right / (sum(text not in ("", _UNSCORED) for row in truth for text in row) + invented)


def _paired(truth: Grid, grid: Grid) -> tuple[int, int]:
    """Right and invented cells, when rows are paired as well as they can be without changing their order."""
    table = [[(0, 0)] * (len(grid) + 1) for _ in range(len(truth) + 1)]
    for i, wanted in enumerate(truth):
        for j, row in enumerate(grid):
            pairs = list(zip(wanted, row, strict=False))
            right = table[i][j][0] + sum(text == read for text, read in pairs if text not in ("", _UNSCORED))
            invented = table[i][j][1] + sum(bool(read) for text, read in pairs if not text)
            table[i + 1][j + 1] = max((right, invented), table[i][j + 1], table[i + 1][j], key=_merit)
    return table[-1][-1]


def _merit(counts: tuple[int, int]) -> tuple[int, int]:
    return counts[0], -counts[1]


def tally_of(sheet: ScoreSheet, page: hwr.Page) -> Counter[str]:
    """A mark counts only in its very row and column, so a grid with one too many or too few loses them all."""
    shape = len(sheet.rows) + 1, len(sheet.rows[0])
    tally = Counter(marks=sum(bool(mark) for row in sheet.rows for mark in row[FIRST_MARK:-1]), names=len(sheet.rows))
    tally["signatures"] = sum(bool(row[-1]) for row in sheet.rows)
    for table in page.tables:
        if (table.rows, table.columns) == shape:
            break
    else:
        return tally + Counter({"in no cell": tally["marks"]})
    cells = {(cell.row, cell.column): lines for cell, lines in page.cells_of(table)}
    for number, row in enumerate(sheet.rows, 1):
        read = [" ".join(line.text for line in cells.get((number, column), ())) for column in range(len(row))]
        tally["names right"] += read[NAME] == row[NAME]
        tally["signatures reported"] += bool(row[-1]) and read[-1] == hwr.UNREADABLE
        for column in range(FIRST_MARK, len(row) - 1):
            if read[column] != row[column]:
                tally["invented" if not row[column] else "misread" if read[column] else "missed"] += 1
                tally["doubted"] += any(line.confidence < hwr.DOUBTFUL for line in cells.get((number, column), ()))
    return tally


def report_real(folder: Path, recognizer: hwr.Recognizer) -> None:
    print_row(["table", "cells right"], is_header=True)
    shares = []
    for labels in sorted(folder.glob("*.csv")):
        with labels.open(encoding="utf-8", newline="") as file:
            truth = [list(map(hwr.tidy, row)) for row in csv.reader(file)]
        shares.append(share_right(truth, grids_of(recognizer.read(labels.with_suffix(".webp")))))
        print_row([labels.stem, f"{shares[-1]:.1%}"])
    print_row(["mean", f"{sum(shares) / len(shares):.1%}"])


def report_score_sheets(writers: Writers, count: int, recognizer: hwr.Recognizer) -> None:
    tallies = {kind: Counter[str]() for kind in (*KINDS, "all")}
    for sheet in score_sheets(writers, count):
        tally = tally_of(sheet, recognizer.read(sheet.photo))
        tallies[sheet.kind].update(tally)
        tallies["all"].update(tally)
    print_row(
        ["sheets", "marks", "right", *FAULTS, "faults in doubt", "names right", "signatures as U+FFFD"], is_header=True
    )
    for kind, tally in tallies.items():
        faults, marks = sum(tally[fault] for fault in FAULTS), tally["marks"]
        shares = [1 - faults / marks, *(tally[fault] / marks for fault in FAULTS), tally["doubted"] / max(faults, 1)]
        shares += [tally["names right"] / tally["names"], tally["signatures reported"] / tally["signatures"]]
        print_row([kind, marks, *(f"{share:.1%}" for share in shares)])


def report_plain_pages(sets: Path) -> None:
    """Each page is timed as it is read, and with the search for tables taken out. The finder's maps stay."""
    print_row(["pages without a table", "pages", "tables found", "time, beside that with no search"], is_header=True)
    for benchmark in (each for each in REAL_PAGES if "documents" not in each.name):
        recognizer, samples = hwr.load(benchmark.profile), hwr.read_dataset(sets / benchmark.name)
        recognizer.read(samples[0].image)
        found, searching, plain = 0, 0.0, 0.0
        for sample in samples:
            began = time.process_time()
            found += len(recognizer.read(sample.image).tables)
            halfway = time.process_time()
            with (
                mock.patch("hwr_layout.tables.rules.TableMaps.rules", lambda *_: []),
                mock.patch("hwr_layout.tables.layout.tabular_runs", lambda _: ()),
            ):
                recognizer.read(sample.image)
            searching, plain = searching + halfway - began, plain + time.process_time() - halfway
        print_row([benchmark.name, len(samples), found, f"{searching / plain:.2f}"])


def main(
    sets: Annotated[Path, typer.Argument(help="The folder of unpacked sets.")],
    packed: Annotated[Path, typer.Argument(help="The folder of packed sets.")],
    sheets: int = 18,
    split: Annotated[Split, typer.Option(help="With validation, only score sheets are read.")] = "test",
) -> None:
    recognizer = hwr.load("vietnamese")
    report_score_sheets(Writers(packed, split), sheets, recognizer)
    if split == "test":
        report_real(packed / "tables", recognizer)
        report_plain_pages(sets)


if __name__ == "__main__":
    typer.run(main)
