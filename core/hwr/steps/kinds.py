"""The four kinds of step that a profile chains, and the features that they exchange."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, TypeAlias

import numpy as np
from msgspec import Struct, field

from hwr.constraints import Constraint
from hwr.cores import usable_cores
from hwr.pictures.arrays import Floats, Grey, State, unpack_texts
from hwr.pictures.regions import Region
from hwr.results import Box, Level
from hwr.text.readings import UNREADABLE, Reading, Symbol

Kind: TypeAlias = Literal["regions", "vectors", "strips", "parts"]
"""A batch is a list of `Region`, a float32 matrix with a row each, a list of `Strip` or a list of `Parts`."""

Parts: TypeAlias = dict[str, Floats]
"""Named pieces of one glyph, such as its body and its marks."""


class Strip(NamedTuple):
    """A line at a fixed height. Column `x` shows what is at `left + x * scale` in its region."""

    image: Floats
    """float32. It has no columns where the region has no ink."""
    left: float
    scale: float


class Training(Struct, frozen=True, kw_only=True):
    """What a step may need in order to learn, besides its inputs and their labels."""

    seed: int = 0
    jobs: int = field(default_factory=usable_cores)
    minutes: float | None = None
    """When a step that could learn for ever must stop."""
    writers: Sequence[str] = ()
    """Who wrote each input; an empty string where that is unknown."""
    alphabet: str = ""
    """The characters that the profile declares. Labels may have more."""
    rtl: bool = False
    """Lines run from right to left. Their labels are then as `as_shown` gives them, and `text` in logical order."""
    fonts: Sequence[Path] = ()
    text: Sequence[str] = ()
    """Lines of running text, in NFC."""
    checkpoint: Path | None = None
    """Where to keep progress, so that a killed run can go on. It is removed once the model is written."""
    prepare: Callable[[Sequence[Grey]], Any] | None = None
    """Takes more images, such as drawn lines, through the steps before this one."""
    progress: Callable[[str, float], None] = lambda doing, share_done: None
    scores: dict[str, float] = field(default_factory=dict)
    """Figures that the step adds to the model's card."""
    notes: dict[str, str] = field(default_factory=dict)
    """Likewise facts in words, such as what the model keeps of the text."""


class Step(Struct, dict=True, eq=False):
    """A subclass's fields are its TOML options, and its docstring is its help. An option may itself be a step.

    A step that learns defines `fit(inputs, labels, training)`, which sets `state`. Steps are shared between
    threads, so reading must not change them.
    """

    needs_state: ClassVar[bool] = False
    """Set by a step that has arrays in the model file but no `fit`."""
    fine_tunes: ClassVar[bool] = False
    """Set by a step whose `fit` goes on from the arrays that are already in `state`."""
    tunable: ClassVar[frozenset[str]] = frozenset()
    """The options that may still change after training."""

    @property
    def state(self) -> State:
        state: State = self.__dict__.get("_state", {})
        return state

    @state.setter
    def state(self, state: State) -> None:
        for derived in self.__dict__.keys() - {"_rtl"}:  # cached properties came from the old arrays
            del self.__dict__[derived]
        self.__dict__["_state"] = state


class Preprocessor(Step):
    def preprocess(self, page: Region) -> Region:
        """Clean or straighten an input. `page.level` says what it is known to hold."""
        raise NotImplementedError


class Segmenter(Step):
    gives: ClassVar[Level] = "line"
    """The step is skipped for an input that is declared to be at this level or a finer one."""
    includes: ClassVar[frozenset[str]] = frozenset()
    """Preprocess steps whose work it does for each region that it gives. One that comes just before it is skipped."""

    def segment(self, region: Region) -> Sequence[Region]:
        """The regions inside `region`, in reading order; none where it is blank."""
        raise NotImplementedError

    def find(self, region: Region) -> Sequence[Any]:
        """The first half of `segment`, which profiles share: for each line its region, or what `cut` makes one of.

        Worth defining where cutting is slow, or differs from model to model.
        """
        return self.segment(region)

    def cut(self, found: Any) -> Region:
        """The second half. `found` may come from the same step in another profile."""
        raise NotImplementedError

    def beside(self, region: Region, best: Box) -> Sequence[Region]:
        """Where lines are ranked, the other writing that belongs with the `best`, whose box is in the source."""
        return []


class Extractor(Step):
    takes: ClassVar[Kind] = "regions"
    gives: ClassVar[Kind] = "vectors"

    def extract(self, batch: Any) -> Any:
        """A batch of the kind `gives` from one, never empty, of the kind `takes`."""
        raise NotImplementedError


class Classifier(Step):
    takes: ClassVar[Kind] = "vectors"
    reorders: ClassVar[bool] = False
    """It gives a right-to-left line in logical order. Others go from the left, and the core reorders."""

    @property
    def rtl(self) -> bool:
        """Whether it reads for a profile whose lines run from right to left."""
        return bool(self.__dict__.get("_rtl"))

    @rtl.setter
    def rtl(self, rtl: bool) -> None:
        self.__dict__["_rtl"] = rtl

    def classify(self, batch: Any, constraint: Constraint | None) -> Sequence[Reading]:
        """For each item, its likeliest reading that `constraint` accepts, or no symbols where nothing is written."""
        raise NotImplementedError

    def in_context(self, symbols: Reading, boxes: Sequence[Box]) -> Reading:
        """Reconsider a line of glyphs that were each read alone, where o, O and 0 differ only by their neighbours.

        Word gaps are symbols too. There is a box for each symbol, and as many symbols must come back.
        """
        return symbols


class GlyphClassifier(Classifier):
    """A classifier of one glyph at a time. It keeps `pack_texts(its class names)` in `state["classes"]`."""

    @cached_property
    def classes(self) -> Sequence[str]:
        return unpack_texts(self.state["classes"])

    def probabilities(self, batch: Any) -> Floats:
        """A row for each item and a column for each class."""
        raise NotImplementedError

    def classify(self, batch: Any, constraint: Constraint | None) -> list[Reading]:
        allowed = [i for i, text in enumerate(self.classes) if constraint is None or constraint.matches(text)]
        if not allowed:
            return [[Symbol(UNREADABLE, 0.0)] for _ in batch]
        # Not renormalised: ink that fits no allowed class must stay unsure.
        chances = self.probabilities(batch)[:, allowed].clip(0, 1)
        readings: list[Reading] = []
        for row, order in zip(chances.tolist(), np.argsort(-chances, kind="stable").tolist(), strict=True):
            best, *others = ((self.classes[allowed[i]], row[i]) for i in order)
            readings.append([Symbol(*best, alternatives=tuple(others))])
        if self.takes == "vectors":  # features that are all zero are those of blank paper
            return [reading if inked else () for reading, inked in zip(readings, np.any(batch, axis=1), strict=True)]
        return readings
