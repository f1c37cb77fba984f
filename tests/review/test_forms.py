import csv
import io
import time
from pathlib import Path
from zipfile import ZipFile

import pytest

import hwr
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


@pytest.fixture(scope="module")
def stack(cli, tmp_path_factory):
    """The second person's back comes before their front."""
    path = tmp_path_factory.mktemp("stack") / "forms.jsonl"
    cli(
        "run", "--form", EXAMPLE / "form.toml", "-j", 1, "-o", path, *(EXAMPLE / f"scans/{n}.jpg" for n in (1, 2, 4, 3))
    )
    return path


@pytest.fixture
def forms(start, stack):
    return start(stack, profile=None, form=EXAMPLE / "form.toml")


@pytest.mark.parametrize(
    ("field", "wrong", "right"), [("born", "31/02/1990", "28/02/1990"), ("card", "00427193X", "004271930")]
)
def test_a_value_that_is_not_valid_is_saved_but_not_confirmed(forms, change, field, wrong, right):
    [number] = [line["number"] for line in forms.get("/pages/1").json()["lines"] if line["field"] == field]
    line = change(forms, 1, number, text=wrong, state="confirmed").json()
    assert (line["text"], line["state"]) == (wrong, "open")
    assert wrong in line["problem"]
    assert wrong in [line["text"] for line in forms.get("/doubts").json()]
    assert change(forms, 1, number, text=right, state="confirmed").json()["state"] == "confirmed"


def test_the_sheet_is_the_export_and_leads_to_each_line(forms):
    sheet = forms.get("/sheet").json()
    rows = list(csv.DictReader(io.StringIO(forms.get("/export?format=csv").text)))
    assert [[cell["text"] for cell in row["cells"]] for row in sheet["rows"]] == [
        [r[c] for c in sheet["columns"]] for r in rows
    ]
    cell = sheet["rows"][1]["cells"][sheet["columns"].index("books.title")]
    [line] = [line for line in forms.get(f"/pages/{cell['page']}").json()["lines"] if line["number"] == cell["line"]]
    assert (line["field"], line["text"]) == ("books.title, row 2", cell["text"])


def test_a_back_is_moved_to_its_front(forms):
    def sides():
        rows = forms.get("/sheet").json()["rows"][1:]
        return [
            [*((row[side] or {}).get("number") for side in ("front", "back")), "missing" in row["problems"]]
            for row in rows
        ]

    assert sides() == [[1, 2, True], [None, 3, True], [4, None, True]]
    assert forms.post("/pages/4/front", json={"page": 3}).status_code == 422
    forms.post("/pages/3/front", json={"page": 4})
    assert sides() == [[1, 2, False], [4, 3, False]]
    forms.post("/pages/3/front", json={"page": 1})
    assert sides() == [[1, 3, False], [None, 2, True], [4, None, True]]
    forms.post("/undo")
    assert sides() == [[1, 2, False], [4, 3, False]]


def test_a_forms_table_gets_and_loses_rows(forms, change):
    def titles():
        rows = csv.DictReader(io.StringIO(forms.get("/export?format=csv").content.decode("utf-8-sig")))
        return [(row["row"], row["books.title"]) for row in rows if row["source"].endswith("1.jpg")]

    def line_at(row):
        [grid] = forms.get(f"/pages/{page}").json()["grids"]
        return grid["rows"][row][grid["header"].index("title")]["lines"][0]

    [page] = [number for number in (1, 2) if forms.get(f"/pages/{number}").json()["grids"]]
    (_, first), (_, second) = before = titles()
    forms.post(f"/pages/{page}/rows", json={"change": "below", "line": line_at(0)})
    change(forms, page, line_at(1), text="Mới")
    assert titles() == [("1", first), ("2", "Mới"), ("3", second)]
    for _ in range(3):
        forms.post(f"/pages/{page}/rows", json={"change": "remove", "line": line_at(0)})
    assert titles() == [("", "")]
    forms.post(f"/pages/{page}/rows", json={"change": "below", "table": "books"})
    change(forms, page, line_at(0), text="Một")
    assert titles() == [("1", "Một")]
    for _ in range(7):
        forms.post("/undo")
    assert titles() == before


def test_one_of_a_forms_profiles_is_read_again_with_its_taught_model(forms, summary, tmp_path):
    """The model is another script's, so that all which it reads shows."""
    assert sorted(summary(forms)["profiles"]) == ["digits", "vietnamese"]
    assert "digits" in forms.post("/teaching", json={"name": "ours"}).json()["detail"]
    model = hwr.load("tibetan").model
    model.card["taught_from"] = "vietnamese"
    model.save(tmp_path / "work/models/ours.hwr")
    before = {line["field"]: line for line in forms.get("/pages/1").json()["lines"]}
    assert forms.post("/rereading", json={"model": "ours"}).status_code == 202
    while (job := summary(forms)["job"])["running"]:
        time.sleep(0.05)
    assert job["problem"] == ""
    changed = [line for line in forms.get("/pages/1").json()["lines"] if line["text"] != before[line["field"]]["text"]]
    assert {line["profile"] for line in changed} == {"vietnamese"}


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
    assert "not all on the blank" in api.put("/api/forms/a", json=saved | {"layout": outside}).json()["detail"]
    assert api.get("/api/forms/a").json() == saved


@pytest.mark.parametrize("by_hand", ["# For the spring intake\n", "latest_year = 2030\n"])
def test_a_form_that_was_edited_by_hand_is_not_saved_over(api, layout, tmp_path, by_hand):
    saved = api.put("/api/forms/a", json={"layout": layout}).json()
    assert api.put("/api/forms/a", json=saved).status_code == 200
    (path := Path(saved["path"])).write_text(edited := by_hand + path.read_text())
    seen = api.get("/api/forms/a").json()
    assert api.put("/api/forms/a", json=saved | {"revision": seen.get("revision")}).status_code == 409
    assert api.delete("/api/forms/a", params={"revision": saved["revision"]}).status_code == 409
    assert path.read_text() == edited


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ({"type": "amount", "profile": "tibetan"}, "“name”: what it is read as cannot read ','"),
        ({"pattern": "("}, "“name”: the pattern"),
        ({"cells": 500}, "“name”: give a number from 1 to 200 for its cells."),
        ({"name": "page"}, "The spreadsheet has a column “page” already, so rename a field."),
    ],
)
def test_a_form_that_cannot_be_read_with_is_refused_in_plain_words(api, layout, field, message):
    layout |= {"decimal": ",", "fields": [layout["fields"][0] | field]}
    assert api.put("/api/forms/a", json={"layout": layout}).json()["detail"].startswith(message)
    assert api.get("/api/forms").json() == []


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
