"""What every command gets without asking, a plugin's too: wildcards, and the options that readers offer."""

import inspect
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Annotated, Any

from typer import Option

from hwr.errors import UsageError
from hwr.inputs.folders import expand_wildcards

_READER = "reader_option"


def with_reader_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """A parameter `reader_option` becomes an option for each reader, and gets the name and value of the one given."""
    parameters = dict(inspect.signature(command, eval_str=True).parameters)
    if not parameters.pop(_READER, None):
        return command
    from hwr.hooks.readers import reader_options

    taken = {flag for each in parameters.values() for flag in _flags(each)}
    names = {}
    for number, (name, offer) in enumerate(reader_options().items()):
        if f"--{name}" not in taken:
            names[key := f"reader_{number}"] = name
            kind = Annotated[str | None, Option(f"--{name}", metavar=offer.metavar, help=offer.help)]
            parameters[key] = inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)

    @wraps(command)
    def extended(**arguments: Any) -> Any:
        given = [(name, value) for key, name in names.items() if (value := arguments.pop(key)) is not None]
        if len(given) > 1:
            raise UsageError(f"--{given[0][0]} and --{given[1][0]} do not go together")
        return command(**arguments, **{_READER: given[0] if given else None})

    vars(extended)["__signature__"] = inspect.Signature(list(parameters.values()))
    extended.__annotations__ = {key: each.annotation for key, each in parameters.items()}
    return extended


def with_wildcards(command: Any) -> Any:
    """Expand them in each argument that takes any number of values."""
    for parameter in command.params:
        if parameter.nargs == -1 and not parameter.callback:
            parameter.callback = _expanded
    for inner in getattr(command, "commands", {}).values():
        with_wildcards(inner)
    return command


def _expanded(context: object, parameter: object, values: Sequence[Any] | None) -> Sequence[Any] | None:
    return values and [each for v in values for each in (expand_wildcards(v) if isinstance(v, str) else [v])]


def _flags(parameter: inspect.Parameter) -> list[object]:
    """In an annotation, typer's `Option` takes its first flag as `default`."""
    stated = [(info.default, *(info.param_decls or ())) for info in parameter.annotation.__metadata__]
    return [f"--{parameter.name.replace('_', '-')}", "--help", *(flag for flags in stated for flag in flags)]
