"""Reading a file, with nothing kept."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, File, Form, HTTPException, Request, Response, UploadFile
from fastapi.routing import APIRoute
from pydantic import BaseModel, Field

import hwr
from hwr.exports import FORMATS
from hwr_review.downloads import Exported, export
from hwr_review.guard import NO_TOKEN
from hwr_review.routes import EXPORT_ANSWERS, FormatName, IsWanted, Work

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


class Service(BaseModel):
    profiles: list[str]
    models: dict[str, str] = Field(description="Those of the profiles that were taught here, and from which.")
    forms: list[str] = Field(description="These may be given wherever a profile is.")
    default: str | None = Field(description="The profile or form for a request that names none.")
    formats: list[str]
    doubtful: float = Field(description="A word less sure than this deserves a look.")


@router.get("/service")
def describe_service(work: Work, request: Request) -> Service:
    """Without the token, what is kept in the workspace is left out."""
    readers, has_token = work.readers, request.state.has_token
    return Service(
        profiles=[name for name in readers.profiles if has_token or name in readers.public],
        models=readers.models if has_token else {},
        forms=[name for name in readers.forms if has_token or name in readers.public],
        default=readers.default,
        formats=list(FORMATS),
        doubtful=hwr.DOUBTFUL,
    )


@router.post("/read", response_class=Response, responses=EXPORT_ANSWERS)
def read(
    work: Work,
    request: Request,
    is_wanted: IsWanted,
    file: Annotated[UploadFile, File(description="An image, a TIFF or a PDF.")],
    profile: Annotated[str | None, Form(description="One of the service's profiles or forms.")] = None,
    format_name: Annotated[FormatName, Form(alias="format")] = FormatName["json"],
    level: Annotated[hwr.Level, Form(alias="as", description="What each page holds.")] = "auto",
    allow: Annotated[str | None, Form(description="Read only these characters.")] = None,
    pattern: Annotated[str | None, Form(description="What each whole line must match.")] = None,
    lexicon: Annotated[str | None, Form(description="The entries that may be read, one to a line.")] = None,
) -> Response:
    """Read every page of a file, and answer with an export. If a page fails, the request does."""
    public = work.readers.public
    if not request.state.has_token and (profile := profile or work.readers.default) not in public:
        if profile in (*work.readers.profiles, *work.readers.forms):
            raise HTTPException(401, NO_TOKEN)
        fault = f"unknown profile '{profile}'" if profile else "name a profile"
        raise hwr.ProfileError(f"{fault}; this server has {', '.join(public)}")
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
    return export(name, FORMATS[format_name], setup, map(read_page, scans), len(scans))
