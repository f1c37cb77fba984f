"""The HTTP API, a module for each group of routes, and what they share."""

from collections.abc import Callable
from enum import StrEnum
from typing import Annotated, Any

from anyio import from_thread
from fastapi import Depends, Header, Request
from pydantic import Field

from hwr import FORMATS
from hwr_review.editing import Editor
from hwr_review.history import Author
from hwr_review.workspace import Workspace


async def _workspace(request: Request) -> Any:  # async, so that no thread is taken for it
    return request.app.state.workspace


Work = Annotated[Workspace, Depends(_workspace)]


async def _editor(
    work: Work,
    hwr_author: Annotated[str, Header(max_length=100, description="Each author has a history of their own.")] = "",
    hwr_step: Annotated[str, Header(max_length=100, description="Changes of one step are undone together.")] = "",
) -> Editor:
    return work.editor(Author(hwr_author, hwr_step))


Edit = Annotated[Editor, Depends(_editor)]


async def _is_wanted(request: Request) -> Callable[[], bool]:
    return lambda: not from_thread.run(request.is_disconnected)


IsWanted = Annotated[Callable[[], bool], Depends(_is_wanted)]
"""Whether the client still waits for its answer."""

LONGEST_LINE = 5000  # characters; a long line of a pecha has 300

Number = Annotated[int, Field(ge=0, lt=2**31)]
"""Of a page or a line."""

FormatName = StrEnum("FormatName", list(FORMATS))  # type: ignore[misc]

TABLES = "Only the tables. The header `Hwr-Left-Out` counts the files that have none."

EXPORT_ANSWERS: dict[int | str, dict[str, Any]] = {
    200: {
        "description": "The export. It is a ZIP where there are several pages and the format holds one to a file.",
        "content": {media_type: {} for media_type in [*(f.media_type for f in FORMATS.values()), "application/zip"]},
    }
}
