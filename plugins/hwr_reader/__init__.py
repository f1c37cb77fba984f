"""The line reader: strips, a CTC net, decoding, language models and their training."""

import hwr

HWR_API = 1


@hwr.hookimpl
def extract() -> hwr.Offers:
    return {"strips": "hwr_reader.strips:Strips", "scene_strips": "hwr_reader.strips:SceneStrips"}


@hwr.hookimpl
def classify() -> hwr.Offers:
    return {"ctc": "hwr_reader.ctc:Ctc"}


@hwr.hookimpl
def commands() -> hwr.Offers:
    return {"language-model": "hwr_reader.cli:command"}
