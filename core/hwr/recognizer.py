"""The Python interface: a profile with its model, ready to read."""

import copy
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeAlias, get_args

import msgspec

from hwr.chain import Chain, needs_model
from hwr.constraints import constrain
from hwr.errors import InputError, ModelError, UsageError, unknown
from hwr.files import read_text
from hwr.inputs.folders import find_inputs
from hwr.inputs.images import Source, load_image, name_of
from hwr.inputs.scans import Scan, scans_of
from hwr.models import Model
from hwr.pipeline import Outcome, Pipeline, Watch
from hwr.profiles import Profile, load_profile
from hwr.readers import Reader
from hwr.regions import Region
from hwr.results import Level, Line, Page

Lexicon: TypeAlias = str | os.PathLike[str] | Iterable[str]
"""A file with an entry on each line, or the entries."""

_SURE_SYMBOL = 0.8
_UPRIGHT_SHARE = 0.6  # of symbols that are sure, from which no other turn is tried
_TURN_EVIDENCE = 3  # sure symbols that a turned reading must have beyond twice those of the upright one
_FEW_LINES = 3  # more than these show which way the lines run, if not which way is up


class _Limits(NamedTuple):
    level: Level = "auto"
    allow: str | None = None
    pattern: str | None = None
    lexicon: tuple[str, ...] | None = None


class Recognizer(Reader):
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
        self._pipeline = Pipeline(self.chain)
        self._limit(limits)

    @property
    def alphabet(self) -> str:
        return self.model.alphabet if self.model else self.profile.alphabet

    def read(self, source: Source | Scan, watch: Watch | None = None) -> Page:
        """Read one page. For a PDF or TIFF of several, use `read_all`."""
        if isinstance(source, str | os.PathLike | bytes):
            source, *others = scans_of(source)
            if others:
                raise InputError(f"{source.source} has {len(others) + 1} pages: read it with read_all")
        if isinstance(source, Scan):
            name, number, whole = source.source, source.page, source.region(self.profile.detail, square=True)
        else:
            name, number, whole = name_of(source), 1, load_image(source, square=True)
        outcome = self._read_upright(whole.replace(level=self._limits.level), watch)
        size = whole.box
        return Page(
            name, number, size.width, size.height, tuple(outcome.lines), outcome.turn, mirrored=outcome.mirrored
        )

    def read_all(self, sources: Iterable[Source | Scan] | str | os.PathLike[str] | bytes) -> Iterator[Page]:
        """Lazily read every page of every image, TIFF, PDF and folder."""
        for source in [sources] if isinstance(sources, str | os.PathLike | bytes) else sources:
            if isinstance(source, str | os.PathLike):
                yield from (self.read(scan) for path in find_inputs([source]) for scan in scans_of(path))
            else:
                yield from map(self.read, scans_of(source) if isinstance(source, bytes) else [source])

    def read_regions(self, regions: Sequence[Region]) -> list[list[Line]]:
        """The lines in each of some upright crops, which are read as one batch."""
        level = {} if self._limits.level == "auto" else {"level": self._limits.level}
        regions = [region.replace(upright=True, **level) for region in regions]
        return [outcome.lines for outcome in self._pipeline.read(regions, self._constraint)]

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
        other._limit(_Limits(level, allow, pattern, _entries(lexicon)))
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
        pattern = self.profile.pattern if is_unlimited else limits.pattern
        one_glyph = limits.level == "glyph" and not self._pipeline.classifies_glyphs
        self._limits = limits
        self._constraint = constrain(limits.allow, pattern, limits.lexicon, one_glyph, self.profile.same)

    def _read_upright(self, whole: Region, watch: Watch | None) -> Outcome:
        """The reading as the steps found the page to lie, unless that is poor and another is good and far better."""
        [first] = self._pipeline.read([whole], self._constraint, watch)
        if whole.level == "glyph" or _reads_well(first):
            return first
        for turn in (0, *self.profile.turns):
            is_tried = turn == first.turn and not first.mirrored
            if is_tried or (len(first.lines) > _FEW_LINES and (turn - first.turn) % 180):
                continue
            turned = whole.turned(turn).replace(upright=True)
            [other] = self._pipeline.read([turned], self._constraint, watch, _reads_well)
            if _reads_well(other) and _sure(other) >= 2 * _sure(first) + _TURN_EVIDENCE:
                return other
        return first


def load(
    profile: str | os.PathLike[str] | Profile | None = None,
    model: str | os.PathLike[str] | Model | None = None,
    *,
    level: Level = "auto",
    allow: str | None = None,
    pattern: str | None = None,
    lexicon: Lexicon | None = None,
    settings: Mapping[str, Any] | None = None,
) -> Recognizer:
    """A recognizer for a profile (a name or a `.toml` file), for a model file, or for a profile with another model.

    `settings` changes the profile's values by dotted key. The other options are those of `hwr run`.
    """
    if model is not None and not isinstance(model, Model):
        model = Model.open(model)
    if profile is None:
        if model is None:
            raise UsageError("give a profile or a model; `hwr profiles` lists the profiles")
        profile = model.own_profile()
    elif not isinstance(profile, Profile):
        profile = load_profile(profile)
    if settings:
        profile = profile.changed(settings)
    if model is None and profile.model:
        model = Model.open(profile.model)
    return Recognizer(profile, model, _Limits(level, allow, pattern, _entries(lexicon)))


def _entries(lexicon: Lexicon | None) -> tuple[str, ...] | None:
    if lexicon is None:
        return None
    lines = read_text(Path(lexicon)).splitlines() if isinstance(lexicon, str | os.PathLike) else lexicon
    return tuple(filter(None, map(str.strip, lines)))


def _sure(outcome: Outcome) -> int:
    return sum(confidence >= _SURE_SYMBOL for confidence in outcome.confidences)


def _reads_well(outcome: Outcome) -> bool:
    return _sure(outcome) >= _UPRIGHT_SHARE * len(outcome.confidences)
