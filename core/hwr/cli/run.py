"""`hwr run`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from hwr.cli import shared
from hwr.errors import UsageError, unknown
from hwr.exports import FORMATS
from hwr.outputs import Protected

_SPREADSHEETS = (FORMATS["csv"], FORMATS["xlsx"])


def command(
    sources: Annotated[list[str], Argument(metavar="INPUT...", help="Images, PDFs, folders, or - for standard input.")],
    profile: shared.ProfileOption = None,
    model: shared.ModelOption = None,
    level: shared.LevelOption = "auto",
    allow: shared.AllowOption = None,
    pattern: shared.PatternOption = None,
    lexicon: shared.LexiconOption = None,
    settings: shared.SettingsOption = None,
    form: Annotated[Path | None, Option(metavar="FILE.toml", help="Read the fields of this form.")] = None,
    pages: Annotated[str | None, Option(metavar="1-3,7,10-", help="Read only these pages of each document.")] = None,
    format_name: Annotated[
        str | None, Option("--format", "-f", metavar="NAME", help=f"One of {', '.join(FORMATS)}.")
    ] = None,
    output: Annotated[
        str | None, Option("--output", "-o", metavar="PATH", help="A file, or a folder for a file to each input.")
    ] = None,
    jobs: Annotated[int | None, Option("--jobs", "-j", min=1, help="Worker processes; one a core by default.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Read on this Dask cluster.")] = None,
    debug: Annotated[Path | None, Option(metavar="FOLDER", help="Save what each step saw.")] = None,
) -> None:
    """Read the writing in images and documents."""
    import hwr
    from hwr.batch.inputs import list_inputs, parse_pages, set_apart
    from hwr.batch.job import Job
    from hwr.batch.outputs import Writer, choose_format
    from hwr.batch.workers import Reader

    if format_name and format_name.lower() not in FORMATS:
        raise UsageError(unknown("format", format_name, FORMATS))
    target = Path(output) if output and output != "-" else None
    chosen = choose_format(FORMATS, format_name and format_name.lower(), target, "csv" if form else "text")
    inputs = list_inputs(sources)
    is_one_file = [item.source for item in inputs] == sources[:1]
    to_folder = target is not None and _is_folder(str(output), is_one_file)
    named = not to_folder
    own_files: list[object] = [profile, model, lexicon, form]
    changes = shared.parse_settings(settings)
    reader: Reader

    if form:
        from hwr.forms import FormReader, load_form

        if any((level != "auto", allow, pattern, lexicon, debug)):
            raise UsageError("--as, --allow, --pattern, --lexicon and --debug do not go with --form")
        layout = load_form(form)
        reader = FormReader(layout, hwr.load(profile, model, settings=changes) if profile or model else None)
        language, columns = reader.language, layout.columns
        own_files += layout.files
        if target and to_folder and chosen in _SPREADSHEETS:  # the sides of one form may be separate inputs
            target, to_folder = target / f"{form.stem}{chosen.suffix}", False
    else:
        recognizer = hwr.load(
            profile, model, level=level, allow=allow, pattern=pattern, lexicon=lexicon, settings=changes
        )
        reader = recognizer.portable() if scheduler else recognizer
        language, columns = recognizer.profile.language, ()
        own_files.append(recognizer.profile.model)
        if debug:
            from hwr.debugging import DebugReader

            if scheduler:
                raise UsageError("--debug saves pictures on this machine, so it does not go with --scheduler")
            reader, jobs = DebugReader(recognizer, debug), 1

    for folder in filter(None, (target if to_folder else None, debug)):
        set_apart(folder, sources)
    job = Job(
        reader=reader,
        inputs=inputs,
        pages=parse_pages(pages) if pages else None,
        writer=Writer(chosen, language, columns, Protected([*own_files, *sources, *(i.source for i in inputs)])),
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
