"""`hwr serve`: an HTTP API, and a page where a person corrects what was read."""

import hwr

HWR_API = 1


@hwr.hookimpl
def commands() -> hwr.Offers:
    return {"serve": "hwr_review.command:serve"}
