"""Builds pruned n-gram models, of characters and of words, from text."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from hwr import UNREADABLE, DatasetError, Floats, pack_texts
from hwr_reader.decoding import word_ngrams
from hwr_reader.decoding.language import COST_UNIT, DIGITS, NGRAMS, NUMBER, PREFIX, gap_among, is_in_word

ORDER = 7
WEIGHTS = (0.4, 0.9)
"""How much the model counts against the net, and what each symbol earns, until held-out lines say better."""
WORD_WEIGHT = 0.4
WORD_NGRAMS = 700_000
WORDS = 16_000
"""The commonest words of a text are listed, and the rest count as one."""
LEAST_COUNT = 2
"""For public text. What occurs once says little, and keeping it would store passages of the text."""
DISCOUNT = 0.9
LEAST_TEXT = 200

Indices: TypeAlias = NDArray[Any]


class Corpus(NamedTuple):
    lines: Sequence[str]
    weight: float = 1.0
    """How many times each line counts. It lets a few apt lines hold their own beside a large general text."""


@dataclass
class Level:
    """The n-grams of one length. Parents and suffixes are places in the level before."""

    parents: Indices
    tokens: Indices
    suffixes: Indices
    counts: Floats
    chances: Floats
    worth: Floats
    """What the text's likelihood would lose without each."""


def contents(order: int, min_count: int) -> str:
    """For a model's card: what of the text can be got back from it."""
    return (
        f"each character of its text, and runs of up to {order} characters or {word_ngrams.ORDER} words "
        f"that occur {min_count} times or more; no number's digits"
    )


def build(
    corpora: Iterable[Corpus], order: int = ORDER, ngrams: int = NGRAMS, min_count: int = LEAST_COUNT
) -> dict[str, NDArray[Any]]:
    """The `lm/` arrays of a reader's state: interpolated absolute discounting, pruned by relative entropy."""
    characters, text, weights = _tokenised(corpora)
    return of_characters(_count(text, weights, len(characters), order, min_count), characters, ngrams)


def build_words(
    corpora: Sequence[Corpus],
    ngrams: int = WORD_NGRAMS,
    same: Iterable[tuple[str, str]] = (),
    min_count: int = LEAST_COUNT,
) -> dict[str, NDArray[Any]]:
    """The `lm/words/` arrays, made as `build` makes its own. Words that end in the two halves of a pair are one."""
    spellings, text, weights = _in_words(corpora, same, min_count)
    return of_words(_count(text, weights, len(spellings), word_ngrams.ORDER, min_count), spellings, ngrams)


def of_characters(levels: list[Level], characters: list[str], ngrams: int) -> dict[str, NDArray[Any]]:
    arrays = _trie(levels, _worth_keeping(levels, ngrams), len(characters))
    arrays |= {"characters": pack_texts(characters), "weights": np.array(WEIGHTS, np.float32)}
    return {PREFIX + name: array for name, array in arrays.items()}


def of_words(levels: list[Level], spellings: list[str], ngrams: int) -> dict[str, NDArray[Any]]:
    arrays = _trie(levels, _worth_keeping(levels, ngrams), len(spellings))
    parents = max(1 + len(spellings), int(np.searchsorted(arrays["children"], len(arrays["tokens"]))))
    arrays |= {"children": arrays["children"][: parents + 1], "backoffs": arrays["backoffs"][:parents]}
    arrays |= {"spellings": pack_texts(spellings), "weight": np.array([WORD_WEIGHT], np.float32)}
    return {word_ngrams.PREFIX + name: array for name, array in arrays.items() if name != "shorter"}


def _cleaned(lines: Iterable[str]) -> str:
    text = "".join(" " + " ".join(line.split()) for line in lines if line.strip()).replace(UNREADABLE, "")
    return DIGITS.sub(NUMBER, unicodedata.normalize("NFC", text))


def _in_words(
    corpora: Sequence[Corpus], same: Iterable[tuple[str, str]], min_count: int
) -> tuple[list[str], Indices, Floats]:
    """As `_tokenised`, for words. A number or a punctuation mark is a word, and the gap between words is none."""
    texts = [_cleaned(corpus.lines) for corpus in corpora]
    characters = _ranked(np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32))
    letters = re.escape("".join(filter(is_in_word, characters)) or "a")
    word = re.compile(f"[{letters}]+|[^ {re.escape(gap_among(characters))}]")
    numbers: dict[str, int] = defaultdict(lambda: len(numbers))
    parts = [np.fromiter((numbers[found[0]] for found in word.finditer(text)), np.int32) for text in texts]
    weights = np.repeat(np.array([corpus.weight for corpus in corpora], np.float32), [len(part) for part in parts])

    others = {case(a): case(b) for pair in same for a, b in (pair, pair[::-1]) for case in (str, str.upper)}
    ending = re.compile(f"(?:{'|'.join(map(re.escape, others))})$")
    entries = [" ".join(sorted({w, ending.sub(lambda end: others.get(end[0], ""), w)})) for w in numbers]
    spellings, entry_of = np.unique(np.array(entries, object), return_inverse=True)
    text = entry_of[np.concatenate(parts)]
    counts = np.bincount(text, weights) * (np.bincount(text) >= min_count)
    listed = np.argsort(-counts, kind="stable")[: min(WORDS, np.count_nonzero(counts))]
    token_of = np.full(len(spellings), word_ngrams.STRANGER)
    token_of[listed] = 1 + np.arange(len(listed))
    # Every token needs a node of its own, so the stranger is met at least once.
    return ["", *spellings[listed]], np.append(token_of[text], word_ngrams.STRANGER), np.append(weights, 1)


