"""Allow-lists, patterns and lexicons, as one automaton that classifiers consult while they search."""

from collections.abc import Iterable

from hwr.constraints.automaton import AllOf, AllowList, Constraint, OneGlyph

__all__ = ["Constraint", "constrain"]


def constrain(
    allow: str | None = None,
    pattern: str | None = None,
    lexicon: Iterable[str] | None = None,
    glyph: bool = False,
    same: Iterable[tuple[str, str]] = (),
) -> Constraint | None:
    """The automaton that accepts what all the given limits do; None without any.

    `same` holds pairs of spellings of which either is looked up as the other in the lexicon.
    """
    parts: list[Constraint] = []
    if allow is not None:
        parts.append(AllowList(allow))
    if glyph:
        parts.append(OneGlyph())
    if pattern is not None:
        from hwr.constraints.pattern import Pattern

        parts.append(Pattern(pattern))
    if lexicon is not None:
        from hwr.constraints.lexicon import Lexicon

        parts.append(Lexicon(lexicon, same))
    return AllOf(parts) if len(parts) > 1 else next(iter(parts), None)
