"""Each format's time for a page, and its peak memory for 500 pages against 50.

python -m benchmarks.exports [FORMAT...]
"""

import os
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

import hwr
from hwr.exports import FORMATS, Context

FEW, MANY = 50, 500
WIDTH, HEIGHT = 2400, 600
LINES, SYLLABLES = 7, 50
TEXT = "བཀྲ་"


def folio(number: int) -> hwr.Page:
    """As full as a page of a pecha."""
    lines = []
    for top in range(40, 40 + 75 * LINES, 75):
        boxes = [hwr.Box(left, top, left + 44, top + 60) for left in range(50, 50 + 46 * SYLLABLES, 46)]
        words = tuple(hwr.Word(TEXT, 0.9, box, joined=index > 0) for index, box in enumerate(boxes))
        lines.append(hwr.Line(TEXT * SYLLABLES, 0.9, hwr.Box.around(boxes), words))
    return hwr.Page("book", number, WIDTH, HEIGHT, tuple(lines))


def make_sources(folder: Path) -> None:
    """A JPEG of about 200 kB, and PDFs with a copy of it on every page."""
    grain = np.random.default_rng(0).integers(150, 200, (HEIGHT, WIDTH), np.uint8)
    Image.fromarray(grain).save(folder / "page.jpg", quality=25)
    [scan] = hwr.scans_of(folder / "page.jpg")
    for count in (FEW, MANY):
        blanks = (hwr.Page("book", 1, WIDTH, HEIGHT, ()) for _ in range(count))
        with (folder / f"{count}.pdf").open("wb") as out:
            FORMATS["pdf"].write(blanks, out, Context(scan=lambda page: scan))


def measure(name: str, count: int, source: Path) -> tuple[float, int]:
    """Seconds of CPU for a page, and the process's peak memory."""
    container = "pdf" if source.suffix == ".pdf" else "image"
    context = Context(
        scan=lambda page: hwr.Scan(page.source, page.page, source, container, (page.page - 1) * (container == "pdf"))
    )
    start = time.process_time()
    with Path(os.devnull).open("wb") as out:
        FORMATS[name].write(map(folio, range(1, count + 1)), out, context)
    return (time.process_time() - start) / count, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def main(names: list[str]) -> None:
    fresh_processes = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with TemporaryDirectory() as scratch, fresh_processes as pool:
        folder = Path(scratch)
        pool.submit(make_sources, folder).result()
        print(f"{'format':18}{'ms a page':>10}{f'memory, {MANY}:{FEW}':>18}")
        for name in names or [name for name, format_ in FORMATS.items() if not format_.one_page]:
            for kind in ("PDF", "JPEG") if name == "pdf" else ("",):
                (_, few), (seconds, many) = (
                    pool.submit(
                        measure, name, count, folder / (f"{count}.pdf" if kind == "PDF" else "page.jpg")
                    ).result()
                    for count in (FEW, MANY)
                )
                print(f"{name + (kind and f' from {kind}'):18}{1000 * seconds:10.1f}{many / few:18.2f}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
