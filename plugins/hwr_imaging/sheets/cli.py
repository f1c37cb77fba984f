"""`hwr sheet`."""

import sys
import unicodedata
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import hwr

if TYPE_CHECKING:
    from hwr_imaging.sheets.collecting import Collection

command = typer.Typer(no_args_is_help=True, help="Print sheets that collect handwriting, and cut them into a dataset.")


@command.command()
def make(
    output: Annotated[Path, Option("--output", "-o", metavar="FILE.pdf", help="Where to write the sheets.")],
    characters: Annotated[str | None, Argument(help="The characters to ask for, such as 0123456789.")] = None,
    profile: Annotated[
        str | None, Option("--profile", "-p", metavar="NAME|FILE.toml", help="Ask for this profile's alphabet.")
    ] = None,
    repeat: Annotated[int, Option(min=1, max=49, help="Cells in a row for each character.")] = 1,
    font: Annotated[list[Path] | None, Option(metavar="FILE", help="For prompts that hwr's own fonts lack.")] = None,
) -> None:
    """Print 7×7 collection sheets as a PDF."""
    from hwr import clusters_of
    from hwr_imaging.sheets.layout import paginate
    from hwr_imaging.sheets.making import draw_sheets

    if output.suffix.lower() != ".pdf":
        raise hwr.UsageError(f"{output}: sheets are a PDF, so the name must end in .pdf")
    text = (hwr.load_profile(profile).alphabet if profile else "") + " " + (characters or "")
    wanted = [each for word in unicodedata.normalize("NFC", text).split() for each in clusters_of(word)]
    if not wanted:
        raise hwr.UsageError("give the characters to collect, or a --profile that has an alphabet")
    sheets = list(paginate(list(dict.fromkeys(wanted)), repeat))
    content = draw_sheets(sheets, font or ())
    with hwr.Protected(font or ()).write(output) as file:
        file.write(content)
    print(f"{output}: {len(sheets)} page{'s' * (len(sheets) > 1)}", file=sys.stderr)


@command.command()
def cut(
    inputs: Annotated[list[Path], Argument(metavar="INPUT...", help="Scans or photos of filled sheets, or folders.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="The dataset to make or add to.")],
    writer: Annotated[str | None, Option(metavar="NAME", help="Who wrote them; otherwise each file's name.")] = None,
) -> None:
    """Cut filled sheets into a dataset for `hwr train`."""
    from hwr_imaging.sheets.collecting import Collection

    collection = Collection(output)
    # The dataset may lie inside a folder of scans, and its cells are not sheets.
    sources = [name for name in hwr.find_inputs(inputs) if output.resolve() not in Path(name).resolve().parents[1:]]
    if not sources:
        raise hwr.InputError(f"{inputs[0]}: no images or PDFs")
    failed = False
    for source in sources:
        try:
            scans = hwr.scans_of(source)
        except hwr.InputError as error:
            scans, failed = [], True
            print(f"hwr: {error}", file=sys.stderr)
        for scan in scans:
            try:
                print(f"{scan.name}: {_add(scan, collection, writer or Path(source).stem)}", file=sys.stderr)
            except hwr.InputError as error:
                failed = True
                print(f"hwr: {error}", file=sys.stderr)
    if failed:
        raise typer.Exit(hwr.InputError.exit_code)


def _add(scan: "hwr.Scan", collection: "Collection", writer: str) -> str:
    from hwr_imaging.sheets.cutting import cut_sheet

    picture = scan.region(square=True).image
    try:
        cells = cut_sheet(picture)
    except hwr.InputError as error:
        raise hwr.InputError(f"{scan.name}: {error}") from error
    if not cells:
        return "nothing is written on it"
    return f"{len(cells)} characters" if collection.add(cells, writer) else "already in the dataset"
