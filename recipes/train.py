"""Trains one of the shipped nets, and leaves its weights in a file."""

import os
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Annotated, Generic, Literal, NamedTuple, TypeAlias

import numpy as np
import torch
import typer
from msgspec import structs
from safetensors.numpy import load_file, save

import hwr
from hwr_reader.training import export, loop, task, weights
from hwr_reader.training.finder import Finder
from hwr_reader.training.net import Reader
from hwr_reader.training.optimizer import Muon
from hwr_reader.training.rows import LEVELS
from recipes import experts
from recipes.common.recipe import Materials, Recipe
from recipes.doorplate import finder
from recipes.doorplate.scenes import scenes
from recipes.doorplate.streets import Streets

Name: TypeAlias = Literal[
    "vietnamese", "vietnamese-expert", "tibetan", "tibetan-expert", "digits", "digits-expert", "doorplate", "finder"
]

_POOL = 100_000
_CHECKS = 4
_SAMPLES = 48
"""Examples that set the ranges of the exported net's integers."""
_AGREEMENT, _LOYALTY, _NEW_SHARE = 0.2, 0.8, 0.7


class Job(NamedTuple, Generic[loop.Net]):
    net: loop.Net
    task: loop.Task[loop.Net]
    batch: int
    weights: Callable[[loop.Net], hwr.State]
    export: Callable[[loop.Net], hwr.State]
    errors: Callable[[loop.Net], str] = lambda net: ""


def shipped(profile: str) -> Path:
    return Path(__file__).parents[1] / f"plugins/hwr_{profile}/{profile}.hwr"


def _weights(path: Path, name: Name) -> hwr.State:
    if path.suffix != ".hwr":
        return load_file(path)
    return hwr.Model.open(path).state("doorplate.finder" if name == "finder" else "reader.ctc")


def _reader_job(recipe: Recipe, start: hwr.State | None, is_gentle: bool) -> Job[Reader]:
    mix, validations = recipe.mix, recipe.validations
    if start is None:
        net = Reader(mix.symbols, recipe.shape, recipe.dropout)
    else:
        net = weights.unpack_reader(start).grown(mix.symbols, recipe.shape, recipe.dropout)

    def errors(net: Reader) -> str:
        return ", ".join(f"{name} {task.error_rate(net, mix, lines):.2%}" for name, lines in validations.items())

    def exported(net: Reader) -> hwr.State:
        rng = np.random.default_rng(0)
        rows = [mix.row(rng)[0] / np.float32(LEVELS) for _ in range(10 * _SAMPLES)]
        if is_gentle and start:
            net = blended(net, weights.unpack_reader(start), _NEW_SHARE)
        elif mix.is_ink:
            net = export.settled(net, rows)
        return export.export_reader(net, rows[:_SAMPLES])

    # The validation sets are too small to choose among nets that are nearly alike, so the last is kept.
    learning = task.reading(mix, agreement=_AGREEMENT)
    if is_gentle:
        learning = task.reading(mix, agreement=_LOYALTY, teacher=start)._replace(optimizer=_with_fixed_norms)
    return Job(net, learning, recipe.batch, weights.pack_reader, exported, errors)


@torch.no_grad()
def blended(net: Reader, start: Reader, share: float) -> Reader:
    """Part of the way from `start` to `net`, which keeps most of what each knows. New symbols are the net's own."""
    blend = start.grown(net.symbols, net.shape)
    for own, names, known in (
        ("parts", net.part_names, start.part_names),
        ("bias", ["", *net.symbols], ["", *start.symbols]),
    ):
        is_new = torch.tensor([name not in known for name in names])
        getattr(blend, own)[is_new] = getattr(net, own)[is_new]
    for mine, theirs in zip(blend.parameters(), net.parameters(), strict=True):
        mine.lerp_(theirs, share)
    return blend.eval()


def _with_fixed_norms(net: Reader) -> Muon:
    """A CPU's small batches give noisy statistics, and would move the net from its start before it has learnt."""
    for layer in net.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            layer.eval()
    return Muon(net, decay=0.01, precision=torch.float32)


