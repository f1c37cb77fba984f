"""Decides who may speak to the server, and how much they may send, before any route sees a request."""

import re
import secrets
import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple, Self

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

import hwr

_MEGABYTE = 10**6
_COOKIE = "hwr_token"
_FREE_PATHS = ("/api/read", "/api/service", "/openapi.json")
NO_TOKEN = (
    "the token is missing or wrong: open the address that `hwr serve` printed, or send `Authorization: Bearer TOKEN`"
)
_TOKEN = re.compile(r"[\w.~-]{8,}", re.ASCII)  # fits a URL, a header and a cookie as it is
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?", re.ASCII)
_SAFETY_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
]


class Access(NamedTuple):
    names: frozenset[str] = frozenset({"localhost"})
    """What the Host header may say, besides an address."""
    is_local: bool = True
    token: str | None = None
    megabytes: int = 500
    """The largest request."""
    reads_freely: bool = False
    """Reading a file with nothing kept, which does not touch the workspace, needs no token."""

    @classmethod
    def for_address(cls, host: str, token: str | None, other_names: Iterable[str], megabytes: int) -> Self:
        """There is always a token, as even on loopback the machine may have other users."""
        if token is not None and not _TOKEN.fullmatch(token):
            raise hwr.UsageError("a token is at least 8 of the characters A-Z a-z 0-9 . _ ~ -")
        names = {"localhost", *(name.lower() for name in other_names)}
        address = _address(host)
        if names == {"localhost"} and (address.is_loopback if address else host.lower() == "localhost"):
            return cls(frozenset(names), True, token or secrets.token_urlsafe(), megabytes, reads_freely=token is None)
        names |= {host.lower(), socket.gethostname().lower()}
        return cls(frozenset(names), False, token or secrets.token_urlsafe(), megabytes)

    def url(self, host: str, port: int) -> str:
        if (address := _address(host)) and address.is_unspecified:
            host = socket.gethostname()
        return f"http://{f'[{host}]' if ':' in host else host}:{port}/" + (f"?token={self.token}" if self.token else "")

    def answers_to(self, host_header: str) -> bool:
        """Another name would be that of a site which has pointed its DNS here, to read what is served."""
        if not (match := _HOST.fullmatch(host_header)):
            return False
        name = match[1] or match[2]
        address = _address(name)
        return address.is_loopback or not self.is_local if address else name in self.names

    def refusal_of(self, size: int) -> str:
        """Why an upload of so many bytes is refused, if it is."""
        if size <= self.megabytes * _MEGABYTE:
            return ""
        return f"the upload is over {self.megabytes} MB; `hwr serve --max-upload` sets that limit"

    def accepts(self, token: str) -> bool:
        return self.token is None or secrets.compare_digest(token.encode(), self.token.encode())


def _address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if refusal := self._access.refusal_of(received):  # a chunked request states no length
                raise HTTPException(413, refusal)
            return message

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_SAFETY_HEADERS]
            await send(message)

        answer = None if scope["type"] == "lifespan" else self._answer_at_once(HTTPConnection(scope))
        await (answer or self._app)(scope, receive_within_limit, send_safely)

    def _answer_at_once(self, request: HTTPConnection) -> Response | None:
        access, headers = self._access, request.headers
        host = headers.get("host", "").lower()
        if not access.answers_to(host):
            return _refusal(403, "this server does not answer to that Host; see `hwr serve --allow-host`")
        if headers.get("origin", f"http://{host}").lower() not in (f"http://{host}", f"https://{host}"):
            return _refusal(403, "requests from another Origin are refused")
        # A browser shares cookies among a host's ports, where other servers have other tokens.
        cookie = f"{_COOKIE}_{host.rpartition(':')[2].strip('[]')}"
        if access.token and request.scope["path"] == "/" and access.accepts(request.query_params.get("token", "")):
            welcome = RedirectResponse("./", 303)  # so that the token leaves the address bar
            welcome.set_cookie(cookie, access.token, httponly=True, samesite="lax")
            return welcome
        bearer = headers.get("authorization", "").rpartition(" ")[2]
        request.state.has_token = access.accepts(bearer) or access.accepts(request.cookies.get(cookie, ""))
        if not (request.state.has_token or (access.reads_freely and request.scope["path"] in _FREE_PATHS)):
            return _refusal(401, NO_TOKEN, {"WWW-Authenticate": "Bearer"})
        if refusal := access.refusal_of(int(headers.get("content-length", 0))):
            return _refusal(413, refusal)
        return None


def _refusal(status: int, detail: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"detail": detail}, status, headers)
