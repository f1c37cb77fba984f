import csv
import io
from pathlib import Path
from zipfile import ZipFile

import pytest

from hwr.forms import load_form

EXAMPLE = Path(__file__).parents[2] / "examples/form"


def test_a_corrected_field_is_checked_again_and_reaches_the_spreadsheet(cli, start, change, tmp_path):
    scans = [EXAMPLE / "scans/1.jpg", EXAMPLE / "scans/2.jpg"]
    cli("run", "--form", EXAMPLE / "form.toml", "-j", 1, "-o", tmp_path / "forms.jsonl", *scans)
    batch = start(tmp_path / "forms.jsonl", profile=None, form=EXAMPLE / "form.toml")
    numbers = {line["field"]: line["number"] for line in batch.get("/pages/1").json()["lines"]}

    assert "is no date" in change(batch, 1, numbers["born"], text="31/02/1990").json()["problem"]
    assert change(batch, 1, numbers["born"], text="28/02/1990", state="confirmed").json()["problem"] == ""
    for tick in ("yes", "no"):
        change(batch, 1, numbers["student"], text=tick, state="confirmed")
        row = next(csv.DictReader(io.StringIO(batch.get("/export?format=csv").text)))
        assert (row["born"], float(row["born_confidence"]), row["student"]) == ("1990-02-28", 1, tick)
    assert [label.read_text() for label in (tmp_path / "work/datasets").glob("*/*.gt.txt")] == ["28/02/1990\n"]
    assert (tmp_path / "work/datasets/digits").is_dir()


@pytest.fixture
def layout(api, draw):
    blank = api.post("/api/blanks", files={"file": draw("blank.png", "Họ tên").read_bytes()}).json()
    return {"blank": blank, "profile": "vietnamese", "fields": [{"name": "name", "box": [200, 30, 600, 100]}]}


def test_a_drawn_form_loads_from_its_archive(api, layout, tmp_path):
    api.put("/api/forms/đơn xin", json={"layout": layout})
    ZipFile(io.BytesIO(api.get("/api/forms/đơn xin/archive").content)).extractall(tmp_path / "elsewhere")
    assert [slot.box for slot in load_form(tmp_path / "elsewhere/đơn xin.toml").slots] == [(200, 30, 600, 100)]
    assert api.get("/api/service").json()["forms"] == ["form:đơn xin"]


def test_a_form_is_not_overwritten_unseen_or_by_a_wrong_one(api, layout):
    saved = api.put("/api/forms/a", json={"layout": layout}).json()
    assert api.put("/api/forms/a", json={"layout": layout}).status_code == 409
    outside = layout | {"fields": [{"name": "name", "box": [0, 0, 9000, 10]}]}
    assert "inside the blank" in api.put("/api/forms/a", json=saved | {"layout": outside}).json()["detail"]
    assert api.get("/api/forms/a").json() == saved


def test_a_form_takes_no_path(api, layout, tmp_path):
    (tmp_path / "mine.toml").write_text('extends = "digits"')
    (tmp_path / "words.txt").write_text("word")
    [field] = layout["fields"]
    for change in (
        {"blank": str(tmp_path / "blank.png")},
        {"profile": str(tmp_path / "mine.toml")},
        {"fields": [field | {"profile": str(tmp_path / "mine.toml")}]},
        {"fields": [field | {"lexicon": str(tmp_path / "words.txt")}]},
    ):
        assert api.put("/api/forms/a", json={"layout": layout | change}).status_code == 422
    assert api.put("/api/forms/..%5Ca", json={"layout": layout}).status_code == 422
    assert api.get("/api/forms").json() == []
