"""How time and memory grow: from a cold start, with the size of the job, and with workers."""

import sys
from pathlib import Path

import pikepdf
from PIL import Image

import hwr
from benchmarks import print_row
from benchmarks.speed.cases import PHOTO_PIXELS, as_jpeg
from benchmarks.speed.measuring import HWR, one_core, peak_megabytes, run, seconds

_READ = (HWR, "run", "--profile", "vietnamese")
_COLD_STARTS = 15
_REAL = ("vietnamese/notebooks-test", "vietnamese/documents-test")


def report(sets: Path, scratch: Path) -> None:
    lines = [sample.image for sample in hwr.read_dataset(sets / "vietnamese/cinnamon-test")]
    words = [sample.image for sample in hwr.read_dataset(sets / "vietnamese/vnondb-words-test")]
    pages = [Path(str(sample.image)) for sample in hwr.read_dataset(sets / "vietnamese/vnondb-pages-test")]
    short, long = (_pdf(pages, count, scratch) for count in (50, 500))
    recognizer = hwr.load("vietnamese")

    def in_python(source: Image.Image) -> float:
        return 1000 * seconds(lambda: recognizer.read(source), 3)

    def command(*arguments: object, repeats: int = 1) -> float:
        return 1000 * seconds(lambda: run(*arguments), repeats)

    def row(what: str, first: float, second: float, unit: str) -> None:
        print_row([what, f"{first:,.0f} {unit}", f"{second:,.0f} {unit}", f"{second / first:.2f}"])

    # As installed from a wheel. In a checkout nothing may have compiled the source yet.
    run(sys.executable, "-m", "compileall", *(Path(__file__).parents[2] / name for name in ("core", "plugins")))
    print_row(["first → second", "first", "second", "ratio"], is_header=True)
    with one_core():
        imports = command(sys.executable, "-c", "import numpy, cv2, onnxruntime, typer", repeats=_COLD_STARTS)
        cold = command(*_READ, lines[0], repeats=_COLD_STARTS)
        row("importing numpy, cv2, onnxruntime and typer → one line from a cold start", imports, cold, "ms")
        page = Image.open(pages[0])
        larger = page.resize((round(page.width * 10**0.5), round(page.height * 10**0.5)), Image.Resampling.BICUBIC)
        row("a page → ten times its pixels", in_python(page), in_python(larger), "ms")
        longer = Image.new("L", (page.width, 10 * page.height))
        for copy in range(10):
            longer.paste(page, (0, copy * page.height))
        row("a page → ten times its lines", in_python(page), in_python(longer), "ms")
        alone = command(*_READ, "--jobs", 1, long)
        row("a PDF of 50 pages → 500", command(*_READ, "--jobs", 1, short), alone, "ms")
    real = [as_jpeg(page.image, scratch) for name in _REAL for page in hwr.read_dataset(sets / name)[::2]]

    def per_page() -> float:
        return 1000 * seconds(lambda: list(map(recognizer.read, real)), 2) / len(real)

    on_two = per_page()
    with one_core():
        row("a real page on two cores → on one", on_two, per_page(), "ms")
    row("500 pages on two workers → on one", command(*_READ, "--jobs", 2, long), alone, "ms")
    row("peak memory: a PDF of 50 pages → 500", *(peak_megabytes(*_READ, "-j", 1, pdf) for pdf in (short, long)), "MB")
    searchable = (*_READ, "-j", 1, "--output", scratch / "searchable.pdf")
    row("peak memory: the same, made searchable", *(peak_megabytes(*searchable, pdf) for pdf in (short, long)), "MB")
    few, many = (peak_megabytes(*_READ, "-j", 1, *lines[:100], *words[: count - 100]) for count in (500, 5000))
    row("peak memory: 500 images → 5,000", few, many, "MB")
    photo = as_jpeg(hwr.read_dataset(sets / "vietnamese/notebooks-test")[0].image, scratch, PHOTO_PIXELS)
    row("peak memory: a line → a 12-megapixel photo", *(peak_megabytes(*_READ, x) for x in (lines[0], photo)), "MB")


def _pdf(pictures: list[Path], count: int, scratch: Path) -> Path:
    """The same 50 pages, as often as it takes."""
    if not (fifty := scratch / "fifty.pdf").exists():
        first, *others = map(Image.open, pictures[:50])
        first.save(fifty, save_all=True, append_images=others, resolution=200)
    with pikepdf.new() as whole:
        copies = [pikepdf.open(fifty) for _ in range(count // 50)]
        whole.pages.extend(page for copy in copies for page in copy.pages)
        whole.save(path := scratch / f"{count}.pdf")
    return path
