"""Reads the packed public sets, and keeps what is for testing or tuning away from training."""

import csv
import io
import json
import lzma
import zipfile
import zlib
from collections import defaultdict
from pathlib import Path, PurePath
from typing import NamedTuple

import cv2
import numpy as np

from hwr import Floats, Grey

HELD_OUT_ONE_IN = 25


class Picture(NamedTuple):
    image: Grey
    text: str
    writer: str
    boxes: Floats
    """Left, top, right and bottom of each character, in the sets that have them."""


def is_held_out(path: str | PurePath) -> bool:
    """Whether no net learns from this image of a training set, so that it can validate and calibrate one."""
    return zlib.crc32(PurePath(path).name.encode()) % HELD_OUT_ONE_IN == 0


def rows_of(archive: Path) -> list[dict[str, str]]:
    with zipfile.ZipFile(archive) as files:
        table = io.TextIOWrapper(files.open("labels.tsv"), "utf-8")
        return list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))


def pictures(archive: Path, held_out: bool | None = False) -> list[Picture]:
    """The part of a zipped set that is for training, or the part that is held out, or with None all of it."""
    found = []
    with zipfile.ZipFile(archive) as files:
        for row in rows_of(archive):
            if held_out in (None, is_held_out(row["path"])):
                image = cv2.imdecode(np.frombuffer(files.read(row["path"]), np.uint8), cv2.IMREAD_GRAYSCALE)
                assert image is not None
                boxes = np.array([box.split(",") for box in row.get("boxes", "").split()], float)
                found.append(Picture(image, row["text"], row["writer"], boxes))
    return found


def glyphs(path: Path, held_out: bool | None = False) -> dict[str, list[Grey]]:
    """The images of each label in an npz set. Unpacked, an image is named by its place there."""
    arrays = np.load(path)
    found = defaultdict(list)
    for place, (image, label) in enumerate(zip(arrays["images"], arrays["labels"].tolist(), strict=True)):
        if held_out in (None, is_held_out(f"{place:05}.png")):
            found[str(label)].append(image)
    return dict(found)


def news(data: Path, count: int) -> list[str]:
    """Vietnamese articles, spread evenly over the topics."""
    with lzma.open(data / "text/vntc-train.jsonl.xz") as file:
        articles = file.readlines()
    return [json.loads(article)["text"] for article in articles[:: max(1, len(articles) // count)]]
