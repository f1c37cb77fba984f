"""The classify step."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated

import numpy as np
from msgspec import Meta

import hwr
from hwr import Floats
from hwr_tibetan.neighbours import Neighbours, Rule


class Knn(hwr.GlyphClassifier):
    """The `k` nearest prototypes decide, by a `rule`: they `vote`, weighed by their distance, or each class is as near
    as the `plane` through its own `k` nearest.

    A class has at most `prototypes`, and each averages three samples or more, by as many writers where those are known.
    `prototypes = 0` keeps the samples themselves. Distances are measured in a learnt metric of `dimensions`; 0 is
    the Euclidean distance.
    """

    tunable = frozenset({"k"})

    k: Annotated[int, Meta(ge=1)] = 3
    rule: Rule = "vote"
    prototypes: Annotated[int, Meta(ge=0)] = 30
    dimensions: Annotated[int, Meta(ge=0)] = 100

    def fit(self, inputs: Floats, labels: Sequence[str], training: hwr.Training) -> None:
        from hwr_tibetan.estimator import HilbertKNN

        training.progress("Averaging prototypes", 0)
        estimator = HilbertKNN(
            self.k,
            rule=self.rule,
            n_prototypes=self.prototypes or None,
            n_components=self.dimensions or None,
            random_state=training.seed,
        )
        writers = [writer or f"#{number}" for number, writer in enumerate(training.writers)]
        fitted = estimator.fit(np.asarray(inputs, np.float32), labels, writers or None).neighbours_
        training.progress("Averaging prototypes", 1)
        scale = float(np.abs(fitted.prototypes).max()) / 127 or 1.0  # a byte a value loses no accuracy
        state: dict[str, Floats] = {
            "classes": hwr.pack_texts(estimator.classes_.tolist()),
            "prototypes": np.rint(fitted.prototypes / scale).astype(np.int8),
            "starts": fitted.starts,
            "scales": np.array([scale, fitted.variance, fitted.temperature]),
        }
        self.state = state if fitted.metric is None else state | {"metric": fitted.metric}

    @cached_property
    def neighbours(self) -> Neighbours:
        scale, variance, temperature = self.state["scales"].tolist()
        prototypes = self.state["prototypes"] * np.float32(scale)
        metric, starts, lengths = self.state.get("metric"), self.state["starts"], (prototypes**2).sum(axis=1)
        return Neighbours(metric, prototypes, starts, lengths, variance, self.k, self.rule, temperature)

    def probabilities(self, batch: Floats) -> Floats:
        return self.neighbours.probabilities(batch)
