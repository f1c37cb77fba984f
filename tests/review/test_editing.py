"""Splitting, joining, ordering, finding, replacing, and undoing all of it."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hwr


def lines(batch, page=1):
    return batch.get(f"/pages/{page}").json()["lines"]


def texts(batch, page=1):
    return [line["text"] for line in lines(batch, page)]


def reshape(batch, place, action, **options):
    line = lines(batch)[place]
    return batch.post(f"/pages/1/lines/{line['number']}/{action}", json={"revision": line["revision"], **options})


def readings(batch):
    return [batch.get(f"/pages/1/lines/{line['number']}/reading").json()["text"] for line in lines(batch)]


@pytest.mark.parametrize("lie", [(0, 0, False), (20, 0, True), (100, 270, False)])
def test_a_line_is_split_between_its_words_and_joined_again(start, tilted, lie):
    batch = start(tilted(*lie))
    whole = texts(batch)
    reshape(batch, 1, "split", at=len("Chúng tôi đi"))
    assert texts(batch) == readings(batch) == [whole[0], "Chúng tôi đi", "thăm bà ngoại", whole[2]]
    assert "another row" in reshape(batch, 0, "join").json()["detail"]
    reshape(batch, 1, "join")
    assert texts(batch) == readings(batch) == whole
    assert "caret" in reshape(batch, 1, "split", at=0).json()["detail"]


@pytest.mark.parametrize("lie", [(25, 0, False), (-25, 0, True)])
def test_a_line_that_is_drawn_on_a_tilted_page_lands_in_its_place(start, tilted, change, lie):
    batch = start(tilted(*lie))
    whole = texts(batch)
    reshape(batch, 1, "split", at=len("Chúng tôi đi thăm"))
    end = lines(batch)[2]
    change(batch, 1, end["number"], state="gone")
    shape = {"box": hwr.Outline(end["polygon"]).box, "polygon": end["polygon"], "baseline": end["baseline"]}
    batch.post("/pages/1/lines", json=shape | {"read": True})
    assert texts(batch) == [whole[0], "Chúng tôi đi thăm", "bà ngoại", whole[2]]


def test_the_order_that_a_person_gives_is_exported(batch):
    reshape(batch, 1, "move", by=-1)
    assert batch.get("/export?format=text").text.startswith("Hà Nội\nXin chao")
    assert "first" in reshape(batch, 0, "move", by=-1).json()["detail"]


def test_an_edit_to_a_line_that_was_joined_away_is_a_conflict(batch):
    reshape(batch, 0, "split", at=8)
    seen = lines(batch)[1]
    reshape(batch, 0, "join")
    refusal = batch.put(f"/pages/1/lines/{seen['number']}", json=seen | {"text": "các bạn"})
    assert (refusal.status_code, refusal.json()["current"]["state"]) == (409, "gone")


STEPS = {
    "type": lambda batch, line: batch.put(
        f"/pages/1/lines/{line['number']}", json=line | {"text": line["text"] + " a"}
    ),
    "confirm": lambda batch, line: batch.put(f"/pages/1/lines/{line['number']}", json=line | {"state": "confirmed"}),
    "split": lambda batch, line: batch.post(f"/pages/1/lines/{line['number']}/split", json=line | {"at": 3}),
    "join": lambda batch, line: batch.post(f"/pages/1/lines/{line['number']}/join", json=line),
    "move": lambda batch, line: batch.post(f"/pages/1/lines/{line['number']}/move", json=line | {"by": 1}),
    "draw": lambda batch, line: batch.post("/pages/1/lines", json={"box": [40, 300, 300, 360]}),
    "remove": lambda batch, line: batch.post("/pages/2/removal", json={"removed": True}),
}


@settings(max_examples=10)
@given(st.lists(st.tuples(st.sampled_from(list(STEPS)), st.integers(0, 1)), min_size=2, max_size=6))
def test_any_steps_are_undone_and_redone(batch, tmp_path, steps):
    def now():
        return batch.get("/export?format=json").text, sorted(tmp_path.glob("work/datasets/*/*"))

    before = now()
    for name, place in steps:
        assert STEPS[name](batch, lines(batch)[place]).status_code < 500
    after = now()
    for way, expected in (("undo", before), ("redo", after), ("undo", before)):
        assert not any(batch.post(f"/{way}").json()["skipped"] for _ in steps)
        assert now() == expected


def test_nobody_undoes_anothers_work(start, run_file, batch, change):
    batch.headers["Hwr-Author"] = "an"
    change(batch, 1, 1, text="an's")
    change(batch, 1, 2, text="an's too")
    change(other := start(run_file), 1, 2, text="ba's")
    assert [batch.post("/undo").json()["skipped"] for _ in range(3)] == [1, 0, 0]
    assert texts(other) == ["Xin chao các ban", "ba's"]


def test_a_removed_page_leaves_the_queue_the_export_and_the_dataset(batch, change, summary, tmp_path):
    change(batch, 2, 1, state="confirmed")
    for removed, doubts, files in ((True, 1, 0), (False, 2, 2)):
        batch.post("/pages/2/removal", json={"removed": removed})
        assert ("Số nha" not in batch.get("/export?format=text").text) == removed
        assert (summary(batch)["doubts"], len(list(tmp_path.glob("work/datasets/*/*")))) == (doubts, files)


def test_a_page_is_turned_and_read_again(start, tilted):
    page = json.loads((path := tilted(180)).read_text())
    path.write_text(json.dumps(page | {"lines": [page["lines"][1] | {"text": "?", "confidence": 0.1, "words": []}]}))
    batch = start(path)
    batch.post("/pages/1/turn", json={"turn": 180})
    assert texts(batch) == readings(batch) == [line["text"] for line in page["lines"]]
    batch.post("/undo")
    assert (batch.get("/pages/1").json()["page"]["turn"], texts(batch)) == (0, ["?"])


def found(batch, text, **options):
    hits = batch.get("/search", params={"text": text, **options}).json()["hits"]
    return [(hit["line"]["text"][hit["start"] : hit["end"]], hit["kind"]) for hit in hits]


def test_a_search_ignores_accents_and_knows_other_readings(start, run_file, change):
    run_file.write_text(run_file.read_text().replace('"text": "ban",', '"text": "ban", "alternatives": ["bàng"],'))
    batch = start(run_file)
    change(batch, 2, 2, text="Đường nhanh, nha")
    assert found(batch, "ha noi") == [("Hà Nội", "similar")]
    assert found(batch, "duong") == [("Đường", "similar")]
    assert found(batch, "các bàng") == [("các ban", "alternative")]
    assert [len(found(batch, "nha", whole_words=whole)) for whole in (False, True)] == [3, 2]
    change(batch, 2, 2, state="confirmed")
    assert found(batch, "nha", same_mistake=True) == [("nha", "exact")]
    assert found(batch, "%") == found(batch, " ") == []


def test_a_replacement_is_one_step_and_spares_what_has_changed(batch, change):
    change(batch, 2, 2, text="nha nha")
    change(batch, 1, 2, text="nha")
    hits = batch.get("/search?text=nha").json()["hits"]
    places = [
        hit
        | {"page": hit["line"]["page"]["number"], "line": hit["line"]["number"], "revision": hit["line"]["revision"]}
        for hit in hits
    ]
    change(batch, 1, 2, text="Hà Nam")
    assert batch.post("/replace", json={"text": "nhàn", "places": places}).json()["skipped"] == 1
    assert texts(batch)[1:] + texts(batch, 2) == ["Hà Nam", "Số nhàn mới", "nhàn nhàn"]
    batch.post("/undo")
    assert texts(batch, 2) == ["Số nha mới", "nha nha"]
