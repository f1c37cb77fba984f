"""The reader of door plates: real house numbers, their digits in new orders, and drawn plates with letters."""

import string
from collections.abc import Callable

import cv2
import numpy as np

from hwr import UNREADABLE, Floats, Grey
from hwr_doorplate.finder import SURROUND
from hwr_imaging.chance import Random, between, flattened, happens, pick
from hwr_reader.strips import HEIGHT, standardise
from hwr_reader.training.net import Shape
from hwr_reader.training.rows import DrawLine, Example, Mix, Source
from hwr_reader.training.task import Validation
from recipes.common import data
from recipes.common.english import english_words
from recipes.common.glyph_rows import resized
from recipes.common.numerals import digits
from recipes.common.printing import TIBETAN_LETTERS, Foreign, Printer
from recipes.common.recipe import Materials, Recipe
from recipes.common.unreadable import spelt
from recipes.doorplate import facades, streets
from recipes.doorplate.streets import Sign, Streets

STRETCH = 1.5
_ROW = 512
ALPHABET = [*" -./", *string.digits, *string.ascii_letters, UNREADABLE]
_TILE = 32
"""The height of a character that is cut out to be set beside others."""


def _as_svhn_labels(symbol: str) -> str:
    return symbol if symbol.isdigit() or symbol == " " else ""


def _cut_out(rng: Random, sign: Sign, is_wide: bool) -> Example:
    """The text as a finder might frame it, and askew."""
    height = max(sign.box[3] - sign.box[1], 6)
    margins = np.abs(SURROUND) + rng.normal(0, (0.1, 0.08, 0.1, 0.08))
    if is_wide:
        margins += rng.uniform(0, 0.5, 4) * (1.6, 1, 1.6, 1) * (rng.random(4) < 0.6)
    left, top, right, bottom = sign.box + height * margins.clip(-0.04) * (-1, -1, 1, 1)
    size = max(4, round(right - left)), max(4, round(bottom - top))
    matrix = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 5) * min(1, 1.5 * size[1] / size[0]), 1)
    matrix[0, 1] += rng.normal(0, 0.11)
    matrix[:, 2] = np.array(size) / 2 - matrix[:, :2] @ ((left + right) / 2, (top + bottom) / 2)
    return cv2.warpAffine(sign.image, matrix, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE), sign.text


def _place(rng: Random, grey: Grey) -> Floats:
    if happens(rng, 0.15) and (scale := rng.uniform(17, 30) / len(grey)) < 1:
        grey = resized(grey, scale, scale)
    if happens(rng, 0.15):  # the edge of a shadow
        ys, xs = np.indices(grey.shape)
        side = (xs - rng.uniform(0, grey.shape[1])) * rng.normal() + (ys - rng.uniform(0, len(grey))) * rng.normal()
        grey = (grey * (1 - rng.uniform(0.1, 0.5) * (side / 3).clip(0, 1))).astype(np.uint8)
    tones = 255 * np.linspace(0, 1, 256) ** rng.lognormal(0, 0.3) * rng.uniform(0.5, 1)
    return standardise(cv2.LUT(grey, tones.astype(np.uint8)), HEIGHT, STRETCH * rng.lognormal(0, 0.14)).image


def _light_on_dark(tile: Grey) -> Floats:
    """With the ground at 0 and a standard contrast. The top and bottom rows show the ground."""
    levels = tile.astype(np.float32) - float(np.median(tile[[0, 1, -2, -1]]))
    return levels * float(np.sign(levels[4:-4].mean()) / (levels.std() + 4))


class Shuffler:
    """Real characters in new orders, so that no number can be learnt by heart."""

    def __init__(self, photos: list[data.Picture], letters: dict[str, list[Grey]]) -> None:
        self._photos = [
            photo
            for photo in photos
            if len(photo.boxes) == len(photo.text) and (np.diff(photo.boxes[:, 0]) > 2).all()
            if (photo.boxes[:, 2:] - photo.boxes[:, :2]).min() > 4
        ]
        self._letters = letters

    def within_photo(self, rng: Random) -> Sign:
        image, text, _, boxes = pick(rng, self._photos)
        order = rng.integers(0, len(text), between(rng, 1, 5)).tolist()
        left, top, right, bottom = streets.enclosing(boxes).astype(int).tolist()
        middle = np.hstack([image[:, int(boxes[index, 0]) : int(boxes[index, 2])] for index in order])
        box = np.array([left, top, left + middle.shape[1], bottom], float)
        return Sign(np.hstack([image[:, :left], middle, image[:, right:]]), "".join(text[i] for i in order), box)

    def across_photos(self, rng: Random) -> Sign:
        tiles = [self._digit(rng) for _ in range(between(rng, 1, 4))]
        if happens(rng, 0.35):
            tiles.insert(pick(rng, [0, len(tiles), len(tiles)]), self._letter(rng))
        levels = np.hstack([_light_on_dark(tile) for tile, _ in tiles])
        image = np.pad((90 + 35 * levels).clip(0, 255).astype(np.uint8), ((0, 0), (8, 8)), constant_values=90)
        return Sign(image, "".join(text for _, text in tiles), np.array([8, 4, 8 + levels.shape[1], 4 + _TILE], float))

    def _digit(self, rng: Random) -> tuple[Grey, str]:
        image, text, _, boxes = pick(rng, self._photos)
        left, top, right, bottom = boxes[index := between(rng, 0, len(text) - 1)].astype(int).tolist()
        margin = (bottom - top) // 8
        tile = image[max(0, top - margin) : bottom + margin, left:right]
        return cv2.resize(tile, (round((right - left) * _TILE / (bottom - top)), _TILE + 8)), text[index]

    def _letter(self, rng: Random) -> tuple[Grey, str]:
        letter = pick(rng, "ABCDE" * 3 + "FGHKLMNPRSTUVWXY")
        tile = cv2.resize(pick(rng, self._letters[letter]), (between(rng, 18, 28), _TILE), interpolation=cv2.INTER_AREA)
        ground = np.median([tile[0], tile[-1], tile[: tile.shape[1], 0], tile[-tile.shape[1] :, -1]])
        return np.pad(tile, ((4, 4), (1, 1)), constant_values=int(ground)), letter


