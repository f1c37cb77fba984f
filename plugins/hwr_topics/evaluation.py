"""Scores a topic model on labelled documents."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import hwr
from hwr_topics.datasets import Document
from hwr_topics.model import TopicModel


class TopicScore(NamedTuple):
    """A share is None where it would be of no documents."""

    precision: float | None
    recall: float | None
    documents: int


class Scores(NamedTuple):
    accuracy: float
    topics: dict[str, TopicScore]


def evaluate(model: TopicModel, documents: Sequence[Document]) -> Scores:
    """A document that gets no topic counts as wrong."""
    known = {topic.casefold(): topic for topic in model.topics}
    for label, _ in documents:
        if label.casefold() not in known:
            raise hwr.DatasetError(f"the model has no topic '{label}'; it has {', '.join(model.topics)}")
    truths = [known[document.label.casefold()] for document in documents]
    found = [verdict.topic for verdict in model.sort(document.text for document in documents)]
    labelled, chosen = Counter(truths), Counter(found)
    right = Counter(truth for truth, topic in zip(truths, found, strict=True) if truth == topic)

    def score(topic: str) -> TopicScore:
        precision, recall = (right[topic] / total if total else None for total in (chosen[topic], labelled[topic]))
        return TopicScore(precision, recall, labelled[topic])

    return Scores(right.total() / len(documents), {topic: score(topic) for topic in model.topics})
