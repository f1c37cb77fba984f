"""`hwr serve`"""

import os
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import hwr


def serve(
    batches: Annotated[
        list[Path] | None, Argument(metavar="[BATCH.jsonl]...", help="What `hwr run --format json` wrote, to correct.")
    ] = None,
    profiles: Annotated[
        list[str] | None,
        Option("--profile", "-p", metavar="NAME|FILE.toml", help="The default for requests, as in `hwr run`."),
    ] = None,
    model: Annotated[Path | None, Option(metavar="FILE", help="A model file, in place of that profile's.")] = None,
    workspace: Annotated[
        Path, Option(metavar="FOLDER", help="Where corrections, uploads, datasets and forms are kept.")
    ] = Path("hwr-review"),
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any that is free.")] = 8000,
    token: Annotated[
        str | None, Option(envvar="HWR_TOKEN", help="What clients must show. The workspace keeps one of its own.")
    ] = None,
    allow_host: Annotated[
        list[str] | None, Option(metavar="NAME", help="Another name that this server is reached by.")
    ] = None,
    max_upload: Annotated[int, Option(min=1, metavar="MB", help="The largest request.")] = 500,
    browser: Annotated[bool, Option(help="Open the page, where there is a desktop.")] = True,
    reader_option: tuple[str, str] | None = None,
) -> None:
    """Serve an HTTP API, and a page for correcting what was read."""
    os.environ.setdefault("OMP_NUM_THREADS", "1")  # requests are parallel already
    with hwr.needs_extra("serve"):
        import uvicorn

        from hwr_review.app import create_app
        from hwr_review.guard import Access
    from hwr_review.runs import open_run
    from hwr_review.workspace import Workspace

    access = Access.for_address(host, token, allow_host or (), max_upload)
    with _listen(host, port) as listener:
        work = Workspace(workspace, profiles or (), model, reader_option)
        access = access._replace(token=token or work.token())
        opened = [open_run(work, path) for path in batches or ()]
        server = uvicorn.Server(uvicorn.Config(create_app(work, access), log_level="warning", access_log=False))
        place = f"#/batch/{opened[0].id}" if opened else ""
        url = access.url(host, listener.getsockname()[1]) + place
        print(f"Open {url}", file=sys.stderr)
        print(f"Corrections are kept in {work.folder}. Ctrl-C stops the server.", file=sys.stderr, flush=True)
        if browser:
            _open_in_browser(url, work.folder / "open.html")
        with suppress(KeyboardInterrupt):
            server.run([listener])


def _open_in_browser(url: str, private_file: Path) -> None:
    """Through a file, since every user of the machine can see a command line, and the address has the token."""
    import html
    import webbrowser

    # With no desktop, Python would start a text browser in this very terminal.
    if sys.platform in ("win32", "darwin") or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys():
        with hwr.atomic_write(private_file) as out:
            out.write(f'<meta http-equiv="refresh" content="0; url={html.escape(url)}">'.encode())
        threading.Thread(target=webbrowser.open, args=[private_file.as_uri()], daemon=True).start()


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise hwr.UsageError(
            f"cannot listen on {host}, port {port}: {error.strerror}; see --host and --port"
        ) from error
    # Connections inherit this. Without it, an answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener
