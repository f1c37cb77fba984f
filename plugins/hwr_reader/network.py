"""Runs a model's nets on ONNX Runtime."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from hwr import Floats, ModelError, in_threads

FRAME_WIDTH = 4
"""Columns of a strip for each frame of a line net's output."""
MARGIN = 24
"""Blank columns that a line net expects on each side of a strip."""
_LONG, _SPARED = 288, 20
"""A lone character needs its margins. A strip of more columns reads as well with so many of each left out."""
_NEVER = -30.0
WIDEST_RUN = 4096
"""Columns, of one strip or of a batch, that go through the net at once. This bounds its memory."""
OVERLAP = 256
"""Columns that a piece of a wider strip sees on each side: more than the net looks sideways, so no seam shows."""


class Network:
    """An ONNX graph with one input and one output. It runs on the calling thread, from any number of threads."""

    def __init__(self, graph: NDArray[np.uint8]) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every input size that it has met
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # done on export
        options.log_severity_level = 4  # failures arrive as exceptions
        try:
            self._session = onnxruntime.InferenceSession(graph.tobytes(), options, ["CPUExecutionProvider"])
        except Exception as cause:  # ONNX Runtime's errors share no narrower base
            raise ModelError(f"the model's net is damaged: {cause}") from cause
        self._input = self._session.get_inputs()[0].name

    def __call__(self, batch: Floats) -> Floats:
        output: Floats = self._session.run(None, {self._input: batch})[0]
        return output


class LineNetwork(Network):
    def logits(self, strips: Sequence[Floats]) -> list[Floats]:
        """For each strip, a row of class scores for each frame, margins included."""
        results = dict(self.scan(strips))
        return [results[index] for index in range(len(strips))]

    def scan(self, strips: Sequence[Floats]) -> Iterator[tuple[int, Floats]]:
        """Each strip's place and logits, in the order in which they are made, so that few are in memory at once."""
        # Only strips of one width share a run: padding to a neighbour's width would change a strip's result.
        by_width = defaultdict(list)
        for index, strip in enumerate(strips):
            by_width[strip.shape[1] + -strip.shape[1] % FRAME_WIDTH + 2 * MARGIN].append(index)
        runs = [
            (width, indices[start : start + at_once])
            for width, indices in by_width.items()
            for at_once in [max(1, WIDEST_RUN // width)]
            for start in range(0, len(indices), at_once)
        ]

        def scanned(run: tuple[int, list[int]]) -> Iterator[tuple[int, Floats]]:
            width, together = run
            return zip(together, self._sparingly(_padded([strips[index] for index in together], width)), strict=True)

        return chain.from_iterable(in_threads(scanned, runs))

    def _sparingly(self, batch: Floats) -> Floats:
        if batch.shape[-1] < _LONG + 2 * MARGIN:
            return self(batch)
        inner, frames = self._in_pieces(batch[..., _SPARED:-_SPARED]), _SPARED // FRAME_WIDTH
        logits = np.full((len(inner), inner.shape[1] + 2 * frames, inner.shape[2]), _NEVER, np.float32)
        logits[..., 0] = 0
        logits[:, frames:-frames] = inner
        return logits

    def _in_pieces(self, batch: Floats) -> Floats:
        width = batch.shape[-1]
        if width <= WIDEST_RUN:
            return self(batch)
        stride = WIDEST_RUN - 2 * OVERLAP
        pieces = []
        for left in range(0, width, stride):
            before = min(left, OVERLAP)
            logits = self(batch[..., left - before : left + stride + OVERLAP])
            pieces.append(logits[:, before // FRAME_WIDTH : (before + stride) // FRAME_WIDTH])
        return np.concatenate(pieces, axis=1)


def _padded(strips: Sequence[Floats], width: int) -> Floats:
    batch = np.zeros((len(strips), 1, len(strips[0]), width), np.float32)
    for row, strip in zip(batch, strips, strict=True):
        row[0, :, MARGIN : MARGIN + strip.shape[1]] = strip
    return batch
