"""Saves what each step gave, for `hwr run --debug`."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from hwr.hooks.readers import Reader
from hwr.inputs.scans import Scan
from hwr.outputs import atomic_write
from hwr.pictures.arrays import Floats
from hwr.pictures.regions import Region
from hwr.reading.recognizer import Recognizer
from hwr.results import Page
from hwr.steps.kinds import Strip

_LONGEST_STEM = 60  # characters, so that a folder's name stays within 255 bytes


class DebugReader(Reader):
    """Reads as its recognizer does, and leaves a new folder of numbered pictures for each page."""

    def __init__(self, recognizer: Recognizer, folder: Path) -> None:
        self._recognizer, self._folder = recognizer, folder
        self.language, self.files = recognizer.language, recognizer.files

    @property
    def fingerprint(self) -> str:
        return f"{self._recognizer.fingerprint} {self._folder}"

    def read(self, scan: Scan) -> Page:
        folder = self._new_folder(
            Path(scan.source).stem[:_LONGEST_STEM] + ("" if scan.pages == 1 else f"-{scan.page:04}")
        )
        source = Image.fromarray(scan.region().image)
        _save(folder / "00-input.png", source)
        stages = 0

        def watch(step: str, batch: Any) -> None:
            nonlocal stages
            stages += 1
            _save_batch(folder / f"{stages:02}-{step}", batch, source)

        page = self._recognizer.read(scan, watch)
        with atomic_write(folder / "text.txt") as file:
            file.write("".join(f"{line.confidence:.2f}\t{line.text}\n" for line in page.lines).encode())
        return page

    def _new_folder(self, name: str) -> Path:
        """Never an existing one, so that nothing is overwritten."""
        folder, number = self._folder / name, 1
        while folder.exists():
            number += 1
            folder = self._folder / f"{name}-{number}"
        return folder


def _save_batch(stem: Path, batch: Any, source: Image.Image) -> None:
    if isinstance(batch, np.ndarray):
        with atomic_write(Path(f"{stem}.npy")) as file:
            np.save(file, batch)
        return
    outlined = source.convert("RGB")
    pen = ImageDraw.Draw(outlined)
    for number, item in enumerate(batch, 1):
        if isinstance(item, Region):
            _save(Path(f"{stem}-{number:03}.png"), Image.fromarray(item.image))
            pen.rectangle(item.box, outline="red", width=1 + max(source.size) // 1000)
            pen.text(item.box[:2], str(number), "red", font_size=max(12, max(source.size) // 80))
        else:
            for name, values in ({"strip": item.image} if isinstance(item, Strip) else item).items():
                if values.size:
                    _save(Path(f"{stem}-{number:03}-{name}.png"), _shades(values))
    if any(isinstance(item, Region) and item.level in ("line", "glyph") for item in batch):
        _save(Path(f"{stem}.png"), outlined)


def _shades(values: Floats) -> Image.Image:
    """High values are ink, so they are drawn dark."""
    rows = np.atleast_2d(values.reshape(-1, values.shape[-1])).astype(np.float32)
    return Image.fromarray((255 * (rows.max() - rows) / (np.ptp(rows) or 1)).astype(np.uint8))


def _save(path: Path, picture: Image.Image) -> None:
    with atomic_write(path) as file:
        picture.save(file, "PNG", compress_level=1)
