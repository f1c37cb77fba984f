"""The text of the shipped language models."""

import lzma
import re
import string
from collections.abc import Iterable, Iterator
from itertools import cycle
from pathlib import Path

import numpy as np

import hwr
from hwr_imaging.chance import pick
from hwr_reader.decoding.counting import Corpus, build, build_words
from recipes.common import data
from recipes.common.overlap import runs, without_test_text
from recipes.vietnamese import places

_ARTICLES = 40_000
_SPELLING_ONE_IN = 3
"""The character model learns no more from more articles than this, and takes far more memory to count them."""
_CODES = 20_000
_QUOTES = re.compile("[“”]")
_CAPITALS_ONE_IN = 25
"""Articles that are counted again in capitals, as forms are often filled in."""


def vietnamese(packed: Path) -> hwr.State:
    folder = packed / "vietnamese"
    # VNOnDB's validation texts stay out as well, or the model would seem better than it is when its weight is fitted.
    validation = set(runs(" ".join(np.load(folder / "vnondb-validation.npz")["line_text"])))
    articles = without_test_text(data.news(packed, _ARTICLES), folder)
    profile = hwr.load_profile("vietnamese")
    unwritten = re.compile(f"[^{re.escape(profile.alphabet)}]")
    news = [unwritten.sub(" ", _QUOTES.sub('"', text)) for text in articles if validation.isdisjoint(runs(text))]
    addresses = without_test_text(_labels(folder / "cinnamon-train.zip"), folder)
    # These labels lack their commas, and writers repeat one another's addresses.
    unpunctuated = without_test_text(sorted({row["text"] for row in data.rows_of(folder / "kalapa-train.zip")}), folder)
    listed = without_test_text(places.neighbouring_names(), folder) * 2  # what occurs once is not kept
    others = [Corpus(addresses, 40), Corpus(unpunctuated, 10), Corpus(_codes(), 10)]

    def corpora(articles: list[str], weight_of_listed: float) -> list[Corpus]:
        capitals = [text.upper() for text in articles[::_CAPITALS_ONE_IN] + addresses * 2]
        return [Corpus(articles), Corpus(capitals), Corpus(listed, weight_of_listed), *others]

    spelt = [
        Corpus(_evenly_spelt(lines, profile.same), weight) for lines, weight in corpora(news[::_SPELLING_ONE_IN], 2)
    ]
    return build(spelt, order=7, ngrams=250_000) | build_words(corpora(news, 4), 680_000, profile.same)


def tibetan(packed: Path) -> hwr.State:
    folder = packed / "tibetan"
    with lzma.open(folder / "kangyur.txt.xz", "rt", encoding="utf-8") as file:
        canon = file.read().replace("༎", "།།").replace("ༀ", "ཨོཾ").splitlines()
    labels = [text for name in ("woodblock", "print", "handwritten") for text in _labels(folder / f"{name}-train.zip")]
    corpora = [Corpus(without_test_text(canon, folder)), Corpus(without_test_text(labels, folder), 15)]
    # Word trigrams gain next to nothing here, and double the time of decoding.
    return build(corpora, order=9, ngrams=220_000)


def _codes() -> list[str]:
    """Such as KP4 or 29B1-123, so that the model does not turn a code's letters into digits or words."""
    rng = np.random.default_rng(0)
    shapes = ["L0", "LL0", "LL0", "LL0", "LLL0", "0L", "0L0", "0LL", "LL-0", "0L0-0", "L0L"]
    return [re.sub("L", lambda _: pick(rng, string.ascii_uppercase), pick(rng, shapes)) for _ in range(_CODES)]


def _labels(archive: Path) -> list[str]:
    return [row["text"] for row in data.rows_of(archive) if not data.is_held_out(row["path"])]


def _evenly_spelt(texts: Iterable[str], same: Iterable[tuple[str, str]]) -> list[str]:
    """The two spellings of each word take turns, so that the model favours neither hoà nor hòa."""
    pairs = {
        spelling: tuple(map(case, pair)) for pair in same for case in (str, str.upper) for spelling in map(case, pair)
    }
    turns: dict[str, Iterator[str]] = {}

    def respelt(found: re.Match[str]) -> str:
        pair = pairs[found[0]]
        onset = found.string[found.start() - 1 : found.start()]
        return next(turns.setdefault(onset + pair[0], cycle(pair)))

    # After q, the u belongs to the consonant, and only one spelling is right.
    either = re.compile(rf"(?<![qQ])(?:{'|'.join(pairs)})\b")
    return [either.sub(respelt, text) for text in texts]
