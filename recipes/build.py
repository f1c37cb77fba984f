"""Rebuilds the model of a default profile from the data: trains its nets, then assembles the file."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, cast

import typer

from recipes import assemble, train
from recipes.calibration import Name


def main(
    name: Name,
    data: Annotated[Path, typer.Argument(help="The folder of packed sets.")],
    sets: Annotated[Path, typer.Argument(help="The folder of unpacked sets.")],
    fonts: Annotated[Path, typer.Argument(help="The folder that fetch_fonts.sh filled.")],
    pools: Annotated[Path, typer.Argument(help="The folder of collections.")],
    minutes: Annotated[float, typer.Option(help="For each net.")] = 10,
    output: Annotated[Path | None, typer.Option(help="The file to write, if not the shipped one.")] = None,
) -> None:
    nets = cast(list[train.Name], [name, "finder" if name == "doorplate" else f"{name}-expert"])
    with TemporaryDirectory() as folder:
        for net in nets:
            train.main(net, data, fonts, pools, Path(folder, f"{net}.safetensors"), minutes)
        assemble.main(name, data, sets, pools, Path(folder), output or train.shipped(name))


if __name__ == "__main__":
    typer.run(main)
