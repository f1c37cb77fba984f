"""Dropped files that are not read at once, and renaming, deleting and teaching."""

import io
import time

import pytest
from PIL import Image

import hwr
from hwr_review.guard import Access


@pytest.fixture
def tiff(draw):
    first, *others = (Image.open(draw(f"{text}.png", text)) for text in ("123", "456", "789"))
    first.save(out := io.BytesIO(), "TIFF", save_all=True, append_images=others)
    return out.getvalue()


def unread(batch):
    return [(file["name"], file["state"]) for file in batch.get("/files").json()]


def test_no_export_takes_a_batch_for_whole_before_its_last_file(start, upload, draw):
    batch = upload(start(profile="digits"))
    batch.post("/expected", json=[{"name": "a.png"}, {"name": "b.png"}])
    batch.post("/files", files={"file": ("a.png", draw("a.png", "123").read_bytes())})
    refusal = batch.get("/export?format=text")
    assert (refusal.status_code, "b.png" in refusal.text) == (409, True)
    assert "partial" in batch.get("/export?format=text&partial=true").headers["content-disposition"]
    batch.post("/files", files={"file": ("b.png", draw("b.png", "456").read_bytes())})
    assert batch.get("/export?format=text").text == "123\n456\n"


def test_a_file_whose_client_has_gone_is_cut_short_and_can_go_on(start, upload, tiff, monkeypatch):
    batch = upload(start(profile="digits"))
    answers = iter([False, True])

    async def is_disconnected(request):
        return next(answers, False)

    monkeypatch.setattr("fastapi.Request.is_disconnected", is_disconnected)
    assert batch.post("/files", files={"file": ("three.tif", tiff)}).json()["batch"]["pages"] == 1
    (again := start(profile="digits")).base_url = batch.base_url
    assert unread(again) == [("three.tif", "cut")]
    assert again.get("/export?format=text").status_code == 409
    again.post(f"/files/{again.get('/files').json()[0]['number']}/reading")
    assert (unread(again), again.get("/export?format=text").text) == ([], "123\n456\n789\n")


def test_a_refused_file_is_remembered_with_its_cause_but_not_kept(start, upload, tmp_path):
    batch = upload(start(access=Access(megabytes=1)))
    assert batch.post("/expected", json=[{"name": "film.mp4", "size": 10**7}, {"name": "a.txt"}]).json() == [
        False,
        True,
    ]
    batch.post("/files", files={"file": ("a.txt", b"words")})
    film, notes = batch.get("/files").json()
    assert "over 1 MB" in film["problems"][0]
    assert "a.txt: not a" in notes["problems"][0]
    assert not list(tmp_path.glob("work/uploads/*"))
    batch.delete(f"/files/{film['number']}")
    assert unread(batch) == [("a.txt", "refused")]


def test_a_deleted_batch_leaves_nothing_but_what_another_needs(start, upload, draw, change, tmp_path):
    shared, own = draw("shared.png", "123"), draw("own.png", "456")
    kept, batch = upload(start(profile="digits"), shared), upload(start(profile="digits"), shared, own)
    address = str(batch.base_url).rstrip("/")
    change(batch, 2, 1, text="a private remark", state="confirmed")
    assert batch.patch(address, json={"name": "Thư"}).json()["name"] == "Thư"
    batch.delete(address)
    assert batch.get(address).status_code == 404
    left = [path.read_bytes() for path in (tmp_path / "work").rglob("*") if path.is_file()]
    assert not [content for content in left if b"a private remark" in content or content == own.read_bytes()]
    assert kept.get("/pages/1/picture").status_code == 200


def finished(batch, summary):
    while (job := summary(batch)["job"])["running"]:
        time.sleep(0.05)
    return job


def test_reading_again_spares_what_a_person_has_touched(batch, change, summary):
    change(batch, 1, 1, text="Xin chao các bạn")
    assert batch.post("/rereading", json={"model": "digits"}).status_code == 422
    batch.post("/rereading", json={"model": "vietnamese"})
    assert finished(batch, summary)["lines"] == 1
    assert batch.get("/export?format=text").text == "Xin chao các bạn\nHà Nội\nSố nhà mới\n\ufffd\n"
    batch.post("/undo")
    assert batch.get("/export?format=text").text == "Xin chao các bạn\nHà Nội\nSố nha mới\n\ufffd\n"


def test_teaching_that_fails_says_why_and_leaves_no_model(start, upload, draw, change, summary):
    pytest.importorskip("torch")
    batch = upload(start(profile="digits"), draw("a.png", "123"))
    assert "No line has been confirmed" in batch.post("/teaching", json={"name": "ours"}).text
    change(batch, 1, 1, text="98765498765", state="confirmed")
    assert batch.post("/teaching", json={"name": "Digits"}).status_code == 409
    assert batch.post("/teaching", json={"name": "../ours"}).status_code == 422
    batch.post("/teaching", json={"name": "ours", "minutes": 0.001})
    assert batch.post("/teaching", json={"name": "more"}).status_code == 409
    problem = finished(batch, summary)["problem"]
    assert "has not learnt to read" in problem or "worse" in problem
    assert "--" not in problem
    assert batch.get("http://localhost:8000/api/service").json()["profiles"] == list(hwr.profile_names())
