"""`hwr train`"""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from hwr.cli.shared import ProfileOption, SeedOption, SettingsOption, parse_settings
from hwr.errors import InputError, UsageError
from hwr.outputs import Protected

_FONT_SUFFIXES = frozenset((".ttf", ".otf", ".ttc"))


def command(
    output: Annotated[Path, Option("--output", "-o", metavar="FILE.hwr", help="The model file to write.")],
    datasets: Annotated[
        list[Path] | None, Argument(metavar="DATASET...", help="Labelled lines, glyphs or pages.")
    ] = None,
    profile: ProfileOption = None,
    start: Annotated[
        str | None, Option("--from", metavar="PROFILE|FILE.hwr", help="Fine-tune this model, or this profile's.")
    ] = None,
    fonts: Annotated[
        list[Path] | None, Option(metavar="PATH", help="A font, or a folder of fonts, to draw training lines in.")
    ] = None,
    text: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Running text, for drawn lines and the language model.")
    ] = None,
    minutes: Annotated[float | None, Option(min=0, help="When a reader's training stops.")] = None,
    keep_poor: Annotated[
        bool, Option("--keep-poor", help="Write the model even if it cannot read, or reads worse than its start.")
    ] = False,
    seed: SeedOption = 0,
    jobs: Annotated[int | None, Option("--jobs", "-j", min=1, help="Cores to use; all by default.")] = None,
    settings: SettingsOption = None,
) -> None:
    """Train a profile on labelled images, from scratch or from a model, and write one model file."""
    import hwr
    from hwr.progress import progress_bar

    start_file = _model_file(start) if start else None
    origin = hwr.Model.open(start_file) if start_file else None
    if profile:
        chosen = hwr.load_profile(profile)
    elif origin:
        chosen = origin.own_profile()
    else:
        raise UsageError("give --profile, or a model to start --from")
    samples = [sample for dataset in datasets or () for sample in hwr.read_dataset(dataset)]
    font_files = [file for path in fonts or () for file in _font_files(path)]
    tables = [file for dataset in datasets or () for file in (dataset, *dataset.glob("labels.*"))]
    inputs = [start_file, chosen.origin, *tables, *font_files, *(text or ()), *(sample.image for sample in samples)]
    Protected(inputs).check_model(output)
    output.parent.mkdir(parents=True, exist_ok=True)

    checkpoint = output.with_name(f".{output.name}.checkpoint")
    with progress_bar() as progress:
        training = hwr.Training(
            seed=seed,
            jobs=jobs or hwr.usable_cores(),
            minutes=minutes,
            fonts=font_files,
            text=[line for file in text or () for line in hwr.tidy(hwr.read_text(file)).splitlines()],
            checkpoint=checkpoint,
            progress=progress,
        )
        card = {"data": [path.absolute().name for path in (*(datasets or ()), *(fonts or ()), *(text or ()))]}
        model = hwr.train(chosen.changed(parse_settings(settings)), samples, training, origin, card, keep_poor)
    model.save(output)
    checkpoint.unlink(missing_ok=True)
    scores = "".join(f", {name} {value:.4g}" for name, value in model.card["scores"].items())
    if pages := model.card.get("pages"):
        print(f"Learnt from {pages}", file=sys.stderr)
    print(f"Wrote {output}: {model.card['samples']} samples, {len(model.alphabet)} characters{scores}", file=sys.stderr)


def _model_file(name: str) -> str:
    from hwr.steps.profiles import load_profile

    if Path(name).suffix.lower() != ".toml" and (Path(name).is_file() or Path(name).suffix):
        return name
    if not (model := load_profile(name).model):
        raise UsageError(f"the profile {name} has no model to start from")
    return model


def _font_files(path: Path) -> list[Path]:
    from hwr.inputs.folders import files_below

    if not (found := [path] if path.is_file() else files_below(path, _FONT_SUFFIXES)):
        raise InputError(f"{path}: no fonts (.ttf, .otf or .ttc) there")
    return found
