"""The automaton that classifiers consult, and its simplest kinds."""

import unicodedata
from collections.abc import Hashable, Sequence
from typing import Any

from hwr.errors import UsageError


class Constraint:
    """A deterministic automaton over the characters of a whole line. It can be pickled, and shared between threads."""

    start: Hashable = 0

    def step(self, state: Any, text: str) -> Hashable | None:
        """The state after `text`, or None where no accepted line goes on so."""
        for char in text:
            if (state := self.advance(state, char)) is None:
                return None
        reached: Hashable = state
        return reached

    def advance(self, state: Any, char: str) -> Hashable | None:
        """`step` for one character."""
        raise NotImplementedError

    def accepts(self, state: Any) -> bool:
        raise NotImplementedError

    def following(self, state: Any, among: frozenset[str]) -> frozenset[str]:
        """Those of some characters that can come next. A few more may be let through, where that is much quicker."""
        return frozenset(char for char in among if self.advance(state, char) is not None)

    def kind_of(self, char: str) -> Hashable:
        """Characters of one kind lead from any state to the same state, so a search need try only one of them."""
        return char

    def matches(self, text: str) -> bool:
        state = self.step(self.start, text)
        return state is not None and self.accepts(state)


class AllowList(Constraint):
    """Any line of the given characters. A gap is not ink, so a space is always allowed."""

    def __init__(self, characters: str) -> None:
        if not characters.strip():
            raise UsageError("the allow-list is empty: give the characters that may be read, such as 0123456789")
        self._characters = frozenset(unicodedata.normalize("NFC", characters) + " ")

    def advance(self, state: int, char: str) -> int | None:
        return state if char in self._characters else None

    def accepts(self, state: int) -> bool:
        return True

    def kind_of(self, char: str) -> bool:
        return char in self._characters


class OneGlyph(Constraint):
    """One character, with any combining marks. The state says whether it has been read."""

    start = False

    def advance(self, state: bool, char: str) -> bool | None:
        is_mark = unicodedata.category(char).startswith("M")
        return True if is_mark == state and not char.isspace() else None

    def accepts(self, state: bool) -> bool:
        return state


class AllOf(Constraint):
    """What each of several constraints accepts."""

    def __init__(self, parts: Sequence[Constraint]) -> None:
        self._parts = parts
        self.start = tuple(part.start for part in parts)

    def advance(self, state: tuple[Hashable, ...], char: str) -> Hashable | None:
        reached = []
        for part, own in zip(self._parts, state, strict=True):
            if (after := part.advance(own, char)) is None:
                return None
            reached.append(after)
        return tuple(reached)

    def accepts(self, state: tuple[Hashable, ...]) -> bool:
        return all(part.accepts(own) for part, own in zip(self._parts, state, strict=True))

    def kind_of(self, char: str) -> Hashable:
        return tuple(part.kind_of(char) for part in self._parts)

    def following(self, state: tuple[Hashable, ...], among: frozenset[str]) -> frozenset[str]:
        for part, own in zip(self._parts[::-1], state[::-1], strict=True):  # a lexicon, which narrows most, is last
            among = part.following(own, among)
        return among
