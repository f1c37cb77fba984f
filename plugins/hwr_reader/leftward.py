"""Reads a line that runs from right to left.

The net sees the line as it stands. Its frames are then put into the order of reading, so that the search, the language
model and any constraint meet the text in logical order, as in any other script.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

import hwr
from hwr_reader.decoding.decoder import Decoder
from hwr_reader.decoding.extents import extents
from hwr_reader.decoding.slots import Runs
from hwr_reader.network import FRAME_WIDTH, MARGIN

_MARGIN_FRAMES = MARGIN // FRAME_WIDTH


class LeftwardDecoder:
    def __init__(self, decoder: Decoder) -> None:
        self._decoder, self._texts = decoder, decoder.plain.texts

    @cached_property
    def _twins(self) -> list[int]:
        """For each class, that which it means where the text runs leftward."""
        classes = {text: label for label, text in enumerate(self._texts)}
        return [classes.get(hwr.mirrored(text), label) for label, text in enumerate(self._texts)]

    def read(self, logits: hwr.Floats, strip: hwr.Strip, constraint: hwr.Constraint | None = None) -> hwr.Reading:
        seen = [(slot.frame, self._texts[slot.choices[0][1]]) for slot in Runs(logits).slots]
        reading, shown = self._read_as(logits, strip, constraint, [(frame, text) for frame, text in seen if text])
        # A constraint may make a digit of what looked like a letter, and so change which way that part runs.
        if hwr.as_shown("".join(symbol.text for symbol in reading)) != "".join(text for _, text in shown):
            reading, _ = self._read_as(logits, strip, constraint, shown)
        return reading

    def _read_as(
        self, logits: hwr.Floats, strip: hwr.Strip, constraint: hwr.Constraint | None, shown: list[tuple[int, str]]
    ) -> tuple[hwr.Reading, list[tuple[int, str]]]:
        """In the order that the `shown` symbols have at their frames. Also gives its own symbols in that form."""
        frames, is_leftward = _reading_order(shown, len(logits))
        ordered = logits[frames]
        ordered[is_leftward] = ordered[is_leftward][:, self._twins]
        reading = self._decoder.read(
            ordered, hwr.Strip(_rearranged(strip.image, frames, is_leftward), 0, 1), constraint
        )
        if not reading or not all(symbol.extent for symbol in reading):
            return reading, []
        places = [int((sum(symbol.extent or ()) / 2 + MARGIN) // FRAME_WIDTH) for symbol in reading]
        order = sorted(range(len(reading)), key=lambda index: frames[places[index]])
        own_frames = [int(frames[places[index]]) for index in order]
        texts = [hwr.mirrored(reading[i].text) if is_leftward[places[i]] else reading[i].text for i in order]
        spans = dict(zip(order, extents(strip, own_frames, texts), strict=True))
        placed = [symbol._replace(extent=spans[index]) for index, symbol in enumerate(reading)]
        return placed, list(zip(own_frames, texts, strict=True))


def _reading_order(shown: Sequence[tuple[int, str]], count: int) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """All the frames, and which of them lie where the text runs leftward. The margins stay at the two ends."""
    frames, is_leftward = np.arange(count), np.ones(count, bool)
    if shown:
        peaks = np.array([frame for frame, _ in shown])
        first, last = min(peaks[0], _MARGIN_FRAMES), max(peaks[-1] + 1, count - _MARGIN_FRAMES)
        edges = [first, *(peaks[:-1] + peaks[1:]) // 2 + 1, last]
        for run in hwr.runs_of([text for _, text in shown]):
            if not run.rtl:
                piece = slice(edges[run.places[0]], edges[run.places[-1] + 1])
                frames[piece], is_leftward[piece] = frames[piece][::-1], False
    return frames[::-1], is_leftward[::-1]


def _rearranged(image: hwr.Floats, frames: NDArray[np.intp], is_leftward: NDArray[np.bool_]) -> hwr.Floats:
    """The strip's columns in the order of the frames, so that the decoder finds the ink where it has the symbols."""
    within = np.arange(FRAME_WIDTH)
    columns = frames[:, None] * FRAME_WIDTH + np.where(is_leftward[:, None], within[::-1], within)
    padded = np.pad(image, ((0, 0), (MARGIN, len(frames) * FRAME_WIDTH - MARGIN - image.shape[1])))
    return padded.take(columns.ravel()[MARGIN:-MARGIN], axis=1)
