"""The text of the shipped language models."""

import lzma
import re
import string
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path

import numpy as np

import hwr
from hwr_imaging.chance import flattened, happens, pick
from hwr_reader.decoding.counting import Corpus, build, build_words
from recipes.common import data, pools
from recipes.common.aligning import HELD_OUT
from recipes.common.english import english_words
from recipes.common.overlap import runs, without_test_text
from recipes.tibetan import spelling
from recipes.vietnamese import places
from recipes.vietnamese.reader import ALPHABET

_ARTICLES = 40_000
_SPELLING_ONE_IN = 3
"""The character model learns no more from more articles than this, and takes far more memory to count them."""
_CODES = 20_000
_QUOTES = re.compile("[“”]")
_UNWRITTEN = re.compile(f"[^{re.escape(''.join(ALPHABET))}]")
_ENGLISH_WORDS, _ENGLISH_LINES = 8000, 30_000
_RESPELT_ONE_IN = 10
"""Sides of scripture that are counted again as old and as hasty scribes would have spelt them."""
_CAPITALS_ONE_IN = 25
"""Articles that are counted again in capitals, as forms are often filled in."""


def vietnamese(packed: Path, collections: Path) -> hwr.State:
    folder = packed / "vietnamese"
    # VNOnDB's validation texts stay out as well, or the model would seem better than it is when its weight is fitted.
    validation = set(runs(" ".join(np.load(folder / "vnondb-validation.npz")["line_text"])))
    articles = without_test_text(data.news(packed, _ARTICLES), folder)
    profile = hwr.load_profile("vietnamese")
    news = [_UNWRITTEN.sub(" ", text) for text in articles if validation.isdisjoint(runs(text))]
    news[::2] = [_QUOTES.sub('"', text) for text in news[::2]]  # as a hand writes them
    addresses = without_test_text(_labels(folder / "cinnamon-train.zip"), folder)
    # These labels lack their commas, and writers repeat one another's addresses.
    unpunctuated = without_test_text(sorted({row["text"] for row in data.rows_of(folder / "kalapa-train.zip")}), folder)
    listed = without_test_text(places.neighbouring_names(), folder) * 2  # what occurs once is not kept
    others = [Corpus(addresses, 40), Corpus(unpunctuated, 10), Corpus(_codes(), 10)]
    others += [Corpus(_english(), 1), Corpus(_transcripts(folder) * 2, 10), Corpus(_official(collections, folder), 1)]

    def corpora(articles: list[str], weight_of_listed: float) -> list[Corpus]:
        capitals = [text.upper() for text in articles[::_CAPITALS_ONE_IN] + addresses * 2]
        return [Corpus(articles), Corpus(capitals), Corpus(listed, weight_of_listed), *others]

    spelt = [
        Corpus(_evenly_spelt(lines, profile.same), weight) for lines, weight in corpora(news[::_SPELLING_ONE_IN], 2)
    ]
    return build(spelt, order=7, ngrams=250_000) | build_words(corpora(news, 4), 680_000, profile.same)


def tibetan(packed: Path, collections: Path) -> hwr.State:
    folder = packed / "tibetan"
    with lzma.open(folder / "kangyur.txt.xz", "rt", encoding="utf-8") as file:
        canon = file.read().replace("༎", "།།").replace("ༀ", "ཨོཾ").splitlines()
    labels = [text for name in ("woodblock", "print", "handwritten") for text in _labels(folder / f"{name}-train.zip")]
    canon, rng = without_test_text(canon, folder), np.random.default_rng(0)
    respelt = [
        respell(rng, side) for respell in (spelling.archaic, spelling.hasty) for side in canon[::_RESPELT_ONE_IN]
    ]
    corpora = [Corpus(canon), Corpus(respelt, 2), Corpus(without_test_text(labels, folder), 15)]
    # Word trigrams gain next to nothing here, and double the time of decoding.
    return build(corpora, order=9, ngrams=220_000)


def _codes() -> list[str]:
    """Such as KP4 or 29B1-123, so that the model does not turn a code's letters into digits or words."""
    rng = np.random.default_rng(0)
    shapes = ["L0", "LL0", "LL0", "LL0", "LLL0", "0L", "0L0", "0LL", "LL-0", "0L0-0", "L0L"]
    return [re.sub("L", lambda _: pick(rng, string.ascii_uppercase), pick(rng, shapes)) for _ in range(_CODES)]


def _english() -> list[str]:
    """Words at random, the rare ones oftener than in prose: a Vietnamese page borrows nouns, not grammar."""
    rng, words = np.random.default_rng(0), flattened(english_words(_ENGLISH_WORDS), 0.6)
    lines = ([pick(rng, words) for _ in range(10)] for _ in range(_ENGLISH_LINES))
    return [" ".join(word.capitalize() if happens(rng, 0.2) else word for word in line) for line in lines]


def _transcripts(folder: Path) -> list[str]:
    rows = (row for name in ("notebooks", "school") for row in data.rows_of(folder / f"{name}-train.zip"))
    lines = {line for row in rows if row["path"] not in HELD_OUT for line in row["text"].split("\\n")}
    return without_test_text(sorted(lines), folder)


def _official(collections: Path, folder: Path) -> list[str]:
    """Each line of the decisions once, as they repeat each other."""
    pages = (page for document in pools.decisions(collections) for page in islice(document, 6))
    lines = {
        hwr.Scoring().clean(line) for page in pages for line in page.get_textpage().get_text_bounded().splitlines()
    }
    return without_test_text(sorted(line for line in lines if not _UNWRITTEN.search(line)), folder)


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
