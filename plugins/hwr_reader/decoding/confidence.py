"""How sure each symbol of a reading is, and what else it could be."""

import math
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from hwr import DOUBTFUL, UNREADABLE, Floats
from hwr_reader.decoding.search import Found
from hwr_reader.decoding.slots import BLANK, Slot

EVIDENCE = ("one", "rivals", "doubt", "surprise", "line", "digit", "capital", "punctuation")
"""What a symbol's log odds of being wrong are a weighted sum of: a constant; the log odds of rival readings; the log
of the net's own doubt; the language model's cost; the log of the other symbols' mean doubt; and its kind."""
UNCALIBRATED = np.array([0.0, 1.0, 0, 0, 0, 0, 0, 0], np.float32)

_LEAST_DOUBT = 5e-4
_LEAST_LINE_DOUBT = 0.01
_UNREADABLE_CONFIDENCE = 0.2
"""Low, yet above the confidence under which profiles drop a line as noise."""
_DISOBEDIENCE = 0.05
"""The prior odds that ink does not obey its constraint."""
_SURE_NET, _OVERRULED = math.log(0.9), 0.49
"""Where the language model overrules a net that is this sure, the net's symbol stays the likelier of the two."""
_SEPARATORS = (".", ",")
_SEPARATOR_HINT, _LETTER_HINT = math.log(0.01), math.log(0.05)


