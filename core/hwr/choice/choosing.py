"""Reads each page with the profile that suits it."""

import math
from collections.abc import Hashable, Iterator, Mapping

from msgspec import structs

from hwr.choice.panels import Panel
from hwr.choice.suiting import Verdict, best_of
from hwr.errors import InputError
from hwr.pictures.light import paper_likeness
from hwr.reading.pipeline import Survey, Watch
from hwr.reading.recognizer import Recognizer
from hwr.reading.views import View
from hwr.results import Page
from hwr.steps.profiles import Profile

_LEAST_FIT, _SUITS = 0.45, 0.28
"""A profile suits with this fit on paper, and with this score once the look of the picture has been weighed."""
_PLAIN, _PHRASE = 0.7, 15
"""A turned page is believed with this fit on so many characters."""
_HEIGHTS = 5
"""The width of the piece of a line that is tasted."""
_FEWEST_LINES, _MOST_LINES = 2, 16
_LEAD = 25
"""In ink: about a dozen letters. A profile that has explained this much less than the best is shown no more."""
_PROSE, _PAGE, _SHEET = 30, 300, 0.7
"""Characters that spare the other finders, if they are read plainly: in a picture this much like paper, and in any."""
_SURE_SIGN, _LARGER = 0.65, 1.8
"""A number outranks the words beside it if it has this fit and is this much larger, as a letter's date is not."""
_GOLDEN = 0.618
"""Steps of this share visit all parts of a page soonest."""


class Chooser(Panel):
    """The lines are found once for all the profiles that share a finder, and each reads pieces of a few."""

    def read_view(self, view: View, watch: Watch | None = None) -> Page:
        if not (name := self.choose(view)):
            size = self._survey(view, self.recognizers).whole.box
            return Page(view.name, view.number, size.width, size.height, ())
        recognizer = self.recognizers[name]
        page = recognizer.read_view(view, watch)
        lines = tuple(structs.replace(line, language=recognizer.language) for line in page.lines)
        return structs.replace(page, profile=name, lines=lines)

    def choose(self, view: View) -> str:
        """A profile's name, or none where nothing is written."""
        found: dict[str, Verdict] = {}
        paper = 0.0
        for name, verdict in self._best_of_each_group(view, None):
            paper = paper if found else paper_likeness(view.pixels)
            if verdict.fit >= _PLAIN and verdict.amount >= (_PROSE if paper >= _SHEET else _PAGE):
                return name
            found[name] = verdict
        if any(verdict.is_light and verdict.fit >= _LEAST_FIT for verdict in found.values()):
            paper = min(paper, 0)
        scores = {name: _score(verdict, self.recognizers[name].profile, paper) for name, verdict in found.items()}
        if scores[best := max(scores, key=scores.__getitem__)] >= _SUITS:
            scenes = (name for name in found if self.recognizers[name].profile.material == "scene")
            return next((name for name in scenes if paper < _SHEET and _is_sign(found[name], found[best])), best)
        if not any(verdict.ink for verdict in found.values() if not verdict.is_ranked):
            return ""
        for turn in (0, 180, 90, 270):
            for name, verdict in self._best_of_each_group(view, turn):
                if verdict.fit >= _PLAIN and verdict.amount >= _PHRASE:
                    return name
        raise InputError(
            f"{view.name}: none of the profiles {', '.join(self.recognizers)} suits this writing. "
            "Name one with --profile, or install a plugin for its script"
        )

    def _best_of_each_group(self, view: View, turn: int | None) -> Iterator[tuple[str, Verdict]]:
        """A group finds the same lines, and the largest is first. With no `turn`, its finder says which way is up."""
        groups: dict[Hashable, dict[str, Recognizer]] = {}
        for name, each in self.recognizers.items():
            if turn is None or (each.profile.material == "paper" and turn in (0, *each.profile.turns)):
                groups.setdefault((each.pipeline.finds_as(each.level), each.profile.material), {})[name] = each
        for group in sorted(groups.values(), key=len, reverse=True):
            survey = self._survey(view, group)
            if turn is not None:
                survey = Survey(survey.whole.turned(turn).replace(upright=True))
            verdicts = _verdicts(survey, group)
            yield (name := best_of(verdicts)), verdicts[name]

    @staticmethod
    def _survey(view: View, group: Mapping[str, Recognizer]) -> Survey:
        """At the coarsest size that any of them reads at."""
        detail = min(filter(None, (each.profile.detail for each in group.values())), default=None)
        return view.survey(detail, next(iter(group.values())).level)


def _verdicts(survey: Survey, group: Mapping[str, Recognizer]) -> dict[str, Verdict]:
    """On lines from all over the page, until one profile is well ahead."""
    verdicts = {name: Verdict(recognizer) for name, recognizer in group.items()}
    running = list(group)
    count = group[running[0]].pipeline.find(survey)
    scattered = sorted(range(count), key=lambda number: (number - count // 2) * _GOLDEN % 1)
    for tasted, number in enumerate(scattered[:_MOST_LINES], 1):
        for name in running:
            verdicts[name].taste(group[name].pipeline.cut(survey, [number]), _HEIGHTS, tasted / count)
        leader = max(verdicts.values(), key=lambda verdict: verdict.fit)
        if tasted >= _FEWEST_LINES:
            running = [name for name in running if (leader.fit - verdicts[name].fit) * leader.ink < _LEAD]
            if len(running) == 1 and leader.fit >= _PLAIN and leader.amount >= _PROSE:
                break
    return verdicts


def _is_sign(scene: Verdict, writing: Verdict) -> bool:
    """Whether the writing is only the words beside a sign's number. More numbers would make it a sheet of them."""
    is_wordy = len(writing.alphabet) > len(scene.alphabet) and scene.amount < writing.amount < _PAGE
    return is_wordy and scene.fit >= _SURE_SIGN and scene.size >= _LARGER * writing.size


def _score(verdict: Verdict, profile: Profile, paper: float) -> float:
    """A number reads as well on a door as on a sheet, and a street is full of things that pass for a letter or two.

    So the less that is written, the more the look of the picture counts.
    """
    if profile.material == "scene":
        return verdict.fit * (1 - min(1, max(0, paper)) / 2)
    belongs = max(verdict.amount / _PROSE, paper + math.log1p(verdict.amount) / 4)
    return verdict.fit * min(1, belongs) if verdict.fit >= _LEAST_FIT else 0
