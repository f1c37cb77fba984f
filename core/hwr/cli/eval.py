"""`hwr eval`"""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from hwr.cli import shared
from hwr.errors import UsageError
from hwr.outputs import Protected

if TYPE_CHECKING:
    from hwr.learning.evaluation import Scores

_SCORING = "What the labels leave out"


def command(
    dataset: Annotated[Path, Argument(metavar="DATASET", help="A folder of labelled images.")],
    profiles: shared.ProfilesOption = None,
    model: shared.ModelOption = None,
    level: shared.LevelOption = "auto",
    allow: shared.AllowOption = None,
    pattern: shared.PatternOption = None,
    lexicon: shared.LexiconOption = None,
    settings: shared.SettingsOption = None,
    folds: Annotated[
        int | None, Option(min=2, help="Cross-validate: train afresh for each fold, by writer where known.")
    ] = None,
    minutes: Annotated[float | None, Option(min=0, help="When a reader's training stops, in each fold.")] = None,
    seed: shared.SeedOption = 0,
    limit: Annotated[int | None, Option(min=1, help="Score only so many samples, evenly spread.")] = None,
    confusions: Annotated[int, Option(min=0, help="Rows of the confusion table.")] = 10,
    report: Annotated[Path | None, Option(metavar="FILE.html", help="Write the worst cases, with pictures.")] = None,
    form: Annotated[
        Literal["text", "json"], Option("--format", metavar="text|json", case_sensitive=False, help="How to print.")
    ] = "text",
    ignore_case: Annotated[
        bool, Option("--ignore-case", help="Compare in lower case.", rich_help_panel=_SCORING)
    ] = False,
    ignore: Annotated[str, Option(metavar="CHARS", help="Drop these characters.", rich_help_panel=_SCORING)] = "",
    as_space: Annotated[str, Option(metavar="CHARS", help="Count these as spaces.", rich_help_panel=_SCORING)] = "",
    only: Annotated[str | None, Option(metavar="CHARS", help="Keep only these.", rich_help_panel=_SCORING)] = None,
    first_line: Annotated[
        bool, Option("--first-line", help="Compare the first line.", rich_help_panel=_SCORING)
    ] = False,
    same: Annotated[
        list[str] | None, Option(metavar="A=B", help="Count two spellings as one.", rich_help_panel=_SCORING)
    ] = None,
) -> None:
    """Score a profile on labelled images: CER, WER, exact readings, confusions and speed."""
    import hwr
    from hwr.learning.evaluation import Scores, split_folds, spread
    from hwr.progress import progress_bar

    samples = hwr.read_dataset(dataset)
    protected = Protected([dataset, *(profiles or ()), model, lexicon, *(sample.image for sample in samples)])
    if report:
        protected.check(report)
    samples = spread(samples, limit or len(samples))
    spellings = tuple(map(_spellings, same or ()))
    scoring = hwr.Scoring(
        ignore_case=ignore_case, ignore=ignore, as_space=as_space, only=only, first_line=first_line, same=spellings
    )
    changes = shared.parse_settings(settings)

    with progress_bar() as progress:

        def score(trained: Path | hwr.Model | None, held_out: list[hwr.Sample]) -> Scores:
            recognizer = hwr.load(
                profiles, trained, level=level, allow=allow, pattern=pattern, lexicon=lexicon, settings=changes
            )
            return hwr.evaluate(recognizer, held_out, scoring, progress)

        if not folds:
            parts = [score(model, samples)]
        elif profiles and len(profiles) == 1 and not model:
            chosen = hwr.load_profile(profiles[0]).changed(changes)
            training = hwr.Training(seed=seed, minutes=minutes, progress=progress)
            parts = [score(hwr.train(chosen, rest, training), held) for rest, held in split_folds(samples, folds, seed)]
        else:
            raise UsageError("--folds trains its own models: give one --profile, and no --model")

    whole = Scores([case for part in parts for case in part.cases], sum(part.seconds for part in parts))
    (_print_json if form == "json" else _print_text)(whole, parts if folds else [], confusions)
    if report:
        from hwr.cli.report import report_of

        with protected.write(report) as file:
            name = " and ".join(profiles or ()) or model or "hwr"
            file.write(report_of(f"{name} on {dataset}", whole).encode(errors="replace"))


def _spellings(pair: str) -> tuple[str, str]:
    spelling, _, other = pair.partition("=")
    if not (spelling and other):
        raise UsageError(f"--same takes two spellings, as in oà=òa, not '{pair}'")
    return spelling, other


def _print_text(whole: "Scores", folds: list["Scores"], rows: int) -> None:
    from hwr.learning.evaluation import visible

    for number, fold in enumerate(folds, 1):
        print(f"fold {number}: {fold}")
    print(whole)
    if commonest := whole.confusions.most_common(rows):
        print("\ncount\tlabel\tread as")
        for (truth, reading), count in commonest:
            print(f"{count}\t{visible(truth)}\t{visible(reading)}")


def _print_json(whole: "Scores", folds: list["Scores"], rows: int) -> None:
    def figures(scores: "Scores") -> dict[str, float]:
        rates = {name: getattr(scores, name) for name in ("cer", "wer", "exact", "milliseconds")}
        return {"samples": len(scores.cases), **rates}

    table = [{"label": pair[0], "read": pair[1], "count": count} for pair, count in whole.confusions.most_common(rows)]
    print(json.dumps({**figures(whole), "confusions": table, "folds": list(map(figures, folds))}, ensure_ascii=False))
