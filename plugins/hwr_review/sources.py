"""Finds the scans of a batch that `hwr run` read."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import hwr


def find_scans(path: Path, pages: Sequence[hwr.Page], digests: Mapping[str, str], before: str) -> str:
    """Where `hwr run` was run: the same folder as `before`, or this one, or one that the batch's file is in.

    A batch that was open before opens with no scans too, as its corrections can still be exported.
    """
    firsts = list({page.source: page for page in pages}.values())
    others = []
    for folder in dict.fromkeys([Path(before or Path.cwd()), Path.cwd(), *path.absolute().parents]):
        present = [page for page in firsts if (folder / page.source).is_file()]
        if any(_is_scan_of(folder / page.source, page, digests.get(page.source)) for page in present):
            return str(folder)
        others += [f"{folder / page.source} is not the scan that was read" for page in present[:1]]
    if before:
        return before
    cause = others[0] if others else f"cannot find {pages[0].source}"
    raise hwr.InputError(f"{path}: {cause}; start hwr serve where hwr run was run")


def _is_scan_of(file: Path, page: hwr.Page, digest: str | None) -> bool:
    """With no digest, its size must do."""
    try:
        scans = [scan for scan in hwr.scans_of(file) if scan.page == page.page]
        return any(
            scan.digest() == digest if digest else scan.picture().size == (page.width, page.height) for scan in scans
        )
    except hwr.InputError:
        return False
