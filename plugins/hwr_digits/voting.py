"""The votes of a grown forest. The step and the scikit-learn estimator both predict through this."""

import numpy as np

import hwr

BATCH = 512
"""Samples that go down the trees together."""
GATHER = 1024
"""Hyperplanes fetched at a time, few enough to stay in the processor's cache."""


class Forest:
    """All the trees' splits are rows of the same arrays. The first `busy` rows are those that many samples pass."""

    def __init__(self, state: hwr.State, classes: int) -> None:
        self._state = state
        self._classes = classes
        drawn = np.unpackbits(state["drawn"], axis=1, count=len(state["mean"])).view(bool)
        self._weights = np.zeros(drawn.shape, np.int8)
        self._weights[drawn] = state["weights"]
        self._busy_weights = self._weights[: state["busy"].item()].T.astype(np.float32)

    def votes(self, samples: hwr.Floats) -> hwr.Floats:
        """For each sample, the share of the trees that choose each class."""
        batches = (samples[start : start + BATCH] for start in range(0, len(samples), BATCH))
        return np.concatenate([self._votes(standardised(batch, self._state)) for batch in batches])

    def _votes(self, samples: hwr.Floats) -> hwr.Floats:
        """Every sample goes down every tree at once, a level at a time."""
        roots, thresholds, children = self._state["roots"], self._state["thresholds"], self._state["children"]
        # One matrix product answers all the busy splits. It wastes less time than fetching only the needed ones.
        busy_heights = samples @ self._busy_weights
        busy = busy_heights.shape[1]
        rows = np.arange(len(samples)).repeat(len(roots))
        nodes = np.tile(roots, len(samples)).astype(np.intp)
        ballots: list[hwr.Floats] = []
        while len(nodes):
            if len(ballots) > len(thresholds):
                raise hwr.ModelError("the model is damaged: a tree of its forest has a loop")
            arrived = nodes < 0
            ballots.append(rows[arrived] * self._classes + ~nodes[arrived])
            rows, nodes = rows[~arrived], nodes[~arrived]
            heights = busy_heights.take(rows * busy + nodes, mode="clip")
            quiet = np.flatnonzero(nodes >= busy)
            for start in range(0, len(quiet), GATHER):
                some = quiet[start : start + GATHER]
                planes = self._weights.take(nodes[some], axis=0).astype(np.float32)
                heights[some] = np.vecdot(samples.take(rows[some], axis=0), planes)
            nodes = children.take(2 * nodes + (heights > thresholds.take(nodes))).astype(np.intp)
        counts = np.bincount(np.concatenate(ballots), minlength=len(samples) * self._classes)
        return counts.reshape(len(samples), -1) / len(roots)


def standardised(samples: hwr.Floats, state: hwr.State) -> hwr.Floats:
    return np.ascontiguousarray((samples - state["mean"]) / state["scale"], np.float32)
