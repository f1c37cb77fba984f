"""The `hwr` command. Each subcommand is a module here or a plugin's offer, imported only when it is needed."""

import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any

import typer

from hwr.cli.arguments import with_reader_options, with_wildcards
from hwr.errors import HwrError, OutputError, PluginError
from hwr.hooks import plugins as registry

_BUILT_IN = ("run", "eval", "train", "profiles", "plugins", "check", "new-plugin")
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    warnings.filterwarnings("ignore", module="PIL")  # about damaged files, which get an error of our own
    if arguments and arguments[0] == "run":
        # Batches are parallel by page. Pools of threads inside each worker would only fight for the same cores.
        for variable in _THREAD_VARIABLES:
            os.environ.setdefault(variable, "1")
    try:
        application(arguments[0] if arguments else None)(arguments, prog_name="hwr")
    except (HwrError, OSError) as error:
        print(f"hwr: {error}", file=sys.stderr)
        sys.exit(error.exit_code if isinstance(error, HwrError) else OutputError.exit_code)


def application(wanted: str | None = None) -> Any:
    """The command with the subcommand `wanted`, or with all of them if that is not one."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_root)
    names = _BUILT_IN if wanted in _BUILT_IN else (*_BUILT_IN, *registry.offered("commands"))
    for name in [wanted] if wanted and wanted in names else dict.fromkeys(names):
        try:
            command = _command(name)
        except PluginError:
            if name == wanted:
                raise
            continue  # `hwr plugins` names it
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(with_reader_options(command))
    return with_wildcards(typer.main.get_command(app))


def _command(name: str) -> Any:
    if name not in _BUILT_IN and (plugin := registry.owner("commands", name)):
        return plugin.follow("commands", name)
    return import_module(f"{__name__}.{name.replace('-', '_')}").command


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"hwr {version('hwr')}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", help="Show the version.", callback=_show_version)] = False,
) -> None:
    """Read handwriting and signs in many scripts, offline."""
