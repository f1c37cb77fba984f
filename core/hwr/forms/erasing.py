"""Takes a blank's print off an aligned page, and leaves the writing whole where it crosses that print."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from hwr.pictures.arrays import Grey

FAINTEST_INK = 30

_BAND = 8  # shades of the blank that are taken to print alike
_PROBES = 40_000
_USUAL = 88  # the percentile of a page's ink that print alone explains, since writing covers little of it
_BRIDGE = 9  # wider than a rule with its blur, or than the gap between a leader's dots
_SOLID, _RAGGED = 128, 5  # dark print has an uneven edge, in a band of this width
_FRINGE = 0.2  # of the darkest print; less is the blur around it
_NARROWEST_TINT = 21  # a tinted band is there to be written on
_STRAY = 17  # the width of the band in which print that is absent from its place is likely to lie


class Writing(NamedTuple):
    ink: Grey
    clear: NDArray[np.bool_]
    """Where no print can be, so that ink there is surely writing."""


class Eraser:
    """A page's print is darker, fainter or more blurred than the blank's, so each page says how its own looks."""

    def __init__(self, print_ink: Grey) -> None:
        spread = cv2.GaussianBlur(cv2.dilate(print_ink, _square(3)), (0, 0), 1.2)
        self._bands = spread // _BAND
        chosen = np.random.default_rng(0).permutation(np.flatnonzero(self._bands))[:_PROBES]
        self._probes = [np.sort(chosen[self._bands.flat[chosen] == band]) for band in range(256 // _BAND)]
        # Nothing says which dot of a leader is which, so the gaps between them count as print too.
        joined = cv2.morphologyEx(spread, cv2.MORPH_CLOSE, np.ones((1, _BRIDGE), np.uint8))
        tint = cv2.morphologyEx(spread, cv2.MORPH_OPEN, _square(_NARROWEST_TINT)).clip(max=_SOLID)
        self._clear = cv2.subtract(joined, tint) < _FRINGE * spread.max()

    def writing(self, ink: Grey, absent: Grey) -> Writing:
        """`absent` is 1 where the page lacks the print."""
        usual = [np.percentile(ink.flat[places], _USUAL) if len(places) else 0 for places in self._probes]
        printed = cv2.LUT(self._bands, np.resize(np.maximum.accumulate(usual), 256).astype(np.uint8))
        _, unexplained = cv2.threshold(cv2.subtract(ink, printed), FAINTEST_INK - 1, 255, cv2.THRESH_BINARY)
        # Under the print, a stroke shows only by going in at one side and coming out at the other.
        bridged = cv2.morphologyEx(unexplained, cv2.MORPH_CLOSE, _square(_BRIDGE))
        # A scanner may thicken the print, and at a crease it lies a little beside where the alignment puts it.
        thickened = cv2.dilate(printed, _square(_RAGGED)) >= _SOLID
        strayed = cv2.dilate(absent, _square(_STRAY)).view(bool)
        return Writing(ink & bridged, self._clear & ~thickened & ~strayed)


def _square(side: int) -> Grey:
    return np.ones((side, side), np.uint8)
