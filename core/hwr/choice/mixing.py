"""Reads each line of a page with the profile that suits it, and in parts where it changes script."""

from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple

import cv2
import numpy as np
from msgspec import structs

from hwr.choice.panels import Panel
from hwr.choice.suiting import Verdict, best_of, ink_along, sureness_along
from hwr.constraints import Constraint
from hwr.pictures.arrays import Floats
from hwr.reading.outcomes import Outcome, Spelt, outcome_of
from hwr.reading.pipeline import Cut, Survey, Watch
from hwr.reading.recognizer import Recognizer, page_of, read_upright
from hwr.reading.tables import by_columns
from hwr.reading.views import View
from hwr.results import Page
from hwr.text.readings import Symbol

_HEIGHTS = 2
"""The width of the piece of a line that says whether a profile should try all of it."""
_FEW = 2
_PLAIN, _PHRASE = 0.65, 10
"""A line that is read with this fit, and has this many characters, is shown to no other profile."""
_CELLS_IN_A_HEIGHT = 8
_UNSURE, _STRETCH = 0.5, 1.0
"""The others read a line too if a stretch of it falls short of this sureness by this much ink."""
_CHANGE = 1.5
"""The ink, about a letter's, that a change of profile must explain."""


class _Part(NamedTuple):
    name: str
    left: float
    right: float
    """As shares of the line's width."""


class Mixer(Panel):
    """The first profile's steps find the lines. The others cut them in their own way if they have the same finder."""

    def read_view(self, view: View, watch: Watch | None = None) -> Page:
        profiles = [each.profile for each in self.recognizers.values()]
        details = [profile.detail for profile in profiles]
        survey = view.survey(max(filter(None, details)) if all(details) else None, self._first.level)
        turns = list(dict.fromkeys(turn for profile in profiles for turn in profile.turns))
        return page_of(view, survey.whole.box, read_upright(survey, turns, self._read_survey))

    @property
    def _first(self) -> Recognizer:
        return next(iter(self.recognizers.values()))

    def _read_survey(self, survey: Survey) -> Outcome:
        numbers = range(self._first.pipeline.find(survey))
        lines = ({name: self._cuts(each, survey, n) for name, each in self.recognizers.items()} for n in numbers)
        spelt: list[Spelt] = []
        for cuts in lines:
            spelt += self._read_line(cuts, spelt[-1].name if spelt else None)
        return outcome_of(survey.whole.box, by_columns(spelt, self._respell))

    def _respell(self, spelt: Spelt, constraint: Constraint | None) -> Spelt:
        recognizer = self.recognizers[spelt.name]
        return spelt if recognizer.constraint else recognizer.pipeline.respell(spelt, constraint)

    def _cuts(self, recognizer: Recognizer, survey: Survey, number: int) -> list[Cut]:
        pipeline, level = recognizer.pipeline, survey.whole.level
        if pipeline.finds_as(level) == self._first.pipeline.finds_as(level):
            return pipeline.cut(survey, [number])
        lines = [Survey(cut.line.replace(level="line")) for cut in self._first.pipeline.cut(survey, [number])]
        return [cut for line in lines for cut in pipeline.cut(line, range(pipeline.find(line)))]

    def _read_line(self, cuts: Mapping[str, list[Cut]], before: str | None) -> list[Spelt]:
        """A character or two that suit several profiles go to that of the line `before`."""
        *tasters, last = cuts
        tastes = ((name, Verdict(self.recognizers[name]).taste(cuts[name], _HEIGHTS)) for name in tasters)
        likely = next((name for name, taste in tastes if taste.fit >= _PLAIN), last)
        readings = {likely: self._spell(likely, cuts[likely])}
        verdicts = {name: Verdict(each) for name, each in self.recognizers.items()}
        own = verdicts[likely].add(readings[likely])
        is_plain = own.fit >= _PLAIN and own.amount >= _PHRASE and not any(map(_has_gap, readings[likely]))
        if is_plain and not any(other.could_take_over(own) for other in verdicts.values()):
            return readings[likely]

        for name in (name for name in cuts if name != likely):
            readings[name] = self._spell(name, cuts[name])
            verdicts[name].add(readings[name])
        best = best_of(verdicts)
        if before and verdicts[best].amount <= _FEW and verdicts[before].fit > verdicts[best].fit / 2:
            return readings[before]
        # A constraint speaks of a whole line, and glyphs have no extents to part them by.
        partable = {
            name: reading[0]
            for name, reading in readings.items()
            if len(reading) == 1 and cuts[name][0].glyphs is None and not self.recognizers[name].constraint
        }
        if best in partable and len(parts := _parts(partable, best)) > 1:
            return [self._in_parts(parts, partable, best)]
        return readings[best]

    def _spell(self, name: str, cuts: list[Cut]) -> list[Spelt]:
        recognizer = self.recognizers[name]
        return [spelt._replace(name=name) for spelt in recognizer.pipeline.spell(cuts, recognizer.constraint)]

    def _in_parts(self, parts: list[_Part], wholes: Mapping[str, Spelt], main: str) -> Spelt:
        """Each is read again by itself, as the other script no longer decides how it is scaled."""
        whole = wholes[main]
        symbols: list[Symbol] = []
        for part in parts[::-1] if whole.profile.direction == "rtl" else parts:
            line = wholes[part.name].line
            height, width = line.image.shape
            left, right, scale = round(part.left * width), round(part.right * width), whole.line.image.shape[1] / width
            [spelt] = self._spell(part.name, [Cut(line.crop((left, 0, right, height)))])
            for symbol in spelt.symbols:
                start, end = symbol.extent or (0, right - left)
                symbols.append(symbol._replace(extent=((left + start) * scale, (left + end) * scale)))
            symbols.append(Symbol(" ", 1.0))
        return whole._replace(symbols=symbols, profile=structs.replace(whole.profile, word_ends=self.word_ends))


def _has_gap(spelt: Spelt) -> bool:
    """Whether some stretch is read so poorly that it may be in another script."""
    shortfall = np.append(0, ink_along(spelt.line) * (_UNSURE - sureness_along(spelt))).cumsum()
    return bool((shortfall - np.minimum.accumulate(shortfall)).max() > _STRETCH)


def _parts(wholes: Mapping[str, Spelt], main: str) -> list[_Part]:
    """The division of a line among its readings that explains the most ink, with changes in its gaps."""
    height, width = wholes[main].line.image.shape
    cells = max(1, min(width, _CELLS_IN_A_HEIGHT * width // height))

    def coarse(values: Floats) -> Floats:
        return cv2.resize(values[None], (cells, 1), interpolation=cv2.INTER_AREA).ravel()

    ink = coarse(ink_along(wholes[main].line)) * width / cells
    gains = np.array([ink * coarse(sureness_along(spelt)).clip(0) for spelt in wholes.values()]).T
    costs = _CHANGE + cv2.GaussianBlur(ink[None], (0, 0), 1.5)[0]
    totals, sources = np.zeros(len(wholes)), []
    for gain, cost in zip(gains, costs, strict=True):
        sources.append(np.where(totals.max() - cost > totals, totals.argmax(), np.arange(len(totals))))
        totals = np.maximum(totals, totals.max() - cost) + gain
    owners = [int(totals.argmax())]
    for source in sources[:0:-1]:
        owners.append(int(source[owners[-1]]))
    parts, start, names = [], 0, list(wholes)
    for owner, run in groupby(owners[::-1]):
        parts.append(_Part(names[owner], start / cells, (start := start + len(list(run))) / cells))
    return parts
