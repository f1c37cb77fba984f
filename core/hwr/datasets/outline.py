"""Where a line lies on its page, and the cutting of it."""

from typing import Self

import numpy as np
from msgspec import Struct
from PIL import Image, ImageDraw

from hwr.pictures.arrays import Floats, Grey
from hwr.pictures.regions import Region
from hwr.results import Box, Point

_LEVEL = 1.5  # pixels; a line that rises less from end to end is not worth blurring by a rotation
_ELONGATED = 2  # times as long as it is thick, from which a polygon's shape shows its direction
_ABOVE = 0.72  # of a line's thickness lies above its baseline
_PAPER = 75  # the percentile of a line's shades that is its ground, whether the ink is darker or lighter


class Outline(Struct, frozen=True):
    polygon: tuple[Point, ...]
    baseline: tuple[Point, ...] = ()
    """In the direction of reading. Without one, the line runs from left to right along its polygon."""
    mirrored: bool = False

    @classmethod
    def along(cls, baseline: tuple[Point, ...], thickness: float) -> Self:
        """A band for a line of which only the baseline is known."""
        down = cls(baseline, baseline).axes[1] * thickness
        edges = np.concatenate([baseline - _ABOVE * down, baseline[::-1] + (1 - _ABOVE) * down])
        return cls(tuple((round(x), round(y)) for x, y in edges), baseline)

    @property
    def box(self) -> Box:
        xs, ys = zip(*self.polygon, strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))

    @property
    def axes(self) -> Floats:
        """Unit vectors along the line and down across it, as rows. `points @ axes.T` stands points level."""
        has_direction = len(self.baseline) > 1 and self.baseline[0] != self.baseline[-1]
        run = np.subtract(self.baseline[-1], self.baseline[0], dtype=float) if has_direction else self._long_side()
        if abs(run).min() <= _LEVEL:
            run[abs(run).argmin()] = 0
        x, y = run / np.hypot(*run)
        return np.array([[x, y], [y, -x] if self.mirrored else [-y, x]])

    @property
    def thickness(self) -> float:
        return float(np.ptp(np.array(self.polygon) @ self.axes[1]))

    def cut(self, page: Region) -> Region:
        """The line, level and upright, with plain paper in place of all that is outside its polygon."""
        around = page.crop(self.box)
        if not around.image.size:
            return around
        corner = np.maximum(self.box[:2], 0)
        axes = self.axes
        level = np.clip(self.polygon - corner, 0, around.image.shape[::-1]) @ axes.T
        start = level.min(axis=0)
        width, height = np.rint(np.ptp(level, axis=0)).astype(int).clip(1).tolist()
        back = np.column_stack([axes.T, start @ axes])
        affine = (width, height), Image.Transform.AFFINE, back.ravel().tolist()
        pixels = Image.fromarray(around.image).transform(*affine, Image.Resampling.BICUBIC)
        on_page = Image.new("1", around.image.shape[::-1], 1).transform(*affine)
        inside = Image.new("1", (width, height))
        ImageDraw.Draw(inside).polygon((level - start).ravel().tolist(), 1)
        return around.moved(_on_paper(np.asarray(pixels), np.asarray(inside) & np.asarray(on_page)), back)

    def _long_side(self) -> Floats:
        import cv2

        first, second, third, _ = cv2.boxPoints(cv2.minAreaRect(np.array(self.polygon, np.float32))).astype(float)
        short, long = sorted([second - first, third - second], key=np.linalg.norm)
        is_telling = np.linalg.norm(long) > _ELONGATED * np.linalg.norm(short) and abs(long[0]) > abs(long[1])
        side: Floats = long * np.sign(long[0]) if is_telling else np.array([1.0, 0.0])
        return side


def _on_paper(pixels: Grey, inside: np.ndarray) -> Grey:
    """The paper follows the light along the line, or its edge would look like a stroke."""
    if inside.all() or not inside.any():
        return pixels
    height, width = pixels.shape
    stretches = (np.s_[:, left : left + height] for left in range(0, width, height))
    shades = {
        s[1].start + height / 2: np.percentile(pixels[s][inside[s]], _PAPER) for s in stretches if inside[s].any()
    }
    return np.where(inside, pixels, np.interp(np.arange(width), list(shades), list(shades.values())).astype(np.uint8))
