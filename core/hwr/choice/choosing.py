"""Reads each page with the profile that suits it."""

from collections.abc import Hashable, Iterator, Mapping

from msgspec import structs

from hwr.choice.panels import Panel
from hwr.choice.suiting import PLAIN, PROSE, Verdict, best_of
from hwr.choice.weighing import Scales
from hwr.errors import InputError
from hwr.reading.pipeline import Survey, Watch
from hwr.reading.recognizer import Recognizer
from hwr.reading.views import View
from hwr.results import Page

_PHRASE = 15
"""A turned page is believed if so many characters read plainly."""
_HEIGHTS = 5
"""The width of the piece of a line that is tasted."""
_FEWEST_LINES, _MOST_LINES = 2, 16
_LEAD = 25
"""In ink: about a dozen letters. A profile that has explained this much less than the best is shown no more."""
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
        scales = Scales(self._survey(view, next(iter(self._groups("paper")), self.recognizers)).whole)
        found: dict[str, dict[str, Verdict]] = {"paper": {}, "scene": {}}
        for material in ("scene", "paper") if scales.is_scene else found:
            for name, verdict in self._best_of_each_group(view, material):
                if scales.is_prose(verdict) if material == "paper" else scales.is_plate(verdict):
                    return name
                found[material][name] = verdict
        if best := scales.heaviest(found["paper"], found["scene"]):
            return best
        if not any(verdict.ink for each in found.values() for verdict in each.values() if not verdict.is_ranked):
            return ""
        for turn in (0, 180, 90, 270):
            for name, verdict in self._best_of_each_group(view, "paper", turn):
                if verdict.fit >= PLAIN and verdict.amount >= _PHRASE:
                    return name
        raise InputError(
            f"{view.name}: none of the profiles {', '.join(self.recognizers)} suits this writing. "
            "Name one with --profile, or install a plugin for its script"
        )

    def _groups(self, material: str, turn: int | None = None) -> list[dict[str, Recognizer]]:
        """Each finds the same lines, and the largest is first."""
        groups: dict[Hashable, dict[str, Recognizer]] = {}
        for name, each in self.recognizers.items():
            if each.profile.material == material and turn in (None, 0, *each.profile.turns):
                groups.setdefault(each.pipeline.finds_as(each.level), {})[name] = each
        return sorted(groups.values(), key=len, reverse=True)

    def _best_of_each_group(self, view: View, material: str, turn: int | None = None) -> Iterator[tuple[str, Verdict]]:
        """With no `turn`, a group's finder says which way is up."""
        for group in self._groups(material, turn):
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
    verdicts = {name: Verdict(recognizer, survey) for name, recognizer in group.items()}
    running = list(group)
    count = group[running[0]].pipeline.find(survey)
    scattered = sorted(range(count), key=lambda number: (number - count // 2) * _GOLDEN % 1)
    order = range(count) if verdicts[running[0]].is_ranked else scattered
    for tasted, number in enumerate(order[:_MOST_LINES], 1):
        for name in running:
            verdicts[name].taste(group[name].pipeline.cut(survey, [number]), _HEIGHTS, tasted / count)
        leader = max(verdicts.values(), key=lambda verdict: verdict.fit)
        if tasted >= _FEWEST_LINES:
            running = [name for name in running if (leader.fit - verdicts[name].fit) * leader.ink < _LEAD]
            if len(running) == 1 and leader.fit >= PLAIN and leader.amount >= PROSE:
                break
    return verdicts
