"""A trained topic model, and its file."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

import msgspec
import numpy as np

import hwr
from hwr_topics.options import Options
from hwr_topics.scoring import scores
from hwr_topics.terms import Vocabulary, syllables_of

SHIPPED = Path(__file__).with_name("topics.hwr")
VERSION = 1
"""Of the terms and the arrays. A change to how text becomes terms needs a new one."""
BATCH = 512


class Verdict(NamedTuple):
    topic: str | None
    """None for a document with no term that the model knows."""
    confidence: float


class TopicModel:
    """`model` is the file's content, with its card."""

    def __init__(self, model: hwr.Model) -> None:
        if "topics" not in model.profile:
            raise hwr.ModelError(f"{model.origin} is not a topic model: make one with `hwr topics train`")
        if model.profile.get("version") != VERSION:
            raise hwr.ModelError(f"{model.origin} is a topic model from a newer hwr: upgrade hwr")
        self.model = model
        try:
            self.options = msgspec.convert(model.profile["topics"], Options)
            self._vocabulary = Vocabulary(model.state("topics.terms"))
            self._classifier = model.state("topics.classifier")
            self._sharpness = self._classifier["sharpness"].item()
            self.topics = hwr.unpack_texts(self._classifier["classes"])
        except (KeyError, ValueError) as error:
            raise hwr.ModelError(f"{model.origin} is a damaged topic model: {error!r}") from error

    @classmethod
    def open(cls, path: str | os.PathLike[str] | None = None) -> Self:
        """Without a path, the shipped model of ten news topics."""
        return cls(hwr.Model.open(path or SHIPPED))

    @classmethod
    def of(cls, options: Options, vocabulary: Vocabulary, classifier: hwr.State, card: dict[str, object]) -> Self:
        states = {"topics.terms": vocabulary.state, "topics.classifier": classifier}
        arrays = {f"{key}/{name}": array for key, state in states.items() for name, array in state.items()}
        return cls(
            hwr.Model(profile={"version": VERSION, "topics": msgspec.to_builtins(options)}, arrays=arrays, card=card)
        )

    def sort(self, texts: Iterable[str]) -> Iterator[Verdict]:
        """Lazily, the likeliest topic of each text."""
        vectors = (self._vocabulary.weigh(syllables_of(text), self.options.weight) for text in texts)
        while batch := list(islice(vectors, BATCH)):
            odds = self._sharpness * scores(batch, len(self._vocabulary), self.options.classifier, self._classifier)
            chances = 1 / np.exp(odds - odds.max(axis=1, keepdims=True)).sum(axis=1)
            for vector, best, chance in zip(batch, odds.argmax(axis=1), chances.tolist(), strict=True):
                yield Verdict(self.topics[best], chance) if len(vector.columns) else Verdict(None, 0.0)
