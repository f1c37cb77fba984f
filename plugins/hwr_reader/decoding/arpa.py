"""Takes in a language model that KenLM, SRILM or the like has built, in the ARPA format."""

import re
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

import hwr
from hwr_reader.decoding import counting, word_ngrams
from hwr_reader.decoding.language import DIGITS, NUMBER

_SPACES = frozenset(("<space>", "<sp>", "▁", "|", "_"))
"""How toolkits write the space in a model of characters."""
_ENDS, _STRANGER = frozenset(("<s>", "</s>")), "<unk>"
_DRAWN, _FLATTER = 200_000, 0.7
"""So many words in a random order show how they are spelt. Rare ones are drawn oftener than they occur."""

Grams: TypeAlias = dict[tuple[str, ...], float]
"""The probability of each n-gram's last token after its others."""


def is_arpa(text: str) -> bool:
    return re.search(r"^\\data\\\s+ngram +1 *=", text, re.MULTILINE) is not None


def from_arpa(file: Path, text: str, order: int, ngrams: int, most_words: int) -> dict[str, NDArray[Any]]:
    """The `lm/` arrays. A model of words also gets one of characters, made from how its words are spelt."""
    grams = _grams(file, text)
    alone = {gram[0]: chance for gram, chance in grams.items() if len(gram) == 1 and gram != (_STRANGER,)}
    tokens = sorted(alone, key=alone.__getitem__, reverse=True)
    if not tokens:
        raise hwr.DatasetError(f"{file}: the ARPA file lists no words")
    if all(len(token) == 1 or token in _SPACES for token in tokens):
        space = next((token for token in tokens if token in _SPACES), None)
        characters = [" " if token == space else token for token in tokens]
        return counting.of_characters(_levels(grams, tokens, max(map(len, grams))), characters, ngrams)

    rng, shares = np.random.default_rng(0), np.array([alone[word] for word in tokens]) ** _FLATTER
    drawn = [tokens[place] for place in rng.choice(len(tokens), _DRAWN, p=shares / shares.sum())]
    corpora = [counting.Corpus(drawn), counting.Corpus([word.capitalize() for word in drawn[::10]])]
    listed = tokens[: counting.WORDS]
    grams[_STRANGER,] = grams.get((_STRANGER,), 1e-7) + sum(alone[word] for word in tokens[counting.WORDS :])
    words = counting.of_words(_levels(grams, [_STRANGER, *listed], word_ngrams.ORDER), ["", *listed], most_words)
    return counting.build(corpora, order, ngrams) | words


def _grams(file: Path, text: str) -> Grams:
    """Every number is one token, as in the models that hwr builds. Back-off weights follow from the rest."""
    grams: Grams = {}
    length = 0
    for number, line in enumerate(text.splitlines(), 1):
        if heading := re.fullmatch(r"\\(\d+)-grams:|\\end\\", line.strip()):
            length = int(heading[1] or 0)
            if not length:
                return grams
        elif length and (fields := line.split()):
            if len(fields) - length not in (1, 2) or not re.fullmatch(r"-?[\d.]+(e[-+]?\d+)?|-inf", fields[0]):
                raise hwr.DatasetError(f"{file}, line {number}: not a log probability and {length} tokens")
            gram = tuple(DIGITS.sub(NUMBER, hwr.tidy(" ".join(fields[1 : length + 1]))).split())
            if len(gram) == length and _ENDS.isdisjoint(gram):
                grams[gram] = min(1, grams.get(gram, 0) + 10 ** np.clip(float(fields[0]), -12, 0))
    raise hwr.DatasetError(f"{file}: the ARPA file is cut short, as it has no \\end\\")


def _levels(grams: Grams, tokens: list[str], order: int) -> list[counting.Level]:
    """Of the n-grams whose beginning and whose end are listed too."""
    token_of = {token: place for place, token in enumerate(tokens)}
    nowhere = np.zeros(1, np.intp)
    levels = [counting.Level(nowhere, nowhere, nowhere, np.ones(1), np.array([1 / len(tokens)]), np.zeros(1))]
    place_of: dict[tuple[str, ...], int] = {(): 0}
    for length in range(1, order + 1):
        own = (gram for gram in grams if len(gram) == length and gram[-1] in token_of)
        rows = sorted(
            (place_of[gram[:-1]], token_of[gram[-1]], place_of[gram[1:]], gram)
            for gram in own
            if gram[:-1] in place_of and gram[1:] in place_of
        )
        if not rows:
            break
        parents, lasts, suffixes = np.array([row[:3] for row in rows]).T
        before, chances = levels[-1], np.array([grams[row[3]] for row in rows])
        lower, counts = before.chances[suffixes], before.counts[parents]
        worth = counts * (chances * np.log(chances / lower) - chances + lower)
        levels.append(counting.Level(parents, lasts, suffixes, counts * chances, chances, worth))
        place_of = {row[3]: place for place, row in enumerate(rows)}
    return levels
