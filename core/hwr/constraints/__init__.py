"""Allow-lists, patterns and lexicons, as one automaton that classifiers consult while they search."""

from collections.abc import Hashable, Iterable


class Constraint:
    """A deterministic automaton over the characters of a whole line."""

    start: Hashable = 0

    def step(self, state: Hashable, text: str) -> Hashable | None:
        """The state after `text`, or None where no accepted line goes on so."""
        raise NotImplementedError

    def accepts(self, state: Hashable) -> bool:
        raise NotImplementedError

    def matches(self, text: str) -> bool:
        state = self.step(self.start, text)
        return state is not None and self.accepts(state)


def constrain(
    allow: str | None = None, pattern: str | None = None, lexicon: Iterable[str] | None = None, glyph: bool = False
) -> Constraint | None:
    """The automaton that accepts what all the given limits do; None without any."""
    return None
