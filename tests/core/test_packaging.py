import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize(
    ("system", "machine", "left_out"),
    [
        ("linux", "x86_64", set()),
        ("win32", "AMD64", set()),
        ("darwin", "arm64", set()),
        ("win32", "ARM64", {"pi-heif"}),
        ("darwin", "x86_64", {"torch"}),
    ],
)
def test_an_optional_wheel_is_asked_for_only_where_it_exists(system, machine, left_out):
    wanted = map(Requirement, [*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["train"]])
    where = {"sys_platform": system, "platform_machine": machine}
    assert {each.name for each in wanted if each.marker and not each.marker.evaluate(where)} == left_out


@pytest.mark.parametrize(("name", "unusable"), [("pyewts", "0.2.0"), ("opencv-python-headless", "4.10.0.82")])
def test_a_version_that_is_known_not_to_work_is_not_accepted(name, unusable):
    [requirement] = [each for each in map(Requirement, PROJECT["dependencies"]) if each.name == name]
    assert unusable not in requirement.specifier


@pytest.mark.parametrize(("system", "folder"), [("win32", "Scripts"), ("linux", "bin")])
@pytest.mark.parametrize(("line", "program"), [(0, "hwr"), (1, "pytest")])
def test_the_readmes_commands_work_where_there_is_only_python(tmp_path, monkeypatch, system, folder, line, program):
    block = re.search(r"```sh\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[1]
    typed, *arguments = shlex.split(block.splitlines()[line], comments=True)
    assert typed == "python", f"'{typed}' is not a command on Windows"

    installed, started = {Path(sys.executable)}, []

    def start(command, cwd, env):
        """With no shell, and no program but those that venv and pip have put where this system has them."""
        path, *words = command
        if Path(path) not in installed:
            raise FileNotFoundError(path)
        if words[:2] == ["-m", "venv"]:
            words[2].mkdir()
            installed.add(words[2] / folder / "python")
        elif words[:3] == ["-m", "pip", "install"]:
            installed.add(path.with_name("pytest" if "[dev" in words[-1] else "hwr"))
        started.append(Path(path).name)
        return subprocess.CompletedProcess(command, 0)

    for name in (arguments[0], "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)
    monkeypatch.setattr(subprocess, "run", start)
    monkeypatch.setattr(sys, "platform", system)
    monkeypatch.setattr(sys, "argv", arguments)
    for _ in range(2):
        runpy.run_path(str(tmp_path / arguments[0]), run_name="__main__")
    assert started[1:] == ["python", program, program]  # the second time, nothing is installed
