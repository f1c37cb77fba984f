"""The nets that give a second opinion on lone characters: small readers whose frames all vote for one class."""

import string
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import cv2
import numpy as np
import torch
from torch.nn import functional

from hwr import Grey
from hwr_imaging.chance import Random, between, happens, pick
from hwr_imaging.light import whiten_paper
from hwr_reader.expert import squared
from hwr_reader.strips import HEIGHT, straighten
from hwr_reader.training.augmentation import augment_glyphs
from hwr_reader.training.net import Reader, Shape
from hwr_reader.training.pool import Batch
from recipes.common import data, glyph_rows, pen
from recipes.common.figures import Figures
from recipes.common.letter_drawing import FormLettering, LetterDrawer
from recipes.common.lettering import Lettering
from recipes.common.printing import TIBETAN_LETTERS, Printer
from recipes.common.recipe import DrawInk, Materials
from recipes.common.scanning import photographed
from recipes.digits import reader as digit_lines
from recipes.tibetan import reader as tibetan_lines
from recipes.vietnamese import reader as vietnamese_lines

SHAPE = Shape((16, 48, 64), 96, (1, 1), (1, 2))
BATCH = 128
_SMOOTHING = 0.02

Squares: TypeAlias = list[tuple[Grey, str]]


class Glyphs:
    """Kinds of character, each with its share. They are prepared once, as that takes longer than learning from them."""

    def __init__(self, kinds: Sequence[tuple[int, Squares]], validations: Mapping[str, Squares]) -> None:
        self._kinds = [squares for share, squares in kinds for _ in range(share)]
        self._validations = validations
        self.symbols = sorted({text for _, squares in kinds for _, text in squares})
        self._classes = {symbol: index for index, symbol in enumerate(self.symbols)}

    def draw(self, rng: Random) -> tuple[Grey, np.int64]:
        square, text = pick(rng, pick(rng, self._kinds))
        return square, np.int64(self._classes[text])

    @torch.no_grad()
    def errors(self, net: Reader) -> str:
        def error(squares: Squares) -> float:
            pixels = torch.from_numpy(np.stack([square for square, _ in squares])).to(net.bias.device)
            found = _votes(net, pixels[:, None] / 255).argmax(1).tolist()
            wrong = [self.symbols[at].lower() != text.lower() for at, (_, text) in zip(found, squares, strict=True)]
            return sum(wrong) / len(wrong)

        return ", ".join(f"{name} {error(squares):.2%}" for name, squares in self._validations.items())


def loss(net: Reader, batch: Batch) -> torch.Tensor:
    pixels, classes = batch
    with torch.autocast(pixels.device.type, enabled=False):
        squares = augment_glyphs(pixels[:, None] / 255).contiguous(memory_format=torch.channels_last)
    return functional.cross_entropy(_votes(net, squares), classes, label_smoothing=_SMOOTHING)


def _votes(net: Reader, squares: torch.Tensor) -> torch.Tensor:
    votes: torch.Tensor = net(squares).float()[:, :, 1:].mean(1)
    return votes


def _squares(inks: Iterable[tuple[Grey, str]], stretch: float) -> Squares:
    strips = ((straighten(ink, HEIGHT, stretch).image, text) for ink, text in inks)
    return [(cv2.convertScaleAbs(squared(strip), alpha=255), text) for strip, text in strips if strip.size]


def _real(path: Path, stretch: float, held_out: bool | None = False) -> Squares:
    glyphs = data.glyphs(path, held_out)
    return _squares(((~whiten_paper(image), text) for text, images in glyphs.items() for image in images), stretch)


def _drawn(draw: DrawInk, count: int, stretch: float, seed: int | None = None) -> Squares:
    """Without a seed, so that a run that goes on from another meets new ones."""
    rng = np.random.default_rng(seed)
    inks = (draw(rng) for _ in range(count))
    return _squares(((photographed(rng, ink, 0, 22) if happens(rng, 0.3) else ink, c) for ink, c in inks), stretch)


def _of(characters: str, draw: Callable[[Random, str], Grey]) -> DrawInk:
    return lambda rng: (draw(rng, character := pick(rng, characters)), character)


def _penned(lettering: Lettering) -> Callable[[Random, str], Grey]:
    def draw(rng: Random, character: str) -> Grey:
        return pen.draw(rng, lettering.letter(rng, character, happens(rng, 0.5)), 50, between(rng, 1, 4))

    return draw


def _latin_fonts(materials: Materials) -> list[Path]:
    return [font for kind in ("hand", "print") for font in sorted((materials.fonts / kind).iterdir())]


def digits(materials: Materials) -> Glyphs:
    stretch, lettering = digit_lines.STRETCH, Lettering(materials.data)
    sets = {name: materials.data / f"digits/{name}-train.npz" for name in ("mnist", "usps")}
    kinds = [
        (28, _real(sets["mnist"], stretch)),
        (4, _real(sets["usps"], stretch)),
        (4, _drawn(_of(string.digits, Figures(materials.data, lettering).write), 12_000, stretch)),
        (3, _drawn(_of(string.digits, _penned(lettering)), 5000, stretch)),
        (1, _drawn(_of(string.digits, Printer(_latin_fonts(materials)).print), 2000, stretch)),
    ]
    return Glyphs(kinds, {name: _real(path, stretch, held_out=True) for name, path in sets.items()})


def tibetan(materials: Materials) -> Glyphs:
    stretch, folder = tibetan_lines.STRETCH, materials.data / "tibetan"
    consonants = glyph_rows.bank(data.glyphs(folder / "consonants-train.npz", held_out=None))
    printer = Printer((materials.fonts / "tibetan").iterdir(), "ཀ")

    def in_another_pen(rng: Random, letter: str) -> Grey:
        ink = np.pad(glyph_rows.sized(rng, pick(rng, consonants[letter])), 4)
        return cv2.dilate(ink, np.ones((between(rng, 1, 3), between(rng, 1, 3)), np.uint8))

    kinds = [
        (9, _real(folder / "digits-train.npz", stretch)),
        (2, _real(folder / "consonants-train.npz", stretch, held_out=None)),
        (4, _drawn(_of(TIBETAN_LETTERS, in_another_pen), 9000, stretch)),
        (4, _drawn(_of(TIBETAN_LETTERS + tibetan_lines.DIGITS, printer.print), 8000, stretch)),
    ]
    return Glyphs(kinds, {"digits": _real(folder / "digits-train.npz", stretch, held_out=True)})


def vietnamese(materials: Materials) -> Glyphs:
    stretch, small = vietnamese_lines.STRETCH, "".join(vietnamese_lines.LETTERS)
    characters = small * 4 + small.upper() + string.ascii_lowercase * 2 + string.digits * 3
    lettering = FormLettering(materials.data)
    on_forms = LetterDrawer(lettering, _latin_fonts(materials))
    kinds = [
        (12, _drawn(_of(characters, on_forms.ink), 70_000, stretch)),
        (7, _drawn(vietnamese_lines.Writer(materials, []).letter, 40_000, stretch)),
        (1, _drawn(_of(string.digits, Figures(materials.data, lettering).write), 5000, stretch)),
    ]
    new_hands = Lettering(materials.data, "validation")
    lifted = _of(small, lambda rng, letter: pen.draw(rng, new_hands.letter(rng, letter, careful=False), 70, 2))
    return Glyphs(kinds, {"letters": _drawn(lifted, 2000, stretch, seed=0)})
