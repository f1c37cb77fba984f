"""Public collections of pages, each a checkout in a folder that is named after its repository."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import cv2
import numpy as np
import pypdfium2
from numpy.typing import NDArray

import hwr
from hwr_imaging.light import whiten_paper


class Outlined(NamedTuple):
    outline: NDArray[np.int32]
    text: str

    def ink(self, page: hwr.Grey) -> hwr.Grey:
        """What lies within the outline, cropped to it, with 0 for paper."""
        left, top, width, height = cv2.boundingRect(self.outline)
        crop = page[top : top + height, left : left + width]
        return ~whiten_paper(crop) & cv2.fillPoly(np.zeros_like(crop), [self.outline - (left, top)], 255)


class Page(NamedTuple):
    image: hwr.Grey
    lines: list[Outlined]


def alto_pages(folder: Path, one_in: int = 1) -> Iterator[Page]:
    pictures = {path.stem: path for path in folder.rglob("*") if path.suffix.lower() in (".jpg", ".jpeg", ".png")}
    for path in sorted(path for path in folder.rglob("*.xml") if path.stem in pictures)[::one_in]:
        lines = []
        for line in ElementTree.parse(path).iterfind(".//{*}TextLine"):
            text = " ".join(word.get("CONTENT", "") for word in line.iterfind("{*}String")).replace("’", "'")
            if (polygon := line.find(".//{*}Polygon")) is not None:
                points = np.array(polygon.get("POINTS", "").replace(",", " ").split(), float).reshape(-1, 2)
                lines.append(Outlined(points.astype(np.int32), unicodedata.normalize("NFC", text).strip()))
        yield _page(pictures[path.stem], lines)


def receipts(pools: Path, one_in: int = 1) -> Iterator[Page]:
    """SROIE's. Their labels are in capitals, whatever was printed."""
    for path in sorted((pools / "ICDAR-2019-SROIE/data/box").iterdir())[::one_in]:
        rows = (row.split(",", 8) for row in path.read_text("utf-8", "replace").splitlines() if row)
        lines = [Outlined(np.array(row[:8], np.int32).reshape(4, 2), row[8].strip()) for row in rows]
        if (picture := path.parents[1] / f"img/{path.stem}.jpg").exists():
            yield _page(picture, lines)


def _page(picture: Path, lines: list[Outlined]) -> Page:
    image = hwr.load_image(picture).image
    inside = (line._replace(outline=line.outline.clip(0, np.int32(image.shape[::-1]) - 1)) for line in lines)
    return Page(image, [line for line in inside if np.ptp(line.outline, axis=0).min() > 6])


def old_digits(pools: Path) -> dict[str, list[hwr.Grey]]:
    """The ink of DIDA's, from Swedish registers. Those that run into a neighbour are left out."""
    bank: dict[str, list[hwr.Grey]] = {}
    for path in sorted(pools.glob("Digit-String-Recognition/PostalCodeRecognition/data/?/*")):
        ink = ~whiten_paper(hwr.load_image(path).image)
        count, labels, boxes, _ = cv2.connectedComponentsWithStats((ink > 70).view(np.uint8))
        if count > 1:
            left, top, width, height, area = boxes[largest := 1 + boxes[1:, 4].argmax()]
            if 0 < left < ink.shape[1] - width and height > 0.55 * len(ink) and area > 0.8 * boxes[1:, 4].sum():
                own = ink * cv2.dilate((labels == largest).view(np.uint8), np.ones((3, 3), np.uint8))
                bank.setdefault(path.parent.name, []).append(own[top : top + height, left : left + width])
    return bank


def decisions(pools: Path) -> Iterator[pypdfium2.PdfDocument]:
    """Vietnamese official decisions, some scanned and some born digital, less those that test sets hold."""
    for path in sorted((pools / "OCR_Vietocr/data/raw_data").iterdir()):
        if not re.search("211|237|241|350", path.name):
            yield pypdfium2.PdfDocument(path)


def rendered(page: pypdfium2.PdfPage, dpi: float) -> hwr.Grey:
    return np.array(page.render(dpi / 72, grayscale=True).to_pil())
