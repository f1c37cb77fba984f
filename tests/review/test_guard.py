"""All in this process: no address is bound or contacted."""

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
