"""Forms that are drawn on their blanks, and kept in the workspace as the TOML that `hwr run --form` takes."""

import hashlib
import io
import re
import threading
import tomllib
from pathlib import Path
from typing import Annotated, Literal

import tomli_w
from fastapi import APIRouter, Query, Response, UploadFile
from fastapi import Path as InPath
from fastapi.responses import FileResponse
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

import hwr
from hwr_review.downloads import archive_of
from hwr_review.routes import Work
from hwr_review.routes.views import Edges
from hwr_review.store import ConflictError, NotFoundError

router = APIRouter(tags=["forms"])

_BLANK = r"^blank-[0-9a-f]{16}\.png$"
_saving = threading.Lock()
_PLAIN_WORDS = {
    r"\.columns\.": ".",
    r"^fields\.(.*?)\.(cells|rows|lines|length): .*": r"“\1”: give a number from 1 to 200 for its \2",
    r"^fields\.(.*?)(?:\.same_as)?: ": r"“\1”: ",
    r"\[.*\] is not \[left, .*": "its box is not all on the blank",
    r"the places .* must rise.*": "its box is too small for so many cells or rows",
    r"it is on side 2, .*": "it is on the back, which has no blank yet",
    r"it is for one field only.*": "only one field of the back can repeat one of the front",
    r"unknown field on the front '(.*?)'.*": r"it repeats “\1”, which is no longer on the front",
    r"no field has `side = 1`.*": "the front has no field yet",
    r"its profile cannot": "what it is read as cannot",
    r", or state with `allow` .*": "",
    r"^'(.*)' has no profile; .*": r"choose what “\1” is read as",
    r"the spreadsheet would have two columns named '(.*)';": r"the spreadsheet has a column “\1” already, so",
}
"""From what is said of a TOML file to what can be seen in the designer, in the order in which they apply."""

Name = Annotated[str, InPath(pattern=r"^\w[\w -]*$", max_length=60)]
BlankName = Annotated[str, StringConstraints(pattern=_BLANK)]


class _Table(BaseModel):
    """The keys that the page can edit. None takes a path: `lexicon` is left out, and profiles must be installed."""

    model_config = ConfigDict(extra="forbid")


class Answer(_Table):
    name: str
    type: Literal["text", "date", "amount", "id", "tick", "table"] | None = None
    profile: str | None = None
    allow: str | None = None
    pattern: str | None = None
    required: bool | None = None
    length: int | None = None
    lines: int | None = None
    cells: int | None = None


class TableColumn(Answer):
    left: int
    right: int


class FormField(Answer):
    box: Edges
    side: int | None = None
    same_as: str | None = None
    rows: int | None = None
    columns: list[TableColumn] | None = None


class Layout(_Table):
    version: Literal[1] = 1
    blank: BlankName
    back: BlankName | None = None
    profile: str | None = None
    number_profile: str | None = None
    date_order: str | None = None
    decimal: str | None = None
    fields: list[FormField]


class Drawn(BaseModel):
    layout: Layout
    revision: str | None = Field(None, description="That of the form being replaced; none for a new form.")


class Saved(Drawn):
    path: str


@router.post("/blanks", status_code=201)
def add_blank(work: Work, file: UploadFile, page: Annotated[int, Query(ge=1)] = 1) -> BlankName:
    """Keep the picture of an empty form, and answer with its name. A document gives that `page`, or else its last."""
    hwr.scans_of(file.file.read(), file.filename or "upload")[:page][-1].picture().save(png := io.BytesIO(), "PNG")
    name = f"blank-{_digest(png.getvalue())}.png"
    with _saving, hwr.atomic_write(work.forms / name) as out:
        out.write(png.getvalue())
    return name


@router.get("/blanks/{name}", response_class=FileResponse)
def get_blank(work: Work, name: Annotated[str, InPath(pattern=_BLANK)]) -> Response:
    return FileResponse(_existing(work.forms / name))


@router.get("/forms")
def list_forms(work: Work) -> list[str]:
    return sorted(path.stem for path in work.forms.glob("*.toml"))


@router.get("/forms/{name}", response_model_exclude_none=True)
def get_form(work: Work, name: Name) -> Saved:
    path = _existing(work.forms / f"{name}.toml")
    try:
        layout = Layout.model_validate(tomllib.loads(hwr.read_text(path)))
    except (ValidationError, tomllib.TOMLDecodeError) as error:
        raise hwr.ProfileError(f"{path} now holds more than can be drawn here, so edit it as text.") from error
    return Saved(layout=layout, revision=_digest(path.read_bytes()), path=str(path))


@router.put("/forms/{name}", response_model_exclude_none=True)
def save_form(work: Work, name: Name, drawn: Drawn) -> Saved:
    """Check the form and save it, unless that would overwrite another revision."""
    _check_profiles(drawn.layout)
    path = work.forms / f"{name}.toml"
    draft = path.with_suffix(".draft")
    default = work.readers.default_profile
    with _saving:
        if path.exists() and _digest(path.read_bytes()) != drawn.revision:
            raise ConflictError(f"Another form has been saved as “{name}”. Save this one under another name.")
        if path.exists() and _is_edited_by_hand(path):
            raise ConflictError(f"{path} was edited by hand, and that would be lost. Save this under another name.")
        with hwr.atomic_write(draft) as out:
            tomli_w.dump(drawn.layout.model_dump(exclude_none=True), out)
        try:
            hwr.open_reader("form", str(draft), work.readers.recognizer(default) if default else None)
            draft.replace(path)
        except (hwr.ProfileError, hwr.UsageError) as error:
            raise hwr.ProfileError(_in_plain_words(str(error).removeprefix(f"{draft}: "))) from error
        finally:
            draft.unlink(missing_ok=True)
        return get_form(work, name)


@router.delete("/forms/{name}", status_code=204)
def delete_form(work: Work, name: Name, revision: str) -> None:
    """Unless it has changed since `revision`. Its blanks stay, as other forms and drafts may have them."""
    with _saving:
        if _digest((path := _existing(work.forms / f"{name}.toml")).read_bytes()) != revision:
            raise ConflictError(f"“{name}” has been changed elsewhere. Discard your changes to see how it is now.")
        path.unlink()


@router.get("/forms/{name}/archive", response_class=Response)
def download_form(work: Work, name: Name) -> Response:
    """A ZIP of the TOML file and its blanks."""
    saved = get_form(work, name)
    blanks = {work.forms / blank for blank in (saved.layout.blank, saved.layout.back) if blank}
    return archive_of(name, work.forms, [Path(saved.path), *blanks])


def _is_edited_by_hand(path: Path) -> bool:
    """Whether it has comments, a layout or keys that saving from the page would lose."""
    try:
        table = tomllib.loads(text := hwr.read_text(path))
        Layout.model_validate(table)
    except (ValidationError, tomllib.TOMLDecodeError):
        return True
    return tomli_w.dumps(table) != text


def _in_plain_words(message: str) -> str:
    for pattern, words in _PLAIN_WORDS.items():
        message = re.sub(pattern, words, message)
    return f"{message[0].upper()}{message[1:]}."


def _check_profiles(layout: Layout) -> None:
    answers = [answer for field in layout.fields for answer in (field, *(field.columns or ()))]
    named = {layout.profile, layout.number_profile, *(answer.profile for answer in answers)}
    if unknown := named - {None, *hwr.profile_names()}:
        raise hwr.ProfileError(f"'{unknown.pop()}' is not an installed profile")


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise NotFoundError(f"there is no {path.name}")
    return path


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
