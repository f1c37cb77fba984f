import contextlib
import io
import json
import math
import sqlite3
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import hwr
from hwr_review.boxes import lying
from hwr_review.records import Entry
from hwr_review.wording import words_of


def exported(batch):
    return batch.get("/export?format=text").text.splitlines()


def taught(tmp_path, profile="vietnamese"):
    return hwr.read_dataset(tmp_path / "work/datasets" / profile)


def test_the_queue_is_least_sure_first_across_pages(batch, change):
    first, second = batch.get("/doubts?count=2").json()
    assert [first["text"], second["text"]] == ["\ufffd", "Số nha mới"]
    after = {"sureness": second["sureness"], "page": second["page"]["number"], "line": second["number"]}
    assert [line["text"] for line in batch.get("/doubts", params=after).json()] == ["Xin chao các ban"]
    change(batch, 2, 1, state="confirmed")
    change(batch, 2, 2, state="deleted")
    assert [line["text"] for line in batch.get("/doubts").json()] == ["Xin chao các ban"]


def test_exports_use_the_corrected_text_after_a_restart(start, run_file, batch, change):
    before = json.loads(run_file.read_text().splitlines()[0])["lines"][0]["words"]
    change(batch, 1, 1, text=unicodedata.normalize("NFD", " Xin chào\tcác  ban\n"))
    change(batch, 2, 2, state="deleted")
    again = start(run_file, profile=None)
    assert exported(again) == ["Xin chào các ban", "Hà Nội", "Số nha mới"]
    words = json.loads(again.get("/export?format=json").text.splitlines()[0])["lines"][0]["words"]
    assert words == [before[0], before[1] | {"text": "chào", "confidence": 1}, *before[2:]]


def test_a_stale_change_is_refused_and_a_repeated_one_is_not(batch):
    [seen, _] = batch.get("/pages/1").json()["lines"]
    for _ in range(2):
        assert batch.put("/pages/1/lines/1", json=seen | {"text": "first"}).json()["revision"] == 1
    refusal = batch.put("/pages/1/lines/1", json=seen | {"text": "second"})
    assert (refusal.status_code, refusal.json()["current"]["text"]) == (409, "first")
    assert exported(batch)[0] == "first"


def test_a_drawn_box_takes_its_place_in_reading_order(batch, change):
    for box, text in (([40, 0, 300, 30], "above"), ([500, 35, 650, 95], "beside"), ([40, 100, 300, 130], "between")):
        line = batch.post("/pages/1/lines", json={"box": box}).json()
        change(batch, 1, line["number"], text=text)
    assert exported(batch)[:5] == ["above", "Xin chao các ban", "beside", "between", "Hà Nội"]
    assert batch.post("/pages/1/lines", json={"box": [900, 0, 950, 30]}).status_code == 422


def test_a_line_is_read_again_in_any_box(batch):
    assert batch.get("/pages/1/lines/1/reading").json()["text"] == "Xin chào các bạn"
    assert batch.get("/pages/1/lines/1/reading?box=20,130,300,200").json()["text"] == "Hà Nội"


def test_the_dataset_holds_just_the_confirmed_lines(batch, change, tmp_path):
    change(batch, 1, 1, text="Xin chào các bạn", state="confirmed")
    change(batch, 1, 2, state="confirmed")
    change(batch, 1, 2, state="deleted")
    change(batch, 2, 1, text="Số nhà mới")
    change(batch, 2, 2, state="confirmed")  # still unreadable
    [sample] = taught(tmp_path)
    assert sample.text == hwr.load("vietnamese").read(sample.image).text == "Xin chào các bạn"


@pytest.mark.parametrize(
    ("angle", "turn", "mirrored"), [(12, 0, False), (-30, 0, True), (100, 270, False), (200, 180, True)]
)
def test_a_sloping_line_is_shown_and_taught_level_and_alone(start, tilted, change, tmp_path, angle, turn, mirrored):
    batch = start(tilted(angle, turn, mirrored))
    line = change(batch, 1, 2, state="confirmed").json()
    shown = Image.open(io.BytesIO(batch.get("/pages/1/lines/2/picture").content))
    [sample] = taught(tmp_path)
    assert shown.size == Image.open(sample.image).size
    assert shown.height == pytest.approx(60, abs=2)
    assert hwr.load("vietnamese").read(sample.image).text == sample.text == "Chúng tôi đi thăm bà ngoại"
    assert math.remainder(line["page"]["angle"] - (180 + angle if mirrored else -angle), 360) == pytest.approx(
        0, abs=0.3
    )
    assert batch.get("/export?format=json").json()["lines"][1]["polygon"] == line["polygon"]


