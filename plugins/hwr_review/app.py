"""Puts the routes, the page and the guard together."""

from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse, Response
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel

import hwr
from hwr_review.guard import Access, Guard
from hwr_review.routes import batches, files, fonts, forms, pages, reading, search, sheet, teaching
from hwr_review.store import ConflictError, NotFoundError
from hwr_review.workspace import Workspace

STATIC = Path(__file__).with_name("static")

# Not the system's: the registry of Windows may call a script plain text, which a browser then will not run.
_MEDIA_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".html": "text/html"}
_STATUSES = {NotFoundError: 404, ConflictError: 409, hwr.InputError: 422, hwr.UsageError: 422, hwr.ProfileError: 422}


class Problem(BaseModel):
    detail: str


class _Assets(StaticFiles):
    def file_response(self, full_path: Any, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(full_path, *args, **kwargs)
        response.headers["Content-Type"] = _MEDIA_TYPES[Path(full_path).suffix]
        response.headers["Cache-Control"] = "no-cache"  # else old scripts could meet a new server
        return response


def create_app(workspace: Workspace, access: Access) -> FastAPI:
    # No Swagger page: it loads its scripts from the network.
    app = FastAPI(title="hwr", version=version("hwr"), docs_url=None, redoc_url=None)
    app.state.workspace, app.state.access = workspace, access
    for routes in (reading, batches, files, pages, search, sheet, teaching, forms):
        app.include_router(routes.router, prefix="/api", responses={422: {"model": Problem}})
    app.mount("/static", _Assets(directory=STATIC))
    app.include_router(fonts.router)
    app.add_middleware(Guard, access=access)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(STATIC / "index.html", media_type="text/html", headers={"Cache-Control": "no-cache"})

    @app.exception_handler(hwr.HwrError)
    async def explain(request: Request, error: hwr.HwrError) -> Response:
        status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)
        return JSONResponse({"detail": str(error)}, status)

    @app.exception_handler(RequestValidationError)
    async def explain_invalid(request: Request, error: RequestValidationError) -> Response:
        faults = (f"{'.'.join(map(str, fault['loc'][1:]))}: {fault['msg']}" for fault in error.errors())
        return JSONResponse({"detail": "; ".join(faults)}, 422)

    return app
