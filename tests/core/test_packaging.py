import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import make

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]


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
@pytest.mark.parametrize(("task", "program"), [("demo", "hwr"), ("test", "pytest")])
def test_the_readmes_tasks_need_neither_make_nor_a_shell(tmp_path, monkeypatch, system, folder, task, program):
    started = []

    def start(command, cwd, env):
        started.append(Path(command[0]))
        return subprocess.CompletedProcess(command, 0)

    monkeypatch.setattr(subprocess, "run", start)
    monkeypatch.setattr(make, "VENV", tmp_path)
    monkeypatch.setattr(sys, "platform", system)
    for _ in range(2):
        make.main(task)
    assert started == [Path(sys.executable), tmp_path / folder / "python", *[tmp_path / folder / program] * 2]
