"""Correcting a table that was found on a page, and lines of several scripts and directions."""

import io
from pathlib import Path

import docx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

EXAMPLES = Path(__file__).parents[2] / "examples"
AS_READ = ["Tên,Toán,Văn", "An,3.5,", ",7,9"]


@pytest.fixture
def marks(start, table_file):
    return start(table_file)


def rows(batch):
    return batch.get("/export?format=csv&tables=true").content.decode("utf-8-sig").splitlines()


def line_at(batch, row, place):
    return batch.get("/pages/1").json()["grids"][0]["rows"][row][place]["lines"][0]


def test_an_empty_cell_is_typed_in_and_reaches_every_export(marks, change):
    assert rows(marks) == AS_READ
    change(marks, 1, line_at(marks, 1, 2), text="6")
    assert rows(marks)[1] == "An,3.5,6"
    assert marks.get("/export?format=text").text.splitlines()[2] == "An\t3,5\t6"
    assert docx.Document(io.BytesIO(marks.get("/export?format=docx").content)).tables[0].cell(1, 2).text == "6"


@pytest.mark.parametrize(
    ("how", "row", "expected"),
    [
        ("above", 0, [",,", *AS_READ]),
        ("below", 1, [*AS_READ[:2], ",,", AS_READ[2]]),
        ("below", 2, [*AS_READ, ",,"]),
        ("remove", 1, [AS_READ[0], "An,7,9"]),
        ("remove", 2, AS_READ[:2]),
    ],
)
def test_a_row_is_added_or_removed_and_that_is_undone(marks, how, row, expected):
    marks.post("/pages/1/rows", json={"change": how, "line": line_at(marks, row, -1)})
    assert rows(marks) == expected
    marks.post("/undo")
    assert rows(marks) == AS_READ


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from(["above", "below", "remove"]), st.integers(0, 99)), max_size=4))
def test_the_grid_has_each_place_once_and_its_lines_in_order(marks, steps):
    for how, choice in steps:
        if not (inside := [line["number"] for line in marks.get("/pages/1").json()["lines"] if line["field"]]):
            break
        marks.post("/pages/1/rows", json={"change": how, "line": inside[choice % len(inside)]})
        page = marks.get("/pages/1").json()
        cells = [cell for grid in page["grids"] for row in grid["rows"] for cell in row]
        assert sum(cell["row_span"] for cell in cells) == sum(3 * len(grid["rows"]) for grid in page["grids"])
        assert [cell["lines"] for cell in cells] == [[line["number"]] for line in page["lines"][1:-1]]
    while marks.post("/undo").json()["pages"]:
        pass
    assert rows(marks) == AS_READ


def test_a_row_stays_if_someone_else_has_typed_in_it(marks, change):
    marks.post("/pages/1/rows", json={"change": "above", "line": line_at(marks, 0, 0)}, headers={"Hwr-Author": "an"})
    change(marks, 1, line_at(marks, 0, 1), text="Lớp")
    assert marks.post("/undo", headers={"Hwr-Author": "an"}).json()["skipped"] == 1
    assert rows(marks) == [",Lớp,", *AS_READ]


def test_a_new_rows_text_teaches_nothing_until_its_box_is_placed(marks, change, tmp_path):
    new = marks.post("/pages/1/rows", json={"change": "below", "line": line_at(marks, 2, 0)}).json()["line"]
    change(marks, 1, new, text="Hết", state="confirmed")
    assert not list(tmp_path.glob("work/datasets/*/*.gt.txt"))
    change(marks, 1, new, box=[35, 330, 130, 390])
    assert len(list(tmp_path.glob("work/datasets/*/*.gt.txt"))) == 1


def test_a_drawn_box_joins_the_cell_that_it_lies_on_and_no_other(marks, change):
    for box, text in (([450, 260, 500, 300], "x"), ([645, 200, 695, 240], "bên")):
        change(marks, 1, marks.post("/pages/1/lines", json={"box": box}).json()["number"], text=text)
    assert rows(marks) == [*AS_READ[:2], ",7,x 9"]
    assert marks.get("/export?format=text").text.splitlines()[-2:] == ["bên", "Hết"]
    assert marks.post(f"/pages/1/lines/{line_at(marks, 0, 0)}/join", json={"revision": 0}).status_code == 422


def test_a_right_to_left_line_is_retyped_and_split_from_the_right(start, leftward_file, change):
    batch = start(leftward_file)
    [read] = batch.get("/export?format=json").json()["lines"]
    assert (read["rtl"], read["language"], read["baseline"][0][0]) == (True, "he", read["box"][2])
    words = change(batch, 1, 1, text="אאא דד הה גגג").json()["words"]
    assert [word["box"][0] for word in words] == sorted((word["box"][0] for word in words), reverse=True)
    batch.post("/pages/1/lines/1/split", json={"revision": 1, "at": 3})
    first, second = batch.get("/pages/1").json()["lines"]
    assert (first["text"], second["rtl"]) == ("אאא", True)
    assert first["box"][0] >= second["box"][2]


@pytest.mark.parametrize("profile", [None, "tibetan+vietnamese"])
def test_each_dropped_page_is_read_and_filed_by_the_profile_that_suits_it(start, upload, change, tmp_path, profile):
    batch = upload(start(profile=profile), EXAMPLES / "tibetan.jpg", EXAMPLES / "vietnamese.jpg")
    lines = [change(batch, page, 1, state="confirmed").json() for page in (1, 2)]
    assert [(line["profile"], line["language"]) for line in lines] == [("tibetan", "bo"), ("vietnamese", "vi")]
    assert sorted(label.parent.name for label in tmp_path.glob("work/datasets/*/*.gt.txt")) == ["tibetan", "vietnamese"]
    assert b'LANG="bo"' in batch.get("/export?format=alto").content


def test_over_http_a_file_with_no_table_says_so(api, draw):
    files = {"file": ("a.png", draw("a.png", "Xin chào").read_bytes())}
    answer = api.post("/api/read", files=files, data={"format": "xlsx", "tables": True})
    assert (answer.status_code, answer.json()["detail"]) == (422, "a.png: no table was found")


def test_a_page_that_is_turned_by_hand_keeps_its_table(start, cli, tmp_path):
    cli("run", "-p", "vietnamese", "-o", tmp_path / "marks.json", EXAMPLES / "marks.jpg")
    batch = start(tmp_path / "marks.json")
    as_read = rows(batch)
    for _ in range(2):
        batch.post("/pages/1/turn", json={"turn": 180})
    assert len(as_read) > 3
    assert rows(batch) == as_read
