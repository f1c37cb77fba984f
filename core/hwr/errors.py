"""What can go wrong that a user can mend. Each error carries the exit code of the command that meets it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class HwrError(Exception):
    exit_code = 1


class StepError(HwrError):
    """A step that failed on one input: a fault in its code, or arrays in the model that do not fit together."""


class UsageError(HwrError):
    """Options that make no sense, alone or together."""

    exit_code = 2


class InputError(HwrError):
    """An image, document or text file that cannot be read."""

    exit_code = 3


class ProfileError(HwrError):
    """A profile or form that is missing or wrong."""

    exit_code = 4


class ModelError(HwrError):
    """A model file that is missing, damaged, too new or made for another profile."""

    exit_code = 5


class DatasetError(HwrError):
    """A dataset that cannot be trained on or scored."""

    exit_code = 6


class PluginError(HwrError):
    """A plugin that does not load, or breaks its contract."""

    exit_code = 7


class MissingExtraError(HwrError):
    """A feature whose optional packages are not installed."""

    exit_code = 8


class OutputError(HwrError):
    """A result that cannot be written."""

    exit_code = 9


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of an optional feature, so that a missing package says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"this needs hwr's `{extra}` extra ({error.name} is missing). "
            f"In a checkout of hwr, run: pip install '.[{extra}]'"
        ) from error


def unknown(what: str, name: str, valid: Iterable[str]) -> str:
    """A message for a mistyped name, with the nearest valid one."""
    from difflib import get_close_matches

    nearest = get_close_matches(name.lower(), list(valid), n=1, cutoff=0)
    return f"unknown {what} '{name}'" + (f"; did you mean '{nearest[0]}'?" if nearest else "; there are none")
