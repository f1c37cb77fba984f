"""Even light, dark on white."""

import cv2
import numpy as np

from hwr import Grey, Preprocessor, Region


class Flatten(Preprocessor):
    """Evens out the light, and gives black writing on white paper whatever their colours were."""

    def preprocess(self, page: Region) -> Region:
        return page.replace(image=flatten(page.image))


def flatten(grey: Grey) -> Grey:
    """Black writing on white paper, at the same size."""
    size = min(min(grey.shape) // 2, 80) | 1
    paper = cv2.blur(cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((size, size), np.uint8)), (size, size))
    dark = ~cv2.divide(grey, paper, scale=255)
    cut, _ = cv2.threshold(dark, 0, 255, cv2.THRESH_OTSU)
    if not (dark > cut).any():
        return np.full_like(grey, 255)
    floor, peak = np.median(dark[dark <= cut]), np.percentile(dark[dark > cut], 80)
    table = 255 - ((np.arange(256) - floor) / max(peak - floor, 20)).clip(0, 1) * 255
    return cv2.LUT(dark, table.astype(np.uint8))
