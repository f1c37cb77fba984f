"""From labelled documents to a topic model."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

import hwr
from hwr_topics.datasets import Document
from hwr_topics.fitting import fit, reduce
from hwr_topics.model import TopicModel
from hwr_topics.options import Options
from hwr_topics.scoring import as_matrix, scores
from hwr_topics.terms import Vocabulary, syllables_of

HELD_OUT = 5
"""One document in this many, of each topic, is kept from a trial run in order to calibrate the confidence."""


def train(
    documents: Sequence[Document],
    options: Options = Options(),  # noqa: B008
    progress: Callable[[str, float], None] = lambda doing, share_done: None,
    card: Mapping[str, Any] | None = None,
) -> TopicModel:
    """Documents with no words are left out."""
    progress("Finding terms", 0)
    topics, labels = np.unique([document.label for document in documents], return_inverse=True)
    texts = [syllables_of(document.text) for document in documents]
    written = np.flatnonzero([any(text) for text in texts])
    texts, labels = [texts[index] for index in written], labels[written]
    if len(topics) < 2:
        raise hwr.DatasetError("training needs documents of two topics or more")
    if empty := np.delete(topics, labels).tolist():
        raise hwr.DatasetError(f"every document of the topic '{empty[0]}' is empty")
    vocabulary = Vocabulary.learn(texts, options.terms, options.vocabulary)
    vectors = [vocabulary.weigh(text, options.weight) for text in texts]

    def learn(chosen: NDArray[np.intp]) -> dict[str, Any]:
        space = reduce(as_matrix([vectors[index] for index in chosen], len(vocabulary)), labels[chosen], options)
        return fit(space, labels[chosen], options.classifier, options.seed)

    progress("Calibrating the confidence", 1 / 3)
    every = np.arange(len(labels))
    shuffled = np.random.default_rng(options.seed).permutation(every)
    held = np.concatenate([shuffled[labels[shuffled] == topic][1::HELD_OUT] for topic in range(len(topics))])
    figures = {}
    sharpness = 1.0
    if len(held):
        unseen = [vectors[index] for index in held]
        trial = scores(unseen, len(vocabulary), options.classifier, learn(np.delete(every, held)))
        sharpness = _sharpness(trial, labels[held])
        figures["held-out accuracy"] = round(float(np.mean(trial.argmax(axis=1) == labels[held])), 4)

    progress("Training", 2 / 3)
    state = learn(every) | {"classes": hwr.pack_texts(topics.tolist()), "sharpness": np.array([sharpness])}
    return TopicModel.of(options, vocabulary, state, {"documents": len(labels), "scores": figures, **(card or {})})


def _sharpness(trial: hwr.Floats, labels: NDArray[np.intp]) -> float:
    """The factor on the scores that makes their softmax fit best. Platt's targets keep a few hits from being proof."""
    count, topics = trial.shape
    targets = (count * np.eye(topics)[labels] + 1) / (count + topics)

    def loss(logarithm: float) -> float:
        return float(-(targets * log_softmax(np.exp(logarithm) * trial, axis=1)).sum())

    return float(np.exp(minimize_scalar(loss, bounds=(-15, 10), method="bounded").x))
