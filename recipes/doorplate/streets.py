"""House numbers in street photographs, and plates that are drawn to look like them."""

import string
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from hwr import Floats, Grey
from hwr_imaging.chance import Random, between, happens, pick
from hwr_imaging.drawing import paste
from recipes.common import data
from recipes.common.glyph_rows import cropped, resized
from recipes.common.numerals import digits
from recipes.common.printing import SYMBOLS, Printer

PHOTO_SETS = ("doorplate/svhn-train.zip", "doorplate/svhn-train-extra.zip")
_LETTERS = "ABCD" * 6 + "EF" * 2 + "GHJKLMNPQRSTUVWXYZ"
_STRANGERS = SYMBOLS + "###€€$&+?%@*ĐƯỜỐẠẾđБГДЖИЛФЦЧШЮЯΔΘΣΩ"
_PATTERNS = [
    *["n"] * 9,
    "ns",
    "ns",
    "ns",
    "Ln",
    "L-n",
    "L/n",
    "m/m",
    "n/m",
    "n/m/m",
    "m/ms",
    "m-n",
    "m.m",
    "L n",
    "LLn",
]
_PATTERNS += ["W n", "No.m", "mL-m", "Lm-m", "Lm.m", "m-n", "m-n", "ns"]
"""n is a number, m a short one, s a suffix, L a capital and W a word."""


class Sign(NamedTuple):
    """A picture with one text in it."""

    image: Grey
    text: str
    box: Floats


def enclosing(boxes: Floats) -> Floats:
    return np.concatenate([boxes[:, :2].min(0), boxes[:, 2:].max(0)])


def askew(rng: Random, sign: Sign) -> Sign:
    """One sign in eight is turned steeply, or has its characters set like stairs."""
    width, height = sign.box[2:] - sign.box[:2]
    if not happens(rng, 0.125) or len(sign.text) < 2 or height < 8:
        return sign
    slope = rng.uniform(-1, 1) * min(0.75, 1.2 * height / max(width, 1))
    matrix = np.array([[1, -slope * rng.random(), 0], [slope, 1, 0]])
    middle, size = (sign.box[:2] + sign.box[2:]) / 2, np.add(sign.image.shape[::-1], (0, round(height)))
    lowered = np.add(middle, (0, height / 2))
    matrix[:, 2] = lowered - matrix[:, :2] @ middle
    image = cv2.warpAffine(sign.image, matrix, size.tolist(), borderMode=cv2.BORDER_REPLICATE)
    # Characters seldom fill the corners of their box.
    reach = np.array([width + 0.5 * abs(matrix[0, 1]) * height, height + 0.7 * abs(slope) * width]) / 2
    return Sign(image, sign.text, np.concatenate([lowered - reach, lowered + reach]))


def word(rng: Random) -> str:
    letters = "".join(pick(rng, "aeiou" * 2 + string.ascii_lowercase) for _ in range(between(rng, 3, 7)))
    return pick(rng, [letters.upper(), letters.upper(), letters.title()])


def _suffix(rng: Random) -> str:
    capital = pick(rng, _LETTERS)
    return pick(
        rng, [*[capital] * 7, *[pick(rng, "aaabcde")] * 2, "bis", "bis", " bis", "Bis", "BIS", "ter", "/" + capital]
    )


def _prefix(rng: Random) -> str:
    return pick(rng, ["No", "No."]) if happens(rng, 0.2) else pick(rng, _LETTERS) + pick(rng, ["", "", "/", "-"])


def address(rng: Random) -> str:
    def part(kind: str) -> str:
        match kind:
            case "n" | "m":
                return digits(rng, 1, 4 if kind == "n" else 2)
            case "L":
                return pick(rng, _LETTERS)
            case "W":
                return pick(rng, [word(rng), "No.", "SO", "No"])
        return _suffix(rng) if kind == "s" else kind

    return "".join(map(part, pick(rng, _PATTERNS)))


def with_stranger(rng: Random, text: str) -> str:
    """With a character that plates cannot spell, at one end or within."""
    at = pick(rng, [0, 0, len(text), len(text), between(rng, 0, len(text))])
    return text[:at] + pick(rng, _STRANGERS) + text[at:]


