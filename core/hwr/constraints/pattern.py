"""A regular expression as a deterministic automaton, of which only the states that a search visits are ever built."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Self

from hwr.constraints.automaton import Constraint
from hwr.constraints.syntax import Anchor, CharacterClass, Choice, Repeat, Tree, parse
from hwr.errors import UsageError

MOST_NODES = 5_000
"""Counted repeats are written out, so this is about the number of characters that they may add up to."""
_REMEMBERED = 1 << 15

_ACCEPTING = 0


class Pattern(Constraint):
    """The lines that `re.fullmatch` would match.

    The expression becomes a graph of nodes that each test a character, test an anchor or only branch. A state is the
    set of nodes where a match may stand, as the bits of an integer.
    """

    def __init__(self, source: str) -> None:
        self._source = unicodedata.normalize("NFC", source)
        self._tests: list[CharacterClass | Anchor | None] = [None]
        self._targets: list[list[int]] = [[]]
        first = self._add_tree(parse(self._source), _ACCEPTING)
        self.start = self._closure([first], at_start=True)
        self._passing = lru_cache(_REMEMBERED)(self._nodes_passing)
        self._after = lru_cache(_REMEMBERED)(self._state_after)
        self._after_group = lru_cache(_REMEMBERED)(self._state_after_group)

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (self._source,)

    def advance(self, state: int, char: str) -> int | None:
        return self._after(state & self._passing(char)) or None

    def accepts(self, state: int) -> bool:
        return bool(state >> _ACCEPTING & 1)

    def kind_of(self, char: str) -> int:
        return self._passing(char)

    def _nodes_passing(self, char: str) -> int:
        classes = {test for test in self._tests if isinstance(test, CharacterClass)}
        holding = {test for test in classes if test.holds(char)}
        return sum(1 << node for node, test in enumerate(self._tests) if test in holding)

    def _state_after(self, passed: int) -> int:
        """The union of what follows each node. It is put together from groups of nodes, which many states share."""
        state = 0
        for place, group in enumerate(passed.to_bytes(len(self._tests) // 8 + 1, "little")):
            if group:
                state |= self._after_group(place, group)
        return state

    def _state_after_group(self, place: int, group: int) -> int:
        nodes = (8 * place + bit for bit in range(8) if group >> bit & 1)
        return self._closure([self._targets[node][0] for node in nodes], at_start=False)

    def _closure(self, nodes: Iterable[int], at_start: bool) -> int:
        """The character tests, and acceptance, that can be reached from some nodes without reading anything."""
        state = 0
        pending = [(node, False) for node in nodes]
        seen = set(pending)
        while pending:
            node, ended = pending.pop()
            test = self._tests[node]
            if node == _ACCEPTING or isinstance(test, CharacterClass):
                state |= (node == _ACCEPTING or not ended) << node
            elif test is None or at_start or not test.at_start:
                ended = ended or (test is not None and not test.at_start)
                found = {(target, ended) for target in self._targets[node]} - seen
                seen |= found
                pending += found
        return state

    def _add_tree(self, tree: Tree, then: int) -> int:
        """Add the nodes that match `tree` and go on to the node `then`. Returns the first."""
        if isinstance(tree, Choice):
            return self._add_node(None, [self._add_sequence(branch, then) for branch in tree.branches])
        if not isinstance(tree, Repeat):
            return self._add_node(tree, [then])
        first = self._add_node(None, [then])
        if tree.most is None:
            self._targets[first].append(self._add_tree(tree.body, first))
        else:
            for _ in range(tree.most - tree.least):
                first = self._add_node(None, [self._add_tree(tree.body, first), then])
        for _ in range(tree.least):
            first = self._add_tree(tree.body, first)
        return first

    def _add_sequence(self, trees: list[Tree], then: int) -> int:
        for tree in reversed(trees):
            then = self._add_tree(tree, then)
        return then

    def _add_node(self, test: CharacterClass | Anchor | None, targets: list[int]) -> int:
        if len(self._tests) >= MOST_NODES:
            raise UsageError(
                f"the pattern is too large: with its repeats written out it has over {MOST_NODES:,} parts. "
                "Use * or + for a long run, and a lexicon for a long list"
            )
        self._tests.append(test)
        self._targets.append(targets)
        return len(self._tests) - 1
