"""Real lines of pages, as the finder cuts them."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

import hwr
from hwr_layout.bands import band_of
from hwr_layout.pyramid import Pyramid
from hwr_reader.training.rows import Example
from hwr_reader.training.splicing import Cutter, Splicer
from recipes.common import pools
from recipes.common.aligning import HELD_OUT, Page
from recipes.common.framing import Framing
from recipes.common.overlap import without_test_text
from recipes.common.scanning import TALL, strip_of

_FRAMINGS = 6
_WIDEST = 1150
_PAGES_OF_A_DECISION, _DPI = 3, 250


def validation_lines(pages: Iterable[Page], framing: Framing) -> list[Example]:
    lines = ((Pyramid(page.image), line) for page in pages if page.name in HELD_OUT for line in page.lines if line.text)
    return [(framing.as_read(band_of(picture, line.centreline).ink), line.text) for picture, line in lines]


def cut_lines(pages: Iterable[Page], cutter: Cutter, known: frozenset[str]) -> Splicer:
    """Each line is framed several times, as the finder might have."""
    rng, lines = np.random.default_rng(0), []
    for page in (page for page in pages if page.name not in HELD_OUT):
        picture = Pyramid(page.image)
        for framing in range(_FRAMINGS):
            for part, *_, text in (line for line in page.lines if line.text and known.issuperset(line.text)):
                points = part.points + 1j * part.height * rng.normal(0, 0.04)
                part = part._replace(points=points, height=part.height * (0.88 + 0.06 * framing))
                lines.append((band_of(picture, part, rows=TALL).ink, text, f"{page.name} {framing}"))
    return _spliced(lines, cutter, 0.4)


def french_lines(collections: Path, cutter: Cutter, known: frozenset[str], *names: str) -> Splicer:
    """Hands with the letters and joins that Vietnamese schools took from French ones."""
    pages = enumerate(page for name in names for page in pools.alto_pages(collections / name))
    lines = (
        (strip_of(line.ink(page.image)), line.text, str(number))
        for number, page in pages
        for line in page.lines
        if line.text and known.issuperset(line.text)
    )
    return _spliced(lines, cutter, 0.55)


def receipt_lines(collections: Path, cutter: Cutter, known: frozenset[str]) -> Splicer:
    pages = enumerate(pools.receipts(collections, one_in=2))
    lines = (
        (strip_of(line.ink(page.image)), line.text, str(number))
        for number, page in pages
        for line in page.lines[::2]
        if len(line.text) > 3 and known.issuperset(line.text)
    )
    return _spliced(lines, cutter, 0.65)


def official_lines(collections: Path, tests: Path, cutter: Cutter, known: frozenset[str]) -> Splicer:
    lines = {text: (ink, text, name) for ink, text, name in _typeset_lines(collections) if known.issuperset(text)}
    return _spliced((lines[text] for text in without_test_text(lines, tests)), cutter, 0.9)


def _typeset_lines(collections: Path) -> Iterator[tuple[hwr.Grey, str, str]]:
    """From the decisions that were born digital, whose text is known."""
    for number, document in enumerate(pools.decisions(collections)):
        for place in range(min(len(document), _PAGES_OF_A_DECISION)):
            page = document[place]
            text = page.get_textpage()
            if page.get_rotation() or text.count_chars() < 100:
                continue
            ink, scale, top = ~pools.rendered(page, _DPI), _DPI / 72, page.get_height()
            for box in map(text.get_rect, range(text.count_rects())):
                left, low, right, high = (np.array([box[0], top - box[1], box[2], top - box[3]]) * scale).astype(int)
                label = hwr.Scoring().clean(text.get_text_bounded(*box))
                if len(label) > 8 and (crop := ink[max(0, high - 1) : low + 2, max(0, left - 1) : right + 2]).size:
                    yield strip_of(np.pad(crop, 8)), label, str(number)


def _spliced(lines: Iterable[tuple[hwr.Grey, str, str]], cutter: Cutter, least_read: float) -> Splicer:
    cut = [(pieces, hand) for ink, text, hand in lines if ink.size and (pieces := cutter.cut(ink, text, least_read))]
    return Splicer([pieces for pieces, _ in cut], [hand for _, hand in cut], _WIDEST, " ")
