"""Turns one strip's frames into a reading."""

import math

from hwr import UNREADABLE, Constraint, Floats, ModelError, Reading, State, Strip, Symbol, unpack_texts
from hwr_reader import expert
from hwr_reader.decoding import word_ngrams
from hwr_reader.decoding.confidence import UNCALIBRATED, Doubts, calibrated, kinds_of
from hwr_reader.decoding.extents import before_unread_dots, extents
from hwr_reader.decoding.language import PREFIX, LanguageModel
from hwr_reader.decoding.search import Found, search
from hwr_reader.decoding.slots import BLANK, Runs
from hwr_reader.decoding.vocabulary import Vocabulary
from hwr_reader.decoding.word_ngrams import WordNgrams

_SURELY_BLANK = math.log(0.9)
"""A constraint asks for writing, but gets none from a strip that is this likely to be empty."""
_LONE_SLOTS = 6
"""A strip with more slots than this is not taken for one character."""
_LONE_FRAMES = 2
"""Symbols that are no further apart than this are rival readings of one character."""


class Decoder:
    """`state["calibration"]` has a row of weights for readings without the language model, and one with it."""

    def __init__(self, state: State, use_language: bool = True) -> None:
        symbols = unpack_texts(state["symbols"])
        self.vocabulary = Vocabulary(symbols)
        if use_language and PREFIX + "tokens" in state:
            words = WordNgrams(state) if word_ngrams.PREFIX + "tokens" in state else None
            self.vocabulary = Vocabulary(symbols, LanguageModel(state), words)
        self.plain = self.vocabulary.plain
        self._expert = expert.GlyphExpert(state, self.plain.texts) if expert.PREFIX + "graph" in state else None
        self.kinds = kinds_of(self.plain.texts)
        self._calibration = state["calibration"] if "calibration" in state else UNCALIBRATED[None].repeat(2, 0)
        if self._calibration.shape != (2, len(UNCALIBRATED)):
            raise ModelError("the model's calibration is damaged")

    def read(self, logits: Floats, strip: Strip, constraint: Constraint | None = None) -> Reading:
        if logits.shape[1] != len(self.kinds):
            raise ModelError("the model's net and its list of symbols do not belong together")
        runs = self.runs(logits, strip.image, constraint)
        found = self.search(runs, constraint)
        if found is None:
            return [Symbol(UNREADABLE, 0.0)]
        if not found.labels:
            return []
        doubts = Doubts(found, runs.slots, self.plain.texts)
        texts = doubts.texts
        confidences = calibrated(doubts.evidence(self.kinds), self._calibration[int(any(found.costs))]).tolist()
        doubts.limit(confidences, before_unread_dots(strip, found.frames, texts), constraint is not None)
        alternatives = doubts.alternatives(confidences, constraint is not None)
        others = [alternatives.get(place, ()) for place in range(len(texts))]
        symbols = list(
            map(Symbol._make, zip(texts, confidences, extents(strip, found.frames, texts), others, strict=True))
        )
        return symbols[:-1] if texts[-1] == " " else symbols

    def runs(self, logits: Floats, strip: Floats, constraint: Constraint | None = None) -> Runs:
        """With the expert's advice, where the strip holds one character that it knows."""
        runs = Runs(logits)
        if self._expert and len(runs.slots) <= _LONE_SLOTS and _may_be_lone_doubt(runs, constraint):
            found = search(runs, self.plain, constraint)
            is_lone = found and found.labels and found.frames[-1] - found.frames[0] <= _LONE_FRAMES
            if found and is_lone and self._expert.known.issuperset(found.labels):
                return Runs(self._expert.advised(logits, strip))
        return runs

    def search(self, runs: Runs, constraint: Constraint | None = None) -> Found | None:
        if self._log_chance_of_nothing(runs) > _SURELY_BLANK:
            return Found((), (), (), (), [])
        found = search(runs, self.vocabulary, constraint)
        language, costs = self.vocabulary.language, found.costs if found else ()
        # Running text says nothing of a lone character, nor of a line that is in some other language.
        if language and found and (len(costs) <= 1 or sum(costs) > language.strangest * len(costs)):
            return search(runs, self.plain, constraint)
        return found

    def _log_chance_of_nothing(self, runs: Runs) -> float:
        total = 0.0
        for slot in runs.slots:
            total += next((score for score, label in slot.choices if label in (BLANK, self.plain.space)), -math.inf)
            if total < _SURELY_BLANK:
                break
        return total


def _may_be_lone_doubt(runs: Runs, constraint: Constraint | None) -> bool:
    """A quick look, which spares a search for most numbers and for characters that are plain."""
    frames = [slot.frame for slot in runs.slots if slot.choices[0][1] != BLANK]
    if constraint is None and frames and frames[-1] - frames[0] > _LONE_FRAMES:
        return False
    return len({label for slot in runs.slots for _, label in slot.choices} - {BLANK}) > 1
