"""CTC beam search over slots, under a constraint and a language model."""

import math
from collections.abc import Callable, Hashable, Sequence
from functools import cache, partial
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from hwr import Constraint
from hwr_reader.decoding.slots import BLANK, DEPTH, Runs
from hwr_reader.decoding.vocabulary import History, Kind, Vocabulary

_BEAM, _MARGIN = 12, 7.0
"""How many hypotheses go on, and how many nats behind the best they may be."""
_PROSE_MARGIN = 5.5
"""With no constraint to remove the best, a language model hardly ever makes up more than this."""
_WIDE_BEAM, _WIDE_MARGIN = 48, 15.0
_KNEE, _SLOPE = -5.0, 0.5
"""Below the knee a net's log probabilities are far too sure, and a wide search flattens them to this slope."""
_INVENTED = -12.0
"""The log probability of a symbol for which there is no ink."""
_PER_STATE = 2
"""How many hypotheses of a wide search may share a state of the constraint."""
_TRIED = 16
"""The most symbols that a wide search tries in one slot from one state."""
_LONGEST_INVENTION = 100

Choices: TypeAlias = list[tuple[float, int]]
Path: TypeAlias = tuple[Any, int, int, float, float, float]
"""The path before a symbol, then the symbol's frame, class, log probability, cost and gain. Tuples are quickest."""
Hypothesis: TypeAlias = tuple[float, Path, History, Hashable, int]
"""Its score, its path, its states in the language model and the constraint, and the class that would merge into it."""

_NO_PATH: Path = (None, -1, BLANK, 0.0, 0.0, 0.0)
_score = itemgetter(0)


class Rival(NamedTuple):
    """Another reading of the symbols from `start` up to `stop`."""

    start: int
    stop: int
    labels: list[int]
    odds: float
    """Against the reading that won."""


class Found(NamedTuple):
    """A reading, with an item in each sequence for each symbol."""

    frames: Sequence[int]
    labels: Sequence[int]
    scores: Sequence[float]
    """The net's log probabilities."""
    costs: Sequence[float]
    """The language model's, in nats."""
    rivals: list[Rival]


def search(runs: Runs, vocabulary: Vocabulary, constraint: Constraint | None) -> Found | None:
    """The likeliest reading that the constraint accepts; None if the net's symbols can spell none."""
    beam = _search_narrowly(runs, vocabulary, constraint)
    # Only likely symbols were tried. That missed nothing if the result is likelier than any one that was left out.
    if constraint is None or beam.shortfall(sum(slot.choices[0][0] for slot in runs.slots)) < DEPTH:
        return beam.result()
    # The language model may be what led away from the net's choice.
    best = beam.best_score()
    if vocabulary.language and best > -math.inf and _search_narrowly(runs, vocabulary).best_score() - best < DEPTH:
        return beam.result()
    # Where the ink has little say, a language model would choose among a lexicon's entries by how they sound.
    return _search_widely(runs, vocabulary.plain, constraint)


def _search_narrowly(runs: Runs, vocabulary: Vocabulary, constraint: Constraint | None = None) -> "_Beam":
    margin = _PROSE_MARGIN if vocabulary.language and constraint is None else _MARGIN
    beam = _Beam(vocabulary, constraint, _BEAM, margin, _BEAM)
    for frame, touches, choices in runs.slots:
        beam.advance(frame, touches, choices)
    return beam


def _search_widely(runs: Runs, vocabulary: Vocabulary, constraint: Constraint) -> Found | None:
    """Lets the constraint choose the symbols to try, however unlikely, and lets them stand where the net saw none."""
    moves = cache(partial(vocabulary.moves, constraint))

    def likeliest_in(row: list[float], leader: int) -> Callable[[Hashable], Choices]:
        @cache
        def among(*kinds: Kind) -> Choices:
            labels = sorted(chain(*kinds), key=row.__getitem__)[-_TRIED:]
            # The leader may merge with the symbol before, or be a space to close, whatever the constraint says.
            return [(row[label], label) for label in {*labels, leader, BLANK}]

        return lambda state: among(*(kind for _, kind in moves(state)))

    @cache
    def invented(state: Hashable) -> Choices:
        """A class for each state that can be reached, and a space only where nothing else will do."""
        ranked = sorted(moves(state), key=lambda move: (move[1][0] != vocabulary.space, -move[1][0]))
        ways = {after: kind[0] for after, kind in ranked}
        return [(_INVENTED, label) for after, label in ways.items() if after != state or constraint.accepts(state)]

    beam = _Beam(vocabulary, constraint, _WIDE_BEAM, _WIDE_MARGIN, _PER_STATE)
    frames, rows = runs.everything()
    for frame, row in zip(frames, np.maximum(rows, _KNEE + _SLOPE * (rows - _KNEE)), strict=True):
        beam.advance(frame, True, likeliest_in(row.tolist(), int(row.argmax())))
    # Where the ink ends before an accepted line can, the rest is made up, and so has no confidence.
    for _ in range(_LONGEST_INVENTION):
        if not beam.set_aside_accepted():
            break
        beam.advance(frames[-1], False, invented)
    return beam.result()


