"""What classify steps give: for each region, a sequence of symbols."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

UNREADABLE = "\ufffd"
"""Stands for ink that the alphabet cannot spell."""


class Symbol(NamedTuple):
    """A character, a stack or a space. A word's confidence is the product of its symbols'."""

    text: str
    confidence: float
    extent: tuple[float, float] | None = None
    """Its left and right in the region's pixels, or None for the whole region."""
    alternatives: tuple[tuple[str, float], ...] = ()
    """What else it could be, with probabilities, likeliest first. An empty text means nothing at all."""


Reading: TypeAlias = Sequence[Symbol]
