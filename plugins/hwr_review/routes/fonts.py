"""The fonts that plugins offer, for the page to show their scripts in."""

from urllib.parse import quote

from fastapi import APIRouter, Response
from fastapi.responses import FileResponse

from hwr import fonts
from hwr_review.store import NotFoundError

router = APIRouter(include_in_schema=False)


@router.get("/fonts.css")
def font_faces() -> Response:
    """A browser fetches a font only once it meets a character that those before it lack."""
    names = [quote(name, safe="") for name in fonts.installed()]
    faces = "".join(f'@font-face {{ font-family: "hwr {name}"; src: url("fonts/{name}"); }}\n' for name in names)
    families = "".join(f'"hwr {name}", ' for name in names)
    return Response(f"{faces}:root {{ --fonts: {families}sans-serif; }}\n", media_type="text/css")


@router.get("/fonts/{name}")
def font(name: str) -> Response:
    if not (path := fonts.installed().get(name)):
        raise NotFoundError(f"no plugin offers the font {name}")
    return FileResponse(path)
