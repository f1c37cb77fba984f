"""The lines of a page."""

import numpy as np

from hwr import Region, Segmenter


class Lines(Segmenter):
    """Finds the lines of writing on a flattened page, in reading order."""

    def segment(self, region: Region) -> list[Region]:
        height, width = region.image.shape
        inked = (region.image < 150).any(1)
        runs = np.flatnonzero(np.diff(inked, prepend=False, append=False)).reshape(-1, 2)
        if len(runs) and height < 200:
            return [region.replace(level="line")]
        return [region.crop((0, top, width, bottom), level="line") for top, bottom in runs if bottom - top > 8]
