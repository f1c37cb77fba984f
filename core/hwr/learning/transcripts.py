"""Makes labelled lines out of whole pages and their typed text."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import structs
from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from hwr.datasets import Sample
from hwr.reading.pipeline import Pipeline, Survey
from hwr.text.readings import UNREADABLE

_LONGEST_LINE = 60
"""A longer label may be a page's, though it has no line break."""
_MOST_WRONG = 0.55
"""Of a line's characters. A reading that is further than this from any passage is of something else."""
_SLACK = 0.2
"""How far, as a share of a reading's length, its passage may begin or end from where it first seems to."""
_AT_BREAK, _INSIDE_WORD = 2.5, 1.5
"""In edits: what speaks for a passage's ending where a typed line does, and against its ending inside a word."""
_TAKEN = "\0"


class Pairing(NamedTuple):
    samples: list[Sample]
    """Those that were lines already, and the lines of the pages."""
    pages: int = 0
    lines: int = 0
    share: float = 1.0
    """Of the characters of the pages' transcripts, those that a line was found for."""

    def __str__(self) -> str:
        return f"{self.lines} lines of {self.pages} page{'s' * (self.pages != 1)}, with {self.share:.0%} of their text"


def may_be_page(sample: Sample) -> bool:
    return not sample.box and ("\n" in sample.text or len(sample.text) > _LONGEST_LINE)


def paired(samples: Sequence[Sample], pipeline: Pipeline, guide: Pipeline | None) -> Pairing:
    """`pipeline` cuts the lines and `guide` reads them. Without one, a page must have as many as its transcript."""
    kept, pages, lines, typed = [], 0, [], 0
    for sample in samples:
        survey = Survey(sample.region()) if may_be_page(sample) else None
        count = pipeline.find(survey) if survey else 1
        if not survey or (count <= 1 and "\n" not in sample.text):
            kept.append(structs.replace(sample, cut=survey.whole) if survey else sample)  # not to be decoded again
            continue
        cuts, texts = pipeline.cut(survey, range(count)), sample.text.split("\n")
        if guide:
            spelt = guide.spell(guide.cut(survey, range(guide.find(survey))), None)
            readings = ["".join(symbol.text for symbol in each.symbols) for each in spelt]
            texts = passages(readings, sample.text, pipeline.profile.word_ends)
        if len(texts) == len(cuts):
            pairs = zip(cuts, texts, strict=True)
            lines += [structs.replace(sample, text=text, cut=cut.line) for cut, text in pairs if text]
        pages, typed = pages + 1, typed + len("".join(sample.text.split()))
    used = sum(len("".join(line.text.split())) for line in lines)
    return Pairing(kept + lines, pages, len(lines), used / max(typed, 1))


def passages(readings: Sequence[str], transcript: str, word_ends: str = "") -> list[str]:
    """For each reading, the passage of the transcript that it is of, or nothing. No two passages overlap.

    The order of the lines does not matter. Long ones are placed first, as a short one fits in many places.
    """
    free = transcript.replace("\n", " ")
    found = [""] * len(readings)
    for index in sorted(range(len(readings)), key=lambda index: -len(readings[index])):
        reading = unicodedata.normalize("NFC", readings[index]).replace(UNREADABLE, "").strip()
        if span := _span(reading, free, transcript, word_ends):
            found[index] = free[span].strip()
            free = free[: span.start] + _TAKEN * (span.stop - span.start) + free[span.stop :]
    return found


def _span(reading: str, free: str, transcript: str, word_ends: str) -> slice | None:
    padded = free + _TAKEN * len(reading)  # or a transcript shorter than the reading would be sought in that
    fit = fuzz.partial_ratio_alignment(reading, padded)
    if not reading or not fit or not free[fit.dest_start : fit.dest_end].strip(_TAKEN + " "):
        return None

    def oddness(place: int) -> float:
        before, after = transcript[place - 1 : place] or "\n", transcript[place : place + 1] or "\n"
        if "\n" in (before, after):
            return -_AT_BREAK - 0.03 * len(reading)
        if unicodedata.category(after).startswith("M"):
            return len(reading)
        return 0 if " " in (before, after) or (before in word_ends and after not in word_ends) else _INSIDE_WORD

    def cost(start: int, stop: int) -> float:
        passage = free[start:stop]
        edits = Levenshtein.distance(reading, passage.strip()) + passage.count(_TAKEN) * len(reading)
        return edits + oddness(start) + oddness(stop) - 0.1 * len(passage.strip())  # readers miss more than they invent

    def near(place: int) -> range:
        slack = 3 + round(_SLACK * len(reading))
        return range(max(0, place - slack), min(len(free), place + slack) + 1)

    inside = [place for place in range(fit.dest_start, fit.dest_end) if padded[place] != _TAKEN]
    start, stop = inside[0], inside[-1] + 1
    for _ in range(2):
        start = min((place for place in near(start) if place < stop), key=lambda place: cost(place, stop))
        stop = min((place for place in near(stop) if place > start), key=lambda place: cost(start, place))
    passage = free[start:stop].strip()
    fits = _TAKEN not in passage and Levenshtein.normalized_distance(reading, passage) <= _MOST_WRONG
    return slice(start, stop) if fits else None
