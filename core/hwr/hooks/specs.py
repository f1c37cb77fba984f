"""The hooks that a plugin's entry-point module implements. The module also states `HWR_API = 1`.

Each hook returns offers by name. An offer is a `"package.module:name"` reference, followed only when something asks
for it, so that listing plugins imports none of their code.
"""

from collections.abc import Mapping
from typing import TypeAlias

import pluggy

API_VERSION = 1

Offers: TypeAlias = Mapping[str, str]

hookimpl = pluggy.HookimplMarker("hwr")
hookspec = pluggy.HookspecMarker("hwr")


@hookspec
def preprocess() -> Offers:
    """`Preprocessor` classes: page to page."""


@hookspec
def segment() -> Offers:
    """`Segmenter` classes: a region to the regions inside it."""


@hookspec
def extract() -> Offers:
    """`Extractor` classes: regions or features to features."""


@hookspec
def classify() -> Offers:
    """`Classifier` classes: features to readings."""


@hookspec
def profiles() -> Offers:
    """TOML files, each as `"package:file.toml"`."""


@hookspec
def commands() -> Offers:
    """Subcommands of `hwr`: a function with typer's annotations, or a `typer.Typer`. `hwr --help` imports them."""


@hookspec
def formats() -> Offers:
    """`Format` objects, for `--format NAME`. `hwr run` imports them."""


@hookspec
def readers() -> Offers:
    """`ReaderOption` objects, for `--NAME VALUE`. `hwr run` imports them."""


@hookspec
def rules() -> Offers:
    """Functions from a level, grey picture to the paths of its level rules and of its upright ones. Forms ask them."""


@hookspec
def fonts() -> Offers:
    """Fonts in which to show a script, each as `"package:file.ttf"`."""


@hookspec
def currencies() -> Offers:
    """Not references: what a script writes beside an amount, such as `"zł"`, and its ISO 4217 code."""
