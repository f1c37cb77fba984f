"""Options that several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import tomli
from typer import Option

from hwr.errors import UsageError
from hwr.results import Level

if TYPE_CHECKING:
    from hwr.hooks.readers import Reader

ProfileOption = Annotated[
    str | None, Option("--profile", "-p", metavar="NAME|FILE.toml", help="How to read; `hwr profiles` lists them.")
]
ProfilesOption = Annotated[
    list[str] | None,
    Option(
        "--profile",
        "-p",
        metavar="NAME|FILE.toml",
        help="How to read. With none, each page gets the profile that suits it; with several, each line does.",
    ),
]
ModelOption = Annotated[Path | None, Option("--model", metavar="FILE", help="A model file, in place of the profile's.")]
LevelOption = Annotated[
    Level, Option("--as", metavar="auto|page|line|glyph", case_sensitive=False, help="What each image holds.")
]
AllowOption = Annotated[str | None, Option("--allow", metavar="CHARS", help="Read only these characters.")]
PatternOption = Annotated[str | None, Option("--pattern", metavar="REGEX", help="What each whole line must match.")]
LexiconOption = Annotated[
    Path | None, Option("--lexicon", metavar="FILE", help="Read only its entries, one to a line.")
]
SettingsOption = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change a value of the profile, such as min_confidence=0.5."),
]
SeedOption = Annotated[int, Option("--seed", min=0, max=2**32 - 1, help="For all that training draws at random.")]


def open_reader(
    profiles: list[str] | None, model: Path | None, settings: list[str] | None, option: tuple[str, str] | None
) -> "Reader":
    """The one that `--profile`, `--model`, `--set` and a reader's own option ask for."""
    import hwr

    changes = parse_settings(settings)
    if not option:
        return hwr.load(profiles, model, settings=changes)
    recognizer = hwr.load(profiles, model, settings=changes) if profiles or model else None
    if recognizer and not isinstance(recognizer, hwr.Recognizer):
        raise UsageError(f"--{option[0]} takes one --profile")
    return hwr.open_reader(*option, recognizer)


def parse_settings(assignments: list[str] | None) -> dict[str, Any]:
    """A value is TOML; anything else is taken as a string."""
    settings = {}
    for assignment in assignments or ():
        key, equals, value = assignment.partition("=")
        if not equals:
            raise UsageError(f"--set takes KEY=VALUE, not '{assignment}'")
        try:
            settings[key.strip()] = tomli.loads(f"value = {value}")["value"]
        except tomli.TOMLDecodeError:
            settings[key.strip()] = value
    return settings
