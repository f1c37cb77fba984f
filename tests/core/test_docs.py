"""Keeps the manual true to the product. Run as a module, it rewrites the reference in docs/commands.md."""

import re
from pathlib import Path

import pytest

import hwr
from hwr.cli import application

ROOT = Path(__file__).parents[2]
COMMANDS = ROOT / "docs/commands.md"
GENERATED = "<!-- What follows is generated from the commands' help. -->\n"


def reference(command, name="hwr"):
    if subcommands := getattr(command, "commands", None):
        return "".join(reference(sub, f"{name} {word}") for word, sub in subcommands.items())
    rows = ""
    for parameter in command.params:
        is_option = parameter.param_type_name == "option"
        value = parameter.metavar or ""
        usage = f"{', '.join(parameter.opts)} {value}".strip() if is_option else value or parameter.name.upper()
        default = "" if parameter.default in (None, False, "") else f" Default: `{parameter.default}`."
        cells = (f"`{usage}`", f"{parameter.help or ''}{default}")
        rows += "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"
    return f"\n## {name}\n\n{command.help}\n" + (f"\n| | |\n|---|---|\n{rows}" if rows else "")


def commands_page():
    written = COMMANDS.read_text(encoding="utf-8").partition(GENERATED)[0]
    return written + GENERATED + reference(application())


def test_the_command_reference_is_current():
    assert COMMANDS.read_text(encoding="utf-8") == commands_page()


def test_every_public_name_is_listed():
    listed = set(re.findall(r"`(\w+)`", (ROOT / "docs/python.md").read_text(encoding="utf-8")))
    assert set(hwr.__all__) <= listed


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("profile", ["vietnamese", "tibetan", "digits", "doorplate"])
def test_the_examples_read_as_written(cli, profile):
    picture = ROOT / "examples" / f"{profile}.jpg"
    assert cli("run", "--profile", profile, picture).stdout == picture.with_suffix(".txt").read_text(encoding="utf-8")


if __name__ == "__main__":
    COMMANDS.write_text(commands_page(), encoding="utf-8")
