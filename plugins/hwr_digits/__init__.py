"""The digits plugin."""

import hwr

HWR_API = 1


@hwr.hookimpl
def profiles() -> hwr.Offers:
    return {
        "digits": "scripts_config:digits.toml",
    }
