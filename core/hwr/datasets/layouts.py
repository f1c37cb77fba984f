"""The transcribed lines of PAGE and ALTO files."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path, PureWindowsPath
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from hwr.datasets.sample import Sample
from hwr.errors import DatasetError
from hwr.results import Box


def read_layout(path: Path, namesake: Path | None) -> Iterator[Sample]:
    """`namesake` is the image with the file's own name, if there is one. Any other kind of XML has no samples."""
    try:
        root = ElementTree.parse(path).getroot()
        match root.tag.rpartition("}")[2]:
            case "PcGts":
                named = next((page.get("imageFilename") for page in root.iterfind("{*}Page")), None)
                lines = map(_page_line, root.iterfind(".//{*}TextLine"))
            case "alto":
                if (unit := root.findtext(".//{*}MeasurementUnit", "pixel").strip()) != "pixel":
                    raise DatasetError(f"{path}: it measures in {unit}; export it in pixels")
                named = root.findtext(".//{*}fileName")
                lines = map(_alto_line, root.iterfind(".//{*}TextLine"))
            case _:
                return
        image = namesake or path.with_name(PureWindowsPath((named or "").strip()).name or f"{path.stem}.png")
        yield from (Sample(image, text, box=box) for text, box in lines if text.strip() and box.area)
    except (ElementTree.ParseError, OSError, LookupError, ValueError, OverflowError) as error:
        raise DatasetError(f"{path}: not valid PAGE or ALTO: {error}") from error


def _page_line(line: Element) -> tuple[str, Box]:
    words = (word.findtext("{*}TextEquiv/{*}Unicode", "") for word in line.iterfind("{*}Word"))
    text = line.findtext("{*}TextEquiv/{*}Unicode") or " ".join(words)
    points = " ".join(coords.attrib["points"] for coords in line.iterfind("{*}Coords"))
    numbers = [round(float(number)) for number in re.findall(r"[^\s,]+", points)]
    xs, ys = numbers[::2], numbers[1::2]
    return text, Box(min(xs), min(ys), max(xs), max(ys))


def _alto_line(line: Element) -> tuple[str, Box]:
    pieces = [" " if child.tag.endswith("SP") else child.get("CONTENT", "") for child in line]
    left, top, width, height = (round(float(line.attrib[name])) for name in ("HPOS", "VPOS", "WIDTH", "HEIGHT"))
    # Some tools never write SP. Where it is missing between words of one line, a gap between their boxes shows it.
    strings = line.findall("{*}String")
    spaced = " " not in pieces and any(_apart(*pair) for pair in pairwise(strings))
    return (" " if spaced else "").join(pieces), Box(left, top, left + width, top + height)


def _apart(before: Element, after: Element) -> bool:
    if "HPOS" not in after.attrib:
        return True
    gap = float(after.attrib["HPOS"]) - float(before.get("HPOS", 0)) - float(before.get("WIDTH", 0))
    return gap > float(after.get("HEIGHT", 0)) / 5
