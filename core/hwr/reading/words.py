"""Groups a line's symbols into words, with their confidences, boxes and alternatives."""

import math
import unicodedata
from collections.abc import Callable, Sequence
from operator import itemgetter

from msgspec import structs

from hwr.reading.placing import Placement
from hwr.results import Box, Line, Word
from hwr.text.readings import Symbol

_ALTERNATIVES = 4
_PLAUSIBLE = 0.01  # an alternative less likely than this is not worth a person's glance
_LEAST_DOUBT, _USUAL_DOUBT, _CONTAGION = 0.03, 0.13, 1.35  # fitted to real pages, read by a model that knew none
_MOST_LOWERED = 4.5  # on the worst pages, the doubt in each line has already said the rest
_FEW_WORDS = 10  # say little of their page

Locate = Callable[[list[range]], Placement]
"""Where in the source the line lies whose words are these runs of symbols."""


def make_line(symbols: Sequence[Symbol], locate: Locate, word_ends: str, block: int) -> Line | None:
    """None where the symbols are all spaces, or lie outside the page."""
    spans = _word_spans(symbols, word_ends)
    if not spans:
        return None
    words = []
    end = -1
    boxes, polygon, baseline = locate(spans)
    for span, box in zip(spans, boxes, strict=True):
        own = symbols[span.start : span.stop]
        confidence = float(math.prod([symbol.confidence for symbol in own]))
        text = unicodedata.normalize("NFC", "".join([symbol.text for symbol in own]))
        words.append(Word(text, confidence, box, _alternatives(own, text), joined=span.start == end))
        end = span.stop
    box = Box.around(word.box for word in words)
    if not box.area:
        return None
    text = "".join([word.text if word.joined else f" {word.text}" for word in words])[1:]
    confidence = sum(word.confidence for word in words) / len(words)
    return Line(text, confidence, box, tuple(words), block, polygon=polygon, baseline=baseline)


def tempered(lines: list[Line]) -> list[Line]:
    """On a page that reads badly, a reader is out of its depth, and often wrong even where it seems sure."""
    doubts = [1 - word.confidence for line in lines for word in line.words]
    strangeness = (sum(doubts) / (len(doubts) + _FEW_WORDS) + _LEAST_DOUBT) / _USUAL_DOUBT
    if len(lines) < 2 or strangeness <= 1:
        return lines

    def lowered(word: Word) -> Word:
        against = (1 - word.confidence) * min(strangeness**_CONTAGION, _MOST_LOWERED)
        return structs.replace(word, confidence=word.confidence / (word.confidence + against))

    words = [tuple(map(lowered, line.words)) for line in lines]
    return [
        structs.replace(line, words=own, confidence=sum(word.confidence for word in own) / len(own))
        for line, own in zip(lines, words, strict=True)
    ]


def _word_spans(symbols: Sequence[Symbol], word_ends: str) -> list[range]:
    spans = []
    start = None
    ended = False
    for index, symbol in enumerate(symbols):
        if not symbol.text:
            continue
        is_space, is_end = symbol.text.isspace(), symbol.text in word_ends
        if start is not None and (is_space or (ended and not is_end)):
            spans.append(range(start, index))
            start = None
        if start is None and not is_space:
            start = index
        ended = is_end
    return spans if start is None else [*spans, range(start, len(symbols))]


def _alternatives(symbols: Sequence[Symbol], word: str) -> tuple[str, ...]:
    """The word with one symbol changed, in the likeliest ways. Before those, with all that have a likelier rival."""
    changes = [
        (chance, index, text)
        for index, symbol in enumerate(symbols)
        for text, chance in symbol.alternatives[:_ALTERNATIVES]
        if chance >= _PLAUSIBLE
    ]
    if not changes:
        return ()
    texts = [symbol.text for symbol in symbols]
    likeliest = [max([(each.text, each.confidence), *each.alternatives], key=itemgetter(1))[0] for each in symbols]
    others = [[*texts[:index], text, *texts[index + 1 :]] for _, index, text in sorted(changes, reverse=True)]
    spellings = (unicodedata.normalize("NFC", "".join(each).strip()) for each in [likeliest, *others[:_ALTERNATIVES]])
    return tuple(spelling for spelling in dict.fromkeys(spellings) if spelling not in ("", word))[:_ALTERNATIVES]
