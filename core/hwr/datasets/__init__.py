"""The one reader of labelled images, for training and scoring. docs/datasets.md describes the forms."""

import os
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import structs

from hwr.datasets.layouts import read_layouts
from hwr.datasets.outline import Outline
from hwr.datasets.sample import Sample
from hwr.datasets.table import read_table
from hwr.errors import DatasetError
from hwr.inputs.folders import IMAGE_SUFFIXES, files_below
from hwr.text.files import read_text
from hwr.text.tidying import tidy

__all__ = ["Outline", "Sample", "read_dataset"]

_NAMED_AT_MOST = 5


def read_dataset(path: str | os.PathLike[str]) -> list[Sample]:
    """The samples of a folder, or of a table of labels. Every image is known to exist, but none is decoded yet."""
    path = Path(path)
    if not path.exists():
        raise DatasetError(f"{path}: no such dataset")
    found = _of_folder(path) if path.is_dir() else read_table(path)
    samples = [structs.replace(sample, image=_on_disk(sample), text=tidy(sample.text)) for sample in found]
    if not samples:
        raise DatasetError(f"{path}: no labelled images")
    _refuse("missing image", dict.fromkeys(s.image for s in samples if not os.path.isfile(str(s.image))))
    return samples


def _on_disk(sample: Sample) -> Path:
    """Tables are read as NFC, but a Mac may have left the file's name decomposed."""
    path = str(sample.image)
    return Path(path if path.isascii() or os.path.exists(path) else unicodedata.normalize("NFD", path))


def _of_folder(folder: Path) -> Iterable[Sample]:
    for entry in sorted(folder.iterdir(), reverse=True):
        if entry.name.lower() in ("labels.tsv", "labels.csv"):
            return read_table(entry)
    files = files_below(folder, IMAGE_SUFFIXES | {".txt", ".xml"})
    images = [file for file in files if file.suffix.lower() in IMAGE_SUFFIXES]
    if transcripts := [file for file in files if file.name.lower().endswith(".gt.txt")]:
        return _of_pairs(images, transcripts, ".gt.txt")
    if lines := read_layouts([file for file in files if file.suffix.lower() == ".xml"], images):
        return lines
    stems = {name for image in images for name in (image, image.with_suffix(""))}
    if typed := [file for file in files if file.suffix.lower() == ".txt" and file.with_suffix("") in stems]:
        return _of_pairs(images, typed, ".txt")
    if any(image.parent != folder for image in images):
        return _of_class_folders(folder, images)
    _refuse("no labels.tsv, and no `label_index` name for", [image for image in images if "_" not in image.stem[1:]])
    return [Sample(image, image.stem.rpartition("_")[0]) for image in images]


def _of_pairs(images: list[Path], transcripts: list[Path], suffix: str) -> Iterator[Sample]:
    by_stem = {file.with_name(file.name[: -len(suffix)]): file for file in transcripts}
    paired = {image: by_stem.get(image.with_suffix("")) or by_stem.get(image) for image in images}
    _refuse("missing image for", sorted(set(transcripts) - set(paired.values())))
    _refuse(f"no {suffix} for", [image for image, transcript in paired.items() if not transcript])
    return (Sample(image, read_text(transcript, DatasetError)) for image, transcript in paired.items() if transcript)


def _of_class_folders(folder: Path, images: list[Path]) -> list[Sample]:
    _refuse("outside the class folders:", [image for image in images if image.parent == folder])
    samples = [Sample(image, image.relative_to(folder).parts[0]) for image in images]
    filled = {sample.text for sample in samples}
    classes = [entry for entry in sorted(folder.iterdir()) if entry.is_dir() and not entry.name.startswith(".")]
    _refuse("empty class", [entry for entry in classes if entry.name not in filled])
    return samples


def _refuse(problem: str, culprits: Iterable[object]) -> None:
    if names := [str(culprit) for culprit in culprits]:
        more = f" and {len(names) - _NAMED_AT_MOST} more" if len(names) > _NAMED_AT_MOST else ""
        raise DatasetError(f"{problem} {', '.join(names[:_NAMED_AT_MOST])}{more}")
