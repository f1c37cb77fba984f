"""Forms that are drawn on their blanks, and kept in the workspace as the TOML that `hwr run --form` takes."""

import hashlib
import io
import threading
import tomllib
from pathlib import Path
from typing import Annotated, Literal

import tomli_w
from fastapi import APIRouter, Response, UploadFile
from fastapi import Path as InPath
from fastapi.responses import FileResponse
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

import hwr
from hwr.forms import load_form
from hwr_review.downloads import archive_of
from hwr_review.routes import Work
from hwr_review.routes.views import Edges
from hwr_review.store import NotFoundError
from hwr_review.workspace import ConflictError

router = APIRouter(tags=["forms"])

_BLANK = r"^blank-[0-9a-f]{16}\.png$"
_saving = threading.Lock()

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
def add_blank(work: Work, file: UploadFile) -> BlankName:
    """Keep the picture of an empty form, or the first page of a document, and answer with its name."""
    first, *_ = hwr.scans_of(file.file.read(), file.filename or "upload")
    first.picture().save(png := io.BytesIO(), "PNG")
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
        raise hwr.ProfileError(f"{path} now holds more than can be drawn here, so edit it as text") from error
    return Saved(layout=layout, revision=_digest(path.read_bytes()), path=str(path))


@router.put("/forms/{name}", response_model_exclude_none=True)
def save_form(work: Work, name: Name, drawn: Drawn) -> Saved:
    """Check the form and save it, unless that would overwrite another revision."""
    _check_profiles(drawn.layout)
    path = work.forms / f"{name}.toml"
    draft = path.with_suffix(".draft")
    with _saving:
        if path.exists() and _digest(path.read_bytes()) != drawn.revision:
            raise ConflictError(f"a form named '{name}' has been saved elsewhere; save this one under another name")
        with hwr.atomic_write(draft) as out:
            tomli_w.dump(drawn.layout.model_dump(exclude_none=True), out)
        try:
            load_form(draft)
            draft.replace(path)
        except hwr.ProfileError as error:
            raise hwr.ProfileError(str(error).removeprefix(f"{draft}: ")) from error
        finally:
            draft.unlink(missing_ok=True)
        return get_form(work, name)


@router.get("/forms/{name}/archive", response_class=Response)
def download_form(work: Work, name: Name) -> Response:
    """A ZIP of the TOML file and its blanks."""
    saved = get_form(work, name)
    blanks = {work.forms / blank for blank in (saved.layout.blank, saved.layout.back) if blank}
    return archive_of(name, work.forms, [Path(saved.path), *blanks])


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
