"""Trains the nets of `imaging.lines` on a CPU: python -m recipes.layout.build PACKED FONTS POOLS"""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

import numpy as np
import typer
from safetensors.numpy import load_file, save

import hwr
from hwr_layout import nets, training
from hwr_reader.training import loop, weights
from hwr_reader.training.pool import Draw
from recipes.layout import examples
from recipes.layout.real_pages import real_pages
from recipes.layout.stock import stock

Name: TypeAlias = Literal["finder", "cleaner", "orienter"]

_MINUTES = {"finder": 110, "cleaner": 12, "orienter": 8}
_BATCH, _SAMPLES = 12, 48


def main(
    packed: Annotated[Path, typer.Argument(help="The folder of packed sets.")],
    fonts: Annotated[Path, typer.Argument(help="The folder that fetch_fonts.sh filled.")],
    pools: Annotated[Path, typer.Argument(help="The folder of collections.")],
    only: Annotated[Name | None, typer.Option(help="Leave the other nets as they are.")] = None,
    share: Annotated[float, typer.Option(help="Of the usual time.")] = 1.0,
    afresh: Annotated[bool, typer.Option(help="Do not go on from the shipped weights.")] = False,
    output: Path = nets.FILE,
) -> None:
    arrays, materials = load_file(nets.FILE), stock(packed, fonts, pools)
    for name in [only] if only else _MINUTES:
        net = getattr(training, name)()
        if not afresh:
            weights.load_weights(net, {key.removeprefix(f"{name}/"): array for key, array in arrays.items()})
        draw: Draw
        if name == "finder":
            draw, prepare = (
                examples.Views(materials, real_pages(packed, pools, hwr.load("vietnamese"))),
                nets.for_finder,
            )
        else:
            draw, prepare = partial(getattr(examples, name), materials), nets.for_band_nets
        checkpoint = output.with_name(f"{name}.checkpoint")
        plan = loop.Plan(seconds=60 * _MINUTES[name] * share, batch=_BATCH, decay=0.03, checkpoint=checkpoint)
        net, _ = loop.train(
            net, loop.Task(draw, getattr(training, f"{name}_loss")), plan, lambda state, _: print(state)
        )

        rng = np.random.default_rng(0)
        graph = training.exported(net, [prepare(np.asarray(draw(rng)[0], np.float32)) for _ in range(_SAMPLES)])
        learnt = {"graph": graph, **weights.weights_of(net)}
        arrays |= {f"{name}/{key}": np.ascontiguousarray(array) for key, array in learnt.items()}
        output.write_bytes(save(arrays))
        checkpoint.unlink()


if __name__ == "__main__":
    typer.run(main)
