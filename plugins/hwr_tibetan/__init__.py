"""The tibetan plugin."""

import hwr

HWR_API = 1

WYLIE = hwr.Format("hwr_tibetan.wylie:write_wylie", ".wylie.txt", title="Wylie", languages=("bo", "dz"))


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


@hwr.hookimpl
def formats() -> hwr.Offers:
    return {"wylie": "hwr_tibetan:WYLIE"}


@hwr.hookimpl
def fonts() -> hwr.Offers:
    return {"tibetan": "hwr_tibetan:NotoSerifTibetan.ttf"}
