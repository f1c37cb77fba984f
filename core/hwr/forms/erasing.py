"""Takes a blank's print off an aligned page, and leaves the writing whole where it crosses that print."""

import cv2
import numpy as np

from hwr.arrays import Grey

FAINTEST_INK = 30

_SHADES_PER_BAND = 8
_PROBES = 40_000
_USUAL = 85  # the percentile of a page's ink that print alone explains, since writing covers little of it
_BRIDGE = 9
_RIM = 3


class Eraser:
    """A page's print is darker, fainter or more blurred than the blank's, so each page says how its own looks."""

    def __init__(self, print_ink: Grey) -> None:
        spread = cv2.GaussianBlur(cv2.dilate(print_ink, np.ones((3, 3), np.uint8)), (0, 0), 1.2)
        self._bands = spread // _SHADES_PER_BAND
        self.clear = spread < FAINTEST_INK
        """Where the blank is bare paper."""
        order = np.random.default_rng(0).permutation(np.flatnonzero(self._bands))[:_PROBES]
        self._probes = [np.sort(order[self._bands.flat[order] == band]) for band in range(256 // _SHADES_PER_BAND)]

    def writing(self, ink: Grey) -> Grey:
        usual = [np.percentile(ink.flat[places], _USUAL) if len(places) else 0 for places in self._probes]
        printed = cv2.LUT(self._bands, np.resize(np.maximum.accumulate(usual), 256).astype(np.uint8))
        unexplained = cv2.compare(cv2.subtract(ink, printed), FAINTEST_INK, cv2.CMP_GE)  # type: ignore[call-overload]
        # Under the print, a stroke shows only by going in at one side and coming out at the other.
        bridged = cv2.morphologyEx(unexplained, cv2.MORPH_CLOSE, np.ones((_BRIDGE, _BRIDGE), np.uint8))
        return cv2.bitwise_and(ink, cv2.dilate(bridged, np.ones((_RIM, _RIM), np.uint8)))
