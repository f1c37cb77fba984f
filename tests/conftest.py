import contextlib
import io
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

SHARED = Path(__file__).resolve().parents[2] / "shared"

settings.register_profile(
    "quick", max_examples=25, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_runtest_setup(item):
    if item.get_closest_marker("posix") and sys.platform == "win32":
        pytest.skip("needs POSIX")


@pytest.fixture(scope="session")
def real_set(tmp_path_factory):
    """A set such as `vietnamese/cinnamon-test`, unpacked as a folder."""
    folder = tmp_path_factory.mktemp("sets")

    def unpack(name):
        if not (SHARED / "data").is_dir():
            pytest.skip("the real data is not beside this checkout")
        if not (folder / name).is_dir():
            subprocess.run([sys.executable, SHARED / "tools/unpack.py", folder, name], check=True, capture_output=True)
        return folder / name

    return unpack


class Result(NamedTuple):
    exit_code: int
    stdout: str
    stderr: str


@pytest.fixture(scope="session")
def cli():
    """Run `hwr` in this process. A traceback fails the test."""
    from hwr.cli import main

    def run(*arguments):
        out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err), pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Result(ended.value.code or 0, *(s.buffer.getvalue().decode("utf-8", "replace") for s in (out, err)))

    return run
