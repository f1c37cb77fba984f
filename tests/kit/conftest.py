import contextlib
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from hwr.hooks import plugins


@pytest.fixture(scope="session")
def generated(cli, tmp_path_factory):
    """The folder that `hwr new-plugin my-toy` writes."""
    parent = tmp_path_factory.mktemp("generated")
    with contextlib.chdir(parent):
        assert cli("new-plugin", "my-toy").exit_code == 0
    return parent / "hwr-my-toy"


@pytest.fixture(scope="session")
def site(generated, tmp_path_factory):
    """Holds that plugin, installed by pip, and the plugins `faulty`, `heavy` and `unloadable`."""
    site = tmp_path_factory.mktemp("site")
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--disable-pip-version-check"]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, "--target", site, generated], check=True)

    shutil.copy(Path(__file__).with_name("faulty_steps.py"), site)
    (site / "heavy.py").write_text("import numpy\nHWR_API = 1\n")
    (site / "unloadable.py").write_text("import no_such_package\n")
    (metadata := site / "faulty-1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: faulty\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[hwr]\nfaulty = faulty_steps\nheavy = heavy\nunloadable = unloadable\n")
    return site


@pytest.fixture
def installed(site, monkeypatch):
    import_module("hwr.cli.run")  # its help lists the formats of the moment, and outlives this test
    monkeypatch.syspath_prepend(site)
    plugins.installed.cache_clear()
    yield
    plugins.installed.cache_clear()
