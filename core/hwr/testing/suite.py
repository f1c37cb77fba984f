"""Gathers the checks that apply to a plugin or a profile."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from hypothesis import strategies as st

from hwr.errors import UsageError, unknown
from hwr.hooks import plugins
from hwr.hooks.readers import reader_options
from hwr.loading import load
from hwr.steps.profiles import load_profile, profile_names
from hwr.testing import strategies
from hwr.testing.offer_checks import reads_in_a_worker, writes_to_a_pipe
from hwr.testing.plugin_checks import PLUGIN_CHECKS
from hwr.testing.profile_checks import PROFILE_CHECKS, Trial, claims_only_its_script, sample_is_read
from hwr.testing.search import describe, search
from hwr.testing.stand_ins import standing_alone
from hwr.testing.step_checks import STEP_CHECKS, Placed, StepCheck

EXAMPLES = 25


class Check(NamedTuple):
    subject: str
    """Such as `plugin thai`, `profile thai` or `thai.pixels in thai`."""
    name: str
    run: Callable[[], object]
    """Raises if the check fails: `CheckFailed`, or what the subject raised while loading."""
    skipped: str = ""
    """Why it cannot be run."""

    def __str__(self) -> str:
        return f"{self.subject}: {self.name}"


def checks_for(target: str, examples: int = EXAMPLES) -> list[Check]:
    """The checks of an installed plugin with its steps and profiles, or of a profile with all its steps."""
    if plugin := plugins.installed().get(target):
        return list(_of_plugin(plugin, examples))
    if target not in profile_names() and not target.lower().endswith(".toml"):
        raise UsageError(unknown("plugin or profile", target, [*plugins.installed(), *profile_names()]))
    return list(_of_profile(target, examples))


def plugin_tests(target: str, examples: int = EXAMPLES) -> Any:
    """A pytest function with a case for each check. Use it as `test_checks = plugin_tests("thai")`."""
    import pytest

    @pytest.mark.parametrize("check", checks_for(target, examples), ids=str)
    def test(check: Check) -> None:
        if check.skipped:
            pytest.skip(check.skipped)
        check.run()

    return test


def _of_plugin(plugin: plugins.Plugin, examples: int) -> Iterator[Check]:
    for rule in PLUGIN_CHECKS:
        yield Check(f"plugin {plugin.name}", rule.__name__, partial(rule, plugin))
    for name in plugin.offers["formats"]:
        yield Check(f"format {name}", writes_to_a_pipe.__name__, partial(writes_to_a_pipe, name))
    own_profile = next(iter(plugin.offers["profiles"]), None)
    for name, offer in reader_options().items():
        if name in plugin.offers["readers"] and offer.example:
            run = partial(reads_in_a_worker, name, offer.example, own_profile)
            yield Check(f"reader {name}", reads_in_a_worker.__name__, run)
    for name in plugin.offers["profiles"]:
        yield from _of_profile(name, examples, with_steps=False)

    prefix = f"{plugin.name}."
    checked: list[dict[str, Any]] = []
    for name in dict.fromkeys([*plugin.offers["profiles"], *profile_names()]):
        trial = _trial(name, examples, prefix)
        for step in _steps(trial) if trial else ():
            is_new = step.link.table not in checked or step.link.step.state
            if step.link.key.startswith(prefix) and is_new:
                checked.append(step.link.table)
                yield from _of_step(f"{step.link.key} in {name}", step, examples, trial)
    used = {table["use"] for table in checked}
    for stage in plugins.STAGES:
        for name in (prefix + name for name in plugin.offers[stage] if prefix + name not in used):
            yield from _of_unused_step(stage, name, examples)


def _of_profile(name: str, examples: int, with_steps: bool = True) -> Iterator[Check]:
    subject = f"profile {name}"
    yield Check(subject, "loads", partial(load, name))
    if trial := _trial(name, examples):
        for rule in (*PROFILE_CHECKS, *[claims_only_its_script] * trial.recognizer.profile.default):
            lacks_sample = rule is sample_is_read and not trial.recognizer.profile.sample
            yield Check(subject, rule.__name__, partial(rule, trial), "the profile has no `sample`" * lacks_sample)
        for step in _steps(trial) if with_steps else ():
            yield from _of_step(f"{step.link.key} in {name}", step, examples, trial)


def _trial(name: str, examples: int, prefix: str = "") -> Trial | None:
    """None for a profile with no step whose name starts so, or one that fails its own check `loads`."""
    with suppress(Exception):
        profile = load_profile(name)
        tables = (*profile.preprocess, *profile.segment, *profile.extract, profile.classify)
        if any(table["use"].startswith(prefix) for table in tables):
            return Trial(load(profile), examples)
    return None


def _steps(trial: Trial) -> list[Placed]:
    chain, alphabet = trial.recognizer.chain, trial.recognizer.alphabet
    return [Placed(link, chain.links[:place], chain.level, alphabet) for place, link in enumerate(chain.links)]


def _of_unused_step(stage: str, name: str, examples: int) -> Iterator[Check]:
    try:
        step = standing_alone(stage, name)
    except Exception as error:
        yield Check(name, "all", lambda: None, f"no profile names it, and it cannot run alone: {describe(error)}")
    else:
        yield from _of_step(name, step, examples, None)


def _of_step(subject: str, step: Placed, examples: int, trial: Trial | None) -> Iterator[Check]:
    def run(check: StepCheck) -> None:
        images = strategies.blanks() if check.on_blanks else strategies.images()
        inputs = st.lists(images, min_size=1, max_size=check.most_at_once)
        known = trial.known if trial and not check.on_blanks else []
        search(partial(check.rule, step), inputs, examples, known)

    for check in STEP_CHECKS:
        if step.link.stage in check.stages:
            yield Check(subject, check.rule.__name__, partial(run, check))
