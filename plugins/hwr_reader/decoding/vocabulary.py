"""A net's classes, and what a constraint and a language model make of each."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property, lru_cache
from typing import TypeAlias
from weakref import WeakKeyDictionary

from hwr import UNREADABLE, Constraint
from hwr_reader.decoding.language import DIGITS, NUMBER, ROOT, LanguageModel, is_in_word
from hwr_reader.decoding.word_ngrams import Context, WordNgrams

DEAREST = 6.0
"""The most nats that a language model may charge for one symbol, so that a name that is plainly written stands."""
_STRONGEST_TIE = 6.0
"""Likewise the most that the words before it can say for or against a word."""
_REMEMBERED = 4096

Kind: TypeAlias = tuple[int, ...]
"""Classes that a constraint cannot tell apart."""
History: TypeAlias = tuple[int, str, Context]
"""What a reading's future costs depend on: the character model's node, the unfinished word, and the words before."""


class Vocabulary:
    def __init__(
        self, symbols: Sequence[str], language: LanguageModel | None = None, word_ngrams: WordNgrams | None = None
    ) -> None:
        self.texts = ["", *symbols]
        self.space = self.texts.index(" ") if " " in symbols else -1
        self.language, self._word_ngrams = language, word_ngrams
        self.start: History = (language.start if language else ROOT, "", ())
        self._spellings: dict[int, tuple[tuple[int, ...], str, bool]] = {}
        self._kinds = WeakKeyDictionary[Constraint, tuple[frozenset[str], dict[str, list[Kind]]]]()
        # Rival readings of a line ask the same questions.
        self._finish = lru_cache(_REMEMBERED)(self._finished)

    @cached_property
    def plain(self) -> "Vocabulary":
        """Without the language model."""
        return Vocabulary(self.texts[1:]) if self.language else self

    def moves(self, constraint: Constraint, state: Hashable) -> list[tuple[Hashable, Kind]]:
        """The states that a symbol can lead to, each with a kind of classes that does."""
        if constraint not in self._kinds:
            self._kinds[constraint] = self._kinds_under(constraint)
        initials, starting = self._kinds[constraint]
        kinds = (kind for char in sorted(constraint.following(state, initials)) for kind in starting[char])
        reached = ((constraint.step(state, self.texts[kind[0]]), kind) for kind in kinds)
        return [(after, kind) for after, kind in reached if after is not None]

    def _kinds_under(self, constraint: Constraint) -> tuple[frozenset[str], dict[str, list[Kind]]]:
        """By the first character of each kind's first class. A space is a kind of its own."""
        kinds: dict[Hashable, list[int]] = defaultdict(list)
        for label, text in enumerate(self.texts):
            if text:
                kinds[label == self.space, *map(constraint.kind_of, text)].append(label)
        starting = defaultdict(list)
        for kind in kinds.values():
            starting[self.texts[kind[0]][0]].append(tuple(kind))
        return frozenset(starting), starting

    def price(self, history: History, label: int) -> tuple[float, float, History]:
        """What a symbol adds to a score, its cost in the character model, and the history after it."""
        language = self.language
        if language is None:
            return 0.0, 0.0, history
        tokens, text, is_letter = self._spellings.get(label) or self._spell(language, label)
        if not tokens:
            return 0.0, 0.0, (ROOT, "", ())
        node, word, context = history
        cost, node = language.advance(node, tokens)
        if cost is None:
            return 0.0, 0.0, history
        if cost > DEAREST:
            cost = DEAREST
        gain = language.bonus - language.weight * cost
        if self._word_ngrams is None:
            return gain, cost, (node, word, context)
        if not word or (is_letter and is_in_word(word[0])):
            return gain, cost, (node, word + text, context)
        tie, context = self._finish(context, word)
        return gain + tie, cost, (node, text, context)

    def ending(self, history: History, label: int) -> float:
        """What it adds to a score that the line ends after this symbol. A letter must be able to end a word."""
        node, word, context = history
        tie = self._finish(context, word)[0] if word else 0.0
        if self.language is None or not self.texts[label][:1].isalpha():
            return tie
        return tie - self.language.weight * min(self.language.ending(node), DEAREST)

    def _spell(self, language: LanguageModel, label: int) -> tuple[tuple[int, ...], str, bool]:
        text = DIGITS.sub(NUMBER, self.texts[label].replace(UNREADABLE, ""))
        in_words = "" if text in (" ", language.gap) else text
        self._spellings[label] = language.tokens(text), in_words, bool(text) and is_in_word(text[0])
        return self._spellings[label]

    def _finished(self, context: Context, word: str) -> tuple[float, Context]:
        assert self._word_ngrams
        tie, context = self._word_ngrams.advance(context, word)
        if not is_in_word(word[0]):  # or it would pay to read 37 as 3-7
            return 0.0, context
        return self._word_ngrams.weight * max(-_STRONGEST_TIE, min(tie, _STRONGEST_TIE)), context
