"""Varies single glyphs, and saves sets of them. Ink is uint8, 0 for paper."""

from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from hwr import Grey
from hwr_imaging.chance import Random


def bent(rng: Random, ink: Grey, force: float) -> Grey:
    """Stretched, slanted and gently warped, on a larger sheet. `force` is the spread of each, relative to its size."""
    ink = np.pad(ink, max(ink.shape) // 4)
    height, width = ink.shape
    offsets = np.stack(np.meshgrid(np.arange(width) - width / 2, np.arange(height) - height / 2), axis=-1)
    linear = np.eye(2) + rng.normal(0, force, (2, 2)) * [[1, 0.5], [1.5, 1]]
    warp = cv2.resize(rng.normal(0, force * height / 5, (4, 4, 2)), (width, height), interpolation=cv2.INTER_CUBIC)
    source = (offsets @ linear + warp + (width / 2, height / 2)).astype(np.float32)
    return cv2.remap(ink, source[..., 0], source[..., 1], cv2.INTER_LINEAR)


def scanned(rng: Random, ink: Grey, scale: float) -> Grey:
    """As a scanner shows it: at another size, a little soft and grainy, dark grey on light grey."""
    small = cv2.resize(np.pad(ink, 6), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    soft = cv2.GaussianBlur(small.astype(np.float32), (0, 0), rng.uniform(0.3, 0.8))
    pen, paper = rng.uniform(0, 90), rng.uniform(215, 255)
    grey = paper + (pen - paper) * soft / soft.max() + rng.normal(0, rng.uniform(0, 4), soft.shape)
    return np.asarray(grey.clip(0, 255), np.uint8)


def save_set(folder: Path, samples: Iterable[tuple[Grey, str, str]]) -> None:
    """Images, each with its text and writer, as a dataset."""
    folder.mkdir(parents=True, exist_ok=True)
    rows = ["path\ttext\twriter"]
    for number, (image, text, writer) in enumerate(samples):
        cv2.imwrite(str(folder / f"{number:05}.png"), image)
        rows.append(f"{number:05}.png\t{text}\t{writer}")
    (folder / "labels.tsv").write_text("\n".join(rows) + "\n", encoding="utf-8")
