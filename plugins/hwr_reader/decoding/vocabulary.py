"""A net's classes, and what a constraint and a language model make of each."""

from collections.abc import Hashable, Sequence

from hwr import UNREADABLE, Constraint
from hwr_reader.decoding.language import ROOT, LanguageModel

DEAREST = 6.0
"""The most nats that a language model may charge for one symbol, so that a name that is plainly written stands."""


class Vocabulary:
    def __init__(self, symbols: Sequence[str], language: LanguageModel | None) -> None:
        self.texts = ["", *symbols]
        self.space = self.texts.index(" ") if " " in symbols else -1
        self.language = language
        self._tokens: dict[int, tuple[int, ...]] = {}
        self._starting: dict[str, list[int]] = {}
        for label, text in enumerate(symbols, 1):
            self._starting.setdefault(text[:1], []).append(label)
        self._initials = frozenset(self._starting) - {""}

    def allowed(self, constraint: Constraint, state: Hashable) -> list[int]:
        return [
            label
            for char in sorted(constraint.following(state, self._initials))
            for label in self._starting[char]
            if self.texts[label] == char or constraint.step(state, self.texts[label]) is not None
        ]

    def price(self, node: int, label: int) -> tuple[float, float, int]:
        """What a symbol adds to a score after a node of the language model, its cost there, and the next node."""
        language = self.language
        if language is None:
            return 0.0, 0.0, node
        if (tokens := self._tokens.get(label)) is None:
            tokens = self._tokens[label] = language.tokens(self.texts[label].replace(UNREADABLE, ""))
        if not tokens:
            return 0.0, 0.0, ROOT
        cost, node = language.advance(node, tokens)
        if cost is None:
            return 0.0, 0.0, node
        if cost > DEAREST:
            cost = DEAREST
        return language.bonus - language.weight * cost, cost, node

    def ending(self, node: int, label: int) -> float:
        """What it adds to a score that the line ends after this symbol. A letter must be able to end a word."""
        if self.language is None or not self.texts[label][:1].isalpha():
            return 0.0
        return -self.language.weight * min(self.language.ending(node), DEAREST)
