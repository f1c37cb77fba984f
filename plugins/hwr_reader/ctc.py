"""The classify step that reads whole lines."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

import hwr
from hwr_reader.network import FRAME_WIDTH, MARGIN, LineNetwork


class Ctc(hwr.Classifier):
    """Reads each strip with a convolutional CTC net.

    `channels`, `width` and `dilations` shape a net that is trained from scratch.
    """

    takes = "strips"

    channels: tuple[int, int, int] = (32, 64, 96)
    width: int = 192
    dilations: tuple[int, ...] = (1, 1, 2, 1, 1)

    @cached_property
    def network(self) -> LineNetwork:
        return LineNetwork(self.state["graph"])

    @cached_property
    def symbols(self) -> list[str]:
        return ["", *hwr.unpack_texts(self.state["symbols"])]

    def fit(self, inputs: Sequence[hwr.Strip], labels: Sequence[str], training: hwr.Training) -> None:
        with hwr.needs_extra("train"):
            from hwr_reader.training import fit

        shape = {"channels": self.channels, "width": self.width, "dilations": self.dilations}
        self.state = fit(self.state, inputs, labels, training, shape)

    def classify(self, batch: Sequence[hwr.Strip], constraint: hwr.Constraint | None) -> list[hwr.Reading]:
        logits = iter(self.network.logits([strip.image for strip in batch if strip.image.size]))
        return [self._greedy(next(logits), strip) if strip.image.size else [] for strip in batch]

    def _greedy(self, logits: hwr.Floats, strip: hwr.Strip) -> hwr.Reading:
        best = logits.argmax(1)
        chance = 1 / np.exp(logits - logits.max(1, keepdims=True)).sum(1)
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        lefts = strip.left + (starts * FRAME_WIDTH - MARGIN) * strip.scale
        runs = zip(best[starts].tolist(), np.maximum.reduceat(chance, starts).tolist(), lefts.tolist(), strict=True)
        reach = 12 * strip.scale
        return [hwr.Symbol(self.symbols[label], sure, (x - reach, x + reach)) for label, sure, x in runs if label]