class Streets:
    def __init__(self, folder: Path, fonts: Path) -> None:
        self.photos = [photo for name in PHOTO_SETS for photo in data.pictures(folder / name)]
        self._signs = [Sign(photo.image, photo.text, enclosing(photo.boxes)) for photo in self.photos]
        self._walls = [image[:, : int(box[0]) - 6] for image, _, box in self._signs if box[0] > 24]
        self._walls += [image[:, int(box[2]) + 12 :] for image, _, box in self._signs if image.shape[1] - box[2] > 36]
        self._print, self._hand = (Printer((fonts / kind).iterdir()) for kind in ("print", "hand"))

    def real(self, rng: Random) -> Sign:
        return pick(rng, self._signs)

    def wall(self, rng: Random) -> Grey:
        return pick(rng, self._walls)

    def lengthened(self, rng: Random) -> Sign:
        """A real number with a suffix or a prefix painted beside it, in its own shade."""
        image, text, box = self.real(rng)
        left, top, right, bottom = box.astype(int).tolist()
        if bottom - top < 14 or right - left < 4:
            return self.lengthened(rng)
        is_suffix = happens(rng, 0.75)
        extra = _suffix(rng).strip() if is_suffix else _prefix(rng)
        ink = cropped(self._print.print(rng, extra, wobble=0))
        scale = (bottom - top) * rng.uniform(0.5, 0.9) * (0.7 if extra in ("a", "c", "e") else 1) / len(ink)
        cover = cv2.GaussianBlur(np.pad(resized(ink, scale * rng.uniform(0.7, 1), scale), 1), (3, 3), 0.7) / 255
        height, width = min(len(cover), bottom), cover.shape[1]

        # Widen the plate by stretching the column at the number's edge.
        edge = min(right, image.shape[1] - 1) if is_suffix else left
        gap = between(rng, 0, 3)
        patch = np.repeat(image[:, edge, None], width + gap, axis=1).astype(np.float32)
        under = patch[max(0, bottom - height - (bottom - top) // 12) :][:height, gap * is_suffix :][:, :width]
        ground = float(np.median(under))
        shade = max(np.percentile(image[top:bottom, left:right], [4, 96]), key=lambda level: abs(level - ground))
        if abs(shade - ground) < 25 or under.std() > 0.3 * abs(shade - ground):
            return self.lengthened(rng)
        under += (shade - under) * cover[:height]
        image = np.hstack([image[:, :edge], patch.astype(np.uint8), image[:, edge:]])
        return Sign(image, text + extra if is_suffix else extra + text, np.add(box, (0, 0, width + gap, 0)))

    def signed(self, rng: Random) -> Sign:
        text = with_stranger(rng, digits(rng, 1, 4) if happens(rng, 0.7) else address(rng))
        return self.mounted(rng, self._print.print(rng, text, wobble=0.5, spacing=(-1, 7)), text)

    def drawn(self, rng: Random, text: str | None = None) -> Sign:
        text = text or address(rng)
        printer = self._hand if happens(rng, 0.15) else self._print
        return self.mounted(rng, printer.print(rng, text, wobble=0.5, spacing=(-1, 7)), text)

    def stacked(self, rng: Random) -> tuple[Sign, list[Floats]]:
        """Digits one under another, and the box of each."""
        face = pick(rng, self._print.faces_for(string.digits))
        text = digits(rng, 2, 4)
        inks = [cropped(face.stamp(digit)[0].ink) for digit in text]
        width, pitch = max(ink.shape[1] for ink in inks), max(map(len, inks)) + between(rng, 3, 26)
        places = [((width - ink.shape[1]) // 2, row * pitch) for row, ink in enumerate(inks)]
        sign = self.mounted(rng, paste([(ink, *place) for ink, place in zip(inks, places, strict=True)]), text)
        scale = np.tile((sign.box[2:] - sign.box[:2]) / (width + 4, places[-1][1] + len(inks[-1]) + 4), 2)
        boxes = (
            np.array([x, y, x + ink.shape[1] + 4, y + len(ink) + 4]) for ink, (x, y) in zip(inks, places, strict=True)
        )
        return sign, [box * scale + np.tile(sign.box[:2], 2) for box in boxes]

    def mounted(self, rng: Random, ink: Grey, text: str) -> Sign:
        """`ink` on a plate or a wall, perhaps raised from it, seen from some way off."""
        ink = cropped(cv2.dilate(ink, np.ones((between(rng, 1, 3),) * 2, np.uint8)))
        top, bottom, left, right = rng.integers(3, between(rng, 8, 40), 4).tolist()
        box = np.array([left - 2, top - 2, left + ink.shape[1] + 2, top + len(ink) + 2], float)
        face = np.pad(ink, ((top, bottom), (left, right))) / np.float32(255)
        if happens(rng, 0.3) and min(top, bottom, left, right) > 7:
            cv2.rectangle(face, (2, 2), (face.shape[1] - 3, len(face) - 3), 1, between(rng, 1, 4))
        if happens(rng, 0.15) and min(left, right) > 14:  # screws
            for x in (7, face.shape[1] - 8):
                cv2.circle(face, (x, len(face) // 2), between(rng, 1, 3), rng.uniform(-0.5, 1), -1)
        if happens(rng, 0.4):
            shadow = np.roll(cv2.blur(face, (3, 3)), rng.integers(-3, 4, 2), (0, 1))
            face += shadow * (1 - face) * rng.uniform(-0.7, 0.7)
        wall = cv2.resize(self.wall(rng), face.shape[::-1]).astype(np.float32)
        image = 70 + (wall - wall.mean()) * rng.uniform(0, 0.7) + rng.uniform(45, 150) * face
        down = rng.uniform(0.35, 1)
        across = down * rng.lognormal(-0.05, 0.12)
        image = resized(image, across, down)
        image += rng.standard_normal(image.shape, np.float32) * rng.uniform(0, 5)
        image = cv2.GaussianBlur(image, (5, 5), rng.uniform(0.2, 0.6 + down))
        return Sign(image.clip(0, 255).astype(np.uint8), text, box * (across, down, across, down))
