"""Reading a file, with nothing kept."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, File, Form, HTTPException, Request, Response, UploadFile
from fastapi.routing import APIRoute
from pydantic import BaseModel, Field

import hwr
from hwr import FORMATS
from hwr_review.downloads import Exported, export
from hwr_review.guard import NO_TOKEN
from hwr_review.routes import EXPORT_ANSWERS, TABLES, FormatName, IsWanted, Work

_LONGEST_FIELD = 64 * 2**20  # bytes; a lexicon of a million addresses has 50 MB
_CLIENT_GONE = 499


class _WithLongFields(APIRoute):
    """Left to itself, the form's parser refuses a field of over 1 MB."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def parse_and_handle(request: Request) -> Response:
            async with request.form(max_part_size=_LONGEST_FIELD):
                return await handle(request)

        return parse_and_handle


router = APIRouter(tags=["reading"], route_class=_WithLongFields)


class Export(BaseModel):
    format: str
    title: str
    languages: tuple[str, ...] = Field(description="Those that it is of use for, if not all.")
    tables: bool = Field(description="Whether it can hold the tables alone.")


class Service(BaseModel):
    profiles: list[str]
    models: dict[str, str] = Field(description="Those of the profiles that were taught here, and from which.")
    forms: list[str] = Field(description="These may be given wherever a profile is.")
    default: str = Field(description="For a request that names none. `auto` chooses a profile for each page.")
    formats: list[str]
    exports: list[Export]
    doubtful: float = Field(description="A word less sure than this deserves a look.")


@router.get("/service")
def describe_service(work: Work, request: Request) -> Service:
    """Without the token, what is kept in the workspace is left out."""
    readers, has_token = work.readers, request.state.has_token
    return Service(
        profiles=[name for name in readers.profiles if has_token or name in readers.public],
        models=readers.models if has_token else {},
        forms=[name for name in readers.others if has_token or name in readers.public],
        default=readers.default,
        formats=list(FORMATS),
        exports=[
            Export(format=name, title=each.title or name, languages=each.languages, tables=bool(each.table_writer))
            for name, each in FORMATS.items()
        ],
        doubtful=hwr.DOUBTFUL,
    )


@router.post("/read", response_class=Response, responses=EXPORT_ANSWERS)
def read(
    work: Work,
    request: Request,
    is_wanted: IsWanted,
    file: Annotated[UploadFile, File(description="An image, a TIFF or a PDF.")],
    profile: Annotated[str | None, Form(description="One of the service's readers, or profiles as `a+b`.")] = None,
    format_name: Annotated[FormatName, Form(alias="format")] = FormatName["json"],
    level: Annotated[hwr.Level, Form(alias="as", description="What each page holds.")] = "auto",
    allow: Annotated[str | None, Form(description="Read only these characters.")] = None,
    pattern: Annotated[str | None, Form(description="What each whole line must match.")] = None,
    lexicon: Annotated[str | None, Form(description="The entries that may be read, one to a line.")] = None,
    tables: Annotated[bool, Form(description=TABLES)] = False,
) -> Response:
    """Read every page of a file, and answer with an export. If a page fails, the request does."""
    public, profile = work.readers.public, profile or work.readers.default
    if not request.state.has_token and profile not in public and (others := set(profile.split("+")) - set(public)):
        if others & {*work.readers.profiles, *work.readers.others}:
            raise HTTPException(401, NO_TOKEN)
        raise hwr.ProfileError(f"unknown profile '{profile}'; this server has {', '.join(public)}")
    setup = work.readers.setup(profile)
    reader = work.readers.reader(setup.reader)
    if level != "auto" or allow or pattern or lexicon:
        entries = lexicon.splitlines() if lexicon else None
        reader = reader.constrained(level=level, allow=allow, pattern=pattern, lexicon=entries)
    name = file.filename or "upload"

    def read_page(scan: hwr.Scan) -> Exported:
        with work.readers.turns:
            if not is_wanted():
                raise HTTPException(_CLIENT_GONE, "the client has gone")
            return Exported(reader.read(scan), lambda: scan)

    scans = hwr.scans_of(file.file.read(), name)
    return export(name, FORMATS[format_name], setup, map(read_page, scans), len(scans), tables)
