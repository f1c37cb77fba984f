"""The digits plugin."""

import hwr

HWR_API = 1


@hwr.hookimpl
def profiles() -> hwr.Offers:
    return {
        "digits": "scripts_config:digits.toml",
        "digits-rodt": "scripts_config:digits-rodt.toml",
    }


@hwr.hookimpl
def extract() -> hwr.Offers:
    return {"gist": "hwr_digits.steps:Gist"}


@hwr.hookimpl
def classify() -> hwr.Offers:
    return {"rodt": "hwr_digits.steps:Rodt"}
