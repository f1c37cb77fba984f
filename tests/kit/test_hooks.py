"""Formats, readers and fonts of plugins that hwr knows nothing of."""

import io
import subprocess
import sys
from pathlib import Path

import pypdfium2
import pytest

from hwr import fonts
from hwr.exports import FORMATS
from hwr.hooks import plugins

THAI = Path(__file__).parents[2] / "examples/hwr-thai"


@pytest.fixture
def sample(installed, generated, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return generated / "hwr_my_toy/sample.png"


@pytest.fixture
def serve(tmp_path):
    from fastapi.testclient import TestClient

    from hwr_review.app import create_app
    from hwr_review.guard import Access
    from hwr_review.workspace import Workspace

    def started(*options):
        app = create_app(Workspace(tmp_path / "work", *options), Access())
        return TestClient(app, base_url="http://localhost:8000")

    return started


def test_a_format_is_chosen_by_name_or_by_suffix(cli, sample):
    words = cli("run", "-p", "my-toy", "--format", "my-toy-words", sample).stdout
    assert words.split()[::2] == ["HELLO", "HOTEL"]
    for name, expected in {"a.words.txt": words, "a.txt": "HELLO HOTEL\n"}.items():  # `faulty` claims .txt as well
        cli("run", "-p", "my-toy", "-o", name, sample)
        assert Path(name).read_text() == expected


def test_a_format_that_does_not_load_stops_only_itself(cli, sample):
    assert "lost" not in list(FORMATS) and "my-toy-words" in FORMATS
    assert cli("run", "-p", "my-toy", "--format", "lost", sample).exit_code == 7
    assert "BROKEN: the plugin 'faulty' cannot load 'lost'" in cli("plugins").stdout


def test_a_reader_brings_its_option_and_serves_a_batch(cli, sample):
    assert cli("run", "--my-toy-sure", 0.5, "-j", 2, sample, sample).stdout == "HELLO HOTEL\n" * 2
    assert cli("run", "--my-toy-sure", 2, sample)[:2] == (0, "")
    for others in (["--allow", "E"], ["--debug", "seen"], ["--forgetful", "x"]):
        assert cli("run", "--my-toy-sure", 0.5, *others, sample).exit_code == 2


def test_the_server_takes_a_reader(sample, serve):
    api = serve(["my-toy"], None, ("my-toy-sure", "2"))
    upload = {"file": sample.read_bytes()}
    assert api.post("/api/read", files=upload).json()["text"] == ""
    assert api.post("/api/read", files=upload, data={"profile": "my-toy"}).json()["text"] == "HELLO HOTEL"


def test_reading_imports_no_form_reader_and_no_other_format(sample):
    run = f"from hwr.cli import main\ntry: main(['run', '-p', 'digits', {str(sample)!r}])\nfinally: print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", f"import sys\n{run}"], capture_output=True, text=True
    ).stdout.split()
    inner = {name for name in modules if name.startswith(("hwr.forms.", "hwr.exports."))}
    assert inner == {"hwr.forms.plugin", "hwr.exports.plain"}


@pytest.fixture
def thai(tmp_path, monkeypatch):
    (metadata := tmp_path / "hwr_thai-1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: hwr-thai\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[hwr]\nthai = hwr_thai\n")
    for folder in (tmp_path, THAI):
        monkeypatch.syspath_prepend(folder)
    plugins.installed.cache_clear()
    yield THAI / "hwr_thai"
    plugins.installed.cache_clear()


def test_a_script_brings_its_font_to_the_review_page_and_to_sheets(thai, serve, cli, tmp_path):
    assert list(fonts.installed()) == ["latin", "tibetan", "thai"] and fonts.THAI.parent == thai
    api = serve()
    assert '"hwr thai", sans-serif' in api.get("/fonts.css").text
    assert api.get("/fonts/thai").content == fonts.THAI.read_bytes()
    assert cli("sheet", "make", "กขค", "-o", tmp_path / "sheet.pdf").exit_code == 0


def test_its_searchable_pdf_holds_its_text(thai, cli, tmp_path):
    text = cli("run", "-p", "thai", thai / "sample.png").stdout.strip()
    cli("run", "-p", "thai", "-o", tmp_path / "out.pdf", thai / "sample.png")
    page = pypdfium2.PdfDocument(io.BytesIO((tmp_path / "out.pdf").read_bytes()))[0]
    assert "แม่น้ำ" in text and page.get_textpage().get_text_range() == text
