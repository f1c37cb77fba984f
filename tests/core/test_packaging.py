import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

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
