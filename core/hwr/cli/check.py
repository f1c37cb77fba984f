"""`hwr check`: runs the named checks of `hwr.testing`."""

import tempfile
from collections import Counter
from contextlib import ExitStack
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from hwr.errors import PluginError
from hwr.hooks import plugins

if TYPE_CHECKING:
    from hwr.pictures.arrays import Grey
    from hwr.testing import Check

_SKETCH_COLUMNS, _SKETCH_ROWS = 72, 20
_SHADES = "█▓▒░·"


def command(
    target: Annotated[
        str | None, typer.Argument(metavar="[PLUGIN]", help="A plugin, a profile or a FILE.toml. Default: all plugins.")
    ] = None,
    examples: Annotated[int, typer.Option(min=1, help="How many images each check draws.")] = 25,
) -> None:
    """Check that a plugin's steps and profiles keep their contract, and show the smallest image on which one fails."""
    from hypothesis.configuration import set_hypothesis_home_dir

    outcomes: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as cache, ExitStack() as afterwards:
        set_hypothesis_home_dir(cache)  # else it leaves a folder wherever the command is run
        afterwards.callback(set_hypothesis_home_dir, None)
        from hwr.testing import checks_for

        for name in [target] if target else plugins.installed():
            for subject, checks in groupby(checks_for(name, examples), lambda check: check.subject):
                print(subject)
                outcomes.update(map(_run, checks))
    summary = ", ".join(f"{outcomes[outcome]} {outcome}" for outcome in ("passed", "failed", "skipped"))
    if outcomes["failed"]:
        raise PluginError(summary)
    print(summary)


def _run(check: "Check") -> str:
    from hwr.testing import CheckFailed
    from hwr.testing.search import describe

    if check.skipped:
        print(f"  skip  {check.name}: {check.skipped}")
        return "skipped"
    try:
        check.run()
    except Exception as error:
        print(f"  FAIL  {check.name}: {describe(error)}", flush=True)
        for image in error.images if isinstance(error, CheckFailed) else ():
            _show(image)
        return "failed"
    print(f"  ok    {check.name}", flush=True)
    return "passed"


def _show(image: "Grey") -> None:
    """Save the image, and sketch it in characters, which are about twice as high as they are wide."""
    import numpy as np
    from PIL import Image

    picture = Image.fromarray(image)
    with tempfile.NamedTemporaryFile(prefix="hwr-check-", suffix=".png", delete=False) as file:
        picture.save(file, "PNG")
    print(f"        smallest failing image: {file.name}")
    scale = min(2, _SKETCH_COLUMNS / picture.width, 2 * _SKETCH_ROWS / picture.height)
    size = max(1, round(scale * picture.width)), max(1, round(scale * picture.height / 2))
    for row in np.asarray(picture.resize(size, Image.Resampling.BOX), int) * len(_SHADES) // 256:
        print("        " + "".join(_SHADES[shade] for shade in row))