def _expert_job(glyphs: experts.Glyphs, start: hwr.State | None) -> Job[Reader]:
    net = Reader(glyphs.symbols, experts.SHAPE, dropout=0)
    if start is not None:
        weights.load_weights(net, start)
    rng = np.random.default_rng(0)
    exported = partial(export.export_reader, strips=[glyphs.draw(rng)[0] / np.float32(255) for _ in range(_SAMPLES)])
    return Job(net, loop.Task(glyphs.draw, experts.loss), experts.BATCH, weights.pack_reader, exported, glyphs.errors)


def _finder_job(street: Streets, doors: list[hwr.Grey], start: hwr.State | None) -> Job[Finder]:
    net = Finder()
    if start is not None:
        weights.load_weights(net, start)
    rng, scene = np.random.default_rng(0), partial(finder.scene, street, doors)
    exported = partial(export.export_finder, images=[scene(rng)[0] / np.float32(127.5) - 1 for _ in range(_SAMPLES)])
    return Job(net, loop.Task(scene, finder.loss), finder.BATCH, weights.weights_of, exported)


def _run(job: Job[loop.Net], plan: loop.Plan, compiled: bool, output: Path) -> None:
    """The weights are written as training goes, and in the end with their int8 graph."""
    reported = {0}

    def keep(arrays: hwr.State) -> None:
        with hwr.atomic_write(output) as file:
            file.write(save({key: np.ascontiguousarray(array) for key, array in arrays.items()}))

    def report(progress: loop.Progress, best: loop.Net) -> None:
        keep(job.weights(best))
        if progress.checks not in reported:
            reported.add(progress.checks)
            print(f"{progress.seconds:.0f} s, {progress.steps} steps, loss {progress.loss:.3f}", job.errors(best))

    learning = job.task._replace(loss=torch.compile(job.task.loss, disable=not compiled))
    best, _ = loop.train(job.net, learning, structs.replace(plan, batch=plan.batch or job.batch), report)
    keep(job.export(best))


def main(
    name: Name,
    data: Annotated[Path, typer.Argument(help="The folder of packed sets.")],
    fonts: Annotated[Path, typer.Argument(help="The folder that fetch_fonts.sh filled.")],
    pools: Annotated[Path, typer.Argument(help="The folder of collections.")],
    output: Annotated[Path, typer.Argument(help="The safetensors file to write.")],
    minutes: float = 10,
    start: Annotated[Path | None, typer.Option(help="Earlier weights, or a model, to go on from.")] = None,
    gentle: Annotated[bool, typer.Option(help="Keep what a reader's --start knows, in a short run on a CPU.")] = False,
    rate: float = 2.5e-3,
    batch: Annotated[int, typer.Option(help="Examples in a step, if not the recipe's number, which suits a GPU.")] = 0,
    workers: Annotated[int, typer.Option(help="Processes that draw examples.")] = (os.cpu_count() or 1) - 1,
    compiled: Annotated[bool, typer.Option(help="Spend a minute on making each step quicker.")] = False,
    seed: int = 0,
) -> None:
    plan = loop.Plan(
        seconds=60 * minutes, batch=batch, rate=rate, checks=_CHECKS, workers=workers, pool=_POOL, seed=seed
    )
    earlier = _weights(start, name) if start else None
    if name == "finder":
        doors = list(scenes(pools, hwr.load("doorplate")))
        _run(_finder_job(Streets(data, fonts), doors, earlier), plan, compiled, output)
        return
    profile, _, is_expert = name.partition("-")
    materials = Materials(data, fonts, pools, hwr.load(profile))
    if is_expert:
        _run(_expert_job(getattr(experts, profile)(materials), earlier), plan, compiled, output)
    else:
        recipe = import_module(f"recipes.{name}.reader").recipe(materials)
        _run(_reader_job(recipe, earlier, gentle), plan, compiled, output)


if __name__ == "__main__":
    typer.run(main)
