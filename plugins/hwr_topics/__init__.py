"""Sorts Vietnamese documents by topic, and offers its reducers to glyph profiles."""

import hwr

HWR_API = 1


@hwr.hookimpl
def extract() -> hwr.Offers:
    return {
        "centroid": "hwr_topics.steps:Centroid",
        "orthogonal_centroid": "hwr_topics.steps:OrthogonalCentroid",
        "lda_gsvd": "hwr_topics.steps:LdaGsvd",
        "lsi": "hwr_topics.steps:Lsi",
    }


@hwr.hookimpl
def commands() -> hwr.Offers:
    return {"topics": "hwr_topics.cli:command"}
