"""The Python interface: a profile with its model, ready to read."""

import copy
import os
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self, TypeAlias, get_args

import msgspec

from hwr.constraints import constrain
from hwr.errors import ModelError, UsageError, unknown
from hwr.hooks.readers import Reader
from hwr.inputs.folders import find_inputs
from hwr.inputs.images import Source
from hwr.inputs.scans import Scan, scans_of
from hwr.pictures.regions import Region
from hwr.reading.outcomes import Outcome
from hwr.reading.pipeline import Pipeline, Survey, Watch
from hwr.reading.views import View
from hwr.results import Box, Level, Line, Page
from hwr.steps.chain import Chain, needs_model
from hwr.steps.models import Model
from hwr.steps.profiles import Profile
from hwr.text.files import read_text

Lexicon: TypeAlias = str | os.PathLike[str] | Iterable[str]
"""A file with an entry on each line, or the entries."""
ReadSurvey: TypeAlias = Callable[[Survey], Outcome]

_SURE_SYMBOL = 0.8
_UPRIGHT_SHARE = 0.6  # of symbols that are sure, from which no other turn is tried
_TURN_EVIDENCE = 3  # sure symbols that a turned reading must have beyond twice those of the upright one
_LENIENCY = 0.7  # for a taste, which is short and was framed for the wrong way up
_FEW_LINES = 3  # more than these show which way the lines run, if not which way is up
_TASTED_LINES, _TASTED_HEIGHTS = 3, 10  # so much of a page shows whether it is upside down


class _Limits(NamedTuple):
    level: Level = "auto"
    allow: str | None = None
    pattern: str | None = None
    lexicon: tuple[str, ...] | None = None


class ImageReader(Reader):
    """What `hwr.load` gives. Besides scans it takes paths, bytes, PIL images and arrays."""

    def read(self, source: Source | Scan | Region, watch: Watch | None = None) -> Page:
        """Read one page. For a PDF or TIFF of several, use `read_all`. A region that is `upright` is not turned."""
        return self.read_view(View(source), watch)

    def read_all(self, sources: Iterable[Source | Scan] | str | os.PathLike[str] | bytes) -> Iterator[Page]:
        """Lazily read every page of every image, TIFF, PDF and folder."""
        for source in [sources] if isinstance(sources, str | os.PathLike | bytes) else sources:
            if isinstance(source, str | os.PathLike):
                yield from (self.read(scan) for path in find_inputs([source]) for scan in scans_of(path))
            else:
                yield from map(self.read, scans_of(source) if isinstance(source, bytes) else [source])

    @abstractmethod
    def read_view(self, view: View, watch: Watch | None = None) -> Page:
        """For readers that share a page."""


