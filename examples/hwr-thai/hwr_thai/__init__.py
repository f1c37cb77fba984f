"""The thai plugin. Every `hwr` command imports this module, so it only names what is on offer."""

import hwr

HWR_API = 1


@hwr.hookimpl
def profiles() -> hwr.Offers:
    return {"thai": "hwr_thai:profile.toml"}


@hwr.hookimpl
def fonts() -> hwr.Offers:
    return {"thai": "hwr_thai:NotoSerifThai.ttf"}
