"""Fits a reader's language-model weights and its confidences to lines that neither has learnt from."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, product
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

from hwr import DatasetError, Floats, Recognizer, Sample, Scoring, State, Strip
from hwr_reader.decoding import word_ngrams
from hwr_reader.decoding.confidence import UNCALIBRATED, Doubts
from hwr_reader.decoding.decoder import Decoder
from hwr_reader.decoding.language import PREFIX
from hwr_reader.decoding.slots import Runs
from hwr_reader.network import LineNetwork

_WEIGHTS = (0.3, 0.4)
_WORD_WEIGHTS = (0.1, 0.2, 0.3, 0.4, 0.5)
"""More weight on words, or less on spelling, suits prose a little better, but harms foreign names."""
_NEUTRAL_COSTS = (2.5, 3.5)
"""The cost, in nats, at which a symbol neither gains nor loses: the bonus over the weight."""
_STRANGENESS = 1.3
"""Nats a symbol, above the usual, from which a line is taken to be in another language."""
_PULL = 2.0
"""Holds the calibration near the search's own odds where few words were wrong."""
_LEAST_LINES = 10


class HeldOut(NamedTuple):
    """A set of lines. Its `share` of the fit does not depend on how many there are."""

    strips: Sequence[Strip]
    texts: Sequence[str]
    scoring: Scoring = Scoring()
    share: float = 1.0


class _Line(NamedTuple):
    runs: Runs
    truth: str
    scoring: Scoring
    weight: float


def held_out(
    recognizer: Recognizer, samples: Sequence[Sample], scoring: Scoring | None = None, share: float = 1.0
) -> HeldOut:
    """The strips that reading makes of the samples that show one line; of a photo, its likeliest place."""
    strips, texts = [], []
    for sample in samples:
        seen = _first_strips(recognizer, sample)
        is_one_line = len(seen) == 1 or (seen and recognizer.profile.order == "score")
        if is_one_line and seen[0].image.size and sample.text and "\n" not in sample.text:
            strips.append(seen[0])
            texts.append(sample.text)
    if len(strips) < _LEAST_LINES:
        raise DatasetError(f"calibration needs {_LEAST_LINES} images of one line each or more, and has {len(strips)}")
    return HeldOut(strips, texts, scoring or Scoring(), share)


def _first_strips(recognizer: Recognizer, sample: Sample) -> Sequence[Strip]:
    batches: list[Any] = []
    recognizer.read(sample.region().image, watch=lambda step, batch: batches.append(batch))
    return next((batch for batch in batches if len(batch) and isinstance(batch[0], Strip)), [])


def calibrate(state: State, sets: Sequence[HeldOut], word_ends: str = "") -> dict[str, NDArray[Any]]:
    """A reader's state with fitted weights for its language model, if it has one, and `calibration`."""
    lines = list(_lines(LineNetwork(state["graph"]), Decoder(state), sets))
    tuned = {name: state[name] for name in state if name != "calibration"}
    grids: dict[str, list[tuple[float, ...]]] = {
        PREFIX + "weights": [(weight, weight * cost) for weight, cost in product(_WEIGHTS, _NEUTRAL_COSTS)],
        word_ngrams.PREFIX + "weight": [(weight,) for weight in _WORD_WEIGHTS],
    }
    tuned.pop(PREFIX + "strangest", None)
    names = list(filter(tuned.__contains__, grids))
    for name in names[1:] + names:  # each is fitted with the other held still
        trials = [tuned | {name: np.array(weights, np.float32)} for weights in grids[name]]
        tuned = min(trials, key=lambda trial: _errors(Decoder(trial), lines))
    if names:
        readings = filter(None, map(Decoder(tuned).search, (line.runs for line in lines)))
        costs = [cost for found in readings if any(found.costs) for cost in found.costs] or [np.inf]
        tuned[PREFIX + "strangest"] = np.array([fmean(costs) + _STRANGENESS], np.float32)
    rows = [_fit(Decoder(tuned, use_language), lines, word_ends) for use_language in (False, True)]
    return tuned | {"calibration": np.array(rows, np.float32)}