def _ranked(points: Indices) -> list[str]:
    counts = np.bincount(points)
    return list(map(chr, np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]))


def _tokenised(corpora: Iterable[Corpus]) -> tuple[list[str], Indices, Floats]:
    """The characters, commonest first; the whole text as their places in that list; and each one's weight."""
    texts, weights = [], []
    for lines, weight in corpora:
        texts.append(_cleaned(lines))
        weights.append(weight)
    points = np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32)
    if len(points) < LEAST_TEXT:
        raise DatasetError(
            f"a language model needs {LEAST_TEXT} characters of text or more, and this has {len(points)}"
        )
    characters = _ranked(points)
    token_of = np.zeros(points.max() + 1, np.min_scalar_type(len(characters)))
    token_of[list(map(ord, characters))] = np.arange(len(characters))
    lengths = [len(text) for text in texts]
    return characters, token_of[points], np.repeat(np.array(weights, np.float32), lengths)


def _count(text: Indices, weights: Floats, size: int, order: int, min_count: int) -> list[Level]:
    nowhere = np.zeros(1, np.intp)
    levels = [
        Level(nowhere, nowhere, nowhere, weights.sum(dtype=float, keepdims=True), np.array([1 / size]), np.zeros(1))
    ]
    places = np.arange(len(text), dtype=np.uint32)
    contexts = np.zeros(len(text), np.int64)
    for length in range(1, order + 1):
        inside = np.searchsorted(places, len(text) - length, "right")
        places, before = places[:inside], levels[-1]
        keys, found, times = np.unique(
            contexts[:inside] * size + text[places + (length - 1)], return_inverse=True, return_counts=True
        )
        kept = times >= (min_count if length > 1 else 1)
        counts = np.bincount(found, weights[places])[kept]
        parents, tokens = np.divmod(keys[kept], size)
        suffixes = np.zeros_like(parents)
        if length > 1:
            suffixes = np.searchsorted(before.parents * size + before.tokens, before.suffixes[parents] * size + tokens)

        own = counts * (1 - DISCOUNT / times[kept]) / before.counts[parents]
        lower = before.chances[suffixes]
        chances = own + (1 - np.bincount(parents, own))[parents] * lower
        worth = before.counts[parents] * (chances * np.log(chances / lower) - chances + lower)
        levels.append(Level(parents, tokens, suffixes, counts, chances, worth))
        goes_on = kept[found]
        if not goes_on.any():
            return levels[:-1]
        places, contexts = places[goes_on], (kept.cumsum() - 1)[found[goes_on]]
    return levels


def _worth_keeping(levels: list[Level], ngrams: int) -> NDArray[np.bool_]:
    """For the n-grams of all levels in turn. One that is kept keeps its parent and its suffix."""
    for level, before in pairwise(reversed(levels)):
        np.maximum.at(before.worth, level.parents, level.worth)
        np.maximum.at(before.worth, level.suffixes, level.worth)
    levels[0].worth[:] = levels[1].worth[:] = np.inf
    worth = np.concatenate([level.worth for level in levels])
    kept = np.zeros(len(worth), bool)
    kept[np.argsort(-worth, kind="stable")[: max(ngrams, 1 + len(levels[1].worth))]] = True
    return kept


def _trie(levels: list[Level], kept: NDArray[np.bool_], size: int) -> dict[str, NDArray[Any]]:
    offsets = np.cumsum([0, 0, *(len(level.tokens) for level in levels[:-2])])
    node_of = kept.cumsum() - 1
    pairs = list(zip(levels, offsets, strict=True))
    parents = node_of[np.concatenate([level.parents + offset for level, offset in pairs])[kept]]
    shorter = node_of[np.concatenate([level.suffixes + offset for level, offset in pairs])[kept]]
    chances = np.concatenate([level.chances for level in levels])[kept]
    count = len(chances)

    # What a node's children leave over goes to the other characters, in the proportions that its suffix gives them.
    spare, spare_below = (
        np.maximum(1 - np.bincount(parents[1:], shares, count), 1e-6) for shares in (chances[1:], chances[shorter[1:]])
    )
    children = 1 + np.searchsorted(parents[1:], np.arange(count + 1))
    childless = children[:-1] == children[1:]
    for _ in levels:
        shorter = np.where(childless[shorter], shorter[shorter], shorter)
    return {
        "tokens": np.concatenate([level.tokens for level in levels])[kept].astype(np.min_scalar_type(size - 1)),
        "costs": _costs(chances, np.uint8),
        "backoffs": _costs(spare / spare_below, np.int8),
        "children": children.astype(np.uint32),
        "shorter": shorter.astype(np.uint32),
    }


def _costs(chances: Floats, kind: type[np.integer[Any]]) -> NDArray[Any]:
    steps: Floats = np.rint(-np.log(chances) / COST_UNIT)
    return steps.clip(np.iinfo(kind).min, np.iinfo(kind).max).astype(kind)
