"""Reading a file, with nothing kept."""

from typing import Annotated

from fastapi import APIRouter, File, Form, Response, UploadFile
from pydantic import BaseModel, Field

import hwr
from hwr.exports import FORMATS
from hwr_review.downloads import Exported, export
from hwr_review.routes import EXPORT_ANSWERS, FormatName, Work

router = APIRouter(tags=["reading"])


class Service(BaseModel):
    profiles: list[str]
    forms: list[str] = Field(description="These may be given wherever a profile is.")
    default: str | None = Field(description="The profile or form for a request that names none.")
    formats: list[str]
    doubtful: float = Field(description="A word less sure than this deserves a look.")


@router.get("/service")
def describe_service(work: Work) -> Service:
    readers = work.readers
    return Service(
        profiles=readers.profiles,
        forms=list(readers.forms),
        default=readers.default,
        formats=list(FORMATS),
        doubtful=hwr.DOUBTFUL,
    )


@router.post("/read", response_class=Response, responses=EXPORT_ANSWERS)
def read(
    work: Work,
    file: Annotated[UploadFile, File(description="An image, a TIFF or a PDF.")],
    profile: Annotated[str | None, Form(description="One of the service's profiles or forms.")] = None,
    format_name: Annotated[FormatName, Form(alias="format")] = FormatName["json"],
    level: Annotated[hwr.Level, Form(alias="as", description="What each page holds.")] = "auto",
    allow: Annotated[str | None, Form(description="Read only these characters.")] = None,
    pattern: Annotated[str | None, Form(description="What each whole line must match.")] = None,
    lexicon: Annotated[str | None, Form(description="The entries that may be read, one to a line.")] = None,
) -> Response:
    """Read every page of a file, and answer with an export. If a page fails, the request does."""
    setup = work.readers.setup(profile)
    reader = work.readers.reader(setup.reader)
    if level != "auto" or allow or pattern or lexicon:
        entries = lexicon.splitlines() if lexicon else None
        reader = reader.constrained(level=level, allow=allow, pattern=pattern, lexicon=entries)
    name = file.filename or "upload"

    def read_page(scan: hwr.Scan) -> Exported:
        with work.readers.turns:
            return Exported(reader.read(scan), lambda: scan)

    scans = hwr.scans_of(file.file.read(), name)
    return export(name, FORMATS[format_name], setup, map(read_page, scans), len(scans))
