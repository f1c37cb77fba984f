"""Runs the manual's examples, in a folder that has stand-ins for the files that they name."""

import importlib.util
import json
import re
import shlex
import shutil
import sys
import tomllib
import types
from pathlib import Path

import pytest
from PIL import Image

import hwr
from hwr.cli import application
from hwr.forms import load_form
from hwr.hooks import plugins
from hwr.steps.chain import Chain
from hwr.testing import checks_for

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
SAMPLE = ROOT / "plugins/hwr_digits/sample.png"


def blocks(language, pages=PAGES):
    fenced = re.compile(rf"^```{language}\n(.*?)^```", re.DOTALL | re.MULTILINE)
    return [(page, block) for page in pages for block in fenced.findall(page.read_text(encoding="utf-8"))]


def command_lines(program):
    lines = (line for _, block in blocks("sh") for line in block.replace("\\\n", "").splitlines())
    return [words for line in lines if (words := shlex.split(line, comments=True))[: len(program)] == program]


def stand_in(name):
    """Whatever the name suggests: a picture, a document, a model, a text or a labelled folder."""
    path = Path(name)
    if path.exists():
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    picture = Image.open(SAMPLE).convert("L")
    if path.suffix == ".pdf":
        picture.save(path, save_all=True, append_images=[Image.new("L", (9, 9), 255)] * 9)
    elif path.suffix in hwr.IMAGE_SUFFIXES:
        picture.save(path)
    elif path.suffix == ".hwr":
        shutil.copy(hwr.load_profile("digits").model, path)
    elif path.suffix:
        path.write_text("2538\n")
    else:
        path.mkdir()
        for number in range(10):
            picture.crop((0, 0, picture.width // (1 + number % 2), picture.height)).save(
                path / f"{number % 2}_{number}.png"
            )


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns("hwr-thai"))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("words", command_lines(["hwr"]), ids=" ".join)
def test_a_command_runs_or_at_least_parses(words, cli):
    """Those that train, serve, or need a cluster or another plugin are only parsed. Other tests run their like."""
    command, arguments = application(words[1]), words[1:]
    while hasattr(command, "commands"):
        command, arguments = command.commands[arguments[0]], arguments[1:]
    given = command.make_context(command.name, list(arguments)).params
    profiles = [words[place + 1] for place, word in enumerate(words) if word in ("-p", "--profile")]
    reads = words[1] in ("run", "eval") or words[1:3] in (["sheet", "make"], ["topics", "run"])
    is_own = set(profiles) <= set(hwr.profile_names()) and not (words[1] == "topics" and given.get("model"))
    if reads and is_own and not given.get("scheduler"):
        for name in (
            *given.get("sources", ()),
            *given.get("inputs", ()),
            *map(given.get, ("dataset", "lexicon", "model")),
        ):
            if name:
                stand_in(name)
        result = cli(*words[1:], *["--jobs", 1] * (words[1] == "run"))
        assert result.exit_code == 0, result.stderr


@pytest.mark.parametrize("module", sorted({words[2] for words in command_lines(["python", "-m"])}))
def test_a_module_that_is_to_be_run_exists(module):
    assert importlib.util.find_spec(module)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks("python", [p]) and p.name != "plugins.md"], ids=lambda p: p.name
)
def test_a_pages_python_runs(page):
    for name in ("volume.pdf", "my-digits"):
        stand_in(name)
    names = {}
    for _, block in blocks("python", [page]):
        exec(block, names)


def test_the_plugin_pages_python_runs_and_its_step_passes_the_checks(folder, monkeypatch, request):
    (metadata := folder / "thai-1.dist-info").mkdir()
    (metadata / "METADATA").write_text("Name: thai\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text("[hwr]\nthai = manual\n")
    monkeypatch.syspath_prepend(folder)
    monkeypatch.setitem(sys.modules, "manual", module := types.ModuleType("manual"))
    exec("import hwr\n@hwr.hookimpl\ndef classify(): return {'means': 'manual:Means'}", vars(module))
    plugins.installed.cache_clear()
    request.addfinalizer(plugins.installed.cache_clear)
    for _, block in blocks("python", [ROOT / "docs/plugins.md"]):
        exec(block, vars(module))
    checks = [check for check in checks_for("thai") if check.subject == "thai.means"]
    assert len(checks) > 3
    for check in checks:
        check.run()


@pytest.mark.parametrize(("page", "block"), blocks("toml"), ids=lambda part: getattr(part, "name", ""))
def test_toml_is_valid_and_a_whole_profile_or_form_loads(page, block):
    table = tomllib.loads(block)
    (path := Path("examples/form/example.toml")).write_text(re.sub(r"(?m)^(model|sample) = .*", "", block), "utf-8")
    if "blank" in table:
        assert load_form(path).columns
    elif table.keys() & {"extends", "classify"}:
        assert Chain(hwr.load_profile(path)).links


def test_the_json_has_the_keys_that_are_shown():
    [(_, block)] = blocks("json", [ROOT / "docs/exports.md"])
    shown, real = json.loads(block.replace(", ...", "")), hwr.load("digits").read(SAMPLE).to_dict()
    assert (shown.keys(), shown["lines"][0].keys()) == (real.keys(), real["lines"][0].keys())
