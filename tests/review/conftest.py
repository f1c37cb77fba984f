"""A small batch whose text and confidences are made up, so that these tests do not depend on a model's accuracy."""

import json

import pytest
from fastapi.testclient import TestClient
from PIL import Image, ImageDraw, ImageFont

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
def start(tmp_path):
    """Starts the application in this process, again and again on the same workspace."""

    def started(run_file=None, profile="vietnamese", form=None, access=None):
        work = Workspace(tmp_path / "work", profile, None, form and ("form", str(form)))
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
