"""The doorplate plugin."""

import hwr

HWR_API = 1


@hwr.hookimpl
def profiles() -> hwr.Offers:
    return {
        "doorplate": "scripts_config:doorplate.toml",
        "doorplate-odlltsa": "scripts_config:doorplate-odlltsa.toml",
    }


@hwr.hookimpl
def segment() -> hwr.Offers:
    return {
        "finder": "hwr_doorplate.finder:Finder",
        "plates": "hwr_doorplate.plates:Plates",
        "characters": "hwr_doorplate.plates:Characters",
    }


@hwr.hookimpl
def extract() -> hwr.Offers:
    return {
        "edges": "hwr_doorplate.edges:Edges",
        "odlltsa": "hwr_doorplate.subspaces:Odlltsa",
        "pca": "hwr_doorplate.subspaces:Pca",
    }
