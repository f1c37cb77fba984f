"""The tibetan plugin."""

import hwr

HWR_API = 1


@hwr.hookimpl
def profiles() -> hwr.Offers:
    return {
        "tibetan": "scripts_config:tibetan.toml",
        "tibetan-hknn": "scripts_config:tibetan-hknn.toml",
    }


@hwr.hookimpl
def extract() -> hwr.Offers:
    return {"hilbert": "hwr_tibetan.hilbert:Hilbert"}


@hwr.hookimpl
def classify() -> hwr.Offers:
    return {"knn": "hwr_tibetan.knn:Knn"}
