"""The classify step that reads whole lines."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, ClassVar

from msgspec import Meta

import hwr
from hwr_reader import expert
from hwr_reader.decoding.decoder import Decoder
from hwr_reader.decoding.language import NGRAMS, PREFIX
from hwr_reader.network import LineNetwork

_RUNNING_TEXT = 10_000
"""Characters in lines of several words, from which a language model is worth building."""
_WORDY = 20
"""Characters in a line that is taken for running text, not an entry of a word list."""


class Ctc(hwr.Classifier):
    """Reads each strip with a convolutional CTC net and a beam search, under any constraint and language model."""

    takes: ClassVar[hwr.Kind] = "strips"
    fine_tunes = True
    tunable = frozenset({"language_model", "ngrams"})

    language_model: bool = True
    """Whether to use the model file's language model, if it has one."""
    ngrams: Annotated[int, Meta(ge=0)] = NGRAMS
    """The size of a language model that training builds, at up to 23 bytes each. With 0 it builds none."""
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

    def fit(self, inputs: Sequence[hwr.Strip], labels: Sequence[str], training: hwr.Training) -> None:
        """Fine-tuning keeps the calibration and the language model. A reader without one gets one from running text."""
        with hwr.needs_extra("train"):
            from hwr_reader.training.fitting import fit
        from hwr_reader.decoding.counting import Corpus, build, build_words

        # The expert on lone characters would outvote what the reader is taught about them.
        lasting = (PREFIX, "calibration", *([expert.PREFIX] if 1 not in map(len, labels) else []))
        kept = {name: self.state[name] for name in self.state if name.startswith(lasting)}
        running_text = [line for line in training.text if len(line) >= _WORDY]
        if self.ngrams and PREFIX + "tokens" not in kept and sum(map(len, running_text)) >= _RUNNING_TEXT:
            corpora = [Corpus(running_text)]
            kept |= build(corpora, ngrams=self.ngrams) | build_words(corpora, 2 * self.ngrams)
        shape = {"channels": self.channels, "width": self.width, "dilations": self.dilations, "depths": self.depths}
        self.state = {**fit(self.state, inputs, labels, training, shape), **kept}

    def classify(self, batch: Sequence[hwr.Strip], constraint: hwr.Constraint | None) -> list[hwr.Reading]:
        readings: list[hwr.Reading] = [[] for _ in batch]
        inked = [index for index, strip in enumerate(batch) if strip.image.size]
        for place, logits in self.network.scan([batch[index].image for index in inked]):
            readings[inked[place]] = self.decoder.read(logits, batch[inked[place]], constraint)
        return readings
