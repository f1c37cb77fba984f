"""Reads each page with the profile that suits it."""

import math
from collections.abc import Hashable, Mapping

from msgspec import structs

from hwr.errors import InputError
from hwr.light import paper_likeness
from hwr.panels import Panel
from hwr.pipeline import Survey, Watch
from hwr.recognizer import Recognizer
from hwr.results import Page
from hwr.suiting import Verdict, best_of
from hwr.views import View

_LEAST_FIT, _SUITS = 0.45, 0.28
"""A profile suits with this fit on paper, and with this score once the look of the picture has been weighed."""
_PLAIN, _PHRASE = 0.7, 15
"""With this score on so many characters no other finder is tried, and a turned page is believed."""
_HEIGHTS = 5
"""The width of the piece of a line that is tasted."""
_FEWEST_LINES, _MOST_LINES = 2, 16
_LEAD = 25
"""In ink: about a dozen letters. A profile that has explained this much less than the best is shown no more."""
_PROSE = 30
"""Characters that make a page of an image, whatever it looks like."""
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
        scores: dict[str, float] = {}
        is_written = False
        for turn in (None, 0, 180, 90, 270):  # None: as the finder takes the page to lie
            for group in self._groups(turn):
                survey = self._survey(view, group)
                if turn is not None:
                    survey = Survey(survey.whole.turned(turn).replace(upright=True))
                verdicts = _verdicts(survey, group)
                name = best_of(verdicts)
                scores[name] = _score(verdicts[name], group[name], survey)
                is_written |= group[name].profile.order != "score" and verdicts[name].ink > 0
                if scores[name] >= _PLAIN and verdicts[name].amount >= _PHRASE:
                    return name
            if turn is None and scores[name := max(scores, key=scores.__getitem__)] >= _SUITS:
                return name
            if not is_written:
                return ""
        raise InputError(
            f"{view.name}: none of the profiles {', '.join(self.recognizers)} suits this writing. "
            "Name one with --profile, or install a plugin for its script"
        )

    def _groups(self, turn: int | None) -> list[dict[str, Recognizer]]:
        """Those that find the same lines, the largest group first."""
        groups: dict[Hashable, dict[str, Recognizer]] = {}
        for name, each in self.recognizers.items():
            if turn is None or (each.profile.material == "paper" and turn in (0, *each.profile.turns)):
                groups.setdefault((each.pipeline.finds_as(each.level), each.profile.material), {})[name] = each
        return sorted(groups.values(), key=len, reverse=True)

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
    for tasted, number in enumerate(
        sorted(range(count), key=lambda n: (n - count // 2) * _GOLDEN % 1)[:_MOST_LINES], 1
    ):
        for name in running:
            verdicts[name].taste(group[name].pipeline.cut(survey, [number]), _HEIGHTS)
        leader = max(verdicts.values(), key=lambda verdict: verdict.fit)
        if tasted >= _FEWEST_LINES:
            running = [name for name in running if (leader.fit - verdicts[name].fit) * leader.ink < _LEAD]
            if len(running) == 1 and leader.amount >= _PROSE:
                break
    return verdicts


def _score(verdict: Verdict, recognizer: Recognizer, survey: Survey) -> float:
    """A number reads as well on a door as on a sheet, and a street is full of things that pass for a letter or two.

    So the less that is written, the more the look of the picture counts.
    """
    if recognizer.profile.material == "scene":
        return verdict.fit * (1 - min(1, max(0, paper_likeness(survey.whole.image))) / 2)
    if verdict.fit < _LEAST_FIT:
        return 0
    belongs = verdict.amount / _PROSE
    if belongs < 1:
        belongs = max(belongs, paper_likeness(survey.whole.image) + math.log1p(verdict.amount) / 4)
    return verdict.fit * min(1, belongs)
