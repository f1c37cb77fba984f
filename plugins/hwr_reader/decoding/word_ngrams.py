"""Which words follow which: a word trigram model that sees further back than the character model does."""

from bisect import bisect_left
from typing import TypeAlias

import numpy as np

from hwr import ModelError, State, unpack_texts
from hwr_reader.decoding.language import COST_UNIT, ROOT

PREFIX = "lm/words/"
ORDER = 3
STRANGER = 0
"""The token of every word that is not listed."""

Context: TypeAlias = tuple[int, ...]
"""The nodes of the last words, longest n-gram first."""


class WordNgrams:
    """A trie laid out as the character model's is. Only nodes that may have children have `children` and `backoffs`.

    `spellings` has an entry for each token: its equal spellings, with spaces between them.
    """

    def __init__(self, state: State) -> None:
        try:
            entries = unpack_texts(state[PREFIX + "spellings"])
            arrays = [state[PREFIX + name] for name in ("tokens", "costs", "backoffs", "children")]
            [self.weight] = state[PREFIX + "weight"].tolist()
            _check(len(entries), *arrays)
        except (KeyError, TypeError, ValueError) as cause:
            raise ModelError(f"the model's language model is damaged: {cause}") from cause
        self._tokens, self._costs, self._backoffs, self._children = (array.data for array in arrays)
        self._token_of = dict(zip(entries, range(len(entries)), strict=True))
        for entry in [entry for entry in entries if " " in entry]:
            self._token_of |= dict.fromkeys(entry.split(), self._token_of[entry])

    def advance(self, context: Context, word: str) -> tuple[float, Context]:
        """How much likelier the context makes the word, in nats; and the context after it."""
        tokens, children, token = self._tokens, self._children, self._token_of.get(word, STRANGER)
        alone = ROOT + 1 + token
        cost, backed_off, after = None, 0, []
        for node in context:
            end = children[node + 1]
            child = bisect_left(tokens, token, children[node], end)
            if child < end and tokens[child] == token:
                cost = self._costs[child] + backed_off if cost is None else cost
                if child < len(self._backoffs):
                    after.append(child)
            else:
                backed_off += self._backoffs[node]
        gain = -backed_off if cost is None else self._costs[alone] - cost
        return gain * COST_UNIT, (*after, alone)[1 - ORDER :]


def _check(words: int, *arrays: np.ndarray) -> None:
    """Every walk stays inside the arrays."""
    tokens, costs, backoffs, children = arrays
    if any(array.dtype.kind not in "iu" or array.ndim != 1 for array in arrays) or children.dtype.kind != "u":
        raise ValueError("its arrays must be rows of integers")
    if not 0 < words < len(backoffs) == len(children) - 1 <= len(tokens) == len(costs):
        raise ValueError("its arrays differ in length")
    if children.max() > len(tokens):
        raise ValueError("its links lead outside it")
