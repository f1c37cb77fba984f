import os
import sys
from pathlib import Path

import pytest
from PIL import Image

import hwr
from hwr.hooks import plugins
from tests.core.toy.toy_script import SHADES, write

TOY = Path(__file__).parent / "toy"
PROFILE = """
model = "toy.hwr"
preprocess = [{ use = "toy.hazard" }]
segment = [{ use = "toy.rows" }, { use = "toy.squares" }]
extract = [{ use = "toy.shade" }]
classify = { use = "toy.nearest" }
"""


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """The toy plugin installed, also for child processes, with `toy.toml` and its model in the current folder."""
    monkeypatch.syspath_prepend(TOY)
    monkeypatch.setenv("PYTHONPATH", str(TOY), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    plugins.installed.cache_clear()
    Path("toy.toml").write_text(PROFILE)
    hwr.train("toy.toml", [hwr.Sample(write(char), char) for char in SHADES]).save("toy.hwr")
    yield "toy.toml"
    plugins.installed.cache_clear()


@pytest.fixture
def save():
    """Write toy text to an image file; several texts make a page each."""

    def save_pages(path, *texts, **options):
        first, *others = (Image.fromarray(write(text)) for text in texts)
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        first.save(path, **({"save_all": True, "append_images": others} if others else {}), **options)
        return path

    return save_pages


@pytest.fixture
def command():
    return [sys.executable, "-m", "hwr"]
