"""Builds the steps that a profile names, and checks that they fit together."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple, get_args, get_origin

from msgspec import structs, to_builtins

from hwr.errors import HwrError, PluginError, ProfileError, StepError, unknown
from hwr.hooks import plugins
from hwr.results import Level
from hwr.steps.kinds import Classifier, Extractor, Preprocessor, Segmenter, Step
from hwr.steps.options import convert_table, convert_value
from hwr.steps.profiles import Profile, Table

BASES: dict[str, type[Step]] = dict(zip(plugins.STAGES, (Preprocessor, Segmenter, Extractor, Classifier), strict=True))


class Link(NamedTuple):
    """A step in its place."""

    stage: str
    key: str
    """Its name, under which a model file keeps its arrays. A step's second use is `name#2`."""
    step: Any
    table: Table
    """Its options with every default written out."""

    def call(self, method: str, *arguments: Any) -> Any:
        """Run one of the step's methods, and name the step if it fails."""
        try:
            return getattr(self.step, method)(*arguments)
        except HwrError:
            raise
        except Exception as error:
            hint = "; its model may be damaged" if needs_model(self.step) else ""
            raise StepError(f"{self.key} failed with {type(error).__name__}: {error}{hint}") from error

    def each(self, method: str, batch: Any, *arguments: Any) -> Any:
        """Run a method that must give one item for each that it takes."""
        given = self.call(method, batch, *arguments)
        if len(given) != len(batch):
            raise StepError(f"{self.key} was given {len(batch)} items and gave back {len(given)}")
        return given


class Chain:
    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self.links: list[Link] = []
        uses: Counter[str] = Counter()
        for stage in plugins.STAGES:
            tables = [profile.classify] if stage == "classify" else getattr(profile, stage)
            for index, table in enumerate(tables):
                place = stage if stage == "classify" else f"{stage}.{index}"
                step = build_step(stage, table, f"{profile.origin}: {place}")
                uses[name := table["use"]] += 1
                key = name if uses[name] == 1 else f"{name}#{uses[name]}"
                self.links.append(Link(stage, key, step, _written_out(step, table)))
        self.links[-1].step.rtl = profile.direction == "rtl"
        self._check_kinds()

    def at(self, *stages: str) -> list[Link]:
        return [link for link in self.links if link.stage in stages]

    @property
    def level(self) -> Level:
        """What the classifier is shown, and so what it is trained on."""
        takes_lines = self.links[-1].step.takes in ("strips", "regions")
        cuts_glyphs = any(link.step.gives == "glyph" for link in self.at("segment"))
        return "line" if takes_lines and not cuts_glyphs else "glyph"

    def written_out(self) -> Profile:
        """The profile with each step's defaults spelt out, so that a stored model outlives a change of defaults."""
        tables = {stage: tuple(link.table for link in self.at(stage)) for stage in plugins.STAGES[:-1]}
        return structs.replace(self.profile, **tables, classify=self.links[-1].table)

    def _check_kinds(self) -> None:
        giver, kind = "the segment stage", "regions"
        for link in self.at("extract", "classify"):
            if link.step.takes != kind:
                raise ProfileError(
                    f"{self.profile.origin}: {link.key} takes {link.step.takes}, but {giver} gives {kind}"
                )
            giver, kind = link.key, getattr(link.step, "gives", "")


def step_class(stage: str, name: str) -> type[Step]:
    """Import the step `plugin.step`."""
    plugin_name, _, step_name = name.rpartition(".")
    plugin = plugins.installed().get(plugin_name)
    if plugin:
        plugin.require()
    if not plugin or step_name not in plugin.offers[stage]:
        raise ProfileError(unknown(f"{stage} step", name, plugins.offered(stage)))
    cls = plugin.follow(stage, step_name)
    if not (isinstance(cls, type) and issubclass(cls, Step) and issubclass(cls, BASES[stage])):
        raise PluginError(f"the {stage} step '{name}' is not a subclass of hwr.{BASES[stage].__name__}")
    return cls


def build_step(stage: str, table: Any, where: str) -> Step:
    options = dict(convert_value(table, dict[str, Any], where))
    if not isinstance(name := options.pop("use", None), str):
        raise ProfileError(f'{where}: name a step, as in use = "plugin.step"')
    try:
        cls = step_class(stage, name)
    except ProfileError as error:
        raise ProfileError(f"{where}.use: {error}") from error
    return convert_table(options, cls, f"{where}.", _convert_option)


def family(key: str, step: Step) -> Iterator[tuple[str, Step]]:
    """A step and those nested in its options, each with its key in a model file."""
    yield key, step
    for option, value in structs.asdict(step).items():
        if isinstance(value, Step):
            yield from family(f"{key}/{option}", value)
        elif isinstance(value, list | tuple):
            for index, item in enumerate(value):
                if isinstance(item, Step):
                    yield from family(f"{key}/{option}.{index}", item)


def needs_model(step: Step) -> bool:
    return step.needs_state or hasattr(step, "fit")


def _stage_of(kind: Any) -> str | None:
    is_class = isinstance(kind, type)
    return next((stage for stage, base in BASES.items() if is_class and issubclass(kind, base)), None)


def _convert_option(value: Any, kind: Any, where: str) -> Any:
    """An option is plain data, a step, an optional step or a list of steps."""
    stage = next(filter(None, map(_stage_of, (kind, *get_args(kind)))), None)
    if stage is None or value is None:
        return convert_value(value, kind, where)
    if (sequence := get_origin(kind)) in (list, tuple):
        tables = convert_value(value, list[Any], where)
        return sequence(build_step(stage, table, f"{where}.{index}") for index, table in enumerate(tables))
    return build_step(stage, value, where)


def _written_out(value: Any, given: Any) -> Any:
    if isinstance(value, Step):
        # A nested step that was left to its default has no name to write.
        options = {
            option: _written_out(inner, given.get(option))
            for option, inner in structs.asdict(value).items()
            if option in given or not _holds_step(inner)
        }
        return {"use": given["use"], **options}
    if _holds_step(value):
        return [_written_out(*pair) for pair in zip(value, given, strict=True)]
    return [_written_out(item, None) for item in value] if isinstance(value, list | tuple) else to_builtins(value)


def _holds_step(value: Any) -> bool:
    return any(isinstance(item, Step) for item in (value if isinstance(value, list | tuple) else [value]))
