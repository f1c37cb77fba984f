"""A small batch whose text and confidences are made up, so that these tests do not depend on a model's accuracy."""

import json
import math
from itertools import product

import numpy as np
import pytest
from fastapi.testclient import TestClient
from PIL import Image, ImageDraw, ImageFont

import hwr
from hwr import fonts
from hwr_review.app import create_app
from hwr_review.guard import Access
from hwr_review.runs import open_run
from hwr_review.workspace import Workspace

FONT = ImageFont.truetype(fonts.LATIN, 40)
SIZE = (700, 400)

# A word is what is written, or that with what was read and how surely.
PAGES = {
    "one.png": [["Xin", ("chào", "chao", 0.5), "các", ("bạn", "ban", 0.7)], ["Hà", "Nội"]],
    "two.png": [["Số", ("nhà", "nha", 0.3), "mới"], [("Huế", "\ufffd", 0.0)]],
}


def draw_page(path, lines):
    picture = Image.new("L", SIZE, 255)
    pen = ImageDraw.Draw(picture)
    entries = []
    for row, line in enumerate(lines):
        left, top, words = 40, 40 + 100 * row, []
        for word in line:
            written, read, confidence = (word, word, 0.99) if isinstance(word, str) else word
            pen.text((left, top), written, 0, FONT)
            right = left + round(FONT.getlength(written))
            words.append({"text": read, "confidence": confidence, "box": [left, top - 5, right, top + 55]})
            left = right + 18
        text = " ".join(word["text"] for word in words)
        entries.append({"text": text, "confidence": 0.9, "box": [40, top - 5, right, top + 55], "words": words})
    picture.save(path)
    return {"source": path.name, "page": 1, "width": SIZE[0], "height": SIZE[1], "text": "", "lines": entries}


@pytest.fixture
def draw(tmp_path):
    def drawn(name, *lines):
        draw_page(tmp_path / name, [line.split() for line in lines])
        return tmp_path / name

    return drawn


@pytest.fixture
def run_file(tmp_path):
    path = tmp_path / "batch.jsonl"
    path.write_text("".join(json.dumps(draw_page(tmp_path / name, lines)) + "\n" for name, lines in PAGES.items()))
    return path


@pytest.fixture
def tilted(tmp_path):
    """A batch of one page that is rotated anticlockwise and then perhaps mirrored, with its lines' outlines."""

    def written(angle, turn=0, mirrored=False):
        texts = ("Hôm nay trời nắng đẹp", "Chúng tôi đi thăm bà ngoại", "Cả nhà cùng ăn cơm trưa")
        page = draw_page(path := tmp_path / "tilted.png", [text.split() for text in texts])
        picture = Image.open(path).rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255)
        (picture.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if mirrored else picture).save(path)
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))

        def moved(points):
            centred = (np.array(points) - np.divide(SIZE, 2)) @ [[cos, -sin], [sin, cos]] * [-1 if mirrored else 1, 1]
            return np.rint(centred + np.divide(picture.size, 2)).astype(int).tolist()

        for item in (item for line in page["lines"] for item in (line, *line["words"])):
            left, top, right, bottom = item["box"]
            polygon = moved(hwr.Box(left, top, right, bottom).corners)
            item["box"] = hwr.Outline(polygon).box
            if "words" in item:
                item.update(polygon=polygon, baseline=moved([(left, bottom - 15), (right, bottom - 15)]))
        page.update(width=picture.width, height=picture.height, turn=turn, mirrored=mirrored)
        path.with_suffix(".jsonl").write_text(json.dumps(page))
        return path.with_suffix(".jsonl")

    return written


@pytest.fixture
def upload():
    def uploaded(api, *paths, name=None):
        """Makes the client's paths begin at a new batch of these files."""
        batch = api.post("/api/batches", json={"name": "dropped"}).json()
        api.base_url = api.base_url.join(f"/api/batches/{batch['id']}")
        for path in paths:
            assert api.post("/files", files={"file": (name or path.name, path.read_bytes())}).json()["problems"] == []
        return api

    return uploaded


@pytest.fixture
def summary():
    return lambda batch: batch.get(str(batch.base_url).rstrip("/")).json()


@pytest.fixture
def start(tmp_path):
    """Starts the application in this process, again and again on the same workspace."""

    def started(run_file=None, profile="vietnamese", form=None, access=None):
        work = Workspace(tmp_path / "work", profile.split("+") if profile else (), None, form and ("form", str(form)))
        prefix = f"/api/batches/{open_run(work, run_file).id}" if run_file else ""
        return TestClient(create_app(work, access or Access()), base_url=f"http://localhost:8000{prefix}")

    return started


@pytest.fixture
def api(start):
    return start()


@pytest.fixture
def batch(start, run_file):
    """A client whose paths begin at the batch."""
    return start(run_file)


@pytest.fixture
def change():
    def changed(client, page, number, **changes):
        [line] = [line for line in client.get(f"/pages/{page}").json()["lines"] if line["number"] == number]
        return client.put(f"/pages/{page}/lines/{number}", json=line | changes)

    return changed


@pytest.fixture
def table_file(tmp_path):
    """A batch of one page: a title, a table of 3 × 3 with an empty cell and a merged one, and a line under it."""
    rows = [["Tên", "Toán", "Văn"], ["An", ("8,5", "3,5", 0.4), None], [None, "7", "9"]]
    page = draw_page(tmp_path / "marks.png", [["Điểm"]])
    picture = Image.open(tmp_path / "marks.png")
    pen, cells = ImageDraw.Draw(picture), []

    def write(word, left, top, **rest):
        written, read, confidence = (word, word, 0.99) if isinstance(word, str) else word
        pen.text((left, top), written, 0, FONT)
        entry = {
            "text": read,
            "confidence": confidence,
            "box": [left, top, left + int(FONT.getlength(written)), top + 52],
        }
        page["lines"].append(entry | {"words": [entry]} | rest)

    for row, column in product(range(3), repeat=2):
        if (row, column) != (2, 0):
            left, top, rows_spanned = 40 + 200 * column, 110 + 70 * row, 1 + ((row, column) == (1, 0))
            pen.rectangle(box := [left, top, left + 200, top + 70 * rows_spanned], outline=0, width=2)
            cells.append({"row": row, "column": column, "row_span": rows_spanned, "box": box})
            if rows[row][column]:
                write(rows[row][column], left + 20, top + 8, block=1, cell=[row, column])
    write("Hết", 40, 335, block=2)
    picture.save(tmp_path / "marks.png")
    page["tables"] = [{"block": 1, "box": [40, 110, 640, 320], "rows": 3, "columns": 3, "cells": cells}]
    (tmp_path / "marks.jsonl").write_text(json.dumps(page))
    return tmp_path / "marks.jsonl"


@pytest.fixture
def leftward_file(tmp_path):
    """A batch of one line that runs from right to left."""
    page = draw_page(tmp_path / "rtl.png", [[("ccc", "גגג", 0.99), ("bbb", "בבב", 0.4), ("aaa", "אאא", 0.99)]])
    [line] = page["lines"]
    left, _, right, bottom = line["box"]
    line.update(text="אאא בבב גגג", words=line["words"][::-1], rtl=True, language="he")
    line.update(polygon=hwr.Box(*line["box"]).corners, baseline=[[right, bottom - 15], [left, bottom - 15]])
    (tmp_path / "rtl.jsonl").write_text(json.dumps(page | {"turn": 0}))
    return tmp_path / "rtl.jsonl"
