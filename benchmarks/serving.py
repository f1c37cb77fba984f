"""What `hwr serve` costs: python -m benchmarks.serving [--seconds 60]

The time that the API adds to a line, the errors that 8 clients meet, and how fast a large batch opens.
"""

import io
import json
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from timeit import timeit
from typing import Any, NamedTuple

import typer
from PIL import Image

import hwr
from benchmarks import print_row

PAGE = Path(__file__).parents[1] / "examples/vietnamese.jpg"
PROFILE = "vietnamese"
CLIENTS = 8
LINES_ON_A_PAGE = 25
BOUNDARY = "a-boundary-that-no-image-holds"


class Client:
    """One kept-alive connection, by the standard library, whose own cost is small beside the server's."""

    def __init__(self, port: int, token: str) -> None:
        self._token = token
        self._connection = HTTPConnection("127.0.0.1", port, timeout=60)

    def request(self, method: str, path: str, body: bytes | None = None, kind: str = "application/json") -> bytes:
        self._connection.request(method, path, body, {"Content-Type": kind, "Authorization": f"Bearer {self._token}"})
        response = self._connection.getresponse()
        answer = response.read()
        if response.status >= 400:
            raise HTTPException(f"{response.status} from {method} {path}: {answer!r}")
        return answer

    def json(self, method: str, path: str, body: object = None) -> Any:
        return json.loads(self.request(method, path, None if body is None else json.dumps(body).encode()))

    def post_file(self, content: bytes, path: str = "/api/read", **fields: str) -> bytes:
        """Such as `post_file(png, profile="digits", format="text")`."""
        head = f'--{BOUNDARY}\r\nContent-Disposition: form-data; name="{{}}"{{}}\r\n\r\n'
        parts = [(head.format(name, "") + value).encode() for name, value in fields.items()]
        parts += [head.format("file", '; filename="scan"').encode() + content, f"--{BOUNDARY}--\r\n".encode()]
        return self.request("POST", path, b"\r\n".join(parts), f"multipart/form-data; boundary={BOUNDARY}")

    def close(self) -> None:
        self._connection.close()


class Server(NamedTuple):
    process: subprocess.Popen[str]
    url: str
    port: int
    token: str

    def client(self) -> closing[Client]:
        return closing(Client(self.port, self.token))


@contextmanager
def serving(*arguments: object, port: int = 0) -> Iterator[Server]:
    """`hwr serve` on loopback, with a workspace of its own unless one is given. It is killed at the end."""
    with TemporaryDirectory() as workspace:
        command = [
            sys.executable,
            "-m",
            "hwr",
            "serve",
            "--port",
            port,
            "--no-browser",
            "--workspace",
            workspace,
            *arguments,
        ]
        with subprocess.Popen(list(map(str, command)), stderr=subprocess.PIPE, text=True) as process:
            try:
                assert process.stderr
                said = process.stderr.readline()
                if not (address := re.match(r"Open (http://127\.0\.0\.1:(\d+)/\?token=([^#\s]+)\S*)", said)):
                    raise RuntimeError(f"hwr serve did not start: {said}")
                yield Server(process, address[1], int(address[2]), address[3])
            finally:
                process.kill()


def added_to_a_line(server: Server, recognizer: hwr.Recognizer, line: bytes, rounds: int = 200) -> str:
    """The two are timed in turn, so that both meet the same machine."""
    with server.client() as client:
        ways = (lambda: json.dumps(recognizer.read(line).to_dict()), lambda: client.post_file(line))
        direct, served = map(
            median, zip(*([1000 * timeit(way, number=1) for way in ways] for _ in range(rounds)), strict=True)
        )
    return f"{served - direct:.1f} ms ({served:.1f} over HTTP, {direct:.1f} in Python)"


