"""The doorplate plugin."""

import hwr

HWR_API = 1


@hwr.hookimpl
def profiles() -> hwr.Offers:
    return {
        "doorplate": "scripts_config:doorplate.toml",
    }


@hwr.hookimpl
def segment() -> hwr.Offers:
    return {"finder": "hwr_doorplate.finder:Finder"}
