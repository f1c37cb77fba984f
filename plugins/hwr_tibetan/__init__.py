"""The tibetan plugin."""

import hwr

HWR_API = 1


@hwr.hookimpl
def profiles() -> hwr.Offers:
    return {
        "tibetan": "scripts_config:tibetan.toml",
    }
