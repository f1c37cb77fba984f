"""`hwr run`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from hwr.cli import shared
from hwr.errors import UsageError
from hwr.hooks.formats import FORMATS, choose_format
from hwr.outputs import Protected


def command(
    sources: Annotated[list[str], Argument(metavar="INPUT...", help="Images, PDFs, folders, or - for standard input.")],
    profiles: shared.ProfilesOption = None,
    model: shared.ModelOption = None,
    level: shared.LevelOption = "auto",
    allow: shared.AllowOption = None,
    pattern: shared.PatternOption = None,
    lexicon: shared.LexiconOption = None,
    settings: shared.SettingsOption = None,
    pages: Annotated[str | None, Option(metavar="1-3,7,10-", help="Read only these pages of each document.")] = None,
    format_name: Annotated[
        str | None, Option("--format", "-f", metavar="NAME", help=f"One of {', '.join(FORMATS)}.")
    ] = None,
    tables: Annotated[bool, Option("--tables", help="Write only the tables, as csv or xlsx.")] = False,
    output: Annotated[
        str | None, Option("--output", "-o", metavar="PATH", help="A file, or a folder for a file to each input.")
    ] = None,
    jobs: Annotated[int | None, Option("--jobs", "-j", min=1, help="Worker processes; one a core by default.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Read on this Dask cluster.")] = None,
    debug: Annotated[Path | None, Option(metavar="FOLDER", help="Save what each step saw.")] = None,
    reader_option: tuple[str, str] | None = None,
) -> None:
    """Read the writing in images and documents."""
    import hwr
    from hwr.batch.inputs import list_inputs, parse_pages, set_apart
    from hwr.batch.job import Job
    from hwr.batch.outputs import Writer

    reader = shared.open_reader(profiles, model, settings, reader_option)
    if (level, allow, pattern, lexicon) != ("auto", None, None, None):
        reader = reader.constrained(level=level, allow=allow, pattern=pattern, lexicon=lexicon)
    if debug:
        from hwr.batch.debugging import DebugReader

        if scheduler or not isinstance(reader, hwr.Recognizer):
            raise UsageError("--debug needs one --profile, and neither --scheduler nor another reader")
        reader, jobs = DebugReader(reader, debug), 1

    inputs = list_inputs(sources)
    target = Path(output) if output and output != "-" else None
    name = target.name if target and not target.is_dir() else ""
    chosen = choose_format(format_name, name, "csv" if tables else reader.usual_format)
    chosen = chosen.of_tables() if tables else chosen
    to_folder = target is not None and _is_folder(str(output), [item.source for item in inputs] == sources[:1])
    named = not to_folder
    if target and to_folder and chosen.spreadsheet and reader.sheet_name:
        target, to_folder = target / f"{reader.sheet_name}{chosen.suffix}", False
    protected = Protected(
        [*(profiles or ()), model, lexicon, *reader.files, *sources, *(item.source for item in inputs)]
    )
    options = {"profile": profiles, "model": model and [str(model)]}
    options |= {reader_option[0]: [reader_option[1]]} if reader_option else {}
    read_with = {option: values for option, values in options.items() if values}
    context = hwr.Context(language=reader.language, columns=reader.columns, read_with=read_with)

    for folder in filter(None, (target if to_folder else None, debug)):
        set_apart(folder, sources)
    job = Job(
        reader=reader,
        inputs=inputs,
        pages=parse_pages(pages) if pages else None,
        writer=Writer(chosen, context, protected),
        output=target,
        to_folder=to_folder,
        named=named,
        jobs=jobs,
        scheduler=scheduler,
    )
    raise Exit(job.run().exit_code)


def _is_folder(output: str, is_one_file: bool) -> bool:
    """A new name with no suffix is a folder, unless a single file is all that goes into it."""
    path = Path(output)
    return path.is_dir() or output.endswith(("/", "\\")) or not (is_one_file or path.suffix or path.exists())
