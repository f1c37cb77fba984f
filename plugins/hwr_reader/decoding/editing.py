"""Changes what a trained model decodes with, and leaves its net alone."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from msgspec import structs

import hwr
from hwr_reader.decoding.language import COST_UNIT, PREFIX

READER = "reader.ctc"
"""The step under whose name a model file keeps a line reader's arrays."""
_LEAST_KNOWN = 0.5


def reader_model(recognizer: hwr.Recognizer) -> hwr.Model:
    if recognizer.model is None or not recognizer.model.state(READER):
        raise hwr.UsageError(f"{recognizer.profile.origin} does not read with {READER}, so it takes no language model")
    return recognizer.model


def with_reader(model: hwr.Model, state: hwr.State, card: Mapping[str, Any]) -> hwr.Model:
    """A copy in which `state` is laid over the reader's arrays, and `card` over the card.

    A language model in `state` takes the place of all of the old one.
    """
    replaced = (f"{READER}/{PREFIX}",) if PREFIX + "tokens" in state else ()
    arrays = {name: array for name, array in model.arrays.items() if not name.startswith(replaced)}
    arrays |= {f"{READER}/{name}": state[name] for name in state}
    return structs.replace(model, arrays=arrays, card={**model.card, **card})


def check_script(state: hwr.State) -> None:
    """A model of another script would find every reading strange, and so only do harm."""
    known = set("".join(hwr.unpack_texts(state["symbols"])))
    characters = hwr.unpack_texts(state[PREFIX + "characters"])
    chances = np.exp(-COST_UNIT * state[PREFIX + "costs"][1 : 1 + len(characters)])
    shares = {char: chance for char, chance in zip(characters, chances.tolist(), strict=True) if not char.isspace()}
    if sum(shares.get(char, 0) for char in known) < _LEAST_KNOWN * sum(shares.values()):
        raise hwr.DatasetError(
            "most of the text is in characters that this model cannot read: is it in another script?"
        )
