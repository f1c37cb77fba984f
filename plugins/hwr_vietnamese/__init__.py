"""The vietnamese plugin."""

import hwr

HWR_API = 1


@hwr.hookimpl
def profiles() -> hwr.Offers:
    return {
        "vietnamese": "scripts_config:vietnamese.toml",
        "vietnamese-svm": "scripts_config:vietnamese-svm.toml",
    }


@hwr.hookimpl
def extract() -> hwr.Offers:
    return {
        "decompose": "hwr_vietnamese.decomposing:Decompose",
        "zpc": "hwr_vietnamese.features:Zpc",
        "transform": "hwr_vietnamese.features:TransformFeature",
    }


@hwr.hookimpl
def classify() -> hwr.Offers:
    return {"compose": "hwr_vietnamese.composing:Compose"}


@hwr.hookimpl
def fonts() -> hwr.Offers:
    return {"latin": "hwr_vietnamese:BeVietnamPro.ttf"}


@hwr.hookimpl
def currencies() -> hwr.Offers:
    return dict.fromkeys(["đ", "₫", "vnđ", "vnd"], "VND")