def judge(words: Sequence[str], truth: str, scoring: Scoring) -> list[bool]:
    """Whether each word is right. Each is given with the space that follows it, if one does."""
    lengths = [len(scoring.clean(text)) for text in accumulate(words)]
    reading = scoring.clean("".join(words))
    right = [True] * len(words)
    for edit in Levenshtein.editops(reading, truth := scoring.clean(truth)):
        spoilt = {edit.src_pos}
        if edit.tag == "insert":  # what is missing belongs to the word before, unless a space parts them
            spoilt = {edit.src_pos - (reading[edit.src_pos - 1 : edit.src_pos] != " ")}
        elif reading[edit.src_pos] == " ":
            spoilt.add(edit.src_pos - 1)
        for place in spoilt:
            right[min(int(np.searchsorted(lengths, place, "right")), len(words) - 1)] = False
    return right


def _lines(network: LineNetwork, decoder: Decoder, sets: Sequence[HeldOut]) -> Iterator[_Line]:
    length = sum(len(text) for each in sets for text in each.texts) / sum(each.share for each in sets)
    for strips, texts, scoring, share in sets:
        weight = share * length / sum(map(len, texts))
        for index, logits in network.scan([strip.image for strip in strips]):
            yield _Line(decoder.runs(logits, strips[index].image), texts[index], scoring, weight)


def _errors(decoder: Decoder, lines: Sequence[_Line]) -> float:
    total = 0.0
    for runs, truth, scoring, weight in lines:
        found = decoder.search(runs)
        reading = "".join(decoder.plain.texts[label] for label in found.labels) if found else ""
        total += weight * Levenshtein.distance(scoring.clean(reading), scoring.clean(truth))
    return total


def _fit(decoder: Decoder, lines: Sequence[_Line], word_ends: str) -> Floats:
    """The weights under which the products of symbols' confidences best predict which words are right."""
    from scipy.optimize import minimize

    evidence, verdicts, importance = [], [], []
    for runs, truth, scoring, weight in lines:
        if not (found := decoder.search(runs)) or not found.labels:
            continue
        doubts = Doubts(found, runs.slots, decoder.plain.texts)
        words = _words(doubts.texts, word_ends)
        rows = doubts.evidence(decoder.kinds)
        evidence += [rows[[place for place in word if doubts.texts[place] != " "]] for word in words]
        verdicts += judge(["".join(doubts.texts[word.start : word.stop]) for word in words], truth, scoring)
        importance += [weight] * len(words)
    word_of = np.repeat(np.arange(len(evidence)), [len(rows) for rows in evidence])
    rows, right, weights = np.concatenate(evidence), np.array(verdicts), np.array(importance)

    def loss(parameters: Floats) -> tuple[float, Floats]:
        hazards = np.logaddexp(0, rows @ parameters)
        surprise = np.bincount(word_of, hazards, len(right)) + 1e-9  # minus the log of a word's confidence
        losses = np.where(right, surprise, -np.log(-np.expm1(-surprise)))
        slopes = weights * np.where(right, 1, -1 / np.expm1(np.minimum(surprise, 50)))
        drift = parameters - UNCALIBRATED
        gradient = (slopes[word_of] * -np.expm1(-hazards)) @ rows
        return weights @ losses + _PULL * drift @ drift, gradient + 2 * _PULL * drift

    # No sign of doubt may make a symbol surer.
    bounds = [(None, None), *[(0, None)] * 4, *[(None, None)] * 3]
    fitted: Floats = minimize(loss, UNCALIBRATED, jac=True, method="L-BFGS-B", bounds=bounds).x
    return fitted


def _words(texts: Sequence[str], word_ends: str) -> list[range]:
    """The places of each word's symbols, with the space after it."""
    breaks = {" ", *word_ends}
    starts = [
        place
        for place, text in enumerate(texts)
        if place == 0 or (texts[place - 1] == " ") or (texts[place - 1] in breaks and text not in breaks)
    ]
    return list(map(range, starts, [*starts[1:], len(texts)]))