def recipe(materials: Materials) -> Recipe:
    street = Streets(materials.data, materials.fonts)
    shuffler = Shuffler(street.photos, data.glyphs(materials.data / "doorplate/chars74k-train.npz", held_out=None))
    foreign, printer = Foreign(materials.fonts, TIBETAN_LETTERS), Printer((materials.fonts / "print").iterdir())

    english = flattened({word: count for word, count in english_words(15_000).items() if word.isalpha()}, 0.3)

    def framed(draw: Callable[[Random], Sign], wide: float = 0.0) -> DrawLine:
        return lambda rng: _cut_out(rng, streets.askew(rng, draw(rng)), happens(rng, wide))

    def other_words(rng: Random) -> Sign:
        kind = rng.random()
        if kind < 0.4:
            return street.drawn(rng, streets.word(rng))
        if kind < 0.7:
            return street.mounted(rng, *foreign.word(rng))
        text = streets.with_stranger(rng, streets.word(rng))
        return street.mounted(rng, printer.print(rng, text), spelt(text, ALPHABET))

    def legend(rng: Random) -> Example:
        """Framed as the finder of lines would, with more room above and below."""
        words = [pick(rng, english) for _ in range(between(rng, 1, 2))] + [digits(rng, 1, 2)] * happens(rng, 0.12)
        text = pick(rng, [str.title, str.title, str.upper, str.capitalize])(" ".join(words))
        sign = street.mounted(rng, printer.join(rng, text), text)
        room = (sign.box[3] - sign.box[1]) * rng.uniform(-0.06, 0.12, 4)
        grey, _ = _cut_out(rng, sign._replace(box=sign.box + room * (-1, -1, 1, 1)), is_wide=False)
        return ~grey if happens(rng, 0.5) else grey, text

    def signed(rng: Random) -> Sign:
        sign = street.signed(rng)
        return sign._replace(text=spelt(sign.text, ALPHABET))

    def wall(rng: Random) -> Example:
        image = street.wall(rng) if happens(rng, 0.5) else facades.masonry(rng, street.wall(rng), 64)
        height = between(rng, min(14, len(image)), len(image))
        return image[between(rng, 0, len(image) - height) :][:height, : 3 * height], ""

    real, drawn = framed(street.real), framed(street.drawn, 0.25)
    shuffled, mosaic = framed(shuffler.within_photo), framed(shuffler.across_photos)
    sources = [
        Source(26, real),
        Source(14, framed(street.real, 0.8), _as_svhn_labels),  # a wide frame may take in letters, which SVHN omits
        Source(14, shuffled),
        Source(11, mosaic),
        Source(7, framed(street.lengthened)),
        Source(20, drawn),
        Source(3, framed(other_words, 0.25)),
        Source(7, framed(signed, 0.15)),
        Source(5, wall),
        Source(70, legend, None, [legend], is_degraded=True),
    ]
    fillers = [real, real, shuffled, mosaic, drawn, drawn, wall]
    mix = Mix(symbols=ALPHABET, sources=sources, fillers=fillers, width=_ROW, place=_place, is_ink=False)
    return Recipe(mix, {"svhn": _validation(materials)}, Shape((32, 80, 112), 160, (1, 1, 2), (2, 2)), batch=64)


def _validation(materials: Materials) -> Validation:
    lines = []
    for name in streets.PHOTO_SETS:
        for photo in data.pictures(materials.data / name, held_out=True):
            box = streets.enclosing(photo.boxes)
            left, top, right, bottom = (box + (box[3] - box[1]) * SURROUND).clip(0).astype(int)
            crop = photo.image[top : bottom + 1, left : right + 1]
            lines.append((standardise(crop, HEIGHT, STRETCH).image, photo.text))
    return Validation(lines, _as_svhn_labels)
