"""From a scan to what is written in each slot of the side that it shows."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from hwr.errors import InputError, ProfileError
from hwr.forms.alignment import Aligned, Aligner, searches
from hwr.forms.erasing import FAINTEST_INK, Eraser
from hwr.forms.form import Form, Slot
from hwr.forms.likeness import Judge, Likeness
from hwr.forms.scaling import FULL_SIZE, at_size
from hwr.forms.sorting import Sorter
from hwr.pictures.arrays import Grey
from hwr.pictures.light import ink_of
from hwr.pictures.regions import Region
from hwr.results import Box

_SAME_FORM = 0.8  # of the print: glare or a torn corner may take the rest
_CERTAIN = 0.9  # from which no slower search is tried
_RIVAL = 0.7  # of the best side's landmarks; a side that matches fewer shares only a letterhead
_IN_PICTURE = 0.98  # of a box's area
_OUT_OF_PLACE = 0.3  # of the print around a box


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
    problem: str


class Side:
    def __init__(self, form: Form, number: int) -> None:
        self.number = number
        self._slots = [slot for slot in form.slots if slot.column.side == number]
        blank = at_size(Region(form.blanks[number - 1]), FULL_SIZE)
        locate = blank.replace(to_source=np.linalg.inv(blank.to_source)).locate
        self._boxes = locate([slot.box for slot in self._slots])
        print_ink = ink_of(blank.image)
        self.judge = Judge(print_ink)
        if not self.judge.has_print:
            raise ProfileError(f"{form.origin}: the blank of side {number} has no print dark enough to align a page by")
        self.aligner = Aligner(print_ink, Region(blank.image))
        self._eraser = Eraser(print_ink)
        self._sorter = Sorter(locate([part for slot in self._slots for part in slot.parts]), print_ink.shape)

    def written(self, aligned: Aligned, likeness: Likeness, picture: Box) -> list[Written]:
        writing = self._eraser.writing(aligned.ink, likeness.absent)
        regions = iter(self._sorter.sort(writing))
        found = []
        for slot, box in zip(self._slots, self._boxes, strict=True):
            page = Region(writing.ink, to_source=aligned.to_source(box))
            own = islice(regions, len(slot.parts))
            parts = [part and part.replace(to_source=page.to_source @ part.to_source) for part in own]
            [in_source] = page.locate([box])
            visible, problem = in_source.within(picture), ""
            if visible.area < _IN_PICTURE * in_source.area:
                problem = "it is not all in the picture"
            elif self.judge.share_absent(likeness, box) > _OUT_OF_PLACE:
                problem = "the print around it is not the blank's"
            size = (box.area / len(parts)) ** 0.5
            found.append(Written(slot, visible, parts, size, _ink_around(writing.ink, box), problem))
        return found


def _ink_around(writing: Grey, box: Box) -> float:
    margin = min(box.width, box.height) // 2
    around = Region(writing).crop(np.add(box, [-margin, -margin, margin, margin]).tolist())
    return float((around.image >= FAINTEST_INK).mean())


class Recognised(NamedTuple):
    side: Side
    aligned: Aligned
    likeness: Likeness


def recognise(page: Region, sides: Sequence[Side]) -> Recognised:
    """The side that a page shows. One side may have all the print of the other, so the most evidence wins."""
    tried: list[Recognised] = []
    share = 0.0
    for search in searches(page):
        guesses = [(side, rough) for side in sides for rough in search(side.aligner)]
        guesses.sort(key=lambda guess: -len(guess[1].points))
        for side, rough in guesses:
            is_rival = len(rough.points) >= _RIVAL * len(guesses[0][1].points)
            if (is_rival or share < _CERTAIN) and (aligned := side.aligner.align(page, rough)):
                tried.append(Recognised(side, aligned, side.judge.compare(aligned.ink, aligned.visible)))
                share = max(share, tried[-1].likeness.share)
        if share >= _CERTAIN:
            break
    if share < _SAME_FORM:
        raise InputError(f"not this form: {share:.0%} of the blank's print was found, and {_SAME_FORM:.0%} is needed")
    return max((each for each in tried if each.likeness.share >= _SAME_FORM), key=lambda each: each.likeness.evidence)
