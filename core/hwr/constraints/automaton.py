"""The automaton that classifiers consult, and its simplest kinds."""

import unicodedata
from collections.abc import Collection, Hashable, Sequence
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

    def following(self, state: Any) -> Collection[str] | None:
        """Characters that include all that can come next, which spares a search from trying the rest; or None."""
        return None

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

    def following(self, state: int) -> Collection[str]:
        return self._characters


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

    def following(self, state: tuple[Hashable, ...]) -> Collection[str] | None:
        known = (part.following(own) for part, own in zip(self._parts, state, strict=True))
        return min((characters for characters in known if characters is not None), key=len, default=None)
