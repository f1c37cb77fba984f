"""The transcribed lines of PAGE and ALTO files."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path, PureWindowsPath
from statistics import median
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from hwr.datasets.outline import Outline
from hwr.datasets.sample import Sample
from hwr.errors import DatasetError
from hwr.results import Box, Point

_FARTHEST = 10**7  # pixels; no picture is so large

log = logging.getLogger(__name__)


class _TextLine(NamedTuple):
    id: str
    text: str
    polygon: tuple[Point, ...]
    baseline: tuple[Point, ...]


def read_layouts(files: Sequence[Path], images: Sequence[Path]) -> list[Sample]:
    """A page that was exported both as PAGE and as ALTO counts once. Any other kind of XML has no samples."""
    by_stem = {image.with_suffix(""): image for image in images}
    by_kind: dict[str, list[Sample]] = {"PcGts": [], "alto": []}
    for path in files:
        try:
            root = ElementTree.parse(path).getroot()
            if (kind := root.tag.rpartition("}")[2]) in by_kind:
                by_kind[kind] += _samples(path, root, kind == "alto", by_stem)
        except (ElementTree.ParseError, OSError, LookupError, ValueError, OverflowError) as error:
            raise DatasetError(f"{path}: not valid PAGE or ALTO: {error}") from error
    in_page = {sample.image for sample in by_kind["PcGts"]}
    return by_kind["PcGts"] + [sample for sample in by_kind["alto"] if sample.image not in in_page]


def _samples(path: Path, root: Element, is_alto: bool, by_stem: Mapping[Path, Path]) -> Iterator[Sample]:
    page = next((page.attrib for page in root.iterfind(".//{*}Page")), {})
    if is_alto and (unit := root.findtext(".//{*}MeasurementUnit", "pixel").strip()) != "pixel":
        raise DatasetError(f"{path}: it measures in {unit}; export it in pixels")
    named = root.findtext(".//{*}fileName") if is_alto else page.get("imageFilename")
    image = _image_of(path, PureWindowsPath((named or "").strip()).name, by_stem)
    names = ("WIDTH", "HEIGHT") if is_alto else ("imageWidth", "imageHeight")
    [size] = _points(" ".join(page.get(name) or "0" for name in names))
    lines = list(map(_alto_line if is_alto else _page_line, root.iterfind(".//{*}TextLine")))
    thickness = None if all(_has_area(line.polygon) for line in lines) else _usual_thickness(lines)
    for line in lines:
        if not line.text.strip():
            continue
        if _has_area(line.polygon):
            outline = Outline(line.polygon, line.baseline)
        elif len(set(line.baseline)) > 1 and thickness:
            outline = Outline.along(line.baseline, thickness)
        else:
            log.warning("%s: the line '%s' is left out, as it has no outline", path, line.id or line.text)
            continue
        yield Sample(image, line.text, box=outline.box, outline=outline, page_size=size if all(size) else None)


def _image_of(path: Path, named: str, by_stem: Mapping[Path, Path]) -> Path:
    """Beside the file or, as Transkribus exports it, a folder up. Exports rename images, so a namesake comes first."""
    for folder in (path.parent, path.parent.parent):
        if namesake := by_stem.get(folder / path.stem):
            return namesake
        if named and (folder / named).is_file():
            return folder / named
    return path.with_name(named or f"{path.stem}.png")


def _has_area(polygon: tuple[Point, ...]) -> bool:
    return len(set(polygon)) > 2 and bool(Outline(polygon).box.area)


def _usual_thickness(lines: Sequence[_TextLine]) -> float | None:
    """That of the page's outlined lines, or else the distance from one baseline to the next."""
    if outlined := [Outline(line.polygon, line.baseline).thickness for line in lines if _has_area(line.polygon)]:
        return median(outlined)
    baselines = [line.baseline for line in lines if len(set(line.baseline)) > 1]
    gaps = [
        abs(np.subtract(lower[0], upper[0]) @ Outline(upper, upper).axes[1]) for upper, lower in pairwise(baselines)
    ]
    return float(median(gaps)) if gaps else None


def _points(text: str) -> tuple[Point, ...]:
    numbers = [round(float(number)) for number in re.findall(r"[^\s,]+", text)]
    if any(abs(number) > _FARTHEST for number in numbers):
        raise ValueError(f"a coordinate is beyond {_FARTHEST:,}")
    return tuple(zip(numbers[::2], numbers[1::2], strict=False))  # an old ALTO's baseline is a lone number


def _page_line(line: Element) -> _TextLine:
    def points(name: str) -> tuple[Point, ...]:
        listed = (f"{point.get('x')},{point.get('y')}" for point in line.iterfind(f"{{*}}{name}/{{*}}Point"))
        return _points(" ".join([*(each.get("points", "") for each in line.iterfind(f"{{*}}{name}")), *listed]))

    words = (word.findtext("{*}TextEquiv/{*}Unicode", "") for word in line.iterfind("{*}Word"))
    text = line.findtext("{*}TextEquiv/{*}Unicode") or " ".join(words)
    return _TextLine(line.get("id", ""), text, _as_polygon(points("Coords")), points("Baseline"))


def _as_polygon(points: tuple[Point, ...]) -> tuple[Point, ...]:
    """Two points are the corners of a box."""
    return Outline(points).box.corners if len(points) == 2 else points


def _alto_line(line: Element) -> _TextLine:
    pieces = [" " if child.tag.endswith("SP") else child.get("CONTENT", "") for child in line]
    # Some tools never write SP. Where it is missing between words of one line, a gap between their boxes shows it.
    strings = line.findall("{*}String")
    spaced = " " not in pieces and any(_apart(*pair) for pair in pairwise(strings))
    polygon = _points(" ".join(shape.get("POINTS", "") for shape in line.iterfind("{*}Shape/{*}Polygon")))
    if not _has_area(polygon):
        (left, top), (width, height) = _points(
            " ".join(line.get(n) or "0" for n in ("HPOS", "VPOS", "WIDTH", "HEIGHT"))
        )
        polygon = Box(left, top, left + width, top + height).corners
    return _TextLine(
        line.get("ID", ""), (" " if spaced else "").join(pieces), polygon, _points(line.get("BASELINE", ""))
    )


def _apart(before: Element, after: Element) -> bool:
    if "HPOS" not in after.attrib:
        return True
    gap = float(after.attrib["HPOS"]) - float(before.get("HPOS", 0)) - float(before.get("WIDTH", 0))
    return gap > float(after.get("HEIGHT", 0)) / 5
