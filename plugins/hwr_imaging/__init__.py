"""Steps for any script: light, lines, glyphs and their features."""

import hwr

HWR_API = 1


@hwr.hookimpl
def preprocess() -> hwr.Offers:
    return {"flatten": "hwr_imaging.light:Flatten"}


@hwr.hookimpl
def segment() -> hwr.Offers:
    return {"lines": "hwr_imaging.lines:Lines"}