class Recognizer(ImageReader):
    """Made by `hwr.load`. It can be shared between threads, and pickles as its profile and its model's path."""

    def __init__(self, profile: Profile, model: Model | None, limits: _Limits = _Limits()) -> None:  # noqa: B008
        self.profile = profile
        self.model = model
        self.language, self.word_ends = profile.language, profile.word_ends
        self.files = tuple(filter(None, (profile.origin, profile.model, model.origin if model else None)))
        self.chain = Chain(profile)
        if model:
            model.restore(self.chain)
        elif learner := next((link.key for link in self.chain.links if needs_model(link.step)), None):
            raise ModelError(f"{profile.origin}: {learner} needs a model: make one with `hwr train` and give --model")
        self.pipeline = Pipeline(self.chain)
        self.own_pattern = constrain(pattern=profile.pattern)
        self._limit(limits)

    @property
    def level(self) -> Level:
        return self._limits.level

    @property
    def alphabet(self) -> str:
        return self.model.alphabet if self.model else self.profile.alphabet

    def read_view(self, view: View, watch: Watch | None = None) -> Page:
        def read(survey: Survey) -> Outcome:
            [outcome] = self.pipeline.read([survey], self.constraint, watch)
            is_free = self.constraint is self.own_pattern
            return self.pipeline.with_what_is_beside(survey, outcome) if is_free else outcome

        survey = view.survey(self.profile.detail, self.level)
        return page_of(view, survey.whole.box, read_upright(survey, self.profile.turns, read))

    def read_regions(self, regions: Sequence[Region]) -> list[list[Line]]:
        """The lines in each of some upright crops, which are read as one batch."""
        level = {} if self._limits.level == "auto" else {"level": self._limits.level}
        surveys = [Survey(region.replace(upright=True, **level)) for region in regions]
        return [outcome.lines for outcome in self.pipeline.read(surveys, self.constraint)]

    def constrained(
        self,
        *,
        level: Level = "auto",
        allow: str | None = None,
        pattern: str | None = None,
        lexicon: Lexicon | None = None,
    ) -> Self:
        """The same loaded model under other limits."""
        other = copy.copy(self)
        other._limit(_Limits(level, allow, pattern, entries_of(lexicon)))
        return other

    def portable(self) -> Self:
        """A copy that pickles with its model's arrays, for a machine that lacks the file."""
        other = copy.copy(self)
        other.model = self.model.in_memory() if self.model else None
        return other

    @property
    def fingerprint(self) -> str:
        """Changes whenever the profile, the model or a limit does."""
        import hashlib

        settings = [self.profile.to_table(), self.model.digest() if self.model else None, self._limits]
        return hashlib.sha256(msgspec.json.encode(settings, order="sorted")).hexdigest()

    def __copy__(self) -> Self:
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other

    def __reduce__(self) -> tuple[type[Self], tuple[Profile, Model | None, _Limits]]:
        return type(self), (self.profile, self.model, self._limits)

    def _limit(self, limits: _Limits) -> None:
        if limits.level not in get_args(Level):
            raise UsageError(unknown("level", limits.level, get_args(Level)))
        is_unlimited = limits == _Limits(limits.level) and limits.level != "glyph"
        one_glyph = limits.level == "glyph" and not self.pipeline.classifies_glyphs
        self._limits = limits
        given = constrain(limits.allow, limits.pattern, limits.lexicon, one_glyph, self.profile.same)
        self.constraint = self.own_pattern if is_unlimited else given


def read_upright(survey: Survey, turns: Sequence[int], read: ReadSurvey) -> Outcome:
    """The reading as the steps found the page to lie, unless that is poor and another is good and far better."""
    first = read(survey)
    if survey.whole.level == "glyph" or survey.whole.upright or _sure_share([first]) >= _UPRIGHT_SHARE:
        return first
    for turn in (0, *turns):
        # The page as it lies need only read better: a finder may well mistake a script that it has never met.
        share = _UPRIGHT_SHARE if turn else _sure_share([first])
        if _is_worth_reading(survey, first, (turn - first.turn) % 360, share, read):
            other = read(Survey(survey.whole.turned(turn).replace(upright=True)))
            least = 2 * _sure(first) + _TURN_EVIDENCE if turn else _sure(first) + 1
            if _sure_share([other]) >= share and _sure(other) >= least:
                return other
    return first


def _is_worth_reading(survey: Survey, first: Outcome, turn: int, share: float, read: ReadSurvey) -> bool:
    """Whether `share` of the symbols might be sure if the page were turned so much further than for the `first`."""
    if turn % 180:
        return len(first.lines) <= _FEW_LINES or bool(first.tables)
    if not turn:
        return first.mirrored
    if first.mirrored or len(first.lines) <= _FEW_LINES:
        return True
    longest = sorted(survey.lines.values(), key=lambda line: line.bounds.width)[-_TASTED_LINES:]
    tastes = (line.crop((0, 0, _TASTED_HEIGHTS * len(line.image), len(line.image))).turned(180) for line in longest)
    return _sure_share([read(Survey(taste)) for taste in tastes]) >= _LENIENCY * share


def page_of(view: View, size: Box, outcome: Outcome) -> Page:
    lines = tuple(outcome.lines)
    return Page(
        view.name,
        view.number,
        size.width,
        size.height,
        lines,
        outcome.turn,
        mirrored=outcome.mirrored,
        tables=outcome.tables,
    )


def entries_of(lexicon: Lexicon | None) -> tuple[str, ...] | None:
    if lexicon is None:
        return None
    lines = read_text(Path(lexicon)).splitlines() if isinstance(lexicon, str | os.PathLike) else lexicon
    return tuple(filter(None, map(str.strip, lines)))


def _sure(outcome: Outcome) -> int:
    return sum(confidence >= _SURE_SYMBOL for confidence in outcome.confidences)


def _sure_share(outcomes: Sequence[Outcome]) -> float:
    """Blank paper leaves nothing in doubt."""
    count = sum(len(outcome.confidences) for outcome in outcomes)
    return sum(map(_sure, outcomes)) / count if count else 1.0
