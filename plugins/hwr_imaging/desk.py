"""Tells the sheet in a photo from what it lies on."""

import cv2
import numpy as np
from numpy.typing import NDArray

from hwr import Grey
from hwr_imaging.layout.pieces import Ink
from hwr_imaging.rasters import closed, grown, opened

EDGE = 1.22
"""Brightness changes by this factor within a few pixels at the edge of a sheet. Most shadows are softer."""
BRIGHT, DARK = 0.8, 0.55
"""Beside the lit sheet. What is as bright is paper too, and what is this dark and lies all around it seldom is."""
LEAST_CLEAN = 0.33
"""Even close writing leaves this share of clean paper between its strokes."""
STANDS_OUT = 8
"""Writing dips this many times as deep as the paper around it. No part of a grain does."""
ANY_WRITING, MUCH_WRITING = 0.0005, 0.01
"""Shares of a patch that are ink. A desk has a few marks, but only paper, in a shadow, is full of them."""
SMALLEST_SHARE = 0.01
"""Of the picture. A smaller patch is a part of some pattern."""
SLIVER, WIDEST_ARM = 5, 37
"""In pixels of the sketch."""
SHORTEST_SHADOW, RIM = 0.2, 0.08
"""As shares of the picture."""


def desk_of(sketch: Grey, paper: Grey) -> Grey | None:
    """A mask of what reaches the border, is cut off from the sheet by an edge, and is darker than it.

    `paper` is `sketch` without its writing.
    """
    edges = (grown(paper, 3, 3) > EDGE * cv2.erode(paper, np.ones((3, 3), np.uint8)) + 4).view(np.uint8)
    if not edges.any():
        return None
    dips = cv2.subtract(paper, sketch)
    clean = cv2.blur(cv2.compare(dips, paper // 14 + 4, cv2.CMP_LE), (15, 15))
    grained = (clean < LEAST_CLEAN * 255) & (paper < DARK * np.quantile(paper[::4, ::4], 0.98))
    count, labels = cv2.connectedComponents(closed(edges | grained, 5, 5) ^ 1, connectivity=4)
    areas = np.bincount(labels.ravel(), minlength=count)
    patches = np.flatnonzero(areas[1:] >= SMALLEST_SHARE * labels.size) + 1
    if not len(patches):
        return None
    brightness = np.array([np.median(paper[labels == patch]) for patch in patches])
    sheet = (areas[patches] * brightness**5).argmax()  # a note may be far smaller than the desk that shows
    middle = np.argwhere(labels == patches[sheet]).mean(0)[::-1].tolist()
    is_other = np.ones(count, np.uint8)
    for number, dimming in zip(patches, brightness / max(brightness[sheet], 1), strict=True):
        patch = labels == number
        is_like_desk = dimming <= DARK and _surrounds(patch, middle)
        if dimming >= BRIGHT or _has_writing(dips[patch], MUCH_WRITING if is_like_desk else ANY_WRITING):
            is_other[number] = 0

    desk = _from_border(opened(is_other[labels.astype(np.intp)], 7, 7))
    if desk.mean() > SMALLEST_SHARE:
        # A sliver of desk or shadow along the sheet's edge is too narrow to have been told from writing.
        desk = _from_border(desk | _slivers(sketch, paper))
    lit = patches[brightness >= BRIGHT * brightness[sheet]]
    return grown(desk & ~_crossing(desk, np.isin(labels, lit).view(np.uint8)), 5, 5)


def narrow_shadows(sketch: Grey, paper: Grey, desk: Grey | None) -> Grey | None:
    """A mask of the dark bands that come in from outside, as the shadow of a pen or a cable does."""
    slivers = _slivers(sketch, paper)
    if not cv2.countNonZero(slivers):
        return None
    # Where it is wider, `paper` has followed the band already.
    dim = (paper < DARK * int(paper.max())).view(np.uint8)
    ink = Ink.of(slivers & _from_border(slivers | grown(dim if desk is None else dim | desk, 5, 5)))
    # What only skirts the sheet is the desk, and a bold letter is short.
    is_shadow = np.bincount(ink.piece, _within_rim(dim.shape)[ink.y, ink.x]) > ink.pieces.area / 3
    is_shadow &= np.hypot(ink.pieces.width, ink.pieces.height) > SHORTEST_SHADOW * len(sketch)
    slivers[:] = 0
    slivers[ink.y, ink.x] = is_shadow[ink.piece]
    return grown(slivers, 3, 3)


def _within_rim(shape: tuple[int, ...]) -> Grey:
    rim = round(RIM * min(shape))
    return np.pad(np.ones(np.subtract(shape, 2 * rim), np.uint8), rim)


def _slivers(sketch: Grey, paper: Grey) -> Grey:
    """What is dark, wider than a pen's stroke, and yet too narrow to show in `paper`."""
    return grown(opened((cv2.subtract(paper, sketch) > paper // 6).view(np.uint8), SLIVER, SLIVER), 3, 3)


def _crossing(desk: Grey, sheet: Grey) -> Grey:
    """The narrow arms of `desk` that have the sheet on both sides. They are shadows, and may hide writing."""
    bridged = closed(np.pad(sheet, WIDEST_ARM), WIDEST_ARM, WIDEST_ARM)[WIDEST_ARM:-WIDEST_ARM, WIDEST_ARM:-WIDEST_ARM]
    arms: Grey = desk & _within_rim(desk.shape) & bridged
    return arms


def _has_writing(dips: Grey, share: float) -> bool:
    usual, deepest = np.quantile(dips, [0.5, 1 - share])
    return bool(deepest > STANDS_OUT * max(usual, 2))


def _surrounds(patch: NDArray[np.bool_], point: list[float]) -> bool:
    outline = cv2.convexHull(cv2.findNonZero(patch.view(np.uint8)))
    return bool(cv2.pointPolygonTest(outline, point, measureDist=True) > 0.2 * min(patch.shape))


def _from_border(mask: Grey) -> Grey:
    """The parts of a mask that reach its border."""
    framed = np.pad(mask, 1, constant_values=1)
    cv2.floodFill(framed, None, (0, 0), (2,))
    reached: Grey = (framed[1:-1, 1:-1] == 2).view(np.uint8)
    return reached