def under_load(server: Server, line: bytes, expected: str, duration: float) -> str:
    """Each client reads a line, corrects one in a batch of its own and exports that, and checks every answer."""
    end = time.monotonic() + duration

    def work(_: int) -> Counter[str]:
        tally: Counter[str] = Counter()
        with server.client() as client:
            batch = "/api/batches/" + client.json("POST", "/api/batches", {"name": "load"})["id"]
            client.post_file(line, f"{batch}/files")
            [stored] = client.json("GET", f"{batch}/pages/1")["lines"]
            while time.monotonic() < end:
                text = f"round {tally['rounds']}"
                try:
                    read = client.post_file(line, format="text").decode()
                    stored = client.json(
                        "PUT", f"{batch}/pages/1/lines/1", stored | {"text": text, "state": "confirmed"}
                    )
                    exported = client.request("GET", f"{batch}/export?format=text").decode()
                    tally["errors"] += (read, exported) != (f"{expected}\n", f"{text}\n")
                except (HTTPException, OSError):
                    tally["errors"] += 1
                tally["rounds"] += 1
        return tally

    with ThreadPoolExecutor(CLIENTS) as pool:
        total = sum(pool.map(work, range(CLIENTS)), Counter())
    return f"{total['errors']} errors in {3 * total['rounds']:,} requests"


def write_batch(path: Path, page: hwr.Page, pages: int) -> None:
    """Copies of a page with its lines repeated, and a doubt in every fifth line."""
    entry = page.to_dict()
    entry["lines"] = [json.loads(json.dumps(entry["lines"][i % len(page.lines)])) for i in range(LINES_ON_A_PAGE)]
    with path.open("w", encoding="utf-8") as file:
        for number in range(pages):
            for place, line in enumerate(entry["lines"][::5]):
                line["words"][0]["confidence"] = (37 * number + 11 * place) % 79 / 100
            print(json.dumps(entry, ensure_ascii=False), file=file)


def open_batch(path: Path, workspace: Path) -> float:
    """Seconds from starting the command until all that the browser's first view asks for has come."""
    start = time.perf_counter()
    with serving("--workspace", workspace, "--profile", PROFILE, path) as server, server.client() as client:
        batch = "/api/batches/" + server.url.rpartition("/")[2]
        for needed in ("/", "/api/service", batch):
            client.request("GET", needed)
        first = client.json("GET", f"{batch}/doubts")[0]
        page = f"{batch}/pages/{first['page']['number']}"
        for needed in (page, f"{page}/picture", f"{page}/lines/{first['number']}/picture"):
            client.request("GET", needed)
        elapsed = time.perf_counter() - start
        while not client.json("GET", batch)["complete"]:
            time.sleep(0.2)
    return elapsed


def opening(page: hwr.Page) -> Iterator[tuple[str, str]]:
    times = {}
    with TemporaryDirectory() as folder:
        for pages in (50, 5000):
            write_batch(path := Path(folder, f"{pages}.jsonl"), page, pages)
            times[pages] = [open_batch(path, path.with_suffix("")) for _ in range(2)]
    for when, small, large in zip(("the first time", "again"), times[50], times[5000], strict=True):
        yield f"5,000 pages against 50, opened {when}", f"{large / small:.2f}× ({large:.2f} s, {small:.2f} s)"


def main(seconds: float = 60) -> None:
    """The clients run for so many seconds."""
    recognizer = hwr.load(PROFILE)
    page = recognizer.read(PAGE)
    with Image.open(PAGE) as picture:
        picture.crop(page.lines[-1].box).save(png := io.BytesIO(), "PNG")
    line = png.getvalue()

    print_row(["figure", "result"], is_header=True)
    with serving("--profile", PROFILE) as server:
        print_row(["added to a line by the API", added_to_a_line(server, recognizer, line)])
        load = under_load(server, line, recognizer.read(line).text, seconds)
        print_row([f"{CLIENTS} clients for {seconds:g} s", load])
    for row in opening(page):
        print_row(row)


if __name__ == "__main__":
    typer.run(main)
