"""Takes regions through a chain of steps, to lines of text."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias, get_args

import cv2

from hwr.chain import Chain, Link
from hwr.constraints import Constraint, constrain
from hwr.placing import Placement, extent_in, lie_of, placed, with_outline
from hwr.readings import UNREADABLE, Reading, Symbol
from hwr.regions import Region
from hwr.results import Box, Level, Line
from hwr.steps import GlyphClassifier
from hwr.words import make_line

Watch: TypeAlias = Callable[[str, Any], None]
"""Is told each step's name and the batch that it gave."""

_COARSE_TO_FINE = get_args(Level)
_BATCH = 256  # regions whose features are in memory at once
_TASTE = 4  # lines that show whether a page is the right way up
_BLANK_CONTRAST = 12  # shades between the darkest and lightest pixel, under which nothing can be written
_SAME_PLACE = 0.5  # of the smaller box's area
_WORD_GAP = Symbol(" ", 1.0)


class Outcome(NamedTuple):
    lines: list[Line]
    confidences: list[float]
    """Of every symbol read. Ink that came out as U+FFFD, or as nothing, counts as one of 0."""
    turn: int
    mirrored: bool


class _Cut(NamedTuple):
    """A line, and its glyphs if a step has cut it into any."""

    line: Region
    glyphs: list[Region] | None = None

    @property
    def pieces(self) -> list[Region]:
        return [self.line] if self.glyphs is None else self.glyphs


def _unwatched(step: str, batch: Any) -> None:
    pass


