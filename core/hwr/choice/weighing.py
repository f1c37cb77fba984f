"""Weighs the readers of paper against those of scenes.

A number reads as well on a door as on a sheet, and a street is full of things that pass for a letter or two. So the
less that is written, the more the look of the picture counts.
"""

import math
from collections.abc import Mapping
from functools import cached_property

from hwr.choice.looks import Sheets, paper_likeness, sheets_in
from hwr.choice.suiting import PLAIN, PROSE, Verdict
from hwr.pictures.regions import Region

_LEAST_FIT, _SUITS = 0.45, 0.28
"""A profile suits with this fit on paper, and with this score once the look of the picture has been weighed."""
_SHEET, _SHADED_SHEET = 0.7, 0.45
"""A picture that is this much like paper is plainly that, and may be."""
_PAGE, _NOTICE, _NUMBER = 300, 70, 2.5
"""Characters: more than any sign has, than one that looks like paper has, and than a knob or a hinge passes for."""
_NOTE, _FULL_PAGE, _FULL_BOARD = 10, 25, 40
"""`Sheets.writing`. Beside a note, a number may be there by chance. A picture of a page or a blackboard is no scene."""
_SURE_SIGN, _LARGER, _LONGEST_NUMBER = 0.55, 2, 5
"""A number with this fit outranks the words beside it if it is this much larger, as a letter's date is not."""
_CROP = 200
"""A picture with a shorter side than this shows no surroundings."""


class Scales:
    """For one picture."""

    def __init__(self, whole: Region) -> None:
        self._whole, self._paper = whole, paper_likeness(whole.image)
        self._is_crop = min(whole.image.shape) < _CROP
        self.is_scene = (
            not self._is_crop
            and self._paper < _SHEET
            and self._sheets.writing <= _FULL_PAGE
            and sheets_in(whole, is_light=True).writing <= _FULL_BOARD
        )

    @cached_property
    def _sheets(self) -> Sheets:
        return sheets_in(self._whole)

    def is_prose(self, writing: Verdict) -> bool:
        """So plainly that no other reader need be asked."""
        if writing.is_tabular:
            return writing.fit >= PLAIN
        least = _PAGE if self._paper < _SHEET else PROSE if self._is_crop else _NOTICE
        return writing.fit >= PLAIN and writing.amount >= least

    def is_plate(self, scene: Verdict) -> bool:
        """Likewise."""
        if not (self.is_scene and any(scene.lettering)) or self._may_be_on_paper(scene, scene):
            return False
        return scene.fit >= (PLAIN if self._sheets.writing > _NOTE else _LEAST_FIT)

    def heaviest(self, writings: Mapping[str, Verdict], scenes: Mapping[str, Verdict]) -> str | None:
        """None where no profile suits."""
        name = max(scenes, key=lambda name: scenes[name].fit, default="")
        scene = scenes.get(name)
        is_light = scene and scene.lettering.is_light and scene.fit >= _LEAST_FIT
        paper = min(self._paper, 0) if is_light else self._paper
        scores = {each: _score(writing, paper) for each, writing in writings.items()}
        if scene:
            if self.is_scene and not any(self._is_meant(writing, scene) for writing in writings.values()):
                return name if any(verdict.ink for verdict in (scene, *writings.values())) else None
            if writings and self._is_sign(scene, writings[max(scores, key=scores.__getitem__)]):
                return name
            scores[name] = scene.fit * (1 - min(1, max(0, paper)) / 2)
        best = max(scores, key=scores.__getitem__)
        return best if scores[best] >= _SUITS else None

    def _may_be_on_paper(self, verdict: Verdict, scene: Verdict) -> bool:
        if self._paper >= _SHADED_SHEET and not (scene.lettering.is_light or _is_printed(scene)):
            return True
        return self._sheets.hold(verdict.places) and not verdict.lettering.is_light

    def _is_meant(self, writing: Verdict, scene: Verdict) -> bool:
        """Whether a photo of a scene may have been taken for this writing: it is on paper, or there is much of it."""
        if self._may_be_on_paper(writing, scene):
            return writing.amount >= (1 if self._paper >= _SHADED_SHEET else _NUMBER)
        return writing.amount >= (_PAGE if scene.fit >= _SUITS and scene.amount > 1 else PROSE)

    def _is_sign(self, scene: Verdict, writing: Verdict) -> bool:
        """Whether the writing is only a sign's number, or the words beside it. More numbers would make it a sheet."""
        if self._is_crop:
            return False
        if _is_printed(scene) and writing.text == scene.text:
            return True
        is_wordy = len(writing.alphabet) > len(scene.alphabet) and 1 < scene.amount < writing.amount < _PAGE
        if not (is_wordy and _is_number(scene)):
            return False
        is_aside = self._sheets.hold(writing.places) and not self._sheets.hold(scene.places)
        if is_aside and (scene.fit < PLAIN or scene.lettering.is_light):  # bold print makes a hole in its sheet
            return False
        if scene.size >= _LARGER * writing.size:
            return True
        is_lettered = scene.lettering.is_light or (scene.fit >= PLAIN and writing.amount < 2 * PROSE)
        return is_lettered and scene.size >= writing.size and _stands_alone(scene, writing)


def _score(writing: Verdict, paper: float) -> float:
    belongs = max(writing.amount / PROSE, paper + math.log1p(writing.amount) / 4)
    return writing.fit * min(1, belongs) if writing.fit >= _LEAST_FIT else 0


def _is_number(scene: Verdict) -> bool:
    """Among many words its finder ranks a number low, but it still reads surely."""
    is_sure = scene.amount >= _NUMBER and scene.text.isdecimal()
    return scene.fit >= (_SUITS / 2 if is_sure else _SURE_SIGN)


def _stands_alone(scene: Verdict, writing: Verdict) -> bool:
    """A short number, on a line of its own."""
    middle, width = scene.places[len(scene.places) // 2], scene.size * len(scene.places)
    lines = (
        box for box in writing.boxes() if box.left < middle.real < box.right and box.top < middle.imag < box.bottom
    )
    return len(scene.places) <= _LONGEST_NUMBER and min((box.width for box in lines), default=0) < 2.5 * width


def _is_printed(scene: Verdict) -> bool:
    return scene.fit >= PLAIN and scene.lettering.is_bold
