"""The size at which forms are read."""

import cv2

from hwr.pictures.regions import Region

FULL_SIZE = 2200
"""The longer side of a form while it is read: about 190 dpi for A4. Lengths in this package are pixels at this size."""


def scaled(region: Region, factor: float) -> Region:
    size = [max(1, round(side * factor)) for side in region.image.shape[::-1]]
    # Averaging areas is slow, and only needed where sampling would miss a thin line.
    interpolation = cv2.INTER_AREA if factor < 0.7 else cv2.INTER_LINEAR
    return region.resized(cv2.resize(region.image, size, interpolation=interpolation))


def at_size(region: Region, longer_side: int) -> Region:
    return scaled(region, longer_side / max(region.image.shape))
