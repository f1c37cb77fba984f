"""A list of entries as an automaton. Its trie is never built: a prefix is looked up in the sorted list."""

import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple, Self

from hwr.constraints.automaton import Constraint
from hwr.errors import UsageError
from hwr.text.tidying import one_line

_REMEMBERED = 1 << 15
_LAST_CHARACTER = chr(0x10FFFF)
_SEVERAL = 2


class _Place(NamedTuple):
    """One way to account for the text so far."""

    prefix: str = ""
    """How the current entry begins, as the list spells it."""
    wanted: int | None = None
    """How many more entries must end before the line may. None until there is something between or around them."""
    case: Literal["either", "listed", "capitals"] = "either"
    owed: str = ""
    """The rest of another spelling, which must be written next."""


_State = frozenset[_Place]


class Lexicon(Constraint):
    """One entry, or several with spaces and punctuation between and around them.

    As in a spelling dictionary, an entry may also be written with a first capital or in capitals throughout.
    """

    start = frozenset([_Place()])

    def __init__(self, entries: Iterable[str], same: Iterable[tuple[str, str]] = ()) -> None:
        self._entries = sorted(filter(None, map(one_line, entries)))
        if not self._entries:
            raise UsageError("the lexicon has no entries: list one on each line")
        self._same = tuple(same)
        self._respellings: dict[str, list[tuple[str, str]]] = {}
        self._written_for: dict[str, str] = {}
        for written, listed in _both_ways_in_any_case(self._same):
            self._respellings.setdefault(written[0], []).append((written[1:], listed))
            self._written_for[listed[0]] = self._written_for.get(listed[0], "") + written[0]
        self._advance = lru_cache(_REMEMBERED)(self._state_after)
        self._continuations = lru_cache(_REMEMBERED)(self._characters_after)

    def __reduce__(self) -> tuple[type[Self], tuple[list[str], tuple[tuple[str, str], ...]]]:
        return type(self), (self._entries, self._same)

    def advance(self, state: _State, char: str) -> _State | None:
        return self._advance(state, char)

    def accepts(self, state: _State) -> bool:
        return any(
            place.wanted != _SEVERAL and self._is_entry(place) if place.prefix else place.wanted == 0 for place in state
        )

    def following(self, state: _State, among: frozenset[str]) -> frozenset[str]:
        ended = [place.prefix for place in state if not place.prefix or self._is_entry(place)]
        found = among.intersection("".join(place.owed[:1] or self._continuations(place.prefix) for place in state))
        if any(prefix and _separates(prefix[-1]) for prefix in ended):
            found |= among.intersection(self._continuations(""))
        return found | _separators(among) if ended else found

    def _state_after(self, state: _State, char: str) -> _State | None:
        return frozenset(reached for place in state for reached in self._places_after(place, char)) or None

    def _places_after(self, place: _Place, char: str) -> Iterator[_Place]:
        prefix, wanted, case, owed = place
        if owed:
            if char == owed[0]:
                yield place._replace(owed=owed[1:])
            return
        if not (char.islower() and case == "capitals"):
            if self._begins(prefix + char):
                yield _Place(prefix + char, wanted, "listed" if char.islower() else case)
            for rest, listed in self._respellings.get(char, ()):
                if self._begins(prefix + listed):
                    yield _Place(prefix + listed, wanted, case, rest)
        if char.isupper() and case != "listed" and self._begins(prefix + char.lower()):
            yield _Place(prefix + char.lower(), wanted, "capitals" if prefix else case)

        ended = self._is_entry(place)
        between = _Place(wanted=max(0, (_SEVERAL if wanted is None else wanted) - ended))
        if _separates(char) and (ended or not prefix):
            yield between
        elif ended and _separates(prefix[-1]):  # the entry brings its own separator, such as a tsheg
            yield from self._places_after(between, char)

    def _characters_after(self, prefix: str) -> str:
        """Those that may be written next within an entry."""
        listed = ""
        entry = self._first_from(prefix + "\0")
        while entry and entry.startswith(prefix) and entry[len(prefix)] != _LAST_CHARACTER:
            listed += entry[len(prefix)]
            entry = self._first_from(prefix + chr(ord(listed[-1]) + 1))
        return listed + listed.upper() + "".join([self._written_for.get(char, "") for char in listed])

    def _is_entry(self, place: _Place) -> bool:
        return not place.owed and self._first_from(place.prefix) == place.prefix

    def _begins(self, prefix: str) -> bool:
        return self._first_from(prefix).startswith(prefix)

    def _first_from(self, text: str) -> str:
        index = bisect_left(self._entries, text)
        return self._entries[index] if index < len(self._entries) else ""


def _both_ways_in_any_case(pairs: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
    """Pairs of a spelling as it may be written and another as it may be listed."""
    found = set()
    for first, second in pairs:
        for one, other in ((first, second), (second, first)):
            cases = (str, str.capitalize, str.upper)
            found |= {(cases[i](one), case(other)) for i in range(len(cases)) for case in cases[: i + 1]}
    return {(written, listed) for written, listed in found if written and listed}


def _separates(char: str) -> bool:
    return char == " " or unicodedata.category(char).startswith("P")


@lru_cache(16)
def _separators(characters: frozenset[str]) -> frozenset[str]:
    return frozenset(filter(_separates, characters))
