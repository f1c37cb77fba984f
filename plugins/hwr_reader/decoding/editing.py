"""Changes what a trained model decodes with, and leaves its net alone."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import structs

import hwr
from hwr_reader.decoding.counting import Corpus

READER = "reader.ctc"
"""The step under whose name a model file keeps a line reader's arrays."""
_LEAST_KNOWN = 0.5


def reader_model(recognizer: hwr.Recognizer) -> hwr.Model:
    if recognizer.model is None or not recognizer.model.state(READER):
        raise hwr.UsageError(f"{recognizer.profile.origin} does not read with {READER}, so it takes no language model")
    return recognizer.model


def with_reader(model: hwr.Model, state: hwr.State, card: Mapping[str, Any]) -> hwr.Model:
    """A copy in which `state` is laid over the reader's arrays, and `card` over the card."""
    arrays = {**model.arrays, **{f"{READER}/{name}": state[name] for name in state}}
    return structs.replace(model, arrays=arrays, card={**model.card, **card})


def check_script(corpora: Iterable[Corpus], state: hwr.State) -> None:
    """A model of another script would find every reading strange, and so only do harm."""
    known = set("".join(hwr.unpack_texts(state["symbols"])))
    counts = Counter(char for corpus in corpora for line in corpus.lines for char in line[:200] if not char.isspace())
    if sum(counts[char] for char in known) < _LEAST_KNOWN * counts.total():
        raise hwr.DatasetError(
            "most of the text is in characters that this model cannot read: is it in another script?"
        )
