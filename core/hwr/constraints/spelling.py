"""Chooses among the readings of a line's separate glyphs, so that the whole line meets a constraint."""

from collections.abc import Sequence

from hwr.constraints import Constraint
from hwr.readings import Symbol


def spell(symbols: Sequence[Symbol], constraint: Constraint) -> list[Symbol]:
    """One symbol for each given: itself or an alternative. A space that must go is left with no text."""
    raise NotImplementedError
