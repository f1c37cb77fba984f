"""Reading a letter from its parts, with the three classifiers of Phạm Anh Phương (2010)."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import Any, ClassVar

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

import hwr
from hwr import Floats, Parts
from hwr_vietnamese.context import Context
from hwr_vietnamese.letters import DOT_BELOW, HORN, LETTERS, Spelling, put_together, take_apart

MARKED = ""
"""What `letters` answers for any letter with marks, which `bodies` and `marks` then read."""


def shown_by(parts: Parts, letter: str) -> Spelling:
    """The letter as it was taken apart: a horn may have gone with the marks, and a dot stayed with the body."""
    body, above, dot = take_apart(letter)
    pieces_above, dots = parts["found"]
    bare = unicodedata.normalize("NFD", body)
    if HORN in bare and pieces_above > len(above):
        body, above = bare.replace(HORN, ""), HORN + above
    if dot and not dots:
        body, dot = unicodedata.normalize("NFC", body + DOT_BELOW), False
    return Spelling(body, above, dot)


class Compose(hwr.GlyphClassifier):
    """Reads a plain letter or digit with `letters`, and one with marks by its body (`bodies`) and its `marks`.

    Each of the three is a glyph classifier of vectors. Only Vietnamese letters of the profile's alphabet, and the
    training labels, are composed; a body and marks that were never seen together can still be read.
    """

    takes: ClassVar[hwr.Kind] = "parts"

    letters: hwr.GlyphClassifier
    bodies: hwr.GlyphClassifier
    marks: hwr.GlyphClassifier

    def __post_init__(self) -> None:
        for name, step in structs.asdict(self).items():
            if not (isinstance(step, hwr.GlyphClassifier) and step.takes == "vectors" and hasattr(step, "fit")):
                raise ValueError(f"`{name}` must be a step that learns to classify glyphs from vectors")

    def fit(self, inputs: Sequence[Parts], labels: Sequence[str], training: hwr.Training) -> None:
        wholes, bodies, marks = [], [], []
        for parts, label in zip(inputs, labels, strict=True):
            if parts:
                spelling = shown_by(parts, label)
                # A label such as "ng" or "àn" cannot be put together from one body and its marks.
                plain = spelling == Spelling(label) or put_together(spelling) != label
                wholes.append((parts["whole"], label if plain else MARKED))
                if not plain:
                    bodies.append((parts["body"], spelling.body))
                    marks.append((parts["marks"], spelling.above))
        if not wholes:
            raise hwr.DatasetError("every image is blank")
        for step, lessons in (self.letters, wholes), (self.bodies, bodies), (self.marks, marks):
            _teach(step, lessons, structs.replace(training, writers=(), prepare=None))
        composed = {*self._spellings} & {*LETTERS} & {*training.alphabet}
        self.state = {"classes": hwr.pack_texts(sorted({*labels} | composed))}

    @property
    def _spellings(self) -> list[str]:
        every = product((False, True), self.bodies.classes, self.marks.classes)
        return [put_together(Spelling(body, above, dot)) for dot, body, above in every]

    @cached_property
    def _columns(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The class of each plain letter; and, without a dot and with one, of each pair of body and marks.

        What is no letter has the number after the last class.
        """
        column = defaultdict(lambda: len(self.classes), {letter: at for at, letter in enumerate(self.classes)})
        plain, composed = ([column[letter] for letter in each] for each in (self.letters.classes, self._spellings))
        return np.array(plain), np.array(composed).reshape(2, -1)

    def probabilities(self, batch: Sequence[Parts]) -> Floats:
        plain, composed = self._columns
        nothing = len(self.classes)
        chances = np.zeros((len(batch), nothing + 1), np.float32)
        if rows := [row for row, parts in enumerate(batch) if parts]:
            wholes, bodies, marks = (
                _ask(step, [batch[row][name] for row in rows])
                for step, name in ((self.letters, "whole"), (self.bodies, "body"), (self.marks, "marks"))
            )
            for row, whole, body, above in zip(rows, wholes, bodies, marks, strict=True):
                columns = composed[int(batch[row]["found"][1] > 0)]
                joint = np.bincount(columns, np.outer(body, above).ravel(), nothing + 1)
                chances[row] = whole[plain == nothing].sum() * joint / max(joint[:nothing].sum(), 1e-12)
                chances[row, plain] += whole
        return self._context.hedge(chances[:, :nothing])

    def classify(self, batch: Sequence[Parts], constraint: hwr.Constraint | None) -> list[hwr.Reading]:
        readings = super().classify(batch, constraint)
        return [reading if parts else () for reading, parts in zip(readings, batch, strict=True)]

    def in_context(self, symbols: hwr.Reading, boxes: Sequence[hwr.Box]) -> hwr.Reading:
        return self._context.reconsider(symbols, boxes)

    @cached_property
    def _context(self) -> Context:
        return Context(self.classes)


def _teach(step: Any, lessons: list[tuple[Floats, str]], training: hwr.Training) -> None:
    names = [name for _, name in lessons]
    if len(set(names)) > 1:
        step.fit(np.array([vector for vector, _ in lessons]), names, training)
    else:  # nothing to tell apart, as in a dataset without marks
        step.state = {"classes": hwr.pack_texts(names[:1] or [""])}


def _ask(step: hwr.GlyphClassifier, vectors: list[Floats]) -> Floats:
    return step.probabilities(np.array(vectors)) if len(step.classes) > 1 else np.ones((len(vectors), 1))