class _Beam:
    def __init__(
        self, vocabulary: Vocabulary, constraint: Constraint | None, width: int, margin: float, per_state: int
    ) -> None:
        self._vocabulary, self._constraint = vocabulary, constraint
        self._width, self._margin, self._per_state = width, margin, per_state
        # A space merges into another across blanks, and into the start of the line.
        state = constraint and constraint.start
        self._live: list[Hypothesis] = [(0.0, _NO_PATH, vocabulary.start, state, vocabulary.space)]
        self._finished: list[tuple[float, Path]] = []
        self._merges: list[tuple[int, Path, Path, float]] = []
        """Where a hypothesis met a better one in the same state: the frame, both paths, and the loser's lag."""

    def advance(self, frame: int, touches: bool, choices: Choices | Callable[[Hashable], Choices]) -> None:
        constraint, vocabulary = self._constraint, self._vocabulary
        space, price = vocabulary.space, vocabulary.price
        moves = []
        for live in self._live:
            for score, label in choices if isinstance(choices, list) else choices(live[3]):
                moves.append((live[0] + score, score, label, live))
        if len(moves) > 1:
            moves.sort(key=_score, reverse=True)
            del moves[3 * self._width :]
        grown: list[Hypothesis] = []
        floor = -math.inf
        for reached, score, label, (_, path, history, state, last) in moves:
            if reached < floor:
                break
            if label == BLANK or (label == last and (touches or last == space)):
                grown.append((reached, path, history, state, last if last == space else label))
            elif constraint is None or (after := constraint.step(state, vocabulary.texts[label])) is not None:
                gain, cost, history = price(history, label)
                reached += gain
                grown.append((reached, (path, frame, label, score, cost, gain), history, constraint and after, label))
            elif label == space:  # a gap is not ink, so closing it costs nothing
                grown.append((reached, path, history, state, BLANK))
            else:
                continue
            if reached - self._margin > floor:
                floor = reached - self._margin
        self._live = grown if len(grown) < 2 else self._pruned(frame, grown, floor)

    def _pruned(self, frame: int, grown: list[Hypothesis], floor: float) -> list[Hypothesis]:
        grown.sort(key=_score, reverse=True)
        kept: dict[tuple[History, Hashable, int], Hypothesis] = {}
        states: list[Hashable] = []
        for hypothesis in grown:
            if hypothesis[0] < floor:
                break
            if winner := kept.get(key := hypothesis[2:]):
                self._merges.append((frame, winner[1], hypothesis[1], winner[0] - hypothesis[0]))
            elif len(states) < self._width and states.count(hypothesis[3]) < self._per_state:
                kept[key] = hypothesis
                states.append(hypothesis[3])
        return list(kept.values())

    def _best_accepted(self) -> Hypothesis | None:
        return next(filter(self._is_accepted, self._live), None)

    def best_score(self) -> float:
        accepted = self._best_accepted()
        return -math.inf if accepted is None else accepted[0]

    def shortfall(self, attainable: float) -> float:
        """How much less likely the net finds the best accepted reading than its own choice, in nats."""
        accepted = self._best_accepted()
        if accepted is None:
            return math.inf
        return attainable - (accepted[0] - sum(step[5] for step in _steps(accepted[1])))

    def set_aside_accepted(self) -> bool:
        """Keep only the hypotheses that are not accepted yet but might still win. Returns whether there are any."""
        for total, path, history, _, _ in filter(self._is_accepted, self._live):
            self._finished.append((total + self._vocabulary.ending(history, path[2]), path))
        best = max(map(_score, self._finished), default=-math.inf)
        self._live = [live for live in self._live if live[0] + _INVENTED > best and not self._is_accepted(live)]
        return bool(self._live)

    def _is_accepted(self, hypothesis: Hypothesis) -> bool:
        _, path, _, state, last = hypothesis
        if self._constraint is None:
            return True
        if last != self._vocabulary.space:
            return path is not _NO_PATH and self._constraint.accepts(state)
        text = "".join(self._vocabulary.texts[step[2]] for step in _steps(path)).rstrip()
        return bool(text) and self._constraint.matches(text)

    def result(self) -> Found | None:
        self.set_aside_accepted()
        if not self._finished:
            return None
        best, path = max(self._finished, key=_score)
        steps = _steps(path)
        _, frames, labels, scores, costs, _ = zip(*steps, strict=True) if steps else ((),) * len(path)
        length_of = {id(step): length for length, step in enumerate([_NO_PATH, *steps])}
        merges = [(math.inf, path, other, best - total) for total, other in self._finished]
        rivals = []
        for frame, winner, loser, lag in [*self._merges, *merges]:
            stop = length_of.get(id(winner))
            if stop is None or (stop < len(frames) and frames[stop] <= frame):
                continue
            own: list[int] = []
            while id(loser) not in length_of:
                own.append(loser[2])
                loser = loser[0]
            if rival := _difference(labels, length_of[id(loser)], stop, own[::-1], lag):
                rivals.append(rival)
        return Found(frames, labels, scores, costs, rivals)


def _steps(path: Path) -> list[Path]:
    steps = []
    while path is not _NO_PATH:
        steps.append(path)
        path = path[0]
    return steps[::-1]


def _difference(labels: Sequence[int], start: int, stop: int, own: list[int], lag: float) -> Rival | None:
    """Where `own` differs from `labels[start:stop]`, if it does."""
    if start > stop:  # the loser wrote what the winner only writes later
        start, own = stop, [*labels[stop:start], *own]
    while own and start < stop and own[-1] == labels[stop - 1]:
        own, stop = own[:-1], stop - 1
    while own and start < stop and own[0] == labels[start]:
        own, start = own[1:], start + 1
    return Rival(start, stop, own, math.exp(-lag)) if own or start < stop else None
