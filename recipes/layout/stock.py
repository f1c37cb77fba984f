"""Gathers the writing, photos and ornaments that the simulator makes pages of."""

import lzma
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

import hwr
from hwr_imaging.chance import Random, between, happens, pick
from hwr_imaging.light import whiten_paper
from hwr_layout.simulator.stock import Hand, Stock
from hwr_reader.strips import straighten
from recipes.common import data, pen, pools, vnondb
from recipes.common.figures import Figures
from recipes.common.lettering import Lettering
from recipes.common.numerals import number
from recipes.common.overlap import without_test_text
from recipes.common.printing import Foreign, Printer
from recipes.layout.entries import entries
from recipes.tibetan import scribes

HEADROOM = (0.17, 0.06)
"""Print is framed with this much more above and below it: some fonts stack marks far higher than these do."""
_SCRIBES = {"ume": 2, "early": 1.8, "pen": 1, "wood": 1}
_HIGH = 64
_PHOTO_SIDE = 480
_PICTOGRAPHS = [*range(0x1F330, 0x1F3C5), *range(0x1F400, 0x1F487), *range(0x1F680, 0x1F6A6)]


def stock(packed: Path, fonts: Path, collections: Path) -> Stock:
    return Stock(_hands(packed, fonts, collections), _photos(collections), _ornaments(fonts), entries(packed, fonts))


