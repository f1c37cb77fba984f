"""Support vector machines with a reduced set of vectors."""

import hwr

HWR_API = 1


@hwr.hookimpl
def classify() -> hwr.Offers:
    return {"svm": "hwr_svm.step:Svm"}
