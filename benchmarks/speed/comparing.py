"""hwr, through each of its interfaces, beside Tesseract and RapidOCR on the same files and the same core."""

from collections.abc import Iterable
from pathlib import Path

from rapidfuzz.distance import Levenshtein

import hwr
from benchmarks import print_row
from benchmarks.serving import Client, serving
from benchmarks.speed import peers
from benchmarks.speed.cases import Case
from benchmarks.speed.measuring import HWR, one_core, run, seconds

_BATCH_SECONDS = 2  # of reading in one command, so that its start-up counts for as little as in a real batch
_MOST_FILES = 4000


def report(cases: Iterable[Case]) -> dict[str, float]:
    """Prints the table, and gives each case's speed as a multiple of the faster peer's."""
    engines = ["Tesseract", "RapidOCR", "hwr"]
    times = [f"{name} ms" for name in (*engines, "HTTP", "command")]
    print_row(["input", "files", *(f"{name} CER" for name in engines), *times, "× faster peer"], is_header=True)
    ratios = {}
    with one_core(), serving("--profile", "vietnamese") as server:
        for case in cases:
            recognizer = hwr.load(case.profile)
            readers: list[peers.Read] = [
                peers.tesseract(case.tesseract_model, case.holds),
                peers.rapidocr(case.holds),
                lambda path, recognizer=recognizer: recognizer.read(path).text,
            ]
            errors, each = zip(*(_measure(case, read) for read in readers), strict=True)
            with server.client() as client:
                served = _measure(case, _over_http(client, case.profile))[1]
            ratios[case.name] = min(each[:2]) / each[2]
            spent = [
                f"{1000 * time:.3g}" if time < 1 else f"{1000 * time:.0f}"
                for time in (*each, served, _in_command(case, each[2]))
            ]
            print_row([case.name, len(case.samples), *(f"{e:.1%}" for e in errors), *spent, f"{ratios[case.name]:.1f}"])
    return ratios


def _files(case: Case) -> list[Path]:
    return [Path(str(sample.image)) for sample in case.samples]


def _measure(case: Case, read: peers.Read) -> tuple[float, float]:
    """The CER, and the seconds for each file. The first file is read once beforehand, to load the model."""
    files = _files(case)
    read(files[0])
    texts: list[str] = []
    spent = seconds(lambda: texts.extend(map(read, files)))
    truths = [case.scoring.clean(sample.text) for sample in case.samples]
    errors = sum(map(Levenshtein.distance, truths, map(case.scoring.clean, texts)))
    return errors / sum(map(len, truths)), spent / len(files)


def _over_http(client: Client, profile: str) -> peers.Read:
    return lambda path: client.post_file(path.read_bytes(), profile=profile, format="text").decode()


def _in_command(case: Case, expected: float) -> float:
    files = _files(case)
    batch = files * max(1, round(min(_BATCH_SECONDS / expected, _MOST_FILES) / len(files)))
    return seconds(lambda: run(HWR, "run", "--profile", case.profile, *batch)) / len(batch)
