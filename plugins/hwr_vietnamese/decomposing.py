"""Taking a written letter apart: its body, the marks above it and a dot below."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

import hwr
from hwr import Box, Floats, Parts, Region
from hwr_imaging.glyphs.ink import Components, ink_of, on_paper

SUNK = 0.12
"""Of the body's height. The middle of a mark may be this far below the body's top, as a tone is beside a horn."""
DOT = 0.55
"""Of the body's height. A piece below the body that is larger is one of the body's strokes."""
CORE = 0.62
"""Ink above this is a stroke's core. Taking only that parts the marks that blur has joined to their letter."""
HEAD = 0.35
"""The top share of a letter, in which its marks show even where they touch it."""
HEAD_WEIGHT, PLACE_WEIGHT, FOUND_WEIGHT = 0.7, 0.25, 0.4
"""How much the head, the marks' place, and finding any at all count beside a shape, whose vector has length 1."""


class Anatomy(NamedTuple):
    """The pieces of ink in each role."""

    body: list[int]
    above: list[int]
    dot: list[int]


def dissect(pieces: Components) -> Anatomy:
    """The body is the tall, heavy, low piece and whatever stands level with it; the rest is above or below."""
    whole = pieces.box(list(pieces.boxes))

    def bulk(number: int) -> float:
        box = pieces.boxes[number]
        return float(box.height * pieces.areas[number] ** 0.5 * (box.bottom - whole.top) ** 2)

    body = [max(pieces.boxes, key=bulk)]
    while True:
        frame = pieces.box(body)
        others = pieces.boxes.keys() - body
        above = [number for number in others if _is_above(pieces.boxes[number], frame)]
        dot = [number for number in others if _is_dot(pieces.boxes[number], frame)]
        if not (loose := others.difference(above, dot)):
            return Anatomy(body, above, dot)
        body += loose


def _is_above(box: Box, body: Box) -> bool:
    return (box.top + box.bottom) / 2 < body.top + SUNK * body.height and box.top < body.top


def _is_dot(box: Box, body: Box) -> bool:
    return (box.top + box.bottom) / 2 > body.bottom and max(box.width, box.height) < DOT * body.height


def _place(marks: Box, body: Box, pen: float, count: int) -> list[float]:
    """What normalising the marks loses, and what tells a dot from a dash or a horn from a hook."""
    sizes = np.log([marks.width / body.height, marks.height / body.height, max(marks.width, marks.height) / pen])
    across = (marks.left + marks.right - body.left - body.right) / body.height
    lift = 2 * (body.top - marks.bottom) / body.height
    return [*(0.7 * sizes), np.clip(across, -2, 2), np.clip(lift, -1, 1), 0.5 * min(count, 3)]


class Decompose(hwr.Extractor):
    """Takes a letter apart into its body, the marks above it and a dot below, and describes each.

    `body` and `marks` are chains of extract steps, from regions to vectors, that learn nothing. The marks above are
    described together, with the top of the whole letter, so they may touch each other or the body, stand side by side
    or break in two.
    """

    gives: ClassVar[hwr.Kind] = "parts"

    body: list[hwr.Extractor]
    marks: list[hwr.Extractor]

    def __post_init__(self) -> None:
        for name, steps in {"body": self.body, "marks": self.marks}.items():
            if [*(step.takes for step in steps), "vectors"] != ["regions", *(step.gives for step in steps)]:
                raise ValueError(f"the steps of `{name}` must lead from regions to vectors")
            if any(hasattr(step, "fit") for step in steps):
                raise ValueError(f"the steps of `{name}` cannot be ones that learn")

    def extract(self, batch: Sequence[Region]) -> list[Parts]:
        """Each item has the vectors `whole`, `body` and `marks`, and what was `found`. Blank paper has nothing."""
        cuts = [_cut_up(ink_of(region.image)) for region in batch]
        inked = [cut for cut in cuts if cut]
        wholes = _describe(self.body, [cut.whole for cut in inked])
        bodies = _describe(self.body, [cut.body for cut in inked])
        heads = _describe(self.marks, [cut.head for cut in inked])
        marks = _describe(self.marks, [cut.marks for cut in inked])
        return [
            {
                "whole": np.concatenate([next(wholes), FOUND_WEIGHT * np.sign(cut.found)]),
                "body": next(bodies),
                "marks": np.concatenate([next(marks), HEAD_WEIGHT * next(heads), PLACE_WEIGHT * cut.place]),
                "found": cut.found,
            }
            if cut
            else {}
            for cut in cuts
        ]


def _describe(steps: list[hwr.Extractor], inks: list[Floats]) -> Iterator[Floats]:
    batch: Any = [Region(on_paper(ink), "glyph") for ink in inks]
    for step in steps if batch else ():
        batch = step.extract(batch)
    return iter(list(batch))


class _Cut(NamedTuple):
    whole: Floats
    body: Floats
    head: Floats
    marks: Floats
    place: Floats
    found: Floats
    """How many pieces stand apart above the body, and how many below."""


def _cut_up(ink: Floats) -> _Cut | None:
    pieces = Components.of(ink, CORE)
    if not pieces.boxes:
        return None
    body, above, dot = dissect(pieces)
    frame = pieces.box(body)
    upper = pieces.cut(ink, body + above)
    head = upper[: round(HEAD * len(upper)) + 1]
    marks = pieces.cut(ink, above) if above else head
    place = _place(pieces.box(above), frame, pieces.pen, len(above)) if above else [0.0] * 6
    whole = pieces.cut(ink, body + above + dot)
    found = np.array([len(above), len(dot)], np.float32)
    return _Cut(whole, pieces.cut(ink, body), head, marks, np.array(place, np.float32), found)
