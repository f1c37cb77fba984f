"""Steps for any script: light, lines, glyphs and their features."""

import hwr

HWR_API = 1


@hwr.hookimpl
def preprocess() -> hwr.Offers:
    return {"flatten": "hwr_imaging.light:Flatten"}


@hwr.hookimpl
def segment() -> hwr.Offers:
    return {"lines": "hwr_layout.lines:Lines", "glyphs": "hwr_imaging.glyphs.cutting:Glyphs"}


@hwr.hookimpl
def extract() -> hwr.Offers:
    return {
        "normalise": "hwr_imaging.glyphs.normalising:Normalise",
        "pixels": "hwr_imaging.glyphs.features:Pixels",
        "gradients": "hwr_imaging.glyphs.features:Gradients",
    }


@hwr.hookimpl
def commands() -> hwr.Offers:
    return {"sheet": "hwr_imaging.sheets.cli:command"}


@hwr.hookimpl
def rules() -> hwr.Offers:
    return {"tables": "hwr_layout.tables.rules:rules_in"}