def _hands(packed: Path, fonts: Path, collections: Path) -> dict[str, Hand]:
    rng, lettering = np.random.default_rng(0), Lettering(packed)
    figures, foreign = Figures(packed, lettering), Foreign(fonts)
    news = " ".join(without_test_text(data.news(packed, 600), packed / "vietnamese")).split()
    with lzma.open(packed / "tibetan/kangyur.txt.xz", "rt", encoding="utf-8") as file:
        scripture = file.read(1_000_000).replace("\n", "")

    def prose(capitals: float) -> str:
        start = between(rng, 0, len(news) - 12)
        text = " ".join(number(rng) if happens(rng, 0.08) else word for word in news[start : start + 11])
        return text.upper() if happens(rng, capitals) else text

    def sutra() -> str:
        return scripture[(start := scripture.index("་", between(rng, 0, len(scripture) - 900)) + 1) : start + 110]

    def typeset(count: int, text: Callable[[], str], *patterns: str, gauge: str = "H") -> list[hwr.Grey]:
        printer = Printer((font for pattern in patterns for font in fonts.glob(pattern)), gauge)
        texts = (each for each in (text() for _ in range(count)) if printer.faces_for(each))
        return _strips(printer.print(rng, each, wobble=0.4, spacing=(-1, 0.5)) for each in texts)

    def photographed(name: str, most: int) -> list[hwr.Grey]:
        lines = data.pictures(packed / f"{name}-train.zip")
        strips = _strips(~whiten_paper(line.image) for line in lines[:: max(1, len(lines) // most)])
        return sorted(strips, key=_crowding)[: len(strips) * 2 // 3]

    french = pools.alto_pages(collections / "Copiste-d-un-jour", one_in=2)
    numbers = (figures.write(rng, number(rng) + " " + number(rng)) for _ in range(500))
    hands = {
        "addresses": Hand(photographed("vietnamese/cinnamon", 1800), 3),
        "strokes": Hand(_strips(_written(rng, line) for line in lettering.lines[::3]), 3),
        "french": Hand(_strips(line.ink(page.image) for page in french for line in page.lines[::2]), 2),
        "numbers": Hand(_strips(numbers, headroom=0.15), 1),
        "script": Hand(typeset(1200, lambda: prose(0.02), "hand/*", "cursive/*"), 2),
        "school": Hand(typeset(400, lambda: prose(0), "hand/playwrite*", "cursive/Borel*", "cursive/*Script*"), 1.3),
        "print": Hand(typeset(1500, lambda: prose(0.15), "print/*", "office/*"), 3.5, is_print=True),
        "times": Hand(typeset(700, lambda: prose(0.2), "office/*Serif*"), 2, is_print=True),
        "foreign": Hand(_strips(foreign.line(rng) for _ in range(800)), 1.2, is_print=True),
        "woodblock": Hand(photographed("tibetan/woodblock", 400), 0.9),
        "manuscript": Hand(photographed("tibetan/handwritten", 400), 1.1),
        "tibetan print": Hand(photographed("tibetan/print", 300), 0.5),
        "tibetan fonts": Hand(typeset(700, sutra, "tibetan/*", gauge="ཀ"), 1.5),
    }
    hands |= scribal_hands(rng, collections, sutra)
    return {name: _with_headroom(hand) if hand.is_print else hand for name, hand in hands.items()}


def scribal_hands(rng: Random, collections: Path, sutra: Callable[[], str]) -> dict[str, Hand]:
    def lines(kind: str) -> Iterator[hwr.Grey]:
        printer = Printer(scribes.fonts_of(collections, kind), "ཀ")
        for text in (sutra() for _ in range(250)):
            if faces := printer.faces_for(text):
                ink = scribes.reinked(rng, scribes.written(rng, pick(rng, faces), text, rng.uniform(0.2, 1)))
                yield scribes.uneven(rng, ink) if happens(rng, 0.4) else ink

    return {kind: Hand(_strips(lines(kind)), share) for kind, share in _SCRIBES.items()}


def _with_headroom(hand: Hand) -> Hand:
    rows = [round(share * _HIGH) for share in HEADROOM]
    return hand._replace(strips=[np.pad(strip, (rows, (0, 0))) for strip in hand.strips])


def _crowding(strip: hwr.Grey) -> float:
    """Some lines were cropped with so much of their neighbours that they would teach two for one."""
    inked = (strip > 127).mean(1)
    return float(max(inked[:10].mean(), inked[-10:].mean()) / inked[12:-12].mean())


def _written(rng: Random, line: vnondb.Line) -> hwr.Grey:
    return pen.draw(rng, pen.restyled(rng, [line.strokes]), 40, pick(rng, [1, 2, 2, 3]))


def _strips(inks: Iterable[hwr.Grey], headroom: float = 0.0) -> list[hwr.Grey]:
    """Framed as a reader frames a line that it is given alone. `headroom` is for the stems that digits lack."""
    margin = round(headroom * _HIGH)
    strips = (straighten(ink, _HIGH - 2 * margin).image for ink in inks)
    padded = (np.pad(strip, ((margin, margin), (0, 0))) for strip in strips if strip.shape[1] > 2 * _HIGH)
    return [cv2.convertScaleAbs(strip, alpha=255 / strip.max()) for strip in padded]


def _photos(collections: Path) -> list[hwr.Grey]:
    rooms = sorted((collections / "DoorDetect-Dataset/images").iterdir())[::3]
    textures = sorted((collections / "Miniworld/miniworld/textures").glob("*_[0-9].png"))
    photos = (hwr.load_image(path, _PHOTO_SIDE).image for path in [*rooms, *textures * 3])
    return [cv2.resize(photo, (_PHOTO_SIDE, _PHOTO_SIDE), interpolation=cv2.INTER_AREA) for photo in photos]


def _ornaments(fonts: Path) -> list[tuple[hwr.Grey, hwr.Grey]]:
    """Plants, food, animals and people. Flowers, which stationery favours, come oftener."""
    font = ImageFont.truetype(fonts / "ornaments/NotoColorEmoji.ttf", 109)
    ornaments = []
    for code in [*_PICTOGRAPHS, *[*range(0x1F337, 0x1F344), 0x1F490] * 15]:
        image = Image.new("RGBA", (136, 136))
        ImageDraw.Draw(image).text((0, 0), chr(code), font=font, embedded_color=True)
        ornaments.append((np.asarray(image.convert("L")), np.asarray(image.getchannel("A"))))
    return ornaments
