"""A character n-gram model, kept as a trie in flat arrays that are used as they lie in the model file."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable
from functools import cache

import numpy as np

from hwr import ModelError, State, unpack_texts

PREFIX = "lm/"
NGRAMS = 350_000
"""How many a model keeps by default. Each takes 11 bytes."""
MIN_COUNT = 10
"""A user's text may be private, so by default a model keeps nothing of it that is rarer than this."""
COST_UNIT = 1 / 16
"""Nats in one step of a stored cost, which is a byte."""
NUMBER = "0"
"""Stands for any run of digits, so that the model has no say in which digits a number has, or how many."""
DIGITS = re.compile(r"\d+")
ROOT = 0
UNKNOWN = -1
UNKNOWN_COST = 12.0

Tokens = tuple[int, ...]


class LanguageModel:
    """Node 0 is the empty n-gram, and the others follow in order of length, parent and last character.

    For each node, `tokens` has its last character, `costs` that character's cost after its parent, `children` where its
    children begin, `shorter` its longest proper suffix that has children, and `backoffs` the cost of going there.
    It has no say in a line whose symbols cost more than `strangest` on average.
    """

    def __init__(self, state: State) -> None:
        try:
            characters = unpack_texts(state[PREFIX + "characters"])
            arrays = [state[PREFIX + name] for name in ("tokens", "costs", "backoffs", "children", "shorter")]
            self.weight, self.bonus = map(float, state[PREFIX + "weights"])
            [self.strangest] = state.get(PREFIX + "strangest", np.array([np.inf])).tolist()
            _check(*arrays)
        except (KeyError, TypeError, ValueError) as cause:
            raise ModelError(f"the model's language model is damaged: {cause}") from cause
        self._tokens, self._costs, self._backoffs, self._children, self._shorter = (array.data for array in arrays)
        self._token_of = {char: token for token, char in enumerate(characters)}
        self._number = self._token_of.get(NUMBER)
        # Lines break anywhere, so a line is scored as if it stood between two of the commonest mark between words.
        self.gap = gap_among(characters)
        self._gap_tokens = self.tokens(self.gap)
        self.start = self.advance(ROOT, self._gap_tokens)[1]

    def tokens(self, text: str) -> Tokens:
        return tuple(self._token_of.get(char, UNKNOWN) for char in DIGITS.sub(NUMBER, text))

    def advance(self, node: int, tokens: Tokens) -> tuple[float | None, int]:
        """The cost of some characters in nats, or None for a digit that goes on a number; and the node after them."""
        last_tokens, children = self._tokens, self._children
        cost = 0.0
        for token in tokens:
            if token == self._number and node != ROOT and last_tokens[node] == token:
                return None, node
            while True:
                end = children[node + 1]
                child = bisect_left(last_tokens, token, children[node], end)
                if child < end and last_tokens[child] == token:
                    cost += self._costs[child]
                    node = child if children[child] < children[child + 1] else self._shorter[child]
                    break
                if node == ROOT:
                    cost += UNKNOWN_COST / COST_UNIT
                    break
                cost += self._backoffs[node]
                node = self._shorter[node]
        return cost * COST_UNIT, node

    def ending(self, node: int) -> float:
        """The cost of a word's ending here."""
        return self.advance(node, self._gap_tokens)[0] or 0.0


@cache
def is_in_word(char: str) -> bool:
    return unicodedata.category(char)[0] in "LM"


def gap_among(characters: Iterable[str]) -> str:
    """What stands between words, given a text's characters with the commonest first."""
    return next((char for char in characters if not is_in_word(char) and not char.isnumeric()), " ")


def _check(*arrays: np.ndarray) -> None:
    """Every walk stays inside the arrays, and ends."""
    tokens, costs, backoffs, children, shorter = arrays
    count = len(tokens)
    if any(array.dtype.kind not in "iu" for array in arrays):
        raise ValueError("its arrays must hold integers")
    if {tokens.shape, costs.shape, backoffs.shape, shorter.shape, children[1:].shape} != {(count,)}:
        raise ValueError("its arrays differ in length")
    unsigned = children.dtype.kind == shorter.dtype.kind == "u"
    if not unsigned or children.max() > count or (shorter >= np.arange(count, dtype=np.uint32).clip(1)).any():
        raise ValueError("its links lead outside it")
