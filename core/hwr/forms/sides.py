"""From a scan to what is written in each slot of the side that it shows."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from hwr.arrays import Grey
from hwr.errors import InputError, ProfileError
from hwr.forms.alignment import Aligned, Aligner, searches
from hwr.forms.erasing import FAINTEST_INK, Eraser
from hwr.forms.form import Form, Slot
from hwr.forms.ink import FULL_SIZE, at_size
from hwr.forms.landmarks import match
from hwr.forms.sorting import Sorter
from hwr.regions import Region
from hwr.results import Box

_SAME_FORM = 0.75  # of the print: a stamp, a signature or a cropped corner may hide the rest
_FEWEST_LANDMARKS = 40
_IN_PICTURE = 0.9  # of a box's area


class Written(NamedTuple):
    slot: Slot
    box: Box
    """In the source's pixels."""
    parts: list[Region | None]
    """The writing in each of the slot's parts."""
    size: float
    """The side of a square as large as a part, in the pixels of `parts`."""
    ink_around: float
    """The share of the box and its surroundings that is written on."""
    cut_off: bool


class Side:
    def __init__(self, form: Form, number: int) -> None:
        self.number = number
        self._slots = [slot for slot in form.slots if slot.column.side == number]
        blank = at_size(Region(form.blanks[number - 1]), FULL_SIZE)
        from_blank = blank.replace(to_source=np.linalg.inv(blank.to_source))
        self._boxes = from_blank.locate([slot.box for slot in self._slots])
        self.aligner = Aligner(blank.image, self._boxes)
        if len(self.aligner.landmarks.points) < _FEWEST_LANDMARKS or not self.aligner.has_print:
            raise ProfileError(f"{form.origin}: side {number} has too little print outside its fields to be recognised")
        self._eraser = Eraser(self.aligner.print)
        self._sorter = Sorter(from_blank.locate([p for slot in self._slots for p in slot.parts]), self._eraser.clear)

    def written(self, aligned: Aligned, picture: Box) -> list[Written]:
        writing = self._eraser.writing(aligned.ink)
        regions = iter(self._sorter.sort(writing))
        found = []
        for slot, box in zip(self._slots, self._boxes, strict=True):
            to_source = aligned.to_source(box)
            parts = [
                part and part.replace(to_source=to_source @ part.to_source) for part in islice(regions, len(slot.parts))
            ]
            [in_source] = Region(writing, to_source=to_source).locate([box])
            visible = in_source.within(picture)
            cut_off = visible.area < _IN_PICTURE * in_source.area
            size = (box.area / len(parts)) ** 0.5
            found.append(Written(slot, visible, parts, size, _ink_around(writing, box), cut_off))
        return found


def _ink_around(writing: Grey, box: Box) -> float:
    margin = min(box.width, box.height) // 2
    around = Region(writing).crop(np.add(box, [-margin, -margin, margin, margin]).tolist())
    return float((around.image >= FAINTEST_INK).mean())


def recognise(page: Region, sides: Sequence[Side]) -> tuple[Side, Aligned]:
    """The side that a page shows. Sides may share most of their print, so the closest wins."""
    best: tuple[Side, Aligned] | None = None
    for landmarks in searches(page):
        for side in sides:
            rough = match(side.aligner.landmarks, landmarks)
            aligned = None if rough is None else side.aligner.align(page, rough)
            if aligned and (not best or aligned.likeness > best[1].likeness):
                best = side, aligned
        if best and best[1].likeness >= _SAME_FORM:
            return best
    likeness = f": only {best[1].likeness:.0%} of the blank's print is there" if best else ""
    raise InputError(f"not this form{likeness}")