class Doubts:
    """What speaks against each symbol of a reading."""

    def __init__(self, found: Found, slots: Sequence[Slot], texts: Sequence[str]) -> None:
        self._found, self._all_texts = found, texts
        self.texts = [texts[label] for label in found.labels]
        self._rivals: dict[int, dict[str | None, float]] = {}
        """The odds of other texts in a symbol's place. None stands for a change that takes in its neighbours."""
        self._ignored: dict[int, float] = {}
        """The odds of ink beside a symbol that the reading leaves out."""
        self._spoils_number: list[int] = []
        """Digits that may hide a point or a comma, or be no digits."""
        self._overruled: dict[int, str] = {}
        """What the net was sure of in a symbol's place."""
        self._weigh_rivals()
        self._weigh_ignored_ink(slots)
        if any(found.costs):
            self._find_overruled(slots)

    def evidence(self, kinds: Floats) -> Floats:
        """A row for each symbol, with the columns that EVIDENCE names. `kinds` has the last three for each class."""
        count = len(self.texts)
        odds, doubts = np.zeros(count), -np.expm1(self._found.scores)
        for place, others in self._rivals.items():
            for bearer in self._bearers(place):
                odds[bearer] += sum(others.values())
        for place, ignored in self._ignored.items():
            for bearer in self._bearers(place):
                doubts[bearer] += ignored / (1 + ignored)
        rows = np.ones((count, len(EVIDENCE)))
        rows[:, 1] = np.log(odds + _LEAST_DOUBT)
        rows[:, 2] = np.log(doubts + _LEAST_DOUBT)
        rows[:, 3] = self._found.costs
        rows[:, 4] = np.log1p((doubts.sum() - doubts) / (max(count - 1, 1) * _LEAST_LINE_DOUBT))
        rows[:, 5:] = kinds.take(self._found.labels, axis=0)
        return rows

    def limit(self, confidences: list[float], before_dots: list[int], is_constrained: bool) -> None:
        """Lower the confidences that no calibration may leave high."""
        caps = dict.fromkeys(self._spoils_number + before_dots, DOUBTFUL / 2)
        if UNREADABLE in self.texts:
            caps |= {place: _UNREADABLE_CONFIDENCE for place, text in enumerate(self.texts) if text == UNREADABLE}
        if is_constrained:  # it has removed the rivals, so only the net can tell that the ink says something else
            for place, score in enumerate(self._found.scores):
                against = math.expm1(-score) + self._ignored.get(place, 0.0)
                caps[place] = min(caps.get(place, 1.0), 1 / (1 + _DISOBEDIENCE * against))
        else:
            caps |= {place: min(caps.get(place, 1.0), _OVERRULED) for place in self._overruled}
        for place, cap in caps.items():
            for bearer in self._bearers(place):
                confidences[bearer] = min(confidences[bearer], cap)

    def alternatives(
        self, confidences: Sequence[float], is_constrained: bool
    ) -> dict[int, tuple[tuple[str, float], ...]]:
        """By place. They share what the symbol's confidence leaves over, but none gets more than its odds allow."""
        found = {}
        for place, others in self._rivals.items():
            total = sum(others.values())
            share = min((1 - confidences[place]) / total, 1 / (1 + total))
            chances = [(text, odds * share) for text, odds in others.items() if text is not None]
            found[place] = tuple(sorted(chances, key=lambda pair: -pair[1]))
        if not is_constrained:
            found |= {place: ((text, 1 - confidences[place]),) for place, text in self._overruled.items()}
        return found

    def _bearers(self, place: int) -> list[int]:
        """A space is in no word, but a wrong one spoils the words on both sides."""
        if self.texts[place] != " ":
            return [place]
        return [near for near in (place - 1, place, place + 1) if 0 <= near < len(self.texts)]

    def _host(self, place: int) -> int:
        """The symbol that answers for ink just before `place`."""
        return place if place == 0 or (self.texts[place - 1] == " " and place < len(self.texts)) else place - 1

    def _weigh_rivals(self) -> None:
        for start, stop, labels, odds in self._found.rivals:
            own = [self._all_texts[label] for label in labels]
            changes: list[tuple[int, str | None]]
            if start == stop:
                host = self._host(start)
                changes = [(host, "".join([*own, self.texts[host]] if host == start else [self.texts[host], *own]))]
            elif stop - start == 1:
                changes = [(start, "".join(own))]
            elif stop - start == len(own):
                changes = [(place, text) for place, text in enumerate(own, start) if text != self.texts[place]]
            else:
                changes = [(place, None) for place in (start, stop - 1)]
            for place, text in changes:
                others = self._rivals.setdefault(place, {})
                others[text] = max(odds, others.get(text, 0.0))

    def _weigh_ignored_ink(self, slots: Sequence[Slot]) -> None:
        frames, labels = self._found.frames, self._found.labels
        written = dict(zip(frames, labels, strict=True))
        for frame, touches, choices in slots:
            label = written.get(frame, BLANK)
            if len(choices) == 1 and choices[0][1] == label:
                continue
            place = bisect_left(frames, frame)
            merged = [labels[near] for near in (place - 1, place) if 0 <= near < len(labels)] if touches else []
            for score, other in choices:
                text = self._all_texts[other]
                if other == label or text in ("", " ") or other in merged:
                    continue
                host = place if label != BLANK else self._host(place)
                if label == BLANK:
                    odds = math.exp(score) / max(-math.expm1(score), _LEAST_DOUBT)
                    self._ignored[host] = self._ignored.get(host, 0.0) + odds
                loses_separator = text in _SEPARATORS and score > _SEPARATOR_HINT and self._is_in_number(place, label)
                if loses_separator or (text == UNREADABLE and score > _LETTER_HINT and self.texts[host].isdecimal()):
                    self._spoils_number.append(host)

    def _find_overruled(self, slots: Sequence[Slot]) -> None:
        frames, labels = self._found.frames, self._found.labels
        written, previous = dict(zip(frames, labels, strict=True)), BLANK
        for frame, touches, [(score, sure), *_] in slots:
            is_merged, previous = touches and sure == previous, sure
            if score < _SURE_NET or sure == written.get(frame, BLANK) or is_merged:
                continue
            place, text = bisect_left(frames, frame), self._all_texts[sure]
            if frame in written:
                self._overruled[place] = text
            elif sure not in labels[max(0, place - 1) : place + 1] and (text != " " or 0 < place < len(labels)):
                host = self._host(place)
                own = self._overruled.get(host, self.texts[host])
                self._overruled[host] = text + own if host == place else own + text

    def _is_in_number(self, place: int, label: int) -> bool:
        """Whether a slot that was not read as a separator has digits on both sides."""
        before = "".join(self.texts[:place]).rstrip()[-1:]
        after = "".join(self.texts[place + (label != BLANK) :]).lstrip()[:1]
        return before.isdecimal() and after.isdecimal() and self._all_texts[label] not in _SEPARATORS


def kinds_of(texts: Sequence[str]) -> Floats:
    return np.array([(text.isdecimal(), text.isupper(), not text[:1].isalnum()) for text in texts], float)


def calibrated(evidence: Floats, weights: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(evidence @ weights))
    return chances