class Pipeline:
    def __init__(self, chain: Chain) -> None:
        self.profile = chain.profile
        self._preprocess, self._segment, self._extract = map(chain.at, ("preprocess", "segment", "extract"))
        self._classify = chain.links[-1]
        self.classifies_glyphs = isinstance(self._classify.step, GlyphClassifier)

    def read(
        self,
        inputs: Sequence[Region],
        constraint: Constraint | None,
        watch: Watch | None = None,
        is_worth: Callable[[Outcome], bool] | None = None,
    ) -> list[Outcome]:
        """With `is_worth`, a few lines of a long page are read first, and the rest only if those pass it."""
        watch = watch or _unwatched
        cuts = [self._cut(self._clean(region, watch), watch) for region in inputs]
        if is_worth and any(len(of_input) > 2 * _TASTE for of_input in cuts):
            tastes = self._read_cuts(inputs, [each[:: len(each) // _TASTE or 1] for each in cuts], constraint, watch)
            if not any(map(is_worth, tastes)):
                return tastes
        return self._read_cuts(inputs, cuts, constraint, watch)

    def _read_cuts(
        self, inputs: Sequence[Region], cuts: list[list[_Cut]], constraint: Constraint | None, watch: Watch
    ) -> list[Outcome]:
        every = [cut for of_input in cuts for cut in of_input]
        lines = [cut.line for cut in every if cut.glyphs is None]
        glyphs = [glyph for cut in every for glyph in cut.glyphs or ()]
        # A constraint speaks of a whole line, so separate glyphs are read freely and then spelt together.
        one_glyph = constrain(glyph=True) if glyphs and not self.classifies_glyphs else None
        of_lines, of_glyphs = self._readings(lines, constraint, watch), self._readings(glyphs, one_glyph, watch)
        return [
            self._outcome(region.box, of_input, of_lines, of_glyphs, constraint)
            for region, of_input in zip(inputs, cuts, strict=True)
        ]

    def _clean(self, region: Region, watch: Watch) -> Region:
        links = self._preprocess if region.image.size else []
        first = next(iter(self._segmenters(region)), None)
        if links and first and links[-1].key in first.step.includes:
            links = links[:-1]
        for link in links:
            region = link.call("preprocess", region)
            watch(link.key, [region])
        return region

    def _segmenters(self, whole: Region) -> list[Link]:
        level = _COARSE_TO_FINE.index(whole.level)
        return [link for link in self._segment if _COARSE_TO_FINE.index(link.step.gives) > level]

    def _cut(self, whole: Region, watch: Watch) -> list[_Cut]:
        cuts = [_Cut(whole)] if whole.image.size else []
        for link in self._segmenters(whole):
            if link.step.gives == "glyph":
                cuts = [_Cut(cut.line, _segment(link, cut.pieces)) for cut in cuts]
            else:
                cuts = [_Cut(line) for cut in cuts for line in _segment(link, cut.pieces)]
            watch(link.key, [piece for cut in cuts for piece in cut.pieces])
        return cuts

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

    def _outcome(
        self,
        page: Box,
        cuts: list[_Cut],
        of_lines: Iterator[Reading],
        of_glyphs: Iterator[Reading],
        constraint: Constraint | None,
    ) -> Outcome:
        scored, confidences = [], []
        for cut in cuts:
            if cut.glyphs is None:
                symbols = next(of_lines)
                line = self._whole_line(cut.line, symbols, page)
            else:
                symbols, boxes = self._spelt([(glyph, next(of_glyphs)) for glyph in cut.glyphs], constraint)
                line = self._line_of_glyphs(cut, symbols, boxes, page)
            confidences += [s.confidence * (s.text != UNREADABLE) for s in symbols if s.text != " "] or [0.0]
            if line is None:
                continue
            merit = _merit(line, symbols) if self.profile.order == "score" else line.confidence
            if (merit >= self.profile.min_confidence or not cut.line.legible) and merit >= cut.line.least_confidence:
                scored.append((cut.line.score * merit, line))
        lines = _best_first(scored) if self.profile.order == "score" else [line for _, line in scored]
        return Outcome(lines, confidences, *lie_of([cut.line for cut in cuts]))

    def _spelt(self, glyphs: list[tuple[Region, Reading]], constraint: Constraint | None) -> tuple[Reading, list[Box]]:
        """A line's symbols from those of its glyphs, and a box for each."""
        symbols: list[Symbol] = []
        boxes: list[Box] = []
        for glyph, reading in glyphs:
            own = [_WORD_GAP, *reading] if glyph.starts_word and symbols and reading else reading
            symbols += own
            boxes += [glyph.box] * len(own)
        spelt = self._classify.each("in_context", symbols, boxes) if boxes else []
        if constraint and spelt:
            from hwr.constraints.spelling import spell

            spelt = spell(spelt, constraint)
        return spelt, boxes

    def _whole_line(self, region: Region, symbols: Reading, page: Box) -> Line | None:
        width = region.image.shape[1]

        def locate(spans: list[range]) -> Placement:
            edges = []
            for span in spans:
                left = (symbols[span[0]].extent or (0, width))[0]
                right = (symbols[span[-1]].extent or (0, width))[1]
                left = min(max(left, 0), width - 1)
                edges.append((left, min(max(right, left + 1), width)))
            return placed(region, edges, page)

        return make_line(symbols, locate, self.profile.word_ends, region.block)

    def _line_of_glyphs(self, cut: _Cut, symbols: Reading, boxes: list[Box], page: Box) -> Line | None:
        def locate(spans: list[range]) -> Placement:
            words = [Box.around(boxes[span.start : span.stop]) for span in spans]
            return with_outline(cut.line, *extent_in(cut.line, cut.pieces), words, page)

        return make_line(symbols, locate, self.profile.word_ends, cut.line.block)


def is_blank(region: Region) -> bool:
    darkest, lightest, _, _ = cv2.minMaxLoc(region.image)
    return lightest - darkest < _BLANK_CONTRAST


def _segment(link: Link, regions: list[Region]) -> list[Region]:
    level = link.step.gives
    found = (part for region in regions for part in (link.call("segment", region) if region.legible else [region]))
    return [part if part.level == level else part.replace(level=level) for part in found if part.image.size]


def _merit(line: Line, symbols: Reading) -> float:
    """U+FFFD makes a word doubtful. That is no reason to drop what is plain beside it, or to prefer a part of that."""
    if UNREADABLE not in line.text:
        return line.confidence
    spelt = [symbol.confidence for symbol in symbols if symbol.text not in (UNREADABLE, " ")]
    return max(line.confidence, math.prod(spelt) if len(spelt) > line.text.count(UNREADABLE) else 0)


def _best_first(scored: list[tuple[float, Line]]) -> list[Line]:
    """Of rival readings of one place, only the best is kept."""
    kept: list[Line] = []
    for _, line in sorted(scored, key=lambda pair: -pair[0]):
        box = line.box
        if all(box.within(other.box).area <= _SAME_PLACE * min(box.area, other.box.area) for other in kept):
            kept.append(line)
    return kept
