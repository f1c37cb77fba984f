"""From Vietnamese text to weighted terms: syllables, and the pairs of them that stand in for words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

import hwr
from hwr_topics.options import Terms, Weight

Syllables: TypeAlias = Sequence[str]
"""A document. An empty string stands where punctuation keeps two syllables from being one word."""

TOKEN = re.compile(r"[^\W_]+|[^\w\s]+")
DIGIT = re.compile(r"\d")
TONE = re.compile("[\u0300\u0301\u0303\u0309\u0323]")
ID_BITS = 16
"""A term's key is its first syllable's number, shifted by this, plus its second's. Number 0 is no syllable."""
LEAST_SPREAD = 5
"""A number or a pair that is in fewer documents may be someone's telephone or name, so no model keeps it."""


def syllables_of(text: str) -> list[str]:
    """The same for any letter case, Unicode form, tone placement and line wrapping."""
    return list(map(_respelt, TOKEN.findall(unicodedata.normalize("NFC", text.lower()))))


@lru_cache(maxsize=1 << 17)
def _respelt(token: str) -> str:
    """The tone goes last, so that hoà and hòa are one. Ð, which legacy encodings left for Đ, is mended."""
    if not token.isalnum():
        return ""
    letters = unicodedata.normalize("NFD", token.replace("ð", "đ"))
    return TONE.sub("", letters) + "".join(TONE.findall(letters))


class Vector(NamedTuple):
    """The terms that a document has, and their weights, which have unit length."""

    columns: NDArray[np.intp]
    weights: hwr.Floats


class Vocabulary:
    """The terms that a model knows, and how rare each is."""

    def __init__(self, state: hwr.State) -> None:
        self.state = state
        self._numbers = _numbered(hwr.unpack_texts(state["syllables"]))

    def __len__(self) -> int:
        return len(self.state["keys"])

    @classmethod
    def learn(cls, documents: Sequence[Syllables], terms: Terms, size: int) -> Self:
        """Keep the `size` terms that are in the most documents."""
        spread = Counter(chain.from_iterable(map(set, documents)))
        common = (each for each, count in spread.items() if each and (count >= LEAST_SPREAD or not DIGIT.search(each)))
        syllables = sorted(common, key=lambda syllable: (-spread[syllable], syllable))[: (1 << ID_BITS) - 1]
        numbers = _numbered(syllables)
        if not numbers:
            raise hwr.DatasetError("the documents have no words, only rare numbers")
        found = np.concatenate([_count(document, numbers)[0] for document in documents])
        keys, frequency = np.unique(found, return_counts=True)
        allowed = (keys % (1 << ID_BITS) == 0) | ((frequency >= LEAST_SPREAD) & (terms == "words"))
        keys, frequency = keys[allowed], frequency[allowed]
        kept = np.sort(np.argsort(-frequency, kind="stable")[:size])
        rarity = np.log((1 + len(documents)) / frequency[kept])  # 1 more, so that no term weighs nothing
        # No pair is commoner than its syllables, so those that no kept term uses are at the end.
        used = syllables[: int(np.maximum(*np.divmod(keys[kept], 1 << ID_BITS)).max(initial=0))]
        return cls({"syllables": hwr.pack_texts(used), "keys": keys[kept], "idf": rarity.astype(np.float16)})

    def weigh(self, document: Syllables, weight: Weight) -> Vector:
        keys, counts = _count(document, self._numbers)
        columns = self.state["keys"].searchsorted(keys).clip(max=len(self) - 1)
        known = self.state["keys"][columns] == keys
        columns, counts = columns[known], counts[known]
        weights = np.ones(len(columns), np.float32)
        if weight in ("tf", "tfidf"):
            weights += np.log(counts)
        if weight in ("idf", "tfidf"):
            weights *= self.state["idf"][columns]
        return Vector(columns, weights / np.linalg.norm(weights))


def _numbered(syllables: Sequence[str]) -> dict[str, int]:
    return {syllable: number for number, syllable in enumerate(syllables, 1)}


def _count(document: Syllables, numbers: dict[str, int]) -> tuple[NDArray[np.uint32], NDArray[np.intp]]:
    """The keys of a document's syllables and neighbouring pairs, in order, and how often each occurs."""
    found = np.fromiter(map(numbers.get, document, repeat(0)), np.uint32, len(document))
    first, second = found[:-1], found[1:]
    pairs = (first << ID_BITS | second)[(first > 0) & (second > 0)]
    return np.unique(np.concatenate([found[found > 0] << ID_BITS, pairs]), return_counts=True)
