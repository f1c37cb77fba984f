import os
import subprocess
import sys

import pytest


@pytest.mark.usefixtures("installed")
def test_it_reads_its_sample_untrained(cli, generated):
    assert cli("run", "--profile", "my-toy", generated / "hwr_my_toy/sample.png").stdout == "HELLO HOTEL\n"


def test_its_own_tests_pass_as_generated(generated, site):
    environment = os.environ | {"PYTHONPATH": str(site)}
    run = subprocess.run(
        [sys.executable, "-m", "pytest"], cwd=generated, env=environment, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout
    assert "skipped" not in run.stdout


def test_it_never_overwrites(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hwr-lao").mkdir()
    (tmp_path / "hwr-lao/README.md").write_text("mine")
    assert "already exists" in cli("new-plugin", "lao").stderr
    assert [(path.name, path.read_text()) for path in (tmp_path / "hwr-lao").iterdir()] == [("README.md", "mine")]


@pytest.mark.parametrize("name", ["../up", "two words", "a.b", "9lives", "Thai", "", "digits", "imaging"])
def test_a_name_that_cannot_work_is_refused(cli, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("new-plugin", name).exit_code == 2
    assert not list(tmp_path.iterdir())
