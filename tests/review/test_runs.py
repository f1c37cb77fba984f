"""Opening what `hwr run` wrote."""

import json
import shutil
import time
from pathlib import Path

import pytest
from PIL import Image

import hwr
from hwr_review import runs


def wait_until_complete(batch, summary):
    while not (now := summary(batch))["complete"]:
        time.sleep(0.01)
    return now


def test_an_untouched_batch_exports_as_it_was_read(cli, start, tmp_path):
    cli(
        "run",
        "-p",
        "tibetan",
        "-j",
        1,
        "-o",
        tmp_path / "out.jsonl",
        Path(__file__).parents[2] / "examples/tibetan.jpg",
    )
    read = json.loads((tmp_path / "out.jsonl").read_text(encoding="utf-8"))
    exported = start(tmp_path / "out.jsonl", "tibetan").get("/export?format=json").json()
    assert exported["text"] == read["text"] != ""
    assert [line["words"] for line in exported["lines"]] == [line["words"] for line in read["lines"]]


def test_a_sideways_page_is_known_by_its_words(start, run_file, tmp_path):
    page = json.loads(run_file.read_text().splitlines()[0])
    Image.open(tmp_path / "one.png").rotate(-90, expand=True).save(tmp_path / "one.png")
    page["width"], page["height"] = page["height"], page["width"]
    for item in (item for line in page["lines"] for item in (line, *line["words"])):
        left, top, right, bottom = item["box"]
        item["box"] = [page["width"] - bottom, left, page["width"] - top, right]
    run_file.write_text(json.dumps(page))
    batch = start(run_file)
    assert batch.get("/pages/1").json()["page"]["turn"] == 90
    assert batch.get("/pages/1/lines/2/reading").json()["text"] == "Hà Nội"


def test_a_long_batch_goes_on_opening_where_it_stopped(start, run_file, summary, monkeypatch):
    run_file.write_text(run_file.read_text() * 60)
    with monkeypatch.context() as killed:
        killed.setattr(runs._Run, "take_rest", lambda *_: None)
        assert start(run_file).get("/export?format=text").status_code == 409
    batch = start(run_file)
    assert wait_until_complete(batch, summary)["pages"] == 120
    assert batch.get("/export?format=text").text.count("Hà Nội") == 60


def test_a_file_saved_by_an_editor_is_the_same_batch(start, run_file, batch):
    (saved := run_file.with_name("saved.jsonl")).write_text("\ufeff" + run_file.read_text().replace("\n", "\r\n\r\n"))
    assert start(saved).get("/export?format=json").text == batch.get("/export?format=json").text


def test_a_damaged_line_is_named_and_the_rest_are_opened(start, run_file, summary):
    run_file.write_text(run_file.read_text() + '{"source": "thr')
    opened = summary(start(run_file))
    assert opened["pages"] == 2
    assert "batch.jsonl, byte" in opened["problem"]


def test_what_cannot_be_opened_says_why(start, run_file, tmp_path):
    with pytest.raises(hwr.UsageError, match="--profile"):
        start(run_file, profile=None)
    with pytest.raises(hwr.InputError, match="--format json"):
        start(tmp_path / "one.png")
    for name in ("one.png", "two.png"):
        (tmp_path / name).unlink()
    with pytest.raises(hwr.InputError, match=r"cannot find one\.png"):
        start(run_file)


def test_a_batch_that_has_moved_keeps_its_corrections_and_pictures(start, batch, change, tmp_path):
    change(batch, 1, 2, text="Hà Nam")
    (moved := tmp_path / "moved").mkdir()
    for name in ("one.png", "two.png", "batch.jsonl"):
        (tmp_path / name).rename(moved / name)
    again = start(moved / "batch.jsonl")
    assert "Hà Nam" in again.get("/export?format=text").text
    assert again.get("/pages/1/picture").status_code == 200


def test_a_source_that_was_replaced_is_not_shown_under_the_old_boxes(batch, tmp_path):
    Image.new("L", (50, 50)).save(tmp_path / "one.png")
    assert "has changed" in batch.get("/pages/1/picture").json()["detail"]


@pytest.fixture
def recorded(cli, draw, tmp_path, monkeypatch):
    """Runs `hwr run` beside a scan, and gives its file."""

    def run(*options):
        monkeypatch.chdir(draw("a.png", "2024", "1789").parent)
        cli("run", *options, "-o", tmp_path / "out.jsonl", "a.png")
        return tmp_path / "out.jsonl"

    return run


@pytest.mark.parametrize("given", [None, "tibetan"])
@pytest.mark.parametrize(
    ("options", "name"), [("-p digits", "digits"), ("-p digits -p tibetan", "digits+tibetan"), ("", "auto")]
)
def test_a_batch_opens_with_the_profile_that_it_was_read_with(start, recorded, summary, given, options, name):
    batch = start(recorded(*options.split()), given)
    assert summary(batch)["profile"] == name
    assert batch.get("/pages/1/lines/2/reading").json()["text"] == "1789"


def test_a_file_that_a_batch_names_is_asked_for_and_not_opened(start, recorded, tmp_path):
    shutil.copy(hwr.load_profile("digits").model, tmp_path / "mine.hwr")
    with pytest.raises(
        hwr.UsageError, match=r"was read with --profile digits --model mine\.hwr: give hwr serve the same"
    ):
        start(recorded("-p", "digits", "--model", "mine.hwr"), "digits")


def test_a_wrong_profile_does_not_stick_to_a_file_that_names_none(start, run_file, summary):
    start(run_file, "tibetan")
    assert summary(start(run_file))["profile"] == "vietnamese"


def test_other_scans_of_the_same_name_and_size_are_passed_over(start, recorded, draw, tmp_path, monkeypatch):
    run_file = recorded("-p", "digits")
    (tmp_path / "other").mkdir()
    monkeypatch.chdir(draw("other/a.png", "2024", "365").parent)
    with pytest.raises(hwr.InputError, match="not the scan that was read"):
        (tmp_path / "a.png").rename(tmp_path / "away.png")
        start(run_file)
    (tmp_path / "away.png").rename(tmp_path / "a.png")
    assert start(run_file).get("/pages/1/lines/2/reading").json()["text"] == "1789"


def test_scans_that_are_read_again_lead_to_their_corrections(start, run_file, batch, change, summary):
    change(batch, 1, 1, text="Xin chào các bạn")
    run_file.write_text(run_file.read_text().replace("0.99", "0.98"))
    assert summary(start(run_file))["earlier"] == summary(batch)["id"]
