"""Takes regions through a chain of steps, to lines of text."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias, get_args

import cv2
from msgspec import json

from hwr.constraints import Constraint, constrain
from hwr.pictures.regions import Region
from hwr.reading.outcomes import Outcome, Spelt, outcome_of, without_rivals
from hwr.reading.tables import by_columns
from hwr.results import Level
from hwr.steps.chain import Chain, Link, family, needs_model
from hwr.steps.kinds import GlyphClassifier
from hwr.text.direction import in_logical_order
from hwr.text.readings import UNREADABLE, Reading, Symbol

Watch: TypeAlias = Callable[[str, Any], None]
"""Is told each step's name and the batch that it gave."""

_COARSE_TO_FINE = get_args(Level)
_BATCH = 256  # regions whose features are in memory at once
_BLANK_CONTRAST = 12  # shades between the darkest and lightest pixel, under which nothing can be written
_WORD_GAP = Symbol(" ", 1.0)


class Survey:
    """An input with what has been found and cut in it, so that pipelines which would do the same do it once."""

    def __init__(self, whole: Region) -> None:
        self.whole = whole
        self.found: dict[Hashable, Sequence[Any]] = {}
        self.lines: dict[Hashable, Region] = {}


class Cut(NamedTuple):
    """A line, and its glyphs if a step has cut it into any."""

    line: Region
    glyphs: list[Region] | None = None

    @property
    def pieces(self) -> list[Region]:
        return [self.line] if self.glyphs is None else self.glyphs


class _Route(NamedTuple):
    """The steps that an input of one level goes through, up to its features."""

    cleaners: list[Link]
    finder: Link | None
    """The first segmenter, if it gives lines."""
    segmenters: list[Link]
    """The others."""
    finds_as: Hashable
    cuts_as: Hashable
    """Routes that are equal in these find the same lines, and cut them alike."""


def _unwatched(step: str, batch: Any) -> None:
    pass


