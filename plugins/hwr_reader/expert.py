"""A second opinion on a character that stands alone, from a small net that knows nothing else."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from hwr import Floats, ModelError, State, unpack_texts
from hwr_reader.network import Network
from hwr_reader.strips import HEIGHT

PREFIX = "expert/"
_INK = 0.25
_TALL, _WIDE, _WIDEST = 40, 32, 44
"""Pixels that a character takes in its square. `_WIDE` is for one that is as wide as it is tall."""
_OWN_SAY, _EXPERT_SAY = 0.55, 0.65
"""The powers to which the two nets' probabilities are raised before they are multiplied."""


class GlyphExpert:
    """A line net sees few lone characters, and leans on neighbours that these lack."""

    def __init__(self, state: State, texts: Sequence[str]) -> None:
        """`texts` are those of the line net's classes."""
        self._state = state
        try:
            self._labels = np.array([texts.index(symbol) for symbol in unpack_texts(state[PREFIX + "symbols"])])
        except (KeyError, ValueError) as cause:
            raise ModelError(f"the model's net for lone characters is damaged: {cause}") from cause
        self.known = frozenset(self._labels.tolist())

    @cached_property
    def _network(self) -> Network:
        return Network(self._state[PREFIX + "graph"])

    def advised(self, logits: Floats, strip: Floats) -> Floats:
        """A line net's logits, with what each frame gives to the known classes shared out anew among them."""
        opinion = self._network(squared(strip)[None, None])[0, :, 1:].mean(0)
        if opinion.shape != self._labels.shape:
            raise ModelError("the model's net for lone characters and its list of symbols do not belong together")
        own = logits[:, self._labels]
        totals = np.logaddexp.reduce(own, axis=1, keepdims=True)
        peak = (totals[:, 0] - np.logaddexp.reduce(logits, axis=1)).argmax()
        joint = _OWN_SAY * own[peak] + _EXPERT_SAY * opinion
        logits = logits.copy()
        logits[:, self._labels] = totals + joint - np.logaddexp.reduce(joint)
        return logits


def squared(strip: Floats) -> Floats:
    """A strip's ink in the middle of a square. A narrow character is widened, but stays narrower than others."""
    square = np.zeros((HEIGHT, HEIGHT), np.float32)
    left, top, width, height = cv2.boundingRect((strip > _INK).view(np.uint8))
    if width:
        wide = min(_WIDEST, max(1, round(_WIDE * (width / height) ** 0.6)))
        ink = cv2.resize(strip[top : top + height, left : left + width], (wide, _TALL), interpolation=cv2.INTER_AREA)
        square[(HEIGHT - _TALL) // 2 :, (HEIGHT - wide) // 2 :][:_TALL, :wide] = ink
    return square