@pytest.mark.parametrize("angle", [8, -20, 100, 190])
def test_a_sloping_line_of_an_older_file_is_cut_by_its_words(start, tilted, change, tmp_path, angle):
    page = json.loads((path := tilted(angle)).read_text())
    del page["turn"]
    for line in page["lines"]:
        del line["polygon"], line["baseline"]
        line["box"] = hwr.Box.around(word["box"] for word in line["words"])
    path.write_text(json.dumps(page))
    change(start(path), 1, 2, state="confirmed")
    [sample] = taught(tmp_path)
    assert Image.open(sample.image).height == pytest.approx(60, abs=4)
    assert hwr.load("vietnamese").read(sample.image).text == sample.text


def test_a_correction_is_kept_while_its_picture_is_missing(start, run_file, batch, change, tmp_path):
    away = (tmp_path / "one.png").rename(tmp_path / "away.png")
    assert change(batch, 1, 2, state="confirmed").status_code == 200
    assert "one.png" in batch.get("/pages/1/picture").json()["detail"]
    away.rename(tmp_path / "one.png")
    start(run_file)
    assert [sample.text for sample in taught(tmp_path)] == ["Hà Nội"]


def test_uploads_of_one_name_are_told_apart_and_none_is_doubled(start, upload, draw, tmp_path):
    first, second = draw("a.png", "123"), draw("b.png", "456")
    batch = upload(start(profile="digits"), first, second, first, name="../../twice.png")
    pages = map(json.loads, batch.get("/export?format=json").text.splitlines())
    assert [(page["source"], page["text"]) for page in pages] == [("twice.png", "123"), ("twice (2).png", "456")]
    assert not list(tmp_path.parent.rglob("twice*.png"))
    assert "notes.txt" in batch.post("/files", files={"file": ("notes.txt", b"words")}).json()["problems"][0]


def test_a_store_of_format_1_opens_whole(start, run_file, tmp_path, monkeypatch):
    (tmp_path / "work/uploads").mkdir(parents=True)
    (tmp_path / "work/uploads/scan").write_bytes((tmp_path / "two.png").read_bytes())
    with contextlib.closing(sqlite3.connect(tmp_path / "work/review.sqlite")) as database:
        database.executescript(Path(__file__).with_name("format1.sql").read_text("utf-8"))
    monkeypatch.chdir(tmp_path)
    api = start()
    dropped, run = (f"/api/batches/{batch['id']}" for batch in api.get("/api/batches").json())
    assert api.get(f"{run}/export?format=text").text == "Xin chào các bạn\nthêm\nSố nha mới\n\ufffd\n"
    assert [line["text"] for line in api.get(f"{run}/doubts").json()] == ["thêm", "\ufffd", "Số nha mới"]
    assert api.get(f"{run}/search?text=CHAO").json()["total"] == 1
    assert api.get(f"{run}/pages/1/lines/1/reading").json()["text"] == "Xin chào các bạn"
    assert api.delete(run).status_code == 204
    assert api.get(f"{dropped}/pages/1/lines/2/reading").json()["text"] == "Huế"


def test_a_newer_store_is_refused(start, tmp_path):
    start()
    with contextlib.closing(sqlite3.connect(tmp_path / "work/review.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(hwr.InputError, match="upgrade hwr"):
        start()


syllables = st.lists(st.sampled_from(["ཀ་", "ཁྲ་", "ག།", "a", "b ", " ", "]"]), max_size=8).map("".join)


@given(
    read=syllables,
    typed=syllables,
    turn=st.sampled_from([0, 90, 180, 270]),
    mirrored=st.booleans(),
    cut=st.integers(0, 30),
)
def test_any_correction_gives_words_that_spell_it_inside_its_box(read, typed, turn, mirrored, cut):
    page = hwr.Page("", 1, 100, 100, (), turn, mirrored=mirrored)

    def box(left, right):
        return lying(hwr.Box(left, 0, right, 20), page)

    words = tuple(hwr.Word(word, 0.5, box(10 * i, 10 * i + 10)) for i, word in enumerate(read.split()))
    entry = Entry(1, " ".join(typed.split()), box(cut, 90), words)
    result = words_of(entry, "་།", page)
    assert "".join(word.text if word.joined else f" {word.text}" for word in result)[1:] == entry.text
    assert all(word.box.area and word.box.within(entry.box) == word.box for word in result)
