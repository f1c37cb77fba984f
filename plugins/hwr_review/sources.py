"""Finds the scans of a batch that `hwr run` read, and makes sure that they and the profile are the right ones."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path

import hwr
from hwr_review.corrections import sheet_of

_TRIED_LINES = 5
_LEAST_TEXT = 8  # characters; fewer could be misread, or read alike, by chance
_LEAST_LIKENESS = 0.5


def find_scans(
    path: Path, pages: Sequence[hwr.Page], before: str, recognizer: hwr.Recognizer | None, is_new: bool
) -> str:
    """Where `hwr run` was run: the same folder as `before`, or this one, or one that the batch's file is in.

    Unless the batch or its profile `is_new`, it opens with no scans too, as its corrections can still be exported.
    """
    faults = []
    for folder in dict.fromkeys([Path(before or Path.cwd()), Path.cwd(), *path.absolute().parents]):
        if present := [page for page in pages if (folder / page.source).is_file()]:
            if not (fault := _fault(folder, max(present, key=lambda page: len(_sure_text(page))), recognizer)):
                return str(folder)
            faults.append(fault)
    if not is_new:
        return before
    missing = f"cannot find {pages[0].source}; start hwr serve where hwr run was run"
    raise hwr.InputError(f"{path}: {faults[0] if faults else missing}")


def _sure_lines(page: hwr.Page) -> list[int]:
    sure = [place for place, line in enumerate(page.lines) if line.confidence >= hwr.DOUBTFUL]
    return sorted(sure, key=lambda place: -len(page.lines[place].text))[:_TRIED_LINES]


def _sure_text(page: hwr.Page) -> str:
    return "".join(page.lines[place].text for place in _sure_lines(page))


def _are_alike(first: str, second: str) -> bool:
    return SequenceMatcher(None, first, second, autojunk=False).ratio() >= _LEAST_LIKENESS


def _fault(folder: Path, page: hwr.Page, recognizer: hwr.Recognizer | None) -> str:
    """A few lines that were read surely must read much the same again."""
    try:
        whole = next((scan.region() for scan in hwr.scans_of(folder / page.source) if scan.page == page.page), None)
    except hwr.InputError as error:
        return str(error)
    if not whole or whole.box != (0, 0, page.width, page.height):
        return f"{folder / page.source} is not the scan that was read; start hwr serve where hwr run was run"
    if not recognizer or len(expected := _sure_text(page)) < _LEAST_TEXT:
        return ""
    sheet = sheet_of(page, None)
    cuts = [sheet.outline_of(sheet.entries[place]).cut(whole).replace(level="line") for place in _sure_lines(page)]
    read = "".join(line.text for lines in recognizer.read_regions(cuts) for line in lines)
    # A line with no polygon may be misread for the neighbours in its box, so the whole page has the last word.
    if _are_alike(expected, read) or _are_alike(page.text, recognizer.read(whole.image).text):
        return ""
    return (
        f"{folder / page.source} now reads '{read[:30]}', not '{expected[:30]}': "
        "give the --profile and --model that it was read with, and start hwr serve where hwr run was run"
    )
