"""All in this process: no address is bound or contacted."""

import queue
import socket

import pytest

from hwr_review.guard import Access

TOKEN = "a-long-secret"


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:9000", "127.0.0.1:8000", "[::1]:8000"])
def test_loopback_names_are_answered(api, host):
    assert api.get("/api/service", headers={"Host": host, "Origin": f"http://{host}"}).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Host": "192.0.2.1"},
        {"Host": ""},
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:9000"},
        {"Origin": "null"},
    ],
)
def test_other_hosts_and_origins_are_refused(api, headers):
    assert api.get("/", headers=headers).status_code == 403
    assert api.post("/api/batches", json={"name": "x"}, headers=headers).status_code == 403
    assert api.get("/api/batches").json() == []


@pytest.mark.parametrize(("host", "names"), [("0.0.0.0", []), ("", []), ("192.0.2.1", []), ("::1", ["ocr.example"])])
def test_a_server_that_others_can_reach_makes_a_token(start, host, names):
    access = Access.for_address(host, None, names, 1)
    api = start(access=access)
    for path in ("/", "/api/batches", "/openapi.json", "/static/main.js", "/?token=wrong", "/?token=é"):
        assert api.get(path).status_code == 401
    bearer = {"Authorization": f"Bearer {access.token}"}
    assert api.get("/api/batches", headers=bearer | {"Host": (names or ["192.0.2.1"])[0]}).status_code == 200
    assert api.get("/api/batches", headers=bearer | {"Host": "other.example"}).status_code == 403


def test_a_browser_trades_the_token_for_a_cookie(start):
    api = start(access=Access.for_address("127.0.0.1", TOKEN, [], 1))
    welcome = api.get(f"/?token={TOKEN}")
    assert (welcome.status_code, welcome.url.query) == (200, b"")
    assert "HttpOnly" in welcome.history[0].headers["set-cookie"]
    assert api.get("/api/batches").status_code == 200


@pytest.mark.parametrize("is_chunked", [False, True])
def test_an_upload_over_the_limit_is_refused(start, is_chunked):
    api = start(access=Access(megabytes=1))
    body = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n' + bytes(10**6) + b"\r\n--x--"
    headers = {"Content-Type": "multipart/form-data; boundary=x"}
    answer = api.post("/api/read", content=iter([body]) if is_chunked else body, headers=headers)
    assert answer.status_code == 413
    assert "--max-upload" in answer.json()["detail"]


def test_the_page_may_load_nothing_from_elsewhere(api):
    assert api.get("/").headers["content-security-policy"].startswith("default-src 'self';")


def test_a_weak_token_is_refused(cli, tmp_path):
    result = cli("serve", "--token", "1234", "--workspace", tmp_path / "work")
    assert result.exit_code == 2
    assert "at least 8" in result.stderr


def test_on_loopback_only_reading_needs_no_token(start, draw, tmp_path):
    access = Access.for_address("127.0.0.1", None, [], 1)
    api = start(access=access)
    (tmp_path / "work/forms/private.toml").touch()
    for path in ("/", "/api/batches", "/api/forms", "/api/batches/0/export?format=text"):
        assert api.get(path).status_code == 401
    assert api.post("/api/batches", json={"name": "x"}).status_code == 401
    assert api.get("/api/service").json()["forms"] == []

    def read(profile):
        file = {"file": draw("a.png", "2024").read_bytes()}
        return api.post("/api/read", files=file, data={"profile": profile, "format": "text"})

    assert read("digits").text == "2024\n"
    assert read("form:private").status_code == 401
    assert "private" not in read("unknown").text
    api.get(f"/?token={access.token}")
    assert api.get("/api/service").json()["forms"] == ["form:private"]


def test_a_token_that_was_given_guards_reading_too(start):
    assert start(access=Access.for_address("127.0.0.1", TOKEN, [], 1)).get("/api/service").status_code == 401


@pytest.mark.parametrize("holds_more", [False, True])
def test_a_workspace_that_was_there_becomes_private(start, tmp_path, holds_more):
    (work := tmp_path / "work").mkdir(0o755)
    (work / "uploads").mkdir(0o755)
    (work / "review.sqlite").touch(0o644)
    if holds_more:
        (work / "letter.txt").touch(0o644)
    start().post("/api/batches", json={"name": "x"})
    shared = {path.name for path in (work, *work.iterdir()) if path.stat().st_mode & 0o077}
    assert shared == ({"work", "letter.txt"} if holds_more else set())


def test_the_browser_is_opened_with_a_token_that_lasts_and_is_on_no_command_line(cli, tmp_path, monkeypatch):
    opened = queue.Queue()
    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr("webbrowser.open", opened.put)
    monkeypatch.setattr("socket.create_server", lambda *_, **__: socket.socket())
    monkeypatch.setattr("uvicorn.Server.run", lambda *_: None)
    first, second = (cli("serve", "--workspace", tmp_path).stderr for _ in range(2))
    token = (tmp_path / "token").read_text()
    assert first == second
    assert f"?token={token}" in first
    assert opened.get() == (tmp_path / "open.html").as_uri()
    assert f"?token={token}" in (tmp_path / "open.html").read_text()


def test_scripts_are_scripts_whatever_the_system_calls_them(api, monkeypatch):
    monkeypatch.setattr("starlette.responses.guess_type", lambda _: ("text/plain", None))
    for path, kind in (("/", "text/html"), ("/static/main.js", "text/javascript"), ("/static/style.css", "text/css")):
        assert api.get(path).headers["content-type"].startswith(kind)
