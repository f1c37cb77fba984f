"""The classify step that reads whole lines."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, ClassVar

from msgspec import Meta

import hwr
from hwr_reader import expert
from hwr_reader.decoding.decoder import Decoder
from hwr_reader.decoding.language import MIN_COUNT, NGRAMS, PREFIX
from hwr_reader.leftward import LeftwardDecoder
from hwr_reader.network import LineNetwork
from hwr_reader.slant import WIDEST_WORD, sheared

_RUNNING_TEXT = 10_000
"""Characters in lines of several words, from which a language model is worth building."""
_WORDY = 20
"""Characters in a line that is taken for running text, not an entry of a word list."""
_OTHER_VIEW = (0.2, 0.72, 0.8)
"""A slant, and scales across and down. Alone, a word fills its strip, and is larger than the net meets it in a line."""
_OVERRULING = 0.75


class Ctc(hwr.Classifier):
    """Reads each strip with a convolutional CTC net and a beam search, under any constraint and language model."""

    takes: ClassVar[hwr.Kind] = "strips"
    fine_tunes = True
    reorders = True
    tunable = frozenset({"language_model", "ngrams", "min_count", "second_look"})

    language_model: bool = True
    """Whether to use the model file's language model, if it has one."""
    second_look: bool = False
    """Read a doubtful lone word again, smaller and at another slant, and keep the surer reading."""
    ngrams: Annotated[int, Meta(ge=0)] = NGRAMS
    """The size of a language model that training builds, at up to 23 bytes each. With 0 it builds none."""
    min_count: Annotated[int, Meta(ge=2)] = MIN_COUNT
    """That model keeps nothing rarer, so that private names cannot be got back from it. 2 suits public text."""
    channels: tuple[int, int, int] = (32, 64, 96)
    """This and the rest shape a net that is trained from scratch."""
    width: int = 192
    dilations: tuple[int, ...] = (1, 1, 2, 1, 1)
    depths: tuple[int, int] = (1, 1)

    @cached_property
    def network(self) -> LineNetwork:
        return LineNetwork(self.state["graph"])

    @cached_property
    def decoder(self) -> Decoder:
        return Decoder(self.state, self.language_model)

    @cached_property
    def _in_logical_order(self) -> Decoder | LeftwardDecoder:
        return LeftwardDecoder(self.decoder) if self.rtl else self.decoder

    def fit(self, inputs: Sequence[hwr.Strip], labels: Sequence[str], training: hwr.Training) -> None:
        """Fine-tuning keeps the calibration and the language model. A reader without one gets one from running text."""
        with hwr.needs_extra("train"):
            from hwr_reader.training.fitting import fit
        from hwr_reader.decoding.counting import ORDER, Corpus, build, build_words, contents

        # The expert on lone characters would outvote what the reader is taught about them.
        lasting = (PREFIX, "calibration", *([expert.PREFIX] if 1 not in map(len, labels) else []))
        kept = {name: self.state[name] for name in self.state if name.startswith(lasting)}
        running_text = [line for line in training.text if len(line) >= _WORDY]
        if self.ngrams and PREFIX + "tokens" not in kept and sum(map(len, running_text)) >= _RUNNING_TEXT:
            corpora = [Corpus(running_text)]
            kept |= build(corpora, ORDER, self.ngrams, self.min_count)
            kept |= build_words(corpora, 2 * self.ngrams, min_count=self.min_count)
            training.notes["language_model_holds"] = contents(ORDER, self.min_count)
        shape = {"channels": self.channels, "width": self.width, "dilations": self.dilations, "depths": self.depths}
        self.state = {**fit(self.state, inputs, labels, training, shape), **kept}

    def classify(self, batch: Sequence[hwr.Strip], constraint: hwr.Constraint | None) -> list[hwr.Reading]:
        readings: list[hwr.Reading] = [[] for _ in batch]
        inked = [index for index, strip in enumerate(batch) if strip.image.size]
        for place, logits in self.network.scan([batch[index].image for index in inked]):
            strip = batch[inked[place]]
            reading = self._in_logical_order.read(logits, strip, constraint)
            is_short = len(reading) > 1 and strip.image.shape[1] <= WIDEST_WORD * len(strip.image)
            if self.second_look and is_short and _sureness(reading) < hwr.DOUBTFUL:
                other = sheared(strip, *_OTHER_VIEW)
                [logits] = self.network.logits([other.image])
                reading = _surer(reading, self._in_logical_order.read(logits, other, constraint))
            readings[inked[place]] = reading
        return readings


def _sureness(reading: hwr.Reading) -> float:
    return math.prod(symbol.confidence for symbol in reading if symbol.text != " ")


def _surer(first: hwr.Reading, second: hwr.Reading) -> hwr.Reading:
    """A reading that overrules another stays doubtful. U+FFFD is unsure by rule, and so is never overruled."""
    texts = [[symbol.text for symbol in reading] for reading in (first, second)]
    if not second or texts[0] == texts[1] or hwr.UNREADABLE in texts[0] or _sureness(second) <= _sureness(first):
        return first
    written = (place for place, text in enumerate(texts[1]) if text != " ")
    weakest = min(written, key=lambda place: second[place].confidence)
    doubted = second[weakest]._replace(confidence=second[weakest].confidence * _OVERRULING)
    return [*second[:weakest], doubted, *second[weakest + 1 :]]
