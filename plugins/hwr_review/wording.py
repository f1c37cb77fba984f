"""Gives the words of a corrected line their boxes, from those of the words that were read."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise

from msgspec import structs

import hwr
from hwr_review.boxes import lying, upright
from hwr_review.records import Entry


def words_of(entry: Entry, word_ends: str, page: hwr.Page) -> list[hwr.Word]:
    """A word that is still as it was read keeps its box and confidence. A new one fills the gap.

    It is sure, as a person typed it, unless its box is new too: the model may then have filled it in.
    """
    text, read, box = entry.text, entry.words, entry.box
    confidence = float(entry.box_is_as_read or (not read and entry.sureness == 1))
    if spell(read, text) and all(word.box.within(box) == word.box for word in read):
        return _with_joins(read, text)

    texts = _word_pattern(word_ends).findall(text)
    if entry.rtl:  # seen in a mirror, its words run from the left
        page = structs.replace(page, mirrored=not page.mirrored, turn=-page.turn % 360)
    line = upright(box, page)
    read = tuple(word for word in read if word.box.within(box).area)
    edges = [upright(word.box.within(box), page) for word in read]
    words: list[hwr.Word] = []
    for change, start, end, new_start, new_end in _changes([word.text for word in read], texts):
        if change == "equal":
            words += [structs.replace(word, box=word.box.within(box)) for word in read[start:end]]
        elif change != "delete":
            gap = _gap(line, edges[:start], edges[start:end], edges[end:])
            typed = texts[new_start:new_end]
            shares = _shared(gap, [len(word) for word in typed])
            words += [hwr.Word(w, confidence, lying(share, page)) for w, share in zip(typed, shares, strict=True)]
    return _with_joins(words, text)


def _word_pattern(word_ends: str) -> re.Pattern[str]:
    ends = re.escape(word_ends)
    return re.compile(rf"[^\s{ends}]+[{ends}]*|[{ends}]+" if ends else r"\S+")


def spell(words: Sequence[hwr.Word], text: str) -> bool:
    """Whether the text is just these words, however they were cut: a form's cells are a word each."""
    return re.fullmatch(" ?".join(re.escape(word.text) for word in words), text) is not None


def _changes(old: list[str], new: list[str]) -> Sequence[tuple[str, int, int, int, int]]:
    return SequenceMatcher(None, old, new, autojunk=False).get_opcodes()


def _gap(line: hwr.Box, before: list[hwr.Box], replaced: list[hwr.Box], after: list[hwr.Box]) -> hwr.Box:
    if replaced:
        return hwr.Box.around(replaced)
    left = min(before[-1].right if before else line.left, line.right - 1)
    return line._replace(left=left, right=max(after[0].left if after else line.right, left + 1))


def _shared(box: hwr.Box, lengths: list[int]) -> list[hwr.Box]:
    """Side by side, as wide as their words are long, and never empty."""
    edges = [box.left + box.width * done // sum(lengths) for done in accumulate(lengths, initial=0)]
    return [box._replace(left=left, right=max(right, left + 1)) for left, right in pairwise(edges)]


def spans_of(text: str, words: Sequence[hwr.Word]) -> Iterator[tuple[hwr.Word, int, int]]:
    """Those of some words that are in a text, each with its start and end there."""
    end = 0
    for word in words:
        if (start := text.find(word.text, end)) >= 0:
            yield word, start, (end := start + len(word.text))


def _with_joins(words: Sequence[hwr.Word], text: str) -> list[hwr.Word]:
    return [
        structs.replace(word, joined=start > 0 and text[start - 1] != " ") for word, start, _ in spans_of(text, words)
    ]