class Pipeline:
    def __init__(self, chain: Chain) -> None:
        self.profile = chain.profile
        self._routes = {level: _route(chain, level) for level in _COARSE_TO_FINE}
        self._extract, self._classify = chain.at("extract"), chain.links[-1]
        self.classifies_glyphs = isinstance(self._classify.step, GlyphClassifier)

    def read(
        self, inputs: Sequence[Survey], constraint: Constraint | None, watch: Watch | None = None
    ) -> list[Outcome]:
        watch = watch or _unwatched
        cuts = [self.cut(survey, range(self.find(survey, watch)), watch) for survey in inputs]
        every = self.spell([cut for of_input in cuts for cut in of_input], constraint, watch)
        spelt = iter(every if constraint else by_columns(every, self.respell))
        pairs = zip(inputs, cuts, strict=True)
        return [outcome_of(survey.whole.box, [next(spelt) for _ in of_input]) for survey, of_input in pairs]

    def with_what_is_beside(self, survey: Survey, outcome: Outcome) -> Outcome:
        """A sign's other lines follow those that were sought. No pattern speaks of them."""
        finder = self._routes[survey.whole.level].finder
        if not (finder and outcome.lines and self.profile.order == "score"):
            return outcome
        cuts = [Cut(line) for line in finder.call("beside", survey.whole, outcome.lines[0].box)]
        others = [line for each in self.spell(cuts, None) for line in outcome_of(survey.whole.box, [each]).lines]
        return outcome._replace(lines=without_rivals([*outcome.lines, *others]))

    def finds_as(self, level: Level) -> Hashable:
        """Pipelines that are equal in this find the same lines in an input."""
        return self._routes[level].finds_as

    def find(self, survey: Survey, watch: Watch = _unwatched) -> int:
        """How many lines there are. None is cut out yet."""
        region, route = survey.whole, self._routes[survey.whole.level]
        if route.finds_as not in survey.found:
            for link in route.cleaners if region.image.size else ():
                region = link.call("preprocess", region)
                watch(link.key, [region])
            found = [region] if region.image.size else []
            is_sought = found and route.finder and region.legible
            survey.found[route.finds_as] = route.finder.call("find", region) if route.finder and is_sought else found
        return len(survey.found[route.finds_as])

    def cut(self, survey: Survey, numbers: Iterable[int], watch: Watch = _unwatched) -> list[Cut]:
        """Some of the lines that were found, as this pipeline's classifier needs them."""
        route = self._routes[survey.whole.level]
        lines = (self._line(survey, route, number) for number in numbers)
        cuts = [Cut(line) for line in lines if line.image.size]
        if route.finder:
            watch(route.finder.key, [cut.line for cut in cuts])
        for link in route.segmenters:
            if link.step.gives == "glyph":
                cuts = [Cut(cut.line, _segment(link, cut.pieces)) for cut in cuts]
            else:
                cuts = [Cut(line) for cut in cuts for line in _segment(link, cut.pieces)]
            watch(link.key, [piece for cut in cuts for piece in cut.pieces])
        return cuts

    def spell(self, cuts: Sequence[Cut], constraint: Constraint | None, watch: Watch = _unwatched) -> list[Spelt]:
        """They are read as one batch."""
        lines = [cut.line for cut in cuts if cut.glyphs is None]
        glyphs = [glyph for cut in cuts for glyph in cut.glyphs or ()]
        # A constraint speaks of a whole line in logical order, so whatever is not yet that is read freely.
        is_as_shown = self.profile.direction == "rtl" and not self._classify.step.reorders
        one_glyph = constrain(glyph=True) if glyphs and not self.classifies_glyphs else None
        of_lines = self._readings(lines, None if is_as_shown else constraint, watch)
        of_glyphs = self._readings(glyphs, one_glyph, watch)
        spelt = []
        for cut in cuts:
            if cut.glyphs is not None:
                spelt.append(self._ordered(cut.line, *self._in_context(cut.glyphs, of_glyphs), constraint))
            elif is_as_shown:
                spelt.append(self._ordered(cut.line, next(of_lines), [], constraint))
            else:
                spelt.append(Spelt(cut.line, self.profile, next(of_lines)))
        return spelt

    def respell(self, spelt: Spelt, constraint: Constraint | None) -> Spelt:
        """The same line under another constraint."""
        from hwr.constraints.spelling import spell

        if spelt.glyphs and constraint:
            return spelt._replace(symbols=spell(spelt.symbols, constraint))
        return spelt._replace(symbols=self.spell([Cut(spelt.line)], constraint)[0].symbols)

    def _line(self, survey: Survey, route: _Route, number: int) -> Region:
        if (key := (route.cuts_as, number)) not in survey.lines:
            found = survey.found[route.finds_as][number]
            line = found if isinstance(found, Region) or not route.finder else route.finder.call("cut", found)
            survey.lines[key] = line.replace(level="line") if route.finder else line
        return survey.lines[key]

    def _readings(self, regions: list[Region], constraint: Constraint | None, watch: Watch) -> Iterator[Reading]:
        for start in range(0, len(regions), _BATCH):
            chunk = regions[start : start + _BATCH]
            readings: list[Reading] = [() if region.legible else [Symbol(UNREADABLE, 0.0)] for region in chunk]
            if inked := [index for index, region in enumerate(chunk) if region.legible and not is_blank(region)]:
                batch = [chunk[index] for index in inked]
                for link in self._extract:
                    batch = link.each("extract", batch)
                    watch(link.key, batch)
                found = self._classify.each("classify", batch, constraint)
                for index, reading in zip(inked, found, strict=True):
                    readings[index] = reading
            yield from readings

    def _in_context(self, glyphs: list[Region], readings: Iterator[Reading]) -> tuple[Reading, list[Region]]:
        """A line's symbols from those of its glyphs, and the glyph of each."""
        symbols: list[Symbol] = []
        owners: list[Region] = []
        for glyph, reading in zip(glyphs, readings, strict=False):
            own = [_WORD_GAP, *reading] if glyph.starts_word and symbols and reading else reading
            symbols += own
            owners += [glyph] * len(own)
        return self._classify.each("in_context", symbols, [glyph.box for glyph in owners]) if owners else [], owners

    def _ordered(self, line: Region, shown: Reading, glyphs: list[Region], constraint: Constraint | None) -> Spelt:
        """From symbols that stand as they do on the page, and that were read without the constraint."""
        symbols = shown
        if self.profile.direction == "rtl":
            places, symbols = in_logical_order(shown)
            glyphs = glyphs and [glyphs[place] for place in places]
        if constraint and symbols:
            from hwr.constraints.spelling import spell

            symbols = spell(symbols, constraint)
        return Spelt(line, self.profile, symbols, glyphs)


def is_blank(region: Region) -> bool:
    darkest, lightest, _, _ = cv2.minMaxLoc(region.image)
    return lightest - darkest < _BLANK_CONTRAST


def _route(chain: Chain, level: Level) -> _Route:
    fineness = _COARSE_TO_FINE.index
    cleaners = chain.at("preprocess")
    segmenters = [link for link in chain.at("segment") if fineness(link.step.gives) > fineness(level)]
    if cleaners and segmenters and cleaners[-1].key in segmenters[0].step.includes:
        cleaners = cleaners[:-1]
    finder = segmenters.pop(0) if segmenters and segmenters[0].step.gives == "line" else None
    links = [*cleaners, *filter(None, [finder])]
    has_learnt = any(needs_model(step) for link in links for _, step in family(link.key, link.step))
    finds_as = object() if has_learnt else json.encode([link.table for link in links])
    marks = sorted(finder.step.state.items()) if finder and not has_learnt else ()
    return _Route(cleaners, finder, segmenters, finds_as, (finds_as, *((name, a.tobytes()) for name, a in marks)))


def _segment(link: Link, regions: list[Region]) -> list[Region]:
    level = link.step.gives
    found = (part for region in regions for part in (link.call("segment", region) if region.legible else [region]))
    return [part if part.level == level else part.replace(level=level) for part in found if part.image.size]
