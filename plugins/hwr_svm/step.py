"""The classify step."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated

import numpy as np
from msgspec import Meta

import hwr
from hwr import Floats
from hwr_svm.kernels import Kernel, KernelName
from hwr_svm.machines import Machines, Strategy


class Svm(hwr.GlyphClassifier):
    """A support vector machine, with probabilities calibrated on held-out samples.

    `kernel` is `rbf`, `linear` or `polynomial` (of `degree`). `gamma` is taken from the spread of the features unless
    it is given, and `cost` is C. `strategy` sets one class against the rest (`ovr`) or against one (`ovo`).
    Where there are more support vectors than `vectors`, that many synthetic ones stand in for them; 0 keeps them all.
    """

    kernel: KernelName = "rbf"
    cost: Annotated[float, Meta(gt=0)] = 10.0
    gamma: Annotated[float, Meta(gt=0)] | None = None
    degree: Annotated[int, Meta(ge=1, le=9)] = 2
    strategy: Strategy = "ovr"
    vectors: Annotated[int, Meta(ge=0)] = 400

    def fit(self, inputs: Floats, labels: Sequence[str], training: hwr.Training) -> None:
        from hwr_svm.estimator import ReducedSVC

        if len(set(labels)) < 2:
            raise hwr.DatasetError("an SVM needs samples of two different characters or more")
        training.progress("training an SVM", 0)
        estimator = ReducedSVC(
            self.kernel,
            C=self.cost,
            gamma=self.gamma,
            degree=self.degree,
            strategy=self.strategy,
            n_vectors=self.vectors or None,
            n_jobs=training.jobs,
            random_state=training.seed,
        ).fit(np.asarray(inputs, np.float32), labels)
        training.progress("training an SVM", 1)
        machines = estimator.machines_
        self.state = {
            "classes": hwr.pack_texts(estimator.classes_.tolist()),
            "vectors": machines.vectors,
            "weights": np.ascontiguousarray(machines.weights),
            "biases": machines.biases,
            "scales": np.array([machines.kernel.gamma, machines.sharpness]),
        }

    @cached_property
    def machines(self) -> Machines:
        gamma, sharpness = self.state["scales"].tolist()
        arrays = self.state["vectors"], self.state["weights"], self.state["biases"]
        return Machines(Kernel(self.kernel, gamma, self.degree), self.strategy, *arrays, sharpness)

    def probabilities(self, batch: Floats) -> Floats:
        return self.machines.probabilities(batch)
