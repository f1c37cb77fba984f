"""Fuzzes the readers of label tables, PAGE and ALTO: python tests/fuzz/fuzz_datasets.py -max_total_time=60"""

import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris
from PIL import Image

with atheris.instrument_imports(include=["hwr"]):
    import hwr
    import hwr.datasets

SEEDS = {
    "labels.tsv": b'Title\npath\ttext\twriter\na.png\t"x ""y"""\thoa\n',
    "labels.csv": b'path;text\n"a.png";x\\ny\n',
    "a.xml": b'<PcGts><Page imageFilename="a.png"><TextLine><Coords points="0,0 5,5"/>'
    b"<TextEquiv><Unicode>x</Unicode></TextEquiv></TextLine></Page></PcGts>",
    "b.xml": b'<alto><fileName>a.png</fileName><TextLine HPOS="0" VPOS="0" WIDTH="5" HEIGHT="5">'
    b'<String CONTENT="x" HPOS="1"/><String CONTENT="y" HPOS="4"/></TextLine></alto>',
}


def edited(seed, data):
    """Random bytes seldom get past a header, so they are spliced into a good file."""
    while data.remaining_bytes():
        start = data.ConsumeIntInRange(0, len(seed))
        end = start + data.ConsumeIntInRange(0, 4)
        seed = (
            seed[:start]
            + data.ConsumeBytes(data.ConsumeIntInRange(0, 8)) * data.PickValueInList([1, 1, 1, 300])
            + seed[end:]
        )
    return seed


def check(raw):
    data = atheris.FuzzedDataProvider(raw)
    name = data.PickValueInList(list(SEEDS))
    (folder / name).write_bytes(edited(SEEDS[name], data))
    with suppress(hwr.HwrError):
        for sample in hwr.read_dataset(folder):
            sample.region()
    (folder / name).unlink()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        Image.new("L", (8, 8)).save(folder / "a.png")
        atheris.Setup(sys.argv, check)
        atheris.Fuzz()
