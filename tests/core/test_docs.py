"""Keeps the manual true to the product. Run as a module, it rewrites docs/commands.md and docs/steps.md."""

import inspect
import json
import re
from pathlib import Path

import msgspec
import pytest

import hwr
from hwr.cli import application
from hwr.hooks import plugins
from hwr.steps.chain import step_class

ROOT = Path(__file__).parents[2]
COMMANDS = ROOT / "docs/commands.md"
STEPS = ROOT / "docs/steps.md"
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


def values_of(kind):
    """What an option takes, in words."""
    match type(kind).__name__.removesuffix("Type"):
        case "Metadata":
            return values_of(kind.type)
        case "Union":
            return " or ".join(values_of(each) for each in kind.types if values_of(each) != "none")
        case "Literal":
            return ", ".join(f"`{json.dumps(value)}`" for value in kind.values)
        case "Int" | "Float" as name:
            limits = {"≥": kind.ge, ">": kind.gt, "≤": kind.le, "<": kind.lt}
            bounds = ", ".join(f"{sign} {limit}" for sign, limit in limits.items() if limit is not None)
            return f"{'integer' if name == 'Int' else 'number'} {bounds}".strip()
        case "List" | "VarTuple":
            return f"list, each {values_of(kind.item_type)}"
        case "Tuple":
            return f"list of {len(kind.item_types)}"
        case name:
            return {"Bool": "true or false", "Str": "string", "Dict": "table", "Struct": "step"}.get(name, name.lower())


def step_entry(stage, name):
    step = step_class(stage, name)
    kinds = "".join(f" It {verb} `{getattr(step, verb)}`." for verb in ("takes", "gives") if hasattr(step, verb))
    learns = " It learns." if hasattr(step, "fit") else " It needs arrays in the model." if step.needs_state else ""
    rows = ""
    for option in msgspec.inspect.type_info(step).fields:
        default = option.default if option.default_factory is msgspec.NODEFAULT else option.default_factory()
        is_plain = not option.required and default is not None and not isinstance(default, hwr.Step)
        shown = f"`{json.dumps(default, ensure_ascii=False)}`" if is_plain else "required" * option.required
        rows += (
            f"| `{option.encode_name}`{'*' * (option.name in step.tunable)} | {values_of(option.type)} | {shown} |\n"
        )
    table = f"\n| option | takes | default |\n|---|---|---|\n{rows}" if rows else ""
    facts = f"\n{(kinds + learns).strip()}\n" if kinds or learns else ""
    return f"\n### {name}\n\n{inspect.cleandoc(step.__doc__)}\n{facts}{table}"


def steps_page():
    page = (
        "# Steps\n\n<!-- This page is generated from the steps' classes. -->\n\n"
        'A [profile](profiles.md) names these as `{ use = "plugin.step", option = value }`.\n'
        "Training fixes the options of a step that learns, and of any extract or classify step, but those marked *.\n"
    )
    own = [plugin for plugin in plugins.installed().values() if plugin.is_built_in]
    for stage in plugins.STAGES:
        page += f"\n## {stage}\n"
        page += "".join(step_entry(stage, f"{plugin.name}.{name}") for plugin in own for name in plugin.offers[stage])
    return page


def test_the_step_reference_is_current():
    assert STEPS.read_text(encoding="utf-8") == steps_page()


def test_the_command_reference_is_current():
    assert COMMANDS.read_text(encoding="utf-8") == commands_page()


def test_every_public_name_is_listed():
    listed = set(re.findall(r"`(\w+)`", (ROOT / "docs/python.md").read_text(encoding="utf-8")))
    assert set(hwr.__all__) <= listed


@pytest.mark.parametrize(
    "page", [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("profile", ["vietnamese", "tibetan", "digits", "doorplate"])
def test_the_examples_read_as_written(cli, profile):
    picture = ROOT / "examples" / f"{profile}.jpg"
    assert cli("run", "--profile", profile, picture).stdout == picture.with_suffix(".txt").read_text(encoding="utf-8")


if __name__ == "__main__":
    COMMANDS.write_text(commands_page(), encoding="utf-8")
    STEPS.write_text(steps_page(), encoding="utf-8")
