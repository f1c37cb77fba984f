"""Cuts an entry's writing from its page, to read again or to learn from.

Its box will not do: that of a sloping or crowded line also holds parts of the lines above and below.
"""

from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

import hwr
from hwr_review.boxes import overlap, turned
from hwr_review.records import Entry, Sheet

_INK = 128  # darker pixels are ink, in a region that a profile has cleaned
_SAME_PLACE = 0.6  # overlap of two boxes
_CROWDED = 0.4  # of a box's area, that others cover
_SAME_END = 0.5  # of a line's height
_WORD_MARGIN = 0.15  # of a word's height: its box may end inside a letter


class Cut(NamedTuple):
    """A line as the profile's own steps cut it, which is how the model meets it."""

    region: hwr.Region
    ink: hwr.Box


def is_crowded(sheet: Sheet, entry: Entry) -> bool:
    """A form's lines never are: what tells them apart is the print around them."""
    shared = sum(other.within(entry.box).area for other in _other_boxes(sheet, entry))
    return not sheet.page.side and shared > _CROWDED * entry.box.area


def _other_boxes(sheet: Sheet, entry: Entry) -> list[hwr.Box]:
    return [other.box for other in sheet.entries if other.number != entry.number and other.state != "deleted"]


def cut_page(picture: Image.Image, turn: int, recognizer: hwr.Recognizer) -> list[Cut]:
    regions = [hwr.load_image(picture).turned(turn)]
    for link in recognizer.chain.at("preprocess", "segment"):
        if link.stage == "preprocess":
            regions = [link.step.preprocess(region) for region in regions]
        elif link.step.gives == "line":
            regions = [line for region in regions for line in link.step.segment(region)]
    return [Cut(region, trimmed(region).box) for region in regions if region.legible and region.image.size]


def trimmed(region: hwr.Region) -> hwr.Region:
    """Without the paper around its ink, if it has any."""
    left, top, width, height = cv2.boundingRect((region.image < _INK).astype(np.uint8))
    return region.crop((left, top, left + width, top + height)) if width else region


def matching(cuts: list[Cut], sheet: Sheet, entry: Entry) -> hwr.Region | None:
    """The cut that begins and ends where the entry does, unless it fits another entry better."""
    if not cuts:
        return None
    region, ink = max(cuts, key=lambda cut: overlap(cut.ink, entry.box))
    others = _other_boxes(sheet, entry)
    if overlap(ink, entry.box) < max([_SAME_PLACE, *(overlap(ink, other) for other in others)]):
        return None
    found, wanted = (turned(box, sheet.page.turn) for box in (ink, entry.box))
    ends_apart = max(abs(found.left - wanted.left), abs(found.right - wanted.right))
    return region if ends_apart <= _SAME_END * _thickness(region) else None


def _thickness(region: hwr.Region) -> int:
    """Its height in the source's pixels, which for a sloping line is far less than that of its box."""
    [edge] = region.locate([(0, 0, 0, region.bounds.height)])
    return max(edge.width, edge.height)


def by_boxes(picture: Image.Image, turn: int, entry: Entry) -> hwr.Region:
    """What lies in the boxes of its words, or in a box that a person drew, on plain paper."""
    boxes = [_widened(word.box, turn) for word in entry.words] if entry.box_is_as_read else [entry.box]
    whole = hwr.Box.around(boxes).within(hwr.Box(0, 0, *picture.size))
    pixels = np.asarray(picture.crop(whole).convert("L"))
    kept = np.zeros(pixels.shape, bool)
    for left, top, right, bottom in (box.within(whole) for box in boxes):
        kept[top - whole.top : bottom - whole.top, left - whole.left : right - whole.left] = True
    paper = np.median(pixels[kept]).astype(np.uint8)
    shift = np.array([[1.0, 0, whole.left], [0, 1, whole.top], [0, 0, 1]])
    return hwr.Region(np.where(kept, pixels, paper), to_source=shift).turned(turn)


def _widened(box: hwr.Box, turn: int) -> hwr.Box:
    upright = turned(box, turn)
    margin = round(_WORD_MARGIN * upright.height)
    return turned(upright._replace(left=upright.left - margin, right=upright.right + margin), -turn)
