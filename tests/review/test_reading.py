import io
import json
from zipfile import ZipFile

import pytest
from PIL import Image

import hwr
from hwr.exports import FORMATS


@pytest.fixture
def png(draw):
    return draw("number.png", "2024", "365").read_bytes()


@pytest.fixture
def pdf(png):
    picture = Image.open(io.BytesIO(png))
    picture.save(out := io.BytesIO(), "PDF", save_all=True, append_images=[picture])
    return out.getvalue()


def read(api, content, name="number.png", **fields):
    return api.post("/api/read", files={"file": (name, content)}, data={"profile": "digits"} | fields)


def test_it_answers_as_the_python_interface_does(api, png):
    assert read(api, png).json() == hwr.load("digits").read(png).to_dict() | {"source": "number.png"}
    assert read(api, png, format="text").text == "2024\n365\n"


@pytest.mark.parametrize("name", FORMATS)
def test_a_pdf_gives_every_export(api, pdf, name):
    answer = read(api, pdf, "số.pdf", format=name)
    assert answer.status_code == 200
    assert answer.headers["content-disposition"].startswith("attachment; filename*=UTF-8''s%E1%BB%91.")
    if FORMATS[name].one_page:
        assert len(ZipFile(io.BytesIO(answer.content)).namelist()) == 2
    elif FORMATS[name].binary:
        assert answer.content.startswith((b"%PDF", b"PK"))
    else:
        assert answer.text.count("365") >= 2


def test_a_lexicon_is_text_and_not_a_path(api, png, tmp_path):
    assert read(api, png, format="text", lexicon="2024\n865").text == "2024\n865\n"
    (secret := tmp_path / "entries.txt").write_text("2024\n865")
    assert "865" not in read(api, png, format="text", lexicon=str(secret)).text


def test_a_lexicon_may_be_megabytes_long(api, png):
    entries = "\n".join(["2024", "865", *(str(10**19 + number) for number in range(100_000))])
    assert read(api, png, format="text", lexicon=entries).text == "2024\n865\n"


def test_reading_stops_once_the_client_has_gone(api, pdf, monkeypatch):
    pages, read_page = [], hwr.Recognizer.read
    monkeypatch.setattr(hwr.Recognizer, "read", lambda *arguments: pages.append(1) or read_page(*arguments))

    async def is_disconnected(request):
        return bool(pages)

    monkeypatch.setattr("fastapi.Request.is_disconnected", is_disconnected)
    assert read(api, pdf).status_code == 499
    assert len(pages) == 1


def test_a_profile_is_a_name_and_not_a_path(api, png, tmp_path):
    (path := tmp_path / "mine.toml").write_text('extends = "digits"')
    for profile in (str(path), f"form:{tmp_path}/mine"):
        answer = read(api, png, profile=profile)
        assert answer.status_code == 422
        assert "unknown profile" in answer.json()["detail"]


def test_a_model_is_loaded_once(api, png, monkeypatch):
    loads, load = [], hwr.load
    monkeypatch.setattr(hwr, "load", lambda *names: loads.append(names) or load(*names))
    for allow in ("", "0123456789", ""):
        assert read(api, png, allow=allow).status_code == 200
    assert len(loads) == 1


@pytest.mark.parametrize(
    ("content", "fields", "cause"),
    [
        (b"words", {}, "number.png: not a PNG"),
        (b"", {}, "empty"),
        (b"%PDF-1.7 and no more", {}, "damaged"),
        (None, {"format": "odt"}, "format"),
        (None, {"pattern": "("}, "pattern"),
    ],
)
def test_bad_input_gets_its_cause(api, png, content, fields, cause):
    answer = read(api, png if content is None else content, **fields)
    assert answer.status_code == 422
    assert cause in answer.json()["detail"]


def test_openapi_describes_the_request(api):
    description = api.get("/openapi.json").json()
    body = description["paths"]["/api/read"]["post"]["requestBody"]["content"]["multipart/form-data"]["schema"]
    fields = description["components"]["schemas"][body["$ref"].rpartition("/")[2]]["properties"]
    assert {"file", "profile", "format", "as"} <= fields.keys()
    assert all(f'"{name}"' in json.dumps(description) for name in FORMATS)
