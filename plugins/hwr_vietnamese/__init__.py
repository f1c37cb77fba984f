"""The vietnamese plugin."""

import hwr

HWR_API = 1


@hwr.hookimpl
def profiles() -> hwr.Offers:
    return {
        "vietnamese": "scripts_config:vietnamese.toml",
    }
