"""`hwr new-plugin`: a package to start a plugin from."""

import re
from pathlib import Path
from string import Template
from typing import Annotated

import typer

from hwr.errors import OutputError, UsageError
from hwr.hooks.specs import API_VERSION
from hwr.outputs import atomic_write

TEMPLATE = Path(__file__).with_name("plugin_template")
NAME = re.compile(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*")
"""What can name a distribution, an entry point and, with `_` for `-`, a Python package."""


def command(
    name: Annotated[str, typer.Argument(help="The name of the plugin and of its profile, such as thai.")],
) -> None:
    """Write the folder hwr-NAME: a plugin that works as it is, with steps, a profile, a format, a reader and tests."""
    if not NAME.fullmatch(name):
        raise UsageError(f"'{name}' cannot name a plugin: use a to z, then also digits or single hyphens")
    folder = Path(f"hwr-{name}")
    if folder.exists():
        raise OutputError(f"{folder}: already exists, and is left as it is")
    if name in _names_in_use():
        raise UsageError(f"'{name}' already names an installed plugin or profile; choose another name")
    _fill_template(folder, name)
    typer.echo(f"Wrote {folder}. Next:\n  pip install -e './{folder}[test]'\n  hwr check {name}", err=True)


def _names_in_use() -> set[str]:
    from importlib.metadata import entry_points

    from hwr.steps.profiles import profile_names

    return {*entry_points(group="hwr").names, *profile_names()}


def _fill_template(folder: Path, name: str) -> None:
    package = f"hwr_{name.replace('-', '_')}"
    for source in filter(Path.is_file, TEMPLATE.rglob("*")):
        content = source.read_bytes()
        target = Path(*(package if part == "package" else part for part in source.relative_to(TEMPLATE).parts))
        if source.suffix == ".tmpl":
            content = Template(content.decode()).substitute(name=name, package=package, api=API_VERSION).encode()
            target = target.with_suffix("")
        with atomic_write(folder / target) as file:
            file.write(content)
