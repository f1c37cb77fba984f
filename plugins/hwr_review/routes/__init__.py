"""The HTTP API, a module for each group of routes, and what they share."""

from enum import StrEnum
from typing import Annotated, Any

from fastapi import Depends, Request
from pydantic import Field

from hwr.exports import FORMATS
from hwr_review.workspace import Workspace


async def _workspace(request: Request) -> Any:  # async, so that no thread is taken for it
    return request.app.state.workspace


Work = Annotated[Workspace, Depends(_workspace)]

Number = Annotated[int, Field(ge=0, lt=2**31)]
"""Of a page or a line."""

FormatName = StrEnum("FormatName", list(FORMATS))  # type: ignore[misc]

EXPORT_ANSWERS: dict[int | str, dict[str, Any]] = {
    200: {
        "description": "The export. It is a ZIP where there are several pages and the format holds one to a file.",
        "content": {media_type: {} for media_type in [*(f.media_type for f in FORMATS.values()), "application/zip"]},
    }
}
