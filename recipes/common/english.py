"""English words, which turn up on pages and signs in any language."""

import re

import wordfreq


def english_words(count: int) -> dict[str, int]:
    """The commonest, each with its count in a million words."""
    words = (word for word in wordfreq.top_n_list("en", count) if re.fullmatch("[a-z']+", word))
    return {word: round(wordfreq.word_frequency(word, "en") * 1e6) for word in words}
