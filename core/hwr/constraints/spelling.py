"""Chooses among the readings of a line's separate glyphs, so that the whole line meets a constraint."""

import math
from collections.abc import Hashable, Iterator, Sequence
from heapq import nlargest

from hwr.constraints import Constraint
from hwr.text.readings import UNREADABLE, Symbol

_BEAM = 64
_LEAST_CHANCE = 1e-9  # keeps a reading possible that a classifier rules out


def spell(symbols: Sequence[Symbol], constraint: Constraint) -> list[Symbol]:
    """One symbol for each given: itself or an alternative. A space that must go is left with no text.

    Each keeps its own probability, so ink that fits badly stays unsure. Where no choice fits, all are U+FFFD.
    """
    beam: dict[Hashable, tuple[float, tuple[tuple[str, float], ...]]] = {constraint.start: (0.0, ())}
    for symbol in symbols:
        reached: dict[Hashable, tuple[float, tuple[tuple[str, float], ...]]] = {}
        for state, (score, chosen) in beam.items():
            for after, choice, chance in _moves(symbol, constraint, state):
                total = score + math.log(max(chance, _LEAST_CHANCE))
                if after not in reached or total > reached[after][0]:
                    reached[after] = total, (*chosen, choice)
        beam = dict(nlargest(_BEAM, reached.items(), key=lambda item: item[1][0]))
    best = next((chosen for state, (_, chosen) in beam.items() if constraint.accepts(state)), None)
    if best is None:
        return [symbol if symbol.text.isspace() else Symbol(UNREADABLE, 0.0, symbol.extent) for symbol in symbols]
    return [_as(symbol, *choice) for symbol, choice in zip(symbols, best, strict=True)]


def _moves(
    symbol: Symbol, constraint: Constraint, state: Hashable
) -> Iterator[tuple[Hashable, tuple[str, float], float]]:
    """Each state that a symbol can lead to, with the choice that does so and how likely that is."""
    for choice in _choices(symbol):
        if (after := constraint.step(state, choice[0])) is not None:
            yield after, choice, choice[1]
    if symbol.text.isspace():
        yield state, ("", 1.0), symbol.confidence / 2  # a gap is not ink: closing it is a choice, not a misreading


def _choices(symbol: Symbol) -> list[tuple[str, float]]:
    return [(symbol.text, symbol.confidence), *symbol.alternatives]


def _as(symbol: Symbol, text: str, chance: float) -> Symbol:
    others = tuple(choice for choice in _choices(symbol) if choice[0] != text) if text else ()
    return Symbol(text, chance, symbol.extent, others)
